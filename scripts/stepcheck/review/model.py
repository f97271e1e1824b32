"""What a review gives."""

from __future__ import annotations

from typing import Literal, NamedTuple

from stepcheck.frozen import Frozen
from stepcheck.pages.model import Place

Verdict = Literal["confirmed", "suspect", "skipped"]


class Example(NamedTuple):
    values: dict[str, str]
    left: str
    right: str


class Suspicion(Frozen):
    place: Place  # of the slip, which may be on another line than the step's sign
    advice: str
    corrected: str | None  # the step with the change, if one was found
    example: Example | None  # none if no shapes fit


class ReviewedStep(Frozen):
    place: Place
    latex: str
    is_displayed: bool
    verdict: Verdict = "skipped"
    reading: str | None = None
    suspicion: Suspicion | None = None
    is_dismissed: bool = False
