"""Puts one claim to the prover and the refuter. Both are imported only when they are needed."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from stepcheck.frozen import Frozen, cached
from stepcheck.refute.result import Counterexample

if TYPE_CHECKING:
    from stepcheck.notation.tree import Claim, Statement

_WORK_IF_REFUTED = 3000  # enough to see whether the prover disagrees on a deliberate mistake

Proof = Literal["no", "if open", "always"]
"""Whether to look for a proof: not at all, unless a counterexample turns up first, or anyway."""


class Question(Frozen):
    claim: Claim
    proof: Proof
    is_quick: bool = False  # for what follows from steps that are proved
    restricted: tuple[str, ...] = ()  # see `ReadStep`

    @cached
    def packed(self) -> str:
        from stepcheck.notation.packing import packed

        return packed(self.claim)


class Finding(Frozen):
    """What the two said, as plain data. See `prove.result` and `refute.result`."""

    proved: bool = False
    methods: tuple[str, ...] = ()
    provided: tuple[str, ...] = ()
    indexed: tuple[str, ...] = ()  # conditions of the left side that name a bound variable
    unstated: tuple[str, ...] = ()  # those that the step's own conditions seem to cover, and do not
    missing: tuple[str, ...] = ()  # conditions of the other parts that were not shown
    proof_obstacle: str | None = None
    too_large: bool = False
    counterexample: Counterexample | None = None
    admissible: int = 0
    defined: int = 0
    search_obstacle: str | None = None
    is_undefined: bool = False
    equal_sizes: tuple[str, ...] = ()
    crash: str | None = None  # such a finding may not recur, so it is never cached


def examine(question: Question) -> Finding:
    from stepcheck.refute.search import refute

    claim, finding = question.claim, Finding()
    try:
        search = refute(claim, thorough=question.proof == "no" and not question.is_quick)
        # On a false claim, the prover would only spend its whole budget.
        if question.proof == "always" or (
            question.proof == "if open" and not search.counterexample
        ):
            finding = _attempt(claim, question.restricted, is_refuted=bool(search.counterexample))
            if not search.counterexample and (not finding.proved or search.equal_sizes):
                search = refute(claim, thorough=True)
        is_open = question.proof != "no" and not (finding.proved or search.counterexample)
        if (is_open or search.is_undefined) and not finding.crash:
            finding = replace(finding, missing=_missing(claim, search.is_undefined))
    except Exception as error:
        return Finding(crash=describe_crash("refuter", error))
    return replace(
        finding,
        counterexample=search.counterexample,
        admissible=search.admissible,
        defined=search.defined,
        search_obstacle=search.obstacle,
        is_undefined=search.is_undefined,
        equal_sizes=search.equal_sizes,
    )


def is_proved(claim: Claim) -> bool | None:
    """None if a quick search refutes it. For guesses, which are not worth a thorough one."""
    from stepcheck.refute.search import refute

    return None if refute(claim).counterexample else _attempt(claim).proved


def _attempt(claim: Claim, restricted: tuple[str, ...] = (), is_refuted: bool = False) -> Finding:
    from stepcheck.notation.walk import free_symbols, has_outer_variable
    from stepcheck.prove.claims import prove

    try:
        attempt = prove(claim, _WORK_IF_REFUTED) if is_refuted else prove(claim)
        indexed = [each for each in attempt.provided if has_outer_variable(each)]
        names = {each: {s.name for s in free_symbols(each)} for each in attempt.provided}
        unstated = _latex(each for each, own in names.items() if own and own <= {*restricted})
        provided = _latex(each for each in attempt.provided if each not in indexed)
    except Exception as error:
        return Finding(crash=describe_crash("prover", error))
    finding = Finding(attempt.proved, attempt.methods, provided, _latex(indexed), unstated)
    return replace(finding, proof_obstacle=attempt.obstacle, too_large=attempt.too_large)


def _missing(claim: Claim, is_undefined: bool) -> tuple[str, ...]:
    from stepcheck.prove.claims import missing_conditions

    return _latex(missing_conditions(claim, is_undefined))


def _latex(conditions: Iterable[Statement]) -> tuple[str, ...]:
    from stepcheck.notation.printer import to_latex

    return tuple(dict.fromkeys(map(to_latex, conditions)))


def describe_crash(culprit: str, error: Exception) -> str:
    if isinstance(error, RecursionError):
        return f"it is nested too deeply for the {culprit}"
    if isinstance(error, MemoryError):
        return f"the {culprit} ran out of memory"
    return f"the {culprit} failed ({type(error).__name__}: {str(error)[:200]})"
