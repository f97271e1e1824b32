"""A family with no range takes its length from a sum in the step. Two steps must not disagree."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from stepcheck.check.model import Step
from stepcheck.pages.model import Fault, Page

_LENGTH = re.compile(r"(.+) \\text\{ has \} (.+) \\text\{ entries\}")


def length_faults(page: Page, steps: Mapping[int, tuple[Step, ...]]) -> Iterator[Fault]:
    lengths: dict[str, str] = {}
    for step in (each for own in steps.values() for each in own if each.verdict == "proved"):
        for found in filter(None, map(_LENGTH.fullmatch, step.givens)):
            name, length = found.groups()
            if (first := lengths.setdefault(name, length)) != length:
                yield Fault(
                    step.place,
                    f"{name} has {length} entries here and {first} above: correct the sum, or "
                    rf"declare the family as {name}_1, \dots, {name}_N",
                )
