"""Deciding a claim on one real number, at each point that it names and on the stretches between.

This reaches what is no algebra, such as sin x = 1/2 or 3ˣ + 4ˣ = 25, where slopes keep their sign.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import cmp_to_key, reduce
from itertools import groupby, pairwise

from stepcheck.notation import tree
from stepcheck.notation.sizes import SCALAR
from stepcheck.notation.walk import descendants, symbols_in
from stepcheck.prove.context import Context, Knowledge
from stepcheck.prove.errors import Contradiction, Stuck
from stepcheck.prove.forms import sign_sets
from stepcheck.prove.forms.atoms import Pi, Step, Variable
from stepcheck.prove.forms.factoring import cancel
from stepcheck.prove.forms.matrix import Matrix
from stepcheck.prove.forms.polynomial import ONE, ZERO, Poly
from stepcheck.prove.forms.sign_sets import ANY, NEGATIVE, OF_RELATION, POSITIVE, Signs, within
from stepcheck.prove.meaning import conditions, situations, statements
from stepcheck.prove.rules import angles, derivatives, domains, facts, signs

ELEMENTARY = (
    *(tree.Number, tree.Constant, tree.Symbol, tree.Named, tree.Call),
    *(tree.Add, tree.Multiply, tree.Divide, tree.Power),
)
WORK = 20_000


def decides(context: Context, claim: tree.Claim) -> bool:
    """As elsewhere, the givens and a premise must be able to hold."""
    goal, symbols = claim.goal, symbols_in(claim.goal)
    is_plain = _is_elementary(goal) and isinstance(goal, tree.Compare | tree.Implies | tree.Iff)
    if not is_plain or len(symbols) != 1 or (symbol := symbols[0]).integer:
        return False
    own = (h for h in conditions.flattened(claim.hypotheses) if symbols_in(h) == symbols)
    givens = tree.And(tuple(filter(_is_elementary, own)))
    points, is_met = _points(context, symbol, tree.And((givens, goal))), False
    for ends in [*pairwise([None, *points, None]), *zip(points, points, strict=True)]:
        piece = _Piece(context, symbol, *ends)
        if piece.holds(givens) and all(piece.value(each) is not None for each in claim.left):
            if not piece.holds(goal):
                return False
            is_met = is_met or not isinstance(goal, tree.Implies) or piece.holds(goal.premise)
    return is_met


def _is_elementary(statement: tree.Statement) -> bool:
    """The conditions that the prover asks of these are just those for being defined."""
    nodes = descendants(statement)
    parts = (node for node in nodes if isinstance(node, tree.Expr))
    return "factorial" not in nodes and all(
        isinstance(part, ELEMENTARY) and part.shape == SCALAR for part in parts
    )


def _points(context: Context, symbol: tree.Symbol, statement: tree.Statement) -> list[Poly]:
    """In increasing order: 0, 1, the zeros of its parts and, with a sine, the right angles."""
    nodes, found = descendants(statement), [ZERO, ONE]
    if "sin" in nodes or "cos" in nodes:
        found += [Poly.of(Pi()) * k / 2 for k in range(-4, 5)]
    for node in nodes:
        with suppress(Stuck, Contradiction):
            evaluator, x = situations.enter(context, [], {}), Variable(symbol.name, False)
            if isinstance(node, tree.Compare):
                found += facts.zeros_of(context, statements.difference(evaluator, node).value, x)
            elif isinstance(node, tree.Add):
                found += facts.zeros_of(context, evaluator.number(node), x)
    context.known = Knowledge()

    def order(first: Poly, second: Poly) -> int:
        if (sign := signs.of(context, first - second)) not in signs.DECIDED:
            raise Stuck("two numbers cannot be told apart")
        return (sign == POSITIVE) - (sign == NEGATIVE)

    points = [p for p in dict.fromkeys(found) if not p.free and domains.is_defined(context, p)]
    by_size = cmp_to_key(order)
    return [next(equal) for _, equal in groupby(sorted(points, key=by_size), by_size)]


class _Piece:
    """A point if both ends are the same, or else an open interval, in which None is infinite.

    Its methods are stuck unless their answer is the same all over it.
    """

    def __init__(
        self, context: Context, symbol: tree.Symbol, low: Poly | None, high: Poly | None
    ) -> None:
        self.context, self.x = context, context.variable()
        self.ends = [(end, side) for end, side in ((low, 1), (high, -1)) if end is not None]
        value = low if low is not None and low == high else Poly.of(self.x)
        self.evaluator = situations.enter(context, [], {symbol.name: Matrix.number(value)})
        for end, side in self.ends if low != high else ():
            facts.assume(context, (value - end) * side, POSITIVE)

    def holds(self, statement: tree.Statement) -> bool:
        """A relation that is undefined is false."""
        match statement:
            case tree.And(parts):
                return all(map(self.holds, parts))
            case tree.Or(parts):
                return any(map(self.holds, parts))
            case tree.Implies(premise, conclusion):
                return not self.holds(premise) or self.holds(conclusion)
            case tree.Iff(left, right):
                return self.holds(left) == self.holds(right)
            case tree.Compare(left, sign, right):
                first, second = self.value(left), self.value(right)
                if first is None or second is None:
                    return False
                found = self.signs_of(first - second, 2)
                if within(found, OF_RELATION[sign]) or not found & OF_RELATION[sign]:
                    return within(found, OF_RELATION[sign])
        raise Stuck("the truth of a statement is not known")

    def value(self, expr: tree.Expr | tree.Problem) -> Poly | None:
        """None where it is undefined."""
        if not isinstance(expr, tree.Expr) or expr.shape != SCALAR:
            raise Stuck("this is no number")
        needed: list[tree.Statement] = []
        try:
            found = replace(self.evaluator, provided=needed, memo={}).number(expr)
        except Contradiction:
            found = None
        if needed[1 if found is None else 0 :]:
            raise Stuck("a part may be undefined")
        return found

    def signs_of(self, poly: Poly, depth: int) -> Signs:
        """By its factors, and for each by the value at an end and the slope from there."""
        context, found = self.context, signs.of(self.context, poly)
        if found in signs.DECIDED or self.x.name not in poly.free:
            return found
        number, factors = angles.factors_by_cosine(context, poly)
        if len(factors) > 1:
            each = (sign_sets.to_the(self.signs_of(part, depth), e) or ANY for part, e in factors)
            found &= reduce(sign_sets.times, each, sign_sets.of_number(number))
        is_smooth = not any(isinstance(term, Step) for term in poly.below)
        if found in signs.DECIDED or not depth or not is_smooth:
            return found or ANY
        if domains.is_defined(context, poly, smooth=True):
            slope = self.signs_of(derivatives.by_number(context, poly, self.x), depth - 1)
            for end, side in self.ends if slope in signs.DECIDED else ():
                if (start := domains.moved(context, poly, self.x, end)) is not None:
                    rise = slope if side > 0 else sign_sets.opposite(slope)
                    found &= sign_sets.plus(signs.of(context, cancel(start)), rise)
        return found or ANY
