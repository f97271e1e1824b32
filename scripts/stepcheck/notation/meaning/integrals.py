"""Integrals with limits and without, and the difference [F(x)]_a^b."""

from __future__ import annotations

from dataclasses import replace

from stepcheck.notation import tree
from stepcheck.notation.errors import AmbiguousError, UnreadableError
from stepcheck.notation.meaning import build, indices, lookup
from stepcheck.notation.meaning.context import Env, Variation, rule
from stepcheck.notation.scope.givens import UNWRITTEN
from stepcheck.notation.sizes import SCALAR, Shape
from stepcheck.notation.syntax import nodes
from stepcheck.notation.syntax.nodes import Node
from stepcheck.notation.syntax.queries import free_names

_POINT = f"point{UNWRITTEN}"  # at which an equation between antiderivatives is differentiated
_FREE = f"free{UNWRITTEN}"  # by which it is differentiated
_CONSTANTS = ("C", "c", "K", r"\mathrm{const}")
_USUAL_VARIABLES = {*"xyztuv", r"\theta"}


def _integral(node: nodes.Integral, env: Env) -> tree.Expr:
    name = node.variable
    lower, upper = indices.limit(node.lower, env), indices.limit(node.upper, env)
    variable = env.context.fresh(name)
    is_array = env.is_taken(name) and lookup.whole(name, node, env).shape != SCALAR
    inner = (env.binding if is_array else env.holding)({name: variable})
    body = inner.only_number(node.body, "an integral")
    if not build.occurs(variable, body):
        lookup.require_whole_name(name, env)
    lookup.require_not_built_on(name, body, env)
    env.context.variations.append(Variation(name, body, is_integral=True))
    return tree.Integral(variable, lower, upper, body)


def slopes(node: nodes.Compare, env: Env) -> tuple[tree.Expr, tree.Expr] | None:
    """An equation with an integral that has no limits says that the sides have one derivative."""
    names = {each.variable for each in node.walk() if isinstance(each, nodes.Antiderivative)}
    if len(names) != 1 or node.sign != "=" or env.context.open_givens:
        return None
    (name,) = names
    if name not in _names_outside(node):
        env.context.doubt = "this may be an integral over all numbers: write its limits"
        if env.context.learnt.is_other_reading:
            return None
    point = env.number(nodes.Name(name), "a variable") if env.is_taken(name) else tree.Symbol(name)
    if not isinstance(point, tree.Symbol) or point.integer:
        raise UnreadableError(f"declare {name} as a real number, or write the integral's limits")
    free = env.context.fresh(name)
    constants = {each: tree.Symbol(each) for each in _CONSTANTS if not env.is_taken(each)}
    inner = env.holding({name: free, _FREE: free, _POINT: point}).binding(constants)
    left, right = (inner.only_number(side, "an integral") for side in (node.left, node.right))
    env.varied(name, build.minus(left, right), is_derivative=True)
    return tree.Derivative(left, free, point), tree.Derivative(right, free, point)


def _names_outside(node: Node) -> set[str]:
    if isinstance(node, nodes.Antiderivative):
        return set()
    return set().union(*map(_names_outside, node.children)) if node.children else free_names(node)


def _antiderivative(node: nodes.Antiderivative, env: Env) -> tree.Expr:
    """Its tangent stands for it, since only its slope counts. Its height is any number."""
    if _POINT not in env.held and env.context.learnt.is_other_reading:
        everywhere = nodes.Negative(nodes.Infinity()), nodes.Infinity()
        return _integral(nodes.Integral(node.variable, *everywhere, node.body), env)
    if _POINT not in env.held or node.variable not in env.held:
        raise UnreadableError(
            "an integral needs its limits, except in an equation with one variable"
        )
    point, free = env.held[_POINT], env.held[node.variable]
    if free is not env.held[_FREE]:
        message = (
            "an integral without limits cannot be evaluated or differentiated: write its limits"
        )
        raise UnreadableError(message)
    held = {name: value for name, value in env.held.items() if name != _POINT}
    inner = replace(env, held=held, local={}).holding({node.variable: point})
    slope = inner.binding(env.local).only_number(node.body, "an integral")
    env.varied(node.variable, slope)
    heights = env.context.heights
    height = heights.setdefault(node.body, tree.Symbol(rf"C_{{\int {len(heights) + 1}}}"))
    return build.plus(height, build.times(slope, build.minus(free, point)))


def _between(node: nodes.Between, env: Env) -> tree.Expr:
    name = node.variable or _variable_of(node, env)
    if set(letters := name.split(",")) & free_names(node.body, only_indices=True) or letters[1:]:
        return _array(node, letters, env)

    def at(end: Node) -> tree.Expr:
        if end in (nodes.Infinity(), nodes.Negative(nodes.Infinity())):
            return env.value(nodes.Limit(nodes.Binder((nodes.Bound(name),)), node.body, end, 0))
        is_whole = node.is_delimited or name in env.context.learnt.variables
        return env.value(nodes.At(node.body, (nodes.Name(name),), (end,), is_whole))

    return build.minus(at(node.upper), at(node.lower))


def _array(node: nodes.Between, letters: list[str], env: Env) -> tree.Expr:
    """(a_{ij})_{i,j=1}^n. With one index, the same may be a family or a difference."""
    if len(letters) != 2:
        raise AmbiguousError("this may be a list or a difference: write it out with dots")
    counters = [indices.counter(e, nodes.Range(node.lower, node.upper), node, env) for e in letters]
    inner = env.binding({letter: each[2] for letter, each in zip(letters, counters, strict=True)})
    (row, count, _), (column, *_) = counters
    return tree.Table(row, column, Shape(count, count), inner.number(node.body, "an entry"))


def _variable_of(node: nodes.Between, env: Env) -> str:
    names = free_names(node.body) - {"e", r"\pi"}
    candidates = env.context.learnt.variables or names & _USUAL_VARIABLES or names
    if len(candidates) != 1 or candidates & (free_names(node.lower) | free_names(node.upper)):
        raise AmbiguousError("nothing shows the variable of these limits: write _{x = a}^{b}")
    return min(candidates)


def as_between(node: nodes.Power, env: Env) -> nodes.Between | None:
    """[F]_a^b, unless it is a power of an entry."""
    match node.base:
        case nodes.Index(nodes.Group(body), subscripts) if (
            len(subscripts.items) == 1 + subscripts.is_joined
        ):
            is_known = all(map(env.is_taken, free_names(body) - {"e", r"\pi", "I"}))
            lower, *others = indices.as_one_index(subscripts)
            if not others and (not is_known or env.value(body).shape == SCALAR):
                return nodes.Between(body, "", lower, node.exponent, True, offset=node.offset)
    return None


RULES = [
    rule(nodes.Integral, _integral),
    rule(nodes.Antiderivative, _antiderivative),
    rule(nodes.Between, _between),
]
