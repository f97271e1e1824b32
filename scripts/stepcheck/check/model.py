"""What checking a page gives."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from stepcheck.check.causes import Cause
from stepcheck.frozen import Frozen
from stepcheck.pages.model import Fault, Mark, Page, Place
from stepcheck.programs.model import Program
from stepcheck.refute.result import Counterexample

Verdict = Literal[
    "proved", "tested", "refuted", "unchecked", "given", "computed", "cited", "stated"
]


class Step(Frozen):
    """One relation sign with its two sides, and what became of it."""

    place: Place
    latex: str
    verdict: Verdict
    ok: bool
    row: int = 0  # the formula's row, counted from 0, in which the sign stands
    mark: Mark | None = None
    cause: Cause | None = None
    counterexample: Counterexample | None = None
    shapes: tuple[str, str] | None = None  # as LaTeX, where it is they that do not fit
    givens: tuple[str, ...] = ()  # as LaTeX: those that the step rests on
    scope: tuple[tuple[str, ...], ...] = ()  # all blocks of givens in force, if it is refuted
    provided: tuple[str, ...] = ()  # as LaTeX
    methods: tuple[str, ...] = ()  # see prove.result.Method
    instances: int = 0  # on how many the refuter evaluated it
    claim: str = field(default="", repr=False)  # see notation.packing
    program: Program | None = None  # only under the option `sympy`

    @property
    def reason(self) -> str | None:
        """In English, for the author."""
        if self.mark and self.verdict in ("cited", "stated"):
            return self.mark.note
        if self.mark and self.mark.kind == "mistake" and not self.ok and self.verdict != "refuted":
            start = f"it is marked as a mistake, so it must be refuted, but it is {self.verdict}"
            return f"{start}: {self.cause}" if self.cause else start
        return str(self.cause) if self.cause else None


class CheckedPage(Frozen):
    page: Page
    steps: Mapping[int, tuple[Step, ...]]  # by the number of the part
    faults: tuple[Fault, ...]  # the page's own, and marks that fit no step
    # The blocks of givens in force just after each part
    scopes: Mapping[int, tuple[tuple[str, ...], ...]] = field(default_factory=dict, repr=False)

    def all_steps(self) -> list[Step]:
        return [step for steps in self.steps.values() for step in steps]

    @property
    def ok(self) -> bool:
        return not self.faults and all(step.ok for step in self.all_steps())


@dataclass
class Tally:
    """Counts the steps whose verdicts needed the prover or the refuter, and those that did not."""

    fresh: int = 0
    cached: int = 0
