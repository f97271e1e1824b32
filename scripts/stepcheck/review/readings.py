"""The readings under which a step is tried: by itself, and with what the page has said before."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from stepcheck.frozen import Frozen
from stepcheck.pages.model import Place
from stepcheck.review.idioms import JOINT
from stepcheck.review.numeric_trials import Equation, Premise
from stepcheck.review.terms import (
    BINDERS,
    CONSTANTS,
    ONE,
    Term,
    make,
    replaced,
    size,
    unknowns,
    walk,
)

_ALTERNATIVES = 3  # equations for one term
_SINGLES = 10
_SPECIAL_CASE = 2  # displayed formulas
_DEPTH = 4  # of definitions that use others
_LARGEST = 1500  # nodes in a side with definitions written out
_UNKNOWN = Term("name", "?")
_OPAQUE = ("name", "call", "mean", *BINDERS)


class Stated(Frozen):
    """An equation of the page, or a convention, which has no place."""

    left: Term
    right: Term
    place: Place | None
    note: str = ""
    last_formula: int | None = None  # in which it may be used, if it is only a special case

    def applied(self, term: Term) -> Term | None:
        """The right side, if `term` is the left one, perhaps with other indices or arguments."""
        left = self.left
        if term == left:
            return self.right
        if term[:2] != left[:2] or len(term.parts) != len(left.parts) or left.label == JOINT:
            return None
        values = {old: new for old, new in zip(left.parts, term.parts, strict=True) if old != new}
        if left.op not in ("name", "call") or not all(_is_parameter(left, old) for old in values):
            return None
        if values and unknowns(self.right) and not values.keys() <= set(walk(self.right)):
            return None  # g(x) = y says nothing of g(t)
        return replaced(self.right, values.get)


def _is_parameter(left: Term, part: Term) -> bool:
    is_index = part.label in ("i", "j", "k", "l")
    is_argument = left.op == "call" and "|" not in left.label
    return part.op == "name" and (is_index or is_argument) and left.parts.count(part) == 1


class Reading(Frozen):
    rounds: tuple[tuple[Stated, ...], ...] = ()  # of equations that are put in
    above: Stated | None = None  # the equation from which the step follows
    unknown: Term | None = None  # for which that one is solved
    size: Term | None = None

    @property
    def used(self) -> list[Stated]:
        return [*(each for stated in self.rounds for each in stated), *filter(None, [self.above])]

    def __call__(self, term: Term) -> Term:
        for stated in self.rounds:
            term = _put_in(stated, term)
        if self.unknown and self.unknown.op != "name":
            term = replaced(term, lambda t: _UNKNOWN if t == self.unknown else _if_opaque(t))
        return term

    @property
    def premise(self) -> Premise | None:
        if not (self.above and self.unknown):
            return None
        return Premise((self(self.above.left), self(self.above.right)), self(self.unknown))


def _if_opaque(term: Term) -> Term | None:
    return term if term.op in _OPAQUE else None


def _put_in(stated: Sequence[Stated], term: Term) -> Term:
    def change(part: Term) -> Term | None:
        for each in stated:
            if each.left.op == part.op and (new := each.applied(part)) is not None:
                return new
        if part.op not in BINDERS:
            return part if part.op == "name" else None
        variable = part.parts[0]  # what was said of its namesake does not hold of it
        free = [each for each in stated if variable != each.left]
        return Term(part.op, part.label, (variable, *(_put_in(free, p) for p in part.parts[1:])))

    return replaced(term, change)


class Record:
    """The equations of a page so far."""

    def __init__(self, conventions: Sequence[Stated]) -> None:
        self._by_head: dict[tuple[str, str], list[Stated]] = {}
        self._conventions = conventions
        self.formula = 0  # how many have been displayed
        for each in conventions:
            self._keep(each)

    def add(self, left: Term, right: Term, place: Place, in_special_case: bool) -> None:
        """An equation such as n = 1 or V = I holds for a few formulas, as does what rests on it."""
        is_value = right.op == "name" or all(each.label in CONSTANTS for each in unknowns(right))
        is_special = in_special_case or (left.op in ("name", "call") and is_value)
        last = self.formula + _SPECIAL_CASE if is_special else None
        for one, other in ((left, right), (right, left)):
            is_named = one is left or one.op in _OPAQUE or one.parts[:1] == tuple(unknowns(one))
            if is_named and unknowns(one) and one not in walk(other):
                self._keep(Stated(one, other, place, last_formula=last))
        if left.op == "call" and left.label.startswith(r"\mathrm"):  # RSS(a, b) is also just RSS
            self._keep(Stated(Term("name", left.label.partition("(")[0]), right, place))

    def _keep(self, stated: Stated) -> None:
        self._by_head.setdefault(stated.left[:2], []).append(stated)

    def _about(self, left: Term, right: Term) -> dict[Term, list[Stated]]:
        """For each part of the sides, the latest equations that can be put in for it."""
        found, shared = {}, set(walk(left)) & set(walk(right))
        for term in dict.fromkeys(walk(left, right)):
            now = math.inf if term in shared else self.formula  # a special value replaces its name
            recent = self._by_head.get(term[:2], [])[:-100:-1]
            latest = [e for e in recent if e.last_formula is None or e.last_formula >= now]
            fitting = {e.right: e for e in latest[::-1] if e.applied(term) is not None}
            if fitting:
                found[term] = sorted(fitting.values(), key=latest.index)[:_ALTERNATIVES]
        return found

    def readings(self, equation: Equation, above: Stated | None) -> Iterator[Reading]:
        """The simplest first."""
        yield Reading()
        yield from _with_sizes(equation)
        if above:
            yield from _following(equation, above)
        about = self._about(*equation)
        left, right = (set(walk(side)) for side in equation)
        apart_first = sorted(about, key=lambda term: term in left and term in right)
        singles = (each for term in apart_first for each in about[term])
        yield from (Reading(((each,),)) for each in islice(singles, _SINGLES))
        usual = tuple(dict.fromkeys(e for e in self._conventions if e.left in about))
        yield from [Reading((usual,))] if len(usual) > 1 else []
        yield from dict.fromkeys([*self._written_out(equation, True), *self._written_out(equation)])

    def _written_out(self, equation: Equation, only_apart: bool = False) -> Iterator[Reading]:
        """With the names that have an equation replaced, round by round."""
        reading = Reading()
        gone: set[Term] = set()
        for _ in range(_DEPTH):
            left, right = (set(walk(side)) for side in equation)
            chosen: list[Stated] = []
            for term, stated in self._about(*equation).items():
                is_name = term.op in _OPAQUE or term.op == "power"
                if not is_name or term in gone or (only_apart and term in left and term in right):
                    continue
                fresh = [each for each in stated if gone.isdisjoint(walk(each.right))]
                if fresh and fresh[0] not in chosen:
                    chosen.append(fresh[0])
                    gone.add(fresh[0].left)
            equation = _put_in(chosen, equation[0]), _put_in(chosen, equation[1])
            if not chosen or size(*equation) > _LARGEST:
                return
            reading = replace(reading, rounds=(*reading.rounds, tuple(chosen)))
            if len(reading.used) > 1:
                yield reading


def _with_sizes(equation: Equation) -> Iterator[Reading]:
    """The n in |cA| = c^n |A| is the size of A."""
    if any(term.label in ("det", "bars", "trace") for term in walk(*equation)):
        names = dict.fromkeys(unknowns(*equation))
        yield from (Reading(size=n) for n in names if n.label in tuple("npkdmND") and not n.parts)


def _following(equation: Equation, above: Stated) -> Iterator[Reading]:
    """A name that the step has on a side by itself is the likeliest to be solved for."""
    averaged = (t for t in walk(*equation, above.left, above.right) if t.op == "mean")
    own = set(walk(*equation)) - set(unknowns(*averaged))  # a solution is for one outcome only
    candidates = dict.fromkeys(_outermost(above.left, above.right))
    shared = sorted((term for term in candidates if term in own), key=lambda t: t not in equation)
    yield from (Reading(above=above, unknown=term) for term in shared[:3])


def _outermost(*terms: Term) -> Iterator[Term]:
    for term in terms:
        if term.op in _OPAQUE:
            yield term
        if term.op not in _OPAQUE or term.op == "sum":
            inside = _outermost(*term.parts[1:2] if term.op == "sum" else term.parts)
            is_sum = term.op == "sum"
            yield from (t for t in inside if not is_sum or term.parts[0] not in walk(t))


def conventions(sides: Sequence[Term]) -> list[Stated]:
    """A bar is a mean, and a sum without limits has those that its index has elsewhere."""
    terms = list(dict.fromkeys(walk(*sides)))
    names = {term.label for term in terms if term.op == "name" and not term.parts}
    found: dict[Term, Stated] = {}
    for series in (term for term in terms if term.op == "sum" and term.parts[2] == ONE):
        index, body, _, last = series.parts[:4]
        if last.label == f"#{index.label}":
            usual = Term("name", "n" if "n" in names else "N")
            found.setdefault(last, Stated(last, usual, None, f"sums run to {usual.label}"))
        elif last.op == "name" and last.label[0] != "#":
            count = Term("name", f"#{index.label}")
            found[count] = Stated(count, last, None, f"{index.label} runs to {last.label}")
        for entry in (each for each in unknowns(body) if each.parts == (index,)):
            if (bar := Term("name", rf"\bar{{{entry.label}}}")).label in names:
                mean = make("divide", make("sum", index, entry, ONE, last), last)
                found.setdefault(bar, Stated(bar, mean, None, f"{bar.label} is a mean"))
    return list(found.values())
