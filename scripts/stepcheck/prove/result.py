"""What an attempt at a proof gives."""

from __future__ import annotations

from typing import Literal

from stepcheck.frozen import Frozen
from stepcheck.notation.tree import Statement

Method = Literal[
    "algebra",
    "matrices",
    "sums",
    "derivatives",
    "integrals",
    "expectations",
    "cases",
    "signs",
    "squares",
    "monotonicity",
    "optimisation",
    "intervals",
    "induction",
    "limits",
]


class Attempt(Frozen):
    proved: bool
    methods: tuple[Method, ...] = ()
    provided: tuple[Statement, ...] = ()  # for the left side to be defined, beyond the givens
    obstacle: str | None = None  # a limit that was passed, or a construct with no rule
    too_large: bool = False  # a limit was passed before the sides were even written out
