"""Givens on random variables, sorted into those on each outcome and those on the weights."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

from stepcheck.frozen import Frozen
from stepcheck.notation import tree
from stepcheck.notation.walk import descendants, substitute, unwrapped
from stepcheck.refute.profiles import number
from stepcheck.refute.scopes import SPACE, FreeNames
from stepcheck.refute.universal import radicand


class Moment(Frozen):
    """A given, and the comparisons that it wants to hold on average where `known` is fixed.

    That is linear in the weights, as long as the means that are left inside do not change.
    """

    given: tree.Statement
    on_average: tree.Statement
    known: tuple[tree.Expr, ...]
    has_inner_means: bool
    has_inner_variances: bool


def on_each_outcome(free: FreeNames, given: tree.Statement) -> tree.Statement | None:
    def body(part: tree.Statement) -> tree.Statement | None:
        return part.body if isinstance(part, tree.Surely) and SPACE not in free(part.body) else None

    return _rewritten(given, body)


def moment(free: FreeNames, given: tree.Statement) -> Moment | None:
    means = (node for node in descendants(given) if isinstance(node, tree.Mean))
    known = next((mean.known for mean in means if mean.known), ())

    def opened(part: tree.Statement) -> tree.Statement | None:
        if isinstance(part, tree.Surely) and known:
            return _rewritten(part.body, opened)
        if isinstance(part, tree.Compare) and part.sign != "!=" and SPACE in free(part):
            left, right = _cleared(free, part.left, part.right)
            right, left = _cleared(free, right, left)
            return tree.Compare(_integrand(free, left), part.sign, _integrand(free, right))
        return None

    on_average = _rewritten(given, opened)
    if on_average is None:
        return None
    inner = [node.body for node in descendants(on_average) if isinstance(node, tree.Mean)]
    return Moment(given, on_average, known, bool(inner), SPACE in free(tuple(inner)))


def _rewritten(
    statement: tree.Statement, rewrite: Callable[[tree.Statement], tree.Statement | None]
) -> tree.Statement | None:
    """With each simple part rewritten, or left out."""
    if isinstance(statement, tree.Every):
        body = _rewritten(statement.body, rewrite)
        return body and replace(statement, body=body)
    if isinstance(statement, tree.And):
        parts = tuple(filter(None, (_rewritten(part, rewrite) for part in statement.parts)))
        return tree.And(parts) if parts else None
    return rewrite(statement)


def _cleared(free: FreeNames, side: tree.Expr, other: tree.Expr) -> tuple[tree.Expr, tree.Expr]:
    """Without the denominator of a conditional probability, or the root of a deviation."""
    if square := radicand(side):
        return square, tree.Power(other, number(2))
    if isinstance(quotient := unwrapped(side), tree.Divide) and SPACE in free(quotient.denominator):
        return quotient.numerator, tree.Multiply((other, quotient.denominator))
    return side, other


def _integrand(free: FreeNames, node: tree.Expr) -> tree.Expr:
    """Something of which the node is the mean. A constant is its own."""
    if SPACE not in free(node):
        return node
    match node := unwrapped(node):
        case tree.Mean(body):
            return body
        case tree.Add(terms):
            return tree.Add(tuple(_integrand(free, term) for term in terms))
        case tree.Multiply(factors):
            k = next(k for k, factor in enumerate(factors) if SPACE in free(factor))
            return tree.Multiply((*factors[:k], _integrand(free, factors[k]), *factors[k + 1 :]))
        case tree.Divide(numerator):
            return replace(node, numerator=_integrand(free, numerator))
        case tree.Entry(matrix):
            return replace(node, matrix=_integrand(free, matrix))
        case tree.MatrixCall("trace" | "transpose", argument):
            return replace(node, argument=_integrand(free, argument))
        case tree.Reduce("sum", body=body) | tree.Table(body=body):
            return replace(node, body=_integrand(free, body))
    return node


def without_derived_randoms(claim: tree.Claim) -> tree.Claim:
    """The same claim with `aX + Z` for Y, where a given says that the two are equal.

    Y then depends on several independent blocks, which no variable with its own values does.
    """
    nodes = descendants(claim.hypotheses)
    laid_out = randoms_in(
        n for n in nodes if isinstance(n, tree.Independent | tree.IndependentRows)
    )
    for k in range(len(claim.hypotheses) if laid_out else 0):
        match claim.hypotheses[k]:
            case tree.Surely(tree.Compare(tree.Random() as name, "=", value)):
                if name not in laid_out and name not in randoms_in([value]):
                    claim = _substituted(claim, {name: tree.Named(name.name, value)})
    return claim


def randoms_in(nodes: Iterable[object]) -> set[tree.Random]:
    return {node for node in descendants(tuple(nodes)) if isinstance(node, tree.Random)}


def _substituted(
    claim: tree.Claim, values: dict[tree.Symbol | tree.Random, tree.Expr]
) -> tree.Claim:
    hypotheses = tuple(substitute(each, values) for each in claim.hypotheses)
    left = tuple(substitute(x, values) if isinstance(x, tree.Expr) else x for x in claim.left)
    return tree.Claim(claim.symbols, hypotheses, substitute(claim.goal, values), left)
