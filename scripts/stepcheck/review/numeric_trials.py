"""Tries an equation between two terms on instances."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from flint import arb, arb_mat

from stepcheck.frozen import Frozen
from stepcheck.review.evaluation import (
    Budget,
    Instance,
    TrialSetup,
    Undefined,
    Value,
    entries,
    shown,
)
from stepcheck.review.letter_kinds import Letters
from stepcheck.review.model import Example
from stepcheck.review.shapes import Shapes
from stepcheck.review.terms import ONE, ZERO, Term, family, minus, unknowns, walk

Equation = tuple[Term, Term]

_TURNS = 18  # in which to find instances where both sides are defined
_ENOUGH, _FEWEST = 6, 4
_AT_KINKS = 30  # signed instances, where a side has cases
_SHARP = 2.0**-70


class Premise(Frozen):
    """An equation that the instances meet, by being solved for a name in which it is linear."""

    equation: Equation
    unknown: Term


class Trial:
    """Raises `Misfit` if no shapes fit. `size` is that of every axis whose size is not written."""

    def __init__(
        self,
        equation: Equation,
        letters: Letters,
        budget: Budget,
        premise: Premise | None,
        size: Term | None,
    ) -> None:
        self.equation, self._premise = equation, premise
        equations = (equation, premise.equation) if premise else (equation,)
        self._terms = list(walk(*(side for each in equations for side in each)))
        has_arrays = any(t.op == "transpose" or family(t) in letters.arrays for t in self._terms)
        self.arrays = Shapes(letters, *equations).arrays if has_arrays else {}
        if size:
            self.arrays = {
                name: (size if type(rows) is int else rows, size if type(other) is int else other)
                for name, (rows, other) in self.arrays.items()
            }
        square = {name for name, (rows, columns) in self.arrays.items() if rows == columns}
        self.symmetric = letters.symmetric & square
        self._setup = TrialSetup(letters, self.arrays, self.symmetric, self._whole(), budget)

    def _whole(self) -> dict[str, int]:
        """Counts start at 2. An index that has to lie among those of a sum starts at 1."""
        counts = [s for shape in self.arrays.values() for s in shape if isinstance(s, Term)]
        indices: list[Term] = []
        for term in self._terms:
            if term.op in ("sum", "product"):
                counts += term.parts[2:4]
                indices += term.parts[4:]
            elif term.op == "derivative":
                indices += term.parts[0].parts if term.parts[0].op == "name" else ()
            elif term.op == "power" and term.parts[0] == Term("negative", "", (ONE,)):
                counts.append(term.parts[1])
        least = {family(name): 1 for name in unknowns(*indices)}
        return least | {family(n): 1 if family(n) in "ijl" else 2 for n in unknowns(*counts)}

    @cached_property
    def first(self) -> Instance | None:
        """The first instance on which both sides are defined."""
        return next((instance for instance, _ in self._results(False, _TURNS)), None)

    @cached_property
    def fails(self) -> bool:
        return self.first is not None and _agree(self.first, self.equation) is False

    @cached_property
    def holds(self) -> bool:
        """On enough positive instances, and on all signed ones where both sides are defined."""
        if self.first is None or self.fails:
            return False
        agreed = 0
        for _, agrees in self._results(False, _TURNS):
            if not agrees:
                return False
            if (agreed := agreed + 1) == _ENOUGH:
                break
        has_kinks = any(t.label in ("bars", "max", "min", "norm") for t in self._terms)
        has_roots = any(t.op == "power" and _is_fraction(t.parts[1]) for t in self._terms)
        turns = _AT_KINKS if has_kinks else 2 * _ENOUGH if has_roots else 0
        return agreed >= _FEWEST and all(agrees for _, agrees in self._results(True, turns))

    @property
    def vanishes(self) -> bool:
        return self.is_met_by((self.equation[0], ZERO))

    def is_met_by(self, equation: Equation) -> bool:
        """A quick look at a similar equation, whose parts are mostly evaluated already."""
        return self.first is not None and bool(_agree(self.first, equation))

    def counterexample(self) -> Example:
        """The values of the names that have no index, and of the two sides."""
        assert self.first
        values = {}
        for name in unknowns(*self.equation):
            is_plain = name.op == "name" and all(part.op != "name" for part in name.parts)
            if is_plain and name.label not in (*self._setup.letters.constants, "0", "1", "I"):
                with suppress(Undefined):
                    values[family(name)] = shown(self.first.value(name))
        return Example(values, *(shown(self.first.value(side)) for side in self.equation))

    def _results(self, is_signed: bool, turns: int) -> Iterator[tuple[Instance, bool]]:
        for number in range(turns):
            instance = Instance(self._setup, number, is_signed)
            if self._premise and not _solve(instance, self._premise, self.equation):
                if number >= 3 and not is_signed and "first" not in vars(self):
                    return
            elif (agrees := _agree(instance, self.equation)) is not None:
                yield instance, agrees


def _is_fraction(exponent: Term) -> bool:
    return any(term.op == "divide" or "." in term.label for term in walk(exponent))


def _agree(instance: Instance, equation: Equation) -> bool | None:
    """None where a side is undefined, or too little is known of its value."""
    try:
        left, right = map(instance.value, equation)
        differences = entries(instance.value(minus(*equation)))
    except Undefined:
        return None
    if not all(each.contains(0) for each in differences):
        return False
    sizes = (abs(each).mid() for each in entries(left) + entries(right) if not each.contains(0))
    scale = max(sizes, default=arb(1))
    return all(each.rad() < scale * _SHARP for each in differences) or None


def _solve(instance: Instance, premise: Premise, goal: Equation) -> bool:
    """In k (a - b) = 0, the solution k = 0 is not meant, unless that is the goal."""

    def residual(values: list[arb]) -> Value:
        instance.fix(premise.unknown, values)
        return arb_mat([[each] for each in entries(instance.value(minus(*premise.equation)))])

    try:
        start = entries(instance.value(premise.unknown))
        at_start = residual(start)
        if at_start.nrows() != len(start):
            return False
        moved = ([x + (k == at) / 64 for k, x in enumerate(start)] for at in range(len(start)))
        slopes = arb_mat([entries((residual(values) - at_start) * 64) for values in moved])
        step = entries(slopes.transpose().solve(at_start))
        solution = [x - dx for x, dx in zip(start, step, strict=True)]
        is_constant = all(each.contains_integer() for each in solution)
        if is_constant and {u for u in unknowns(*goal) if u.label != "0"} != {premise.unknown}:
            return False
        instance.fix(premise.unknown, solution)
    except (Undefined, ZeroDivisionError):
        return False
    return bool(_agree(instance, premise.equation))
