"""Induction on a whole number. The hypotheses keep it, and only the goal is counted up to it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from fractions import Fraction

from stepcheck.notation import tree
from stepcheck.notation.sizes import SCALAR
from stepcheck.notation.walk import descendants, substitute, symbols_in
from stepcheck.prove.meaning import conditions

Task = tuple[list[tree.Statement], tree.Statement]


def counters(goal: tree.Statement, fixed: Collection[str]) -> list[tree.Symbol]:
    """What counts the steps of a sequence, or else the terms or factors in a claim on numbers."""
    nodes = descendants(goal)
    counts = [node.count for node in nodes if isinstance(node, tree.Recursion)]
    if not counts:
        counts = [node.upper for node in nodes if isinstance(node, tree.Reduce)]
        counts += [node.exponent for node in nodes if isinstance(node, tree.Power)]
        shapes = {node.shape for node in nodes if isinstance(node, tree.Expr)}
        sizes = {name for shape in shapes for size in shape for name, _ in size.terms}
        counts = [each for each in counts if sizes.isdisjoint(s.name for s in symbols_in(each))]
    found = [s for s in symbols_in(tuple(counts)) if s.integer and s.shape == SCALAR]
    return [each for each in found if "#" not in each.name or each.name in fixed][:2]


def starts(hypotheses: Sequence[tree.Statement], n: tree.Symbol) -> list[int]:
    """Guesses at where to start, the latest first."""
    found = {0, 1}
    for each in hypotheses:
        match each:
            case tree.Compare(symbol, ">=" | ">" as sign, tree.Number(value)) | tree.Compare(
                tree.Number(value), "<=" | "<" as sign, symbol
            ) if symbol == n:
                found.add(int(value) + (len(sign) == 1))
    return sorted(found, reverse=True)


def tasks(goal: tree.Statement, n: tree.Symbol, start: int) -> list[Task]:
    """Further hypotheses and goals, which together show the goal if n is at least the start."""
    m = tree.Symbol(f"{n.name.replace('#', ' ')} so far", integer=True)
    first = tree.Number(Fraction(start))
    # Where the goal counts to n - 1, the step goes from m + 1, so that it counts from m.
    counts = (node.count for node in descendants(goal) if isinstance(node, tree.Recursion))
    here = m if all(count == n for count in counts) else tree.Add((m, conditions.UNITY))
    following = tree.Add((here, conditions.UNITY))
    so_far = [
        tree.Compare(here, ">=", first),
        tree.Compare(following, "<=", n),
        substitute(goal, {n: here}),
    ]
    return [([], substitute(goal, {n: first})), (so_far, substitute(goal, {n: following}))]
