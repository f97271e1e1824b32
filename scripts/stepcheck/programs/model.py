"""What SymPy makes of a step."""

from __future__ import annotations

from typing import Literal

from stepcheck.frozen import Frozen

Kind = Literal["symbolic", "values", "counterexample", "contradiction", "undecided"]


class Program(Frozen):
    """`code` is a whole program that imports only SymPy.

    It asserts a proved step for letters (`symbolic`) or for exact numbers (`values`), or that a
    deliberate mistake fails (`counterexample`). These have run to their end. That of a
    `contradiction` asserts a proved step and fails. Any other step is `undecided`.
    """

    kind: Kind
    code: str = ""
