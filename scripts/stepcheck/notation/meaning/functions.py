"""Built-in functions, and those that the givens define."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from stepcheck.notation import elementary, tree
from stepcheck.notation.errors import AmbiguousError, ShapeError, UndeclaredError, UnreadableError
from stepcheck.notation.meaning import (
    arithmetic,
    build,
    dots,
    indices,
    lookup,
    matrices,
    moments,
    unknowns,
)
from stepcheck.notation.meaning.build import minus, number
from stepcheck.notation.meaning.context import Env, rule
from stepcheck.notation.printer import to_latex
from stepcheck.notation.scope.givens import Given, family_key
from stepcheck.notation.sizes import ONE, SCALAR, Shape
from stepcheck.notation.syntax import nodes
from stepcheck.notation.syntax.nodes import Node
from stepcheck.notation.syntax.queries import (
    as_number,
    free_names,
    name_of,
    ungrouped,
    used_as_arrays,
)
from stepcheck.notation.walk import descendants, substitute

_OF_MATRICES = ("trace", "det", "rank", "diag")
_POWER_SERIES = ("exp", "log", "sin", "cos", "sinh", "cosh")  # these take square matrices too


def _call(name: tree.CallName, *arguments: tree.Expr) -> tree.Expr:
    return tree.Call(name, arguments)


def _exp(x: tree.Expr) -> tree.Expr:
    return _call("exp", x)


def _built_in(node: nodes.Call, env: Env) -> tree.Expr:
    name = node.function
    if name == "diag":
        diagonal = matrices.diagonal(node, env)
        if _is_entry(node.arguments[0]):
            _require_array(diagonal, name)
        return diagonal
    if name in ("max", "min"):
        return _extreme("max" if name == "max" else "min", node.arguments, env)
    if len(node.arguments) != 1:
        raise UnreadableError(f"{name} takes one argument")
    value = env.value(as_number(node.arguments[0]) if name == "log" else node.arguments[0])
    if name == "softmax" or name in _OF_MATRICES and _is_entry(node.arguments[0]):
        _require_array(value, name)
    if name in ("trace", "det", "rank"):
        if name != "rank":
            arithmetic.require_square(value, f"only a square matrix has a {name}", env)
        return tree.MatrixCall(name, value)  # type: ignore[arg-type]
    if name in _POWER_SERIES:
        arithmetic.refuse_square_matrix(value, name)
    if name == "softmax":
        env.require_shape(
            value.shape, Shape(value.shape.rows, ONE), "softmax takes a column vector"
        )
        total = matrices.over_entries("sum", value, env, "exp")
        result = build.entrywise(env, lambda entry: tree.Divide(_exp(entry), total), value)
    else:
        _refuse_interval(node.arguments)
        result = build.entrywise(env, elementary.MEANINGS[name], value)
        if name in elementary.NODES:
            return result
    return tree.Named(rf"\operatorname{{{name}}}({to_latex(value)})", result)


def _refuse_interval(arguments: Sequence[Node]) -> None:
    """For a function of one number, which would otherwise be taken at the two ends."""
    if len(arguments) == 1 and matrices.pair_brackets(arguments[0]):
        raise AmbiguousError(r"the image of an interval is not read; write a vector as (a, b)^T")


def _is_entry(argument: Node) -> bool:
    return isinstance(ungrouped(argument), nodes.Index | nodes.Upper)


def _require_array(value: tree.Expr, name: str) -> None:
    """Nobody takes the softmax or the maximum of one number: softmax(z_i) means softmax(z)_i."""
    if value.shape == SCALAR:
        advice = "take the entry afterwards, as in softmax(z)_i" if name == "softmax" else "drop it"
        raise AmbiguousError(
            f"{name} is taken of one number here: if a subscript stands for all entries, {advice}"
        )


def _extreme(name: tree.Direction, arguments: Sequence[Node], env: Env) -> tree.Expr:
    values = [env.value(each) for each in dots.reduced(arguments, name)]
    if len(values) > 1:
        return build.entrywise(env, lambda *entries: tree.Call(name, entries), *values)
    if build.is_matrix(values[0].shape):
        raise UnreadableError(f"{name} takes several numbers or one vector")
    if not arguments[1:]:
        _require_array(values[0], name)
    return values[0] if values[0].shape == SCALAR else matrices.over_entries(name, values[0], env)


def _factorial(node: nodes.Factorial, env: Env) -> tree.Expr:
    return _call("factorial", env.number(node.operand, "the argument of a factorial"))


def _binomial(node: nodes.Binomial, env: Env) -> tree.Expr:
    n, k = (env.number(e, "each part of a binomial coefficient") for e in (node.left, node.right))
    below = build.times(_call("factorial", k), _call("factorial", minus(n, k)))
    latex = rf"\binom{{{to_latex(n)}}}{{{to_latex(k)}}}"
    in_range = tree.And((tree.Compare(k, ">=", number(0)), tree.Compare(k, "<=", n)))
    ways = tree.Divide(_call("factorial", n), below)
    none = build.times(number(0), _call("factorial", n))  # undefined unless n is natural
    return tree.Named(latex, tree.Cases(((in_range, ways),), none))


def _density(node: nodes.Density, env: Env) -> tree.Expr:
    point, mean, covariance = map(env.value, (node.point, node.mean, node.covariance))
    size, mean = point.shape.rows, arithmetic.zero_like(mean, point.shape, env)
    env.require_shape(point.shape, Shape(size, ONE), "a density takes a number or a column vector")
    env.require_shape(point.shape, mean.shape, "the mean does not fit the point")
    env.require_shape(covariance.shape, Shape(size, size), "the covariance does not fit the point")
    offset, two_pi = minus(point, mean), build.times(number(2), tree.Constant("pi"))
    if size == ONE:
        distance: tree.Expr = tree.Divide(build.power(offset, 2), covariance)
        volume = build.times(two_pi, covariance)
    else:
        distance = build.times(
            build.transpose(offset), tree.MatrixCall("inverse", covariance), offset
        )
        scale = tree.Power(two_pi, build.size_value(size))
        volume = build.times(scale, tree.MatrixCall("det", covariance))
    bell = _exp(build.times(number(Fraction(-1, 2)), distance))
    return tree.Divide(bell, build.power(volume, Fraction(1, 2)))


def definition_of(node: nodes.Apply, env: Env) -> Given:
    definition = unknowns.declaration_of(node, env) or lookup.only(node.key, "definition", env)
    assert definition and definition.signature, "the parser applies only defined functions"
    return definition


def _apply(node: nodes.Apply, env: Env) -> tree.Expr:
    _require_values(node, env)
    definition = definition_of(node, env)
    if any(map(matrices.pair_brackets, node.arguments)) and not is_of_arrays(definition, env):
        _refuse_interval(node.arguments)
    pairs = zip(definition.parameters, node.arguments, strict=True)
    arguments = [_argument(*pair, env) for pair in pairs]
    is_of_matrix = len(arguments) == 1 and build.is_matrix(arguments[0].shape)
    if is_of_matrix and _is_power_series(definition, env):
        arithmetic.refuse_square_matrix(arguments[0], f"value {node.key}")
    return applied(node, arguments, env)


def _is_power_series(definition: Given, env: Env) -> bool:
    """As p(t) := t^2 + 1 is, unlike an activation function or one that is written for matrices."""
    parameter = definition.parameters[0]
    declared = env.table.find(parameter, "declaration")
    is_of_number = not declared.has_axes if declared else parameter.islower()
    if definition.kind != "definition" or not is_of_number or is_of_arrays(definition, env):
        return False
    return not any(
        isinstance(part, nodes.Cases | nodes.Bars | nodes.Indicator | nodes.Apply)
        or (isinstance(part, nodes.Quotient) and parameter in free_names(part.denominator))
        or (isinstance(part, nodes.Call) and part.function not in _POWER_SERIES)
        for part in env.table.syntax(definition).walk()
    )


def _argument(parameter: str, node: Node, env: Env) -> tree.Expr:
    """The P and Q of KL(P, Q) need no meaning if they are only a part of its name."""
    try:
        return env.value(node)
    except UndeclaredError:
        is_indexed = isinstance(node, nodes.Index) and parameter == "{}_{}".format(
            name_of(node.base), "".join(map(name_of, node.subscripts.items))
        )
        if node != nodes.Name(parameter) and not is_indexed:
            raise
        return _label(parameter)


def _label(parameter: str) -> tree.Symbol:
    return tree.Symbol(f"{parameter}#")


def _require_values(node: nodes.Apply, env: Env) -> None:
    """A parameter takes a value. One that names a function, or a part of an array that the body
    reaches in another way, would not follow its argument."""
    definition, table = definition_of(node, env), env.table
    called = {e.key for e in table.syntax(definition).walk() if isinstance(e, nodes.Apply)}
    for parameter, argument in zip(definition.parameters, node.arguments, strict=True):
        name, functions = name_of(argument), table.vocabulary.functions
        if name == parameter:
            continue
        is_called = any(each.key in called for each in functions.get(parameter, ()))
        if is_called or (name in functions and not env.is_taken(name)):
            raise UnreadableError(
                f"{node.key} takes values, and cannot take a function: write {name or 'f'}(x) for "
                "its value, or write the definition out"
            )
        declared = (
            *table.entries.get(parameter, ()),
            *table.entries.get(family_key(parameter[0]), ()),
        )
        is_one_thing = any(e.is_random or e.has_axes for e in declared) or (
            parameter in table.entries and ("_" in parameter or "{" in parameter)
        )
        is_defined = definition.kind == "definition"
        if is_defined and is_one_thing and not table.uses(definition, parameter):
            raise AmbiguousError(
                f"{node.key} may be one value or that for any {parameter}: write {parameter} on "
                "the right side of its definition, or give the value a name without brackets"
            )
        base, has_script, _ = parameter.partition("_")
        reached = {base, base.upper(), family_key(base)} & table.mentions(definition)
        if has_script and parameter not in table.entries and reached & set(table.entries):
            message = f"{parameter} may be a parameter of {node.key} or a part of {base}"
            raise AmbiguousError(f"{message}: rename the parameter")


def applied(node: nodes.Apply, arguments: Sequence[tree.Expr], env: Env) -> tree.Expr:
    """A function of a number, applied to a vector or a matrix, acts on each entry."""
    definition = definition_of(node, env)
    if definition.kind == "function":
        return unknowns.applied(definition, arguments, env)
    signature = definition.signature
    assert signature
    subscripts = node.subscripts
    chosen = indices.as_one_index(subscripts) if len(signature.indices) == 1 else subscripts.items
    if len(chosen) != len(signature.indices):
        raise UnreadableError(f"this has other subscripts than {signature.key}")
    letters = {e: env.number(n, "an index") for e, n in zip(signature.indices, chosen, strict=True)}
    current = [lookup.current(parameter, node, env) for parameter in signature.parameters]

    build.require_small((*arguments, *letters.values()), env.context)

    def body(*values: tree.Expr) -> tree.Expr:
        # A mean inside the function must not average over a random argument.
        stand_ins = {
            env.context.fresh(name, value.shape): value
            for name, value, old in zip(signature.parameters, values, current, strict=True)
            if moments.is_drawn(value, env) and not env.table.is_random(name)
        }
        if not stand_ins or not env.table.takes_mean(definition):
            return of_values(*values)
        if not all(current):
            raise AmbiguousError(
                f"{signature.key} may take one value of a random variable or the variable itself: "
                rf"declare its parameters, with \in or as random variables"
            )
        by_value = {id(value): symbol for symbol, value in stand_ins.items()}
        result = of_values(*(by_value.get(id(value), value) for value in values))
        means = (each for each in descendants(result) if isinstance(each, tree.Mean))
        if any(build.occurs(symbol, mean) for mean in means for symbol in stand_ins):
            raise UnreadableError(f"a random argument of {signature.key} needs a law")
        return substitute(result, stand_ins)

    def of_values(*values: tree.Expr) -> tree.Expr:
        inner = lookup.inside_definition(definition, env, f"{env.path}/{node.key}@{node.offset}")
        for name, value, old in zip(signature.parameters, values, current, strict=True):
            family = env.table.entries.get(family_key(name), ())
            if value == _label(name):
                continue
            if not old and family and not family[0].has_axes and value.shape != SCALAR:
                inner = replace(inner.holding({family_key(name): value}), keeps_names=False)
            elif old and old.shape != value.shape:
                inner = inner.binding({name: value})
            elif value is not old:
                inner = replace(inner.holding({name: value}), keeps_names=False)
        inner = replace(inner.binding(letters), parameters=frozenset(signature.parameters))
        result = lookup.tabulated(definition, inner)
        for name, value, old in zip(signature.parameters, values, current, strict=True):
            if old and value is not old:
                env.varied(name, result)
        return result

    with env.context.inside(definition, node.offset):
        result = _whole_or_each_entry(body, arguments, current, is_of_arrays(definition, env), env)
        build.require_small(result, env.context)
    shown = tuple(map(to_latex, arguments)), tuple(map(to_latex, letters.values()))
    return tree.Named(signature.applied(*shown), result)


def is_of_arrays(definition: Given, env: Env) -> bool:
    """Whether a function's body treats a parameter as a vector or a matrix."""
    if definition.kind == "function":
        return definition.has_axes
    return used_as_arrays(set(definition.parameters), env.table.syntax(definition))


def _whole_or_each_entry(
    body: Callable[..., tree.Expr],
    arguments: Sequence[tree.Expr],
    current: Sequence[tree.Expr | None],
    is_of_arrays: bool,
    env: Env,
) -> tree.Expr:
    if all(argument.shape == SCALAR for argument in arguments):
        return body(*arguments)

    def each_entry(*entries: tree.Expr) -> tree.Expr:
        value = body(*entries)
        env.require_shape(value.shape, SCALAR, "a function of each entry must give a number")
        return value

    shapes = zip(arguments, current, strict=True)
    is_of_numbers = all(new.shape == SCALAR or (old and old.shape == SCALAR) for new, old in shapes)
    if is_of_numbers and not is_of_arrays:
        return build.entrywise(env, each_entry, *arguments)
    try:
        return body(*arguments)
    except (ShapeError, AmbiguousError) as error:
        if is_of_arrays:
            raise
        try:
            return build.entrywise(env, each_entry, *arguments)
        except ShapeError:
            raise error from None


RULES = [
    rule(nodes.Call, _built_in),
    rule(nodes.Factorial, _factorial),
    rule(nodes.Binomial, _binomial),
    rule(nodes.Density, _density),
    rule(nodes.Apply, _apply),
]
