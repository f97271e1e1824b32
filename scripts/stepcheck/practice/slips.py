"""Wrong lines to offer beside the right one, each refuted by the checker.

Slips that each differ from the right line in one place would give it away, as the one that is
closest to all others. So two slips are offered, and the line that has both: each of the four then
differs from two others in one place, and from the third in two.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from itertools import chain, combinations, islice
from random import Random
from typing import NamedTuple

from stepcheck.check.model import Step
from stepcheck.latex import lex
from stepcheck.mutants import Change, Kind, changes
from stepcheck.notation.errors import ShapeError
from stepcheck.notation.model import ReadStep, Scope
from stepcheck.notation.packing import unpacked
from stepcheck.notation.printer import to_latex
from stepcheck.notation.read import read_formula
from stepcheck.notation.scope.table import resolve
from stepcheck.notation.sizes import SCALAR, Shape
from stepcheck.notation.steps import steps_of
from stepcheck.notation.syntax.layout import lay_out
from stepcheck.notation.tree import Named, Symbol
from stepcheck.notation.walk import descendants
from stepcheck.refute.search import refute

_PLAUSIBLE: tuple[Kind, ...] = ("sign", "factor", "transpose", "order", "power", "number")
_LAST_RESORT: tuple[Kind, ...] = ("minus", "square", "relation", "insertion", "name")
_KINDS = _PLAUSIBLE + _LAST_RESORT
_OF_SHAPES = ("transpose", "order")  # only of these is it the lesson that the shapes do not fit
_MOST_CHANGES, _MOST_TRIED = 200, 16
_SHORT_EXAMPLE, _LONG_EXAMPLE = 300, 1000  # characters; the first fill the screen of a phone
_BARE_NUMBER = re.compile(r"(?:=|\\approx)\s*-?(\d+(?:\.\d+)?)\s*")
_ZERO = re.compile(r"=\s*(0|\\(?:mathbf|boldsymbol|bm)\s*\{?0\}?)\s*")
_WHOLE_SIDE = re.compile(r"=\s*(?=\\text|\\begin)")
_LAST_NAME = re.compile(r"\\?[A-Za-z]+\}?(?:_\w|_\{[^{}]*\})?$")
_FONT = re.compile(r"\\(?:mathbf|boldsymbol|bm)|[\s{}]")
_IN_INDEX = re.compile(r"(?:\\(?:sum|prod|int)(?:_\{[^{}]*\}|_.)\^\{?|_\{)[^{}]*$")
# Two exponents, the exponent 1, a leading plus and a prime on nothing
_ODD = re.compile(r"\^(?:\w|\{[^{}]*\})\s*\^|\^\{1\}|(?:[&(=]|\\\\|matrix\})\s*\+|\s'")
_NO_WIDTH = re.compile(r"[\s{}^_]+|\\(?:math\w+|left|right|[bB]igg?[lr]?|[dt]?frac|[,;!])")


class Slip(NamedTuple):
    line: str  # from the relation sign on
    refuted: Step


@lru_cache(maxsize=1000)
def _steps(latex: str, scope: Scope) -> tuple[ReadStep, ...]:
    return read_formula(latex, scope).steps


def sign_offset(step: Step, scope: Scope) -> int:
    """Where the step's relation sign stands in its LaTeX, or 0 if that cannot be read alone."""
    whole = steps_of(step.latex, lay_out(step.latex), resolve(scope))
    return next((each.link.sign.offset for each in whole if each.latex == step.latex), 0)


def slips_of(step: Step, scope: Scope) -> list[Slip]:
    """Three, or none. The same step always has the same."""
    short = _slips(_Search(step, scope, _SHORT_EXAMPLE), Random(step.latex))
    return short or _slips(_Search(step, scope, _LONG_EXAMPLE), Random(step.latex))


def _slips(search: _Search, chance: Random) -> list[Slip]:
    if not search.reads_alike():
        return []
    for first, slip in search.refuted(search.ranked(chance)):
        others = [each for each in search.ranked(chance) if _are_apart(first, each)]
        # One misfit is enough: with two, the shapes alone would tell the right line.
        for second, other in islice(search.refuted(others, bool(slip.refuted.shapes)), 3):
            both = search.slip(first, second)
            if both and len({_visible(each.line) for each in (slip, other, both)}) == 3:
                return [slip, other, both]
    # In a short inequality, two slips may make up for each other.
    for pair in combinations(search.ranked(chance), 2):
        if len(search.found()) < 3 and _are_apart(*pair):
            search.slip(*pair)
    for change in search.uncancelled():
        if len(search.found()) < 3:
            search.slip(change)
    return search.found()[:3] if len(search.found()) >= 3 else []


class _Search:
    def __init__(self, step: Step, scope: Scope, longest_example: int) -> None:
        self._longest_example = longest_example
        self._step, self._scope, self._offset = step, scope, sign_offset(step, scope)
        self._line = line = step.latex[self._offset :]
        self._claim = unpacked(step.claim)
        named = (e for e in descendants(self._claim.goal) if isinstance(e, Symbol | Named))
        shapes = {_name(to_latex(each)): each.shape for each in named}
        found = chain(islice(changes(line, _KINDS), _MOST_CHANGES), _in_front(line), _scaled(line))
        self._growth = {
            each: len(_visible(each.new)) - len(_visible(line[each.start : each.end]))
            for each in found
            if _is_natural(each, line, shapes)
        }
        self._tried: dict[str, Slip | None] = {}

    def reads_alike(self) -> bool:
        """Cut out of its formula, a step may lose a condition such as "for x > 0"."""
        read, whole = self._read(self._line), self._claim
        if not (read and read.claim):
            return False
        alone = {to_latex(each) for each in (read.claim.goal, *read.claim.hypotheses)}
        return alone.issuperset(map(to_latex, (whole.goal, *whole.hypotheses)))

    def ranked(self, chance: Random) -> list[Change]:
        """A coin says if a longer or a shorter line is wanted, so that length tells nothing."""
        wanted = chance.choice((-1, -1, -1, 1, 1))
        luck = {kind: chance.random() + (kind in _LAST_RESORT) for kind in _KINDS}

        def rank(change: Change) -> tuple[bool, float, float]:
            return self._growth[change] * wanted < 0, luck[change.kind], chance.random()

        return sorted(self._growth, key=rank)

    def uncancelled(self) -> Iterator[Change]:
        """A zero has nothing to change. Its slips keep the first of the terms that cancel."""
        left, zero = self._step.latex[: self._offset].strip(), _ZERO.fullmatch(self._line)
        signs = [each.start for each in changes(left, ["sign"]) if each.start]
        if zero and signs:
            term = left[: signs[0]].removeprefix("-").strip()
            for factor in ("2 ", "-", ""):
                yield Change("scale", *zero.span(1), factor + term)

    def refuted(self, made: list[Change], must_fit: bool = False) -> Iterator[tuple[Change, Slip]]:
        for change in made:
            if (slip := self.slip(change)) and not (must_fit and slip.refuted.shapes):
                yield change, slip

    def found(self) -> list[Slip]:
        return list({_visible(e.line): e for e in self._tried.values() if e}.values())

    def slip(self, *made: Change) -> Slip | None:
        line = self._line
        for change in sorted(made, key=lambda each: each[1:], reverse=True):
            line = change.apply(line)
        if line not in self._tried and len(self._tried) < _MOST_TRIED:
            is_odd = len(_ODD.findall(line)) > len(_ODD.findall(self._line))
            may_misfit = any(change.kind in _OF_SHAPES for change in made)
            self._tried[line] = None
            with suppress(Exception):  # nobody wrote this line, so it must not stop a build
                self._tried[line] = None if is_odd else self._refutation(line, may_misfit)
        return self._tried.get(line)

    def _refutation(self, line: str, may_misfit: bool) -> Slip | None:
        read, false = self._read(line), replace(self._step, verdict="refuted")
        if read and isinstance(read.error, ShapeError) and read.error.shapes and not read.doubt:
            return Slip(line, replace(false, shapes=read.error.shapes)) if may_misfit else None
        if not (read and read.claim):
            return None
        found = refute(read.claim, quick=True)
        # A line that is only undefined somewhere is too fine a point to count as wrong.
        if not found.counterexample or found.is_undefined:
            return None
        length = sum(len(name + e.text) for name, e in found.counterexample.values)
        if length > self._longest_example:
            return None
        other_reading = read.doubt and read.doubt.claim
        if other_reading and not refute(other_reading, quick=True).counterexample:
            return None
        return Slip(line, replace(false, counterexample=found.counterexample))

    def _read(self, line: str) -> ReadStep | None:
        read = _steps(self._step.latex[: self._offset] + line, self._scope)
        return next((each for each in read if each.offset == self._offset > 0), None)


def _in_front(line: str) -> Iterator[Change]:
    """A sign and a factor for a side that is a word or a matrix, and has no place for others."""
    if side := _WHOLE_SIDE.match(line):
        yield Change("minus", side.end(), side.end(), "-")
        yield Change("insertion", side.end(), side.end(), r"2 \, ")


def _scaled(line: str) -> Iterator[Change]:
    """A factor that is lost or gained on the way to a bare number.

    >>> [[each.apply(line) for each in _scaled(line)] for line in ("= -2.5", "= 0")]
    [['= -5', '= -1.25'], ['= 2']]
    """
    if number := _BARE_NUMBER.fullmatch(line):
        value = Decimal(number[1])
        for other in (value * 2, value / 2) if value else (Decimal(2),):
            yield Change("number", *number.span(1), f"{other.normalize():f}")


def _is_natural(change: Change, line: str, shapes: dict[str, Shape]) -> bool:
    """Whether someone might write it. To read a line that fails anyway costs the most time."""
    before, old, after = line[: change.start], line[change.start : change.end], line[change.end :]
    if _IN_INDEX.search(before) or r"\mathbb" in change.new + old:
        return False
    last = _LAST_NAME.search(before)
    shape, last_shape = shapes.get(_name(old)), shapes.get(_name(last[0])) if last else None
    match change.kind:
        case "number":
            is_factor = re.match(r"\s*(?!\\\\|\\end)[\\(\[a-zA-Z]", after)
            return not before.endswith(("^", "^{", "^{-")) and not (change.new == "1" and is_factor)
        case "insertion":
            return change.new.startswith("2 ") and not after[0].isdigit()
        case "factor":
            is_applied = not shape and not old[0].isdigit() and after.startswith("(")
            is_entry = after.lstrip().startswith(("&", r"\\"))
            return not (is_applied or is_entry) and (not shape or shape.rows == shape.columns)
        case "square":
            return last_shape == SCALAR and not after.startswith("(")
        case "transpose":
            return bool(old) or last_shape not in (None, SCALAR)
        case "order":
            names = map(_name, change.new.split())
            return "_" not in old and all(shapes.get(name) != SCALAR for name in names)
        case "name":
            return shape is not None and shape == shapes.get(_name(change.new))
    return True


def _name(latex: str) -> str:
    """Without its font and its superscript."""
    return _FONT.sub("", latex.partition("^")[0])


def _are_apart(one: Change, other: Change) -> bool:
    first, second = sorted((one, other), key=lambda each: (each.start, each.end))
    return first.end <= second.start and (first.start < second.start or first.kind != second.kind)


def _visible(latex: str) -> tuple[str, ...]:
    return tuple(each.text for each in lex(latex) if not _NO_WIDTH.fullmatch(each.text))
