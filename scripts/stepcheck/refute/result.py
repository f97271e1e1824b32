"""What a search for a counterexample gives."""

from __future__ import annotations

from stepcheck.frozen import Frozen


class Shown(Frozen):
    """A value as plain text and as LaTeX."""

    text: str
    latex: str


class Counterexample(Frozen):
    """`values` maps each symbol's name to its value. An implication's sides are true or false."""

    values: tuple[tuple[str, Shown], ...]
    left: Shown
    right: Shown


class Search(Frozen):
    counterexample: Counterexample | None
    admissible: int  # instances that met the hypotheses
    defined: int  # of those, the ones on which the goal was defined and was evaluated
    obstacle: str | None = None  # why the goal could not be evaluated, other than being undefined
    is_undefined: bool = False  # the counterexample is one because a part has no value there
    equal_sizes: tuple[str, ...] = ()  # two that were equal wherever the left side was defined
