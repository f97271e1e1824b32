"""What reading a formula or a block of givens yields."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from stepcheck.frozen import Frozen
from stepcheck.notation.errors import NotationError
from stepcheck.notation.tree import Claim, Statement

Block = tuple[str, ...]
"""Givens as LaTeX, one an item."""

Scope = tuple[Block, ...]
"""The blocks of givens that are in force, oldest first."""


Kind = Literal["claim", "given", "computed", "pending"]
"""A step is `computed` if it names a snippet's number, and `pending` while it waits for one."""


class Earlier(NamedTuple):
    """What a formula needs to know of the text before it, besides the givens."""

    equation: tuple[Block, int] | None = None  # to follow from, and how many blocks it had
    ended: Block = ()  # equations that a reader may remember, though they are not in force
    unused: Block = ()  # what formulas have declared lately, of which a definition may follow
    open: Block = ()  # the last relation, in force or not, unless it has been solved


class Doubt(Frozen):
    """If a step is false as it is read, its author may have meant something else.

    It is then refused with `advice`, unless `claim`, the other reading, is false too. With no
    advice, it is refused for the reason for which it is false.
    """

    advice: str
    claim: Claim | None = None


class ReadStep(Frozen):
    """One relation sign with its two sides.

    A step of the kind `claim` has a claim or an error. Other steps have no claim, and an error
    only if they cannot be read.
    """

    offset: int  # of the relation sign, in the formula's LaTeX
    row: int  # of the relation sign, counted from 0
    latex: str
    kind: Kind
    claim: Claim | None = None
    error: NotationError | None = None
    givens: tuple[str, ...] = ()  # as LaTeX: those that it rests on
    chain: int = 0  # steps with the same number share their sides: a = b = c
    doubt: Doubt | None = None
    restricted: tuple[str, ...] = ()  # the symbols for which it names its own conditions
    tie: str = ""  # of y = x^2: a given that assumes nothing, but keeps y from counting as constant
    cases: tuple[Statement, ...] = ()  # the conditions of the cases that are written in it
    conditions: tuple[Statement, ...] = ()  # those after "for" or "if"
    identities: tuple[tuple[str, Claim], ...] = ()  # equations that it supposes and that look so


class Reading(Frozen):
    """A formula's steps, numbered from 0 in the order of their signs.

    `between(first, last)` relates the left side of step `first` to the right side of step `last`
    of the same chain. It is None if the signs between them combine to nothing.
    """

    steps: tuple[ReadStep, ...]
    adds: Block  # the givens that the formula adds to the scope
    equation: Block  # from which a later formula may be said to follow
    between: Callable[[int, int], ReadStep | None]


class GivensReading(Frozen):
    errors: tuple[NotationError | None, ...]  # one for each line of the block
    claim: Claim  # the hypotheses connected to the block, with the goal And(())
