"""What a step supposes is not claimed, so a slip in it could hide behind a true verdict."""

from __future__ import annotations

from collections.abc import Generator
from dataclasses import replace

from stepcheck.check.causes import Cause, Kind
from stepcheck.check.findings import Finding, Question
from stepcheck.check.model import Step
from stepcheck.check.suggestions import identity_near
from stepcheck.check.verdicts import unchecked
from stepcheck.notation import tree
from stepcheck.notation.meaning.build import conjuncts
from stepcheck.notation.model import ReadStep, Scope
from stepcheck.notation.printer import to_latex
from stepcheck.notation.walk import free_randoms, free_symbols, has_outer_variable

_STILL_CLAIMED = (None, "follows", "tested", "assuming")  # the marks
Asking = Generator[list[Question], list[Finding], Step]


def after_suppositions(step: Step, read: ReadStep, scope: Scope) -> Asking:
    kind = step.mark.kind if step.mark else None
    if kind == "condition" and read.claim:
        bounds = [each for each in conjuncts(read.claim.goal) if _bounds_name(each)]
        if (yield from _ruled_out(read.claim, bounds)):
            return replace(step, cause=Cause(Kind.RULED_OUT))
    if step.verdict not in ("proved", "tested", "given") or kind not in _STILL_CLAIMED:
        return step
    if read.claim and (instead := (yield from _ruled_out(read.claim, list(read.cases)))):
        return unchecked(step, Cause(Kind.IDLE_CASE, (to_latex(instead),)))
    if read.claim and (narrower := (yield from _narrower_given(read.claim, read.conditions))):
        return unchecked(step, Cause(Kind.NARROWER, (to_latex(narrower),)))
    for latex, claim in read.identities:
        (finding,) = yield [Question(claim, "no", is_quick=True)]
        if finding.counterexample and (identity := identity_near(step, latex, scope)):
            return unchecked(step, Cause(Kind.NEAR_IDENTITY, (latex, identity)))
    return step


def _ruled_out(
    claim: tree.Claim, cases: list[tree.Statement]
) -> Generator[list[Question], list[Finding], tree.Compare | None]:
    """The opposite of one of the cases, if the claim's hypotheses prove it."""
    opposites = [
        replace(each, sign=tree.OPPOSITE[each.sign])
        for each in cases
        if isinstance(each, tree.Compare) and not has_outer_variable(each)
        if not free_randoms(each)
    ]
    findings = yield [Question(replace(claim, goal=e, left=()), "if open") for e in opposites]
    shown = (e for e, found in zip(opposites, findings, strict=True) if found.proved)
    return next(shown, None)


def _narrower_given(
    claim: tree.Claim, conditions: tuple[tree.Statement, ...]
) -> Generator[list[Question], list[Finding], tree.Statement | None]:
    """After η ≤ 1/L, "if ηL ≤ 2" would be idle unless it replaces that given. So the claim must
    not need a given that makes one of its conditions idle."""

    def fails(goal: tree.Statement, *dropped: tree.Statement) -> Question:
        kept = tuple(each for each in claim.hypotheses if each not in dropped)
        left = claim.left if goal is claim.goal else ()
        return Question(replace(claim, goal=goal, hypotheses=kept, left=left), "no", is_quick=True)

    for condition in (e for e in conditions if isinstance(e, tree.Compare | tree.Every)):
        (alone,) = yield [fails(condition, condition)]
        names = set(free_symbols(condition))
        others = () if alone.counterexample else claim.hypotheses
        for given in (e for e in others if e not in conditions and names & set(free_symbols(e))):
            findings = yield [fails(condition, condition, given), fails(claim.goal, given)]
            if all(each.counterexample for each in findings):
                return given
    return None


def _bounds_name(said: tree.Statement) -> bool:
    """As x < 0, N = d and det A = 0 do, unlike an equation that is to be solved."""

    def is_simple(side: tree.Expr) -> bool:
        if isinstance(side, tree.MatrixCall):
            return is_simple(side.argument)
        is_name = isinstance(side, tree.Named) and "(" not in side.latex
        return is_name or isinstance(side, tree.Symbol | tree.Number)

    return isinstance(said, tree.Compare) and is_simple(said.left) and is_simple(said.right)
