"""What it means to judge a formula or a block of givens.

Judging is a generator: it yields the questions that it needs answered next and is sent their
findings. So the questions of a whole site can be answered together, each once, on all cores.
Its places are anonymous, since the same formula may stand in many files.
"""

from __future__ import annotations

from collections.abc import Generator
from pathlib import Path

from stepcheck.check.findings import Finding, Question
from stepcheck.check.model import Step
from stepcheck.frozen import Frozen
from stepcheck.pages.model import Place


class Judged(Frozen):
    steps: tuple[Step, ...]
    complaints: tuple[str, ...] = ()  # about the marks


Judging = Generator[list[Question], list[Finding], Judged]


def anonymous_place(line: int) -> Place:
    """`line` counts the lines of the formula, or the givens of the block, from 0."""
    return Place(Path(), line)
