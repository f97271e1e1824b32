"""Why a step has its verdict: as data, and last of all as words for the author."""

from __future__ import annotations

from enum import StrEnum

from stepcheck.frozen import Frozen


class Kind(StrEnum):
    """Each value is the wording, with a place for each of the cause's details."""

    READING = "{}"
    CRASH = "{}, so nothing is known of it"
    PENDING = "it is judged in a build, which has its number"
    COUNTEREXAMPLE = "there is a counterexample"
    DISAGREEMENT = (
        "the prover and the refuter disagree, which is a fault in stepcheck; please report it"
    )
    UNDEFINED = "a part of it is undefined in this counterexample"
    NEEDS_GIVEN = "a part of it can be undefined: correct it, or add the given {}"
    CHAIN = "steps {} to {} together claim this, and it has a counterexample"
    CONTRADICTION = "no values were found that meet this together with the givens before it"
    RULED_OUT = "the givens rule this out"
    IDLE_CASE = (
        "the givens say {}, so one of these cases would go unchecked: drop that case, or start a "
        "section without that given"
    )
    NARROWER = (
        "this needs the given {}, which is narrower than its own condition: correct the condition, "
        "or start a section without that given"
    )
    NEAR_IDENTITY = (
        "{} is only supposed here, but it is one change away from the identity {}: correct it, or "
        r"write \overset{{!}}{{=}} if it is a condition"
    )
    NO_INSTANCE = "no values were found that meet the givens, which may contradict each other"
    NOWHERE_DEFINED = "it is not defined for any of the values tried that meet the givens"
    EQUAL_SIZES = (
        "its left side was defined only where {0} = {1}: check the formula, or add that given"
    )
    FOR_EACH_INDEX = "its left side is defined only if each term is: add the given {}"
    CONDITION_TOO_WEAK = "its left side may be undefined though its condition holds: add {} to that"
    PAST_LIMIT = "it is past a limit of the prover: {}"
    UNTESTED = "no proof was found, and it could not be tested"
    FEW_INSTANCES = "no proof was found, and only {} instances could be tested"
    NO_PROOF = "it held on {}, but no proof was found"


class Cause(Frozen):
    kind: Kind
    details: tuple[str, ...] = ()
    obstacles: tuple[str, ...] = ()  # what the prover or the refuter gave up at

    def __str__(self) -> str:
        words = self.kind.format(*self.details)
        return f"{words} ({'; '.join(self.obstacles)})" if self.obstacles else words
