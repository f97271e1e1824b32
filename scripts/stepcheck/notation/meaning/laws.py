"""Named laws: their parameters, where a variable can lie, and the mean over one."""

from __future__ import annotations

from typing import cast

from stepcheck.frozen import Frozen
from stepcheck.notation import tree
from stepcheck.notation.errors import UnreadableError
from stepcheck.notation.meaning import build, indices, matrices, sets
from stepcheck.notation.meaning.context import Env, Span
from stepcheck.notation.scope.givens import Given
from stepcheck.notation.sizes import ONE, SCALAR, Shape
from stepcheck.notation.syntax import nodes
from stepcheck.notation.syntax.queries import free_names
from stepcheck.notation.walk import substitute

_WITH_TWO_PARAMETERS = ("normal", "binomial", "uniform", "gamma", "beta", "laplace")


class Weights(Frozen):
    """A law by its probabilities or its density, whose mean is a plain sum or an integral."""

    value: tree.Symbol
    first: tree.Expr
    last: tree.Expr
    weight: tree.Expr


AnyLaw = tree.Law | Weights


def shape_of(law: AnyLaw) -> Shape:
    return SCALAR if isinstance(law, Weights) else law.parameters[0].shape


def mean_over(variable: tree.Symbol, law: AnyLaw, body: tree.Expr, env: Env) -> tree.Expr:
    if isinstance(law, tree.Law):
        return tree.Expectation(body, variable, law)
    weight = substitute(law.weight, {law.value: variable})
    if law.value.integer:
        return tree.Reduce("sum", variable, law.first, law.last, build.times(weight, body))
    return build.entrywise(
        env, lambda e: tree.Integral(variable, law.first, law.last, build.times(weight, e)), body
    )


def _categorical(node: nodes.Law, env: Env) -> Weights:
    """Its values are 1 to K."""
    listed = nodes.Tuple(node.parameters, is_round=True, offset=node.offset)
    weights, one = env.value(listed if node.parameters[1:] else node.parameters[0]), build.number(1)
    if not build.is_column(weights.shape):
        raise UnreadableError("the categorical law takes a vector of probabilities")
    env.context.implied += [
        tree.Compare(matrices.over_entries("sum", weights, env), "=", one),
        build.every_entry(
            env,
            weights.shape,
            lambda i, j: tree.Compare(tree.Entry(weights, i, j), ">=", build.number(0)),
        ),
    ]
    value = env.context.fresh("k", integer=True)
    last = build.size_value(weights.shape.rows)
    return Weights(value, one, last, tree.Entry(weights, value, one))


def _density(name: str, density: nodes.Node, env: Env) -> Weights:
    """It reaches over the interval that the variable is declared in, or else over all numbers."""
    declared = env.table.find(name, "declaration")
    match env.table.syntax(declared) if declared else nodes.Numbers("real"):
        case nodes.Interval(first, last):
            pass
        case nodes.Numbers("real", "") | nodes.Chance(domain=None):
            first, last = nodes.Negative(nodes.Infinity()), nodes.Infinity()
        case _:
            raise UnreadableError(f"with a density, {name} lies in an interval or anywhere")
    value = env.context.fresh(name)
    weight = env.holding({name: value}).number(density, "a density")
    if name not in free_names(density):
        raise UnreadableError(rf"write a density with its variable, as in {name} \sim p({name})")
    ends = indices.limit(first, env), indices.limit(last, env)
    other = env.context.fresh(name)  # so that a density with a wrong factor proves nothing false
    total = tree.Integral(other, *ends, substitute(weight, {value: other}))
    return Weights(value, *ends, tree.Divide(weight, total))


def law(name: str, node: nodes.Law, env: Env) -> AnyLaw:
    if node.name == "density":
        return _density(name, node.parameters[0], env)
    if node.name == "uniform" and isinstance(values := node.parameters[0], nodes.Range):
        first, last, _ = indices.limits(values, env)
        weight = tree.Divide(build.number(1), build.shifted(build.minus(last, first), 1))
        return Weights(env.context.fresh("k", integer=True), first, last, weight)
    if node.name == "categorical":
        return _categorical(node, env)
    if len(node.parameters) != (count := 1 + (node.name in _WITH_TWO_PARAMETERS)):
        raise UnreadableError(f"the {node.name} law takes {count} parameter{'s' * (count - 1)}")
    parameters = [env.value(child) for child in node.parameters]
    if node.name == "normal":
        mean, covariance = parameters
        if mean == build.number(0):
            parameters[0] = mean = build.filled(env, Shape(covariance.shape.rows, ONE), mean)
        rows = indices.size(node.size, env) if node.size else mean.shape.rows
        env.require_shape(mean.shape, Shape(rows, ONE), "a mean is a number or a column vector")
        env.require_shape(
            covariance.shape, Shape(rows, rows), "the covariance does not fit the mean"
        )
    else:
        shape = build.common_shape(env, parameters)
        env.require_shape(
            shape, Shape(shape.rows, ONE), "a law's parameter is a number or a vector"
        )
        parameters = [p if p.shape == shape else build.filled(env, shape, p) for p in parameters]
    return tree.Law(cast(tree.LawName, node.name), tuple(parameters))


def declared_shape(given: Given, env: Env) -> Shape:
    """Of the name that a declaration or a law introduces."""
    if given.kind != "law":
        return sets.declared_shape(given, env)
    node = env.table.syntax(given)
    is_density = isinstance(node, nodes.Law) and node.name == "density" and not given.indices
    return SCALAR if is_density else shape_of(law_of(given, env))


def law_of(given: Given, env: Env) -> AnyLaw:
    """With an index, the law of a vector whose entries are independent."""
    node = env.table.syntax(given)
    if (
        not isinstance(node, nodes.Law)
        or given.link.qualifiers.conditions
        or len(given.indices) > 1
    ):
        raise UnreadableError("only a number, a vector or each entry of a vector can have a law")
    if not given.indices:
        return law(given.name, node, env)
    count, context = sets.family_size(given, 0, env), env.context
    index = context.fresh(given.indices[0], integer=True)
    context.spans[index.name] = Span(1, count, inferred=count)
    value = build.shifted(index, -(count in context.learnt.from_zero))
    single = law(given.name, node, env.binding({given.indices[0]: value}))
    if isinstance(single, Weights) or shape_of(single) != SCALAR:
        raise UnreadableError("a family with this law is not supported: give each its own name")
    other = context.fresh("j", integer=True)
    vectors: list[tree.Expr] = [
        tree.Table(index, other, Shape(count, ONE), p) for p in single.parameters
    ]
    if single.name == "normal":
        variance = single.parameters[1]
        diagonal = build.times(build.indicator(tree.Compare(index, "=", other)), variance)
        vectors[1] = build.times(variance, tree.Identity(count))
        if build.occurs(index, variance):
            vectors[1] = tree.Table(index, other, Shape(count, count), diagonal)
    return tree.Law(single.name, tuple(vectors))


def support(value: tree.Expr, law: AnyLaw, env: Env) -> tree.Statement:
    """Where a random variable can lie."""
    if isinstance(law, Weights):
        ends = tree.Compare(value, ">=", law.first), tree.Compare(value, "<=", law.last)
        return tree.And(ends if law.value.integer else ())

    def within(row: tree.Expr, column: tree.Expr) -> tree.Statement:
        entry, first, *second = (build.entry(e, row, column) for e in (value, *law.parameters))
        if law.name == "bernoulli":
            return tree.Or(tuple(tree.Compare(entry, "=", build.number(each)) for each in (0, 1)))
        low = first if law.name == "uniform" else build.number(int(law.name == "geometric"))
        highs: dict[str, list[tree.Expr]] = {
            "uniform": second,
            "binomial": [first],
            "beta": [build.number(1)],
        }
        bounds = [tree.Compare(entry, "<=", high) for high in highs.get(law.name, [])]
        return build.all_of([tree.Compare(entry, ">=", low), *bounds])

    is_anywhere = law.name in ("normal", "laplace")
    return tree.And(()) if is_anywhere else build.every_entry(env, value.shape, within)
