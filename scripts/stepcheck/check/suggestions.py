"""Looks for one small change with which a refuted step is proved.

It runs when a failure is reported, and for the rare premise that looks like an identity.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from stepcheck.check.findings import Question, examine, is_proved
from stepcheck.check.model import Step
from stepcheck.check.verdicts import after_finding
from stepcheck.mutants import Change, Kind, changes
from stepcheck.notation.model import Scope
from stepcheck.notation.tree import Compare

MOST_STEPS = 10  # in one report
MOST_CHANGES = 200
MOST_PROOFS = 6  # attempted in vain, for changes that have no counterexample

_KINDS: tuple[Kind, ...] = (
    "sign", "relation", "number", "transpose", "power", "factor", "minus", "square", "scale",
    "logic", "insertion",
)  # fmt: skip


def corrections(failed: Iterable[Step]) -> dict[Step, str | None]:
    refuted = (step for step in failed if step.verdict == "refuted")
    found = {}
    for step in islice(refuted, MOST_STEPS):
        with suppress(Exception):  # a crash on a guess must not cost the report
            found[step] = _correction(step, step.latex, step.scope, _KINDS)
    return found


def identity_near(step: Step, equation: str, scope: Scope) -> str | None:
    """Of an equation that the step supposes."""
    kinds: tuple[Kind, ...] = (*(kind for kind in _KINDS if kind != "logic"), "order")
    return _correction(step, equation, scope, kinds if "=" in equation else ("relation",))


@lru_cache(maxsize=256)
def _correction(step: Step, latex: str, scope: Scope, kinds: tuple[Kind, ...]) -> str | None:
    from stepcheck.notation.read import read_formula

    attempts = 0
    for change in _likeliest_first(latex, kinds):
        changed = " ".join(change.apply(latex).split())
        read = read_formula(changed, scope).steps
        if len(read) != 1 or not (claim := read[0].claim):
            continue
        if isinstance(claim.goal, Compare) and claim.goal.left == claim.goal.right:
            continue  # true, but nobody would mean it
        if proved := is_proved(claim):
            finding = examine(Question(claim, "if open"))
            is_void = change.kind == "minus" and finding.provided  # as the root of -x^2 is
            if (
                not is_void
                and after_finding(step, finding, bool(claim.symbols)).verdict == "proved"
            ):
                return changed
        if (attempts := attempts + (proved is not None)) == MOST_PROOFS:
            break
    return None


def _likeliest_first(latex: str, kinds: tuple[Kind, ...]) -> list[Change]:
    """A slip is more often in what is derived than in what it is derived from."""
    start = latex.rfind(r"\implies")
    found = islice(
        (each for each in changes(latex, kinds, latex) if each.start > start), MOST_CHANGES
    )
    return sorted(found, key=lambda change: (kinds.index(change.kind), -change.start))
