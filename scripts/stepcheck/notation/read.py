"""Read formulas and givens."""

from __future__ import annotations

from stepcheck.notation import introducing, labels, limits
from stepcheck.notation.claims import reader_for
from stepcheck.notation.errors import (
    LimitError,
    NotationError,
    UnreadableError,
)
from stepcheck.notation.model import (
    Block,
    Earlier,
    GivensReading,
    Reading,
    ReadStep,
    Scope,
)
from stepcheck.notation.scope.table import Table, extend, resolve
from stepcheck.notation.single import error_in, read_step
from stepcheck.notation.solving import doubting_source, following, keeps_meaning, likely_source
from stepcheck.notation.steps import (
    ALONE,
    Step,
    ends,
    equations,
    rows_of,
    steps_of,
)
from stepcheck.notation.syntax.layout import lay_out, source
from stepcheck.notation.syntax.notes import WORDED
from stepcheck.notation.tree import And, Claim

__all__ = ["Scope", "has_steps", "read_formula", "read_givens"]


_NOTHING = Earlier()


def has_steps(latex: str) -> bool:
    try:
        layout = lay_out(latex)
    except LimitError:
        return True
    return bool(layout.chains) or any(note.signs[0].note != WORDED for note in layout.notes)


def _require_few(scope: Scope) -> None:
    what = "givens and definitions in force at once; a heading ends their reach"
    limits.require_within(sum(map(len, scope)), limits.GIVENS, what)


def read_givens(block: Block, scope: Scope) -> GivensReading:
    try:
        _require_few((*scope, block))
    except LimitError as error:
        return GivensReading((error,) * len(block), Claim((), (), And(())))
    reader = reader_for(extend(resolve(scope), block))
    errors = tuple(error_in(latex, reader) or _claim_in_given(latex) for latex in block)
    return GivensReading(errors, reader.consistency())


def _claim_in_given(latex: str) -> NotationError | None:
    message = "what stands below or above a term is a claim: write this given as a formula"
    return UnreadableError(message, 0) if lay_out(latex).notes else None


def read_formula(
    latex: str, scope: Scope, assumed: frozenset[int] = frozenset(), earlier: Earlier = _NOTHING
) -> Reading:
    """`assumed` numbers, from 0, the steps that carry the mark `given`."""
    follows = earlier.equation
    try:
        layout = lay_out(latex)
        if not layout.chains and not layout.notes:
            return Reading((), (), (), lambda first, last: None)
        _require_few(scope)
    except LimitError as error:
        step = ReadStep(error.offset or 0, 0, latex[:200], "claim", error=error)
        return Reading((step,), (), (), lambda first, last: None)
    before = resolve(scope)
    steps = list(labels.tied(steps_of(latex, layout, before), before))
    if follows is not None:
        equation, blocks = follows
        is_current = keeps_meaning(equation, resolve(scope[:blocks]), before)
        guessed = () if equation else likely_source(layout, earlier.open, before)
        source_ = (equation or guessed) if is_current else None
        steps = following(latex, layout, steps, source_, before)
        steps = [doubting_source(step, guessed) for step in steps]
    steps, added = introducing.sorted_out(steps, before, earlier.ended, assumed)
    adding = (steps[n] for n in sorted(added))
    adds = tuple(dict.fromkeys(step.given for step in adding if step.given))
    table = extend(before, adds) if adds else before

    def table_at(number: int) -> Table:
        """A step marked as given holds from there on, so the steps before it cannot rest on it."""
        later = {steps[n].given for n in added & assumed if n > number}
        is_complete = number in added or not later
        return table if is_complete else extend(before, tuple(a for a in adds if a not in later))

    read_steps = tuple(
        read_step(step, layout, table_at(n), n in added) for n, step in enumerate(steps)
    )
    introduced = [steps[n] for n in sorted(added)]
    for earlier_step in introducing.descriptions(introduced, earlier.unused, table):
        described = read_step(earlier_step, layout, table, is_added=False)
        read_steps += (described,) * (not described.claim or described.claim.goal != And(()))

    def between(first: int, last: int) -> ReadStep | None:
        numbers = [
            n
            for n, each in enumerate(read_steps[: last + 1])
            if n >= first and each.chain == read_steps[first].chain
        ]
        if last not in numbers or read_steps[first].chain == ALONE:
            return None
        if any(read_steps[n].kind not in ("claim", "pending") for n in numbers):
            return None
        link = ends([steps[n].link for n in numbers])
        if link is None:
            return None
        written = f"{source(latex, link.left)} {link.sign.text} {source(latex, link.right)}"
        return read_step(
            Step(link, steps[last].chain, written, written), layout, table_at(last), False
        )

    rows = rows_of(layout)
    last = [chain for row in (rows if follows is None else rows[-1:]) for chain in row]
    updates = (step.latex for step in steps if introducing.updates_definition(step.link, before))
    return Reading(read_steps, (*adds, *updates), equations(latex, last), between)
