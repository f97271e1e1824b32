"""Sums, products and extremes over an index, and cases."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from stepcheck.notation import tree
from stepcheck.notation.errors import AmbiguousError, UnreadableError
from stepcheck.notation.meaning import build, indices, sets, statements, subsets
from stepcheck.notation.meaning.context import Env, Span, rule
from stepcheck.notation.sizes import SCALAR, Size
from stepcheck.notation.syntax import nodes
from stepcheck.notation.syntax.queries import free_names
from stepcheck.notation.walk import descendants

Series = nodes.Reduce | nodes.Extreme


def reduce(node: Series, env: Env) -> tree.Expr:
    bound, body = node.binder.bound, node.body
    if node.binder.is_implied:
        new = tuple(e for e in bound if not env.is_taken(e.name) and e.name not in env.loose)
        if node.binder.is_unwritten and (new or bound)[1:]:
            letters = " or ".join(each.name for each in new or bound)
            raise AmbiguousError(f"this may run over {letters}: write the index below the sign")
        bound = new or bound[:1]
    if not bound:
        raise UnreadableError("the index below this sign is missing")
    last = body.children[-1] if body.children and node.operation != "sum" else None
    if last and not {each.name for each in bound} & free_names(last):
        is_alike = isinstance(last, Series) and last.operation == node.operation
        if isinstance(body, nodes.Factors) and is_alike:
            shorter = replace(node, body=replace(body, factors=body.factors[:-1]))
            return build.times(env.value(shorter), env.value(last))
        match body:
            case (
                nodes.Dotted()
                | nodes.Quotient(is_slashed=True)
                | nodes.Product((*_, nodes.Reduce() | nodes.Extreme()))
            ):
                message = f"the last factor may stand inside the {node.operation} or after it"
                raise AmbiguousError(f"{message}: add brackets", last.offset)
    return _nested(node, bound, env)


def _nested(node: Series, bound: Sequence[nodes.Bound], env: Env) -> tree.Expr:
    if not bound:
        return _body(node, env)
    letter, domain, operation = bound[0].name, bound[0].domain, node.operation
    if isinstance(domain, nodes.Finite):
        values = [env.number(item, "an index") for item in domain.items]
        constants = [build.whole_number(value) for value in values]
        if len(values) > 1 and (None in constants or len(set(constants)) < len(values)):
            raise UnreadableError("an index runs over a set of distinct whole numbers")
        terms = [_nested(node, bound[1:], env.binding({letter: value})) for value in values]
        if operation in ("sum", "product") or len(terms) == 1:
            return build.plus(*terms) if operation == "sum" else build.times(*terms)
        return tree.Call(operation, tuple(terms))
    if not isinstance(domain, nodes.Range | None):
        if not isinstance(domain, sets.IndexSet):
            message = r"an index runs over a range such as \{1, \dots, N\}, or a subset of one"
            raise UnreadableError(message, domain.offset)
        count = subsets.index_set(domain, env).shape.rows
        value: tree.Expr = (index := env.context.fresh(letter, integer=True))
        env.context.spans[index.name] = Span(1, count)
        first: tree.Expr = build.number(1)
        last = build.size_value(count)
        within = nodes.Member((nodes.Name(letter),), domain, offset=domain.offset)
        node = replace(
            node, binder=replace(node.binder, conditions=(within, *node.binder.conditions))
        )
    elif domain:
        first, last, span = indices.limits(domain, env)
        value = index = env.context.fresh(letter, integer=True)
        env.context.spans[index.name] = span
    else:
        index, count, value = indices.counter(letter, None, bound[0], env)
        first, last = build.number(1), build.size_value(count)
        if count in env.context.learnt.guessed and env.context.spans[index.name].inferred:
            message = rf"nothing shows where {letter} ends: declare the family as x_1, \dots, x_N"
            raise AmbiguousError(message)
        for family in env.context.learnt.families_of(count)[:1]:
            env.context.whole_families.setdefault(count, family)
    body = _nested(node, bound[1:], env.binding({letter: value}))
    _require_unused(letter, body, env)
    if env.table.find(letter, "declaration"):
        env.varied(letter, body)
    return tree.Reduce(operation, index, first, last, body)


def _require_unused(letter: str, body: tree.Expr, env: Env) -> None:
    """The index hides the declared letter, so only a definition can have brought that one in."""
    if declared := env.context.symbols.get(letter):
        found = descendants(body)
        is_size = any(isinstance(each, Size) and letter in dict(each.terms) for each in found)
        if not is_size and any(each == declared for each in found if isinstance(each, tree.Symbol)):
            raise AmbiguousError(
                f"a name in here is defined with {letter}, and may change with the index or not: "
                f"give that name the subscript {letter}, or use another index"
            )


def _body(node: Series, env: Env) -> tree.Expr:
    value = env.value(node.body)
    if node.operation != "sum" and value.shape != SCALAR:
        raise UnreadableError(f"only numbers can stand in a {node.operation} over an index")
    conditions = [statements.statement(c, env) for c in node.binder.conditions]
    if not conditions:
        return value
    if node.operation not in ("sum", "product"):
        raise UnreadableError(f"a {node.operation} over an index cannot have a condition")
    condition = build.all_of(conditions)
    if value.shape != SCALAR:
        return build.times(build.indicator(condition), value)
    return tree.Cases(((condition, value),), build.number(int(node.operation == "product")))


def _indicator(node: nodes.Indicator, env: Env) -> tree.Expr:
    return build.indicator(statements.statement(node.condition, env))


def _exclude(one: tree.Statement, other: tree.Statement) -> bool:
    """Whether two conditions plainly cannot both hold."""
    if not (isinstance(one, tree.Compare) and isinstance(other, tree.Compare)):
        return False
    if one.left == other.left and one.right != other.right:
        numbers = isinstance(one.right, tree.Number) and isinstance(other.right, tree.Number)
        return numbers and one.sign == other.sign == "="
    allowed = [set("<>" if each.sign == "!=" else each.sign) for each in (one, other)]
    return (one.left, one.right) == (other.left, other.right) and not allowed[0] & allowed[1]


def _telling(conditions: list[tree.Statement], values: list[tree.Expr]) -> list[tree.Statement]:
    """What must hold for each case to count. A density's "0 otherwise" may well be idle."""
    rest = [
        replace(e, sign=tree.OPPOSITE[e.sign])
        for e in conditions[-1:]
        if isinstance(e, tree.Compare)
    ]
    cases = zip((*conditions, *rest), values, strict=False)
    may_idle = build.number(0) if len(values) == 2 or len(values) > len(conditions) else None
    return list(build.flat([condition for condition, value in cases if value != may_idle]))


def _cases(node: nodes.Cases, env: Env) -> tree.Expr:
    values = [env.value(value) for value in node.values]
    conditions = [statements.statement(test, env) for test in node.conditions]
    env.context.may_overlap |= not all(_exclude(*pair) for pair in combinations(conditions, 2))
    has_otherwise = len(values) > len(conditions)
    if not env.context.open_givens:
        env.context.cases += _telling(conditions, values)
    shape = build.common_shape(env, values)
    for value in values:
        if value != build.number(0):
            env.require_shape(value.shape, shape, "the cases must have one shape")

    def choose(*entries: tree.Expr) -> tree.Expr:
        branches = tuple(zip(conditions, entries, strict=False))
        branches = branches[::-1] if env.context.learnt.last_case_first else branches
        return tree.Cases(branches, entries[-1] if has_otherwise else None)

    return build.entrywise(env, choose, *values)


RULES = [
    rule(nodes.Reduce, reduce),
    rule(nodes.Indicator, _indicator),
    rule(nodes.Cases, _cases),
]
