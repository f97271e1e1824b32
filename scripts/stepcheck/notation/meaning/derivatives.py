"""Derivatives. The variable is held free inside, also if it is a defined symbol."""

from __future__ import annotations

from dataclasses import replace

from stepcheck.notation import tree
from stepcheck.notation.errors import AmbiguousError, UnreadableError
from stepcheck.notation.meaning import (
    arithmetic,
    build,
    functions,
    lookup,
    moments,
    reach,
    unknowns,
)
from stepcheck.notation.meaning.context import Env, rule
from stepcheck.notation.meaning.subscripts import array_key, flattened, selected
from stepcheck.notation.printer import to_latex
from stepcheck.notation.scope.givens import GRADIENT, UNWRITTEN, family_key
from stepcheck.notation.scope.sayings import ROW_GRADIENTS
from stepcheck.notation.sizes import ONE, SCALAR
from stepcheck.notation.syntax import nodes
from stepcheck.notation.syntax.nodes import Node
from stepcheck.notation.syntax.parser import Parser
from stepcheck.notation.syntax.queries import is_inverse, name_of, ungrouped
from stepcheck.notation.syntax.tokens import Tokens, everywhere, texts
from stepcheck.notation.walk import substitute, symbols_in

_HIGHEST_ORDER = 4


def _derivative(node: nodes.Derivative, env: Env) -> tree.Expr:
    operand, variables = node.operand, node.variables
    if node.is_open:
        return _open(node, env)
    if isinstance(variables[0], nodes.Unsaid):
        if value := _by_coordinates(node, env):
            return value
        variables = (_only_candidate(operand, env),) * len(variables)
    if len(variables) == 1 and isinstance(variables[0], nodes.Transpose):
        value = env.value(replace(node, variables=(variables[0].operand,), is_inner=True))
        return build.transpose(value) if env.value(operand).shape == SCALAR else value
    if len(variables) > 1:
        variables = _in_order(variables, env)
    if node.is_partial and (not node.was_open or isinstance(operand, nodes.Name)):
        _refuse_total(operand, variables, env)
    if at_argument := _at_argument(node, variables, env):
        return at_argument
    if len(variables) > 1:
        operand = replace(node, variables=variables[1:], is_inner=True)
    value = _first_order(operand, ungrouped(variables[0]), env)
    if node.is_inner or not build.is_column(value.shape):
        return value
    if _is_said_to_be_row(node, env) and env.value(operand).shape == SCALAR:
        return build.transpose(value)
    if not node.is_nabla and env.value(operand).shape == SCALAR:
        env.context.doubt = (
            "this holds only if the derivative by a vector is a row, and here it is a column: "
            r"write \partial / \partial w^T, or add the given "
            r"\frac{\partial f}{\partial x} \text{ is a row}"
        )
        return build.transpose(value) if env.context.learnt.is_other_reading else value
    return value


def _refuse_total(operand: Node, variables: tuple[Node, ...], env: Env) -> None:
    """In ∂f/∂x (x, g(x)), a reader holds the second argument fixed."""
    application = _application(operand, env)
    if not application or not application.arguments[1:]:
        return
    parameters = [each.removesuffix(UNWRITTEN) for each in _parameters(application, env)]
    for name in (each for each in map(name_of, variables) if each in parameters):
        pairs = zip(parameters, application.arguments, strict=True)
        others = (e for own, e in pairs if own != name or e != nodes.Name(name))
        moving = [each for each in others if reach.depends_on(each, name, env)]
        is_own = application.arguments[parameters.index(name)] == nodes.Name(name)
        is_unknown = bool(unknowns.declaration_of(application, env))
        if moving and (is_own or not is_unknown):
            raise AmbiguousError(
                f"this may be by the parameter {name} alone or by every {name} in the arguments: "
                rf"write f_{name}(...) or \frac{{d}}{{d{name}}}"
            )


def _by_coordinates(node: nodes.Derivative, env: Env) -> tree.Expr | None:
    """∇f(x, y) has an entry for each argument, if these are named like coordinates."""
    application = _application(node.operand, env)
    if not application or env.table.find(GRADIENT, "definition") or "|" in application.key:
        return None
    names = [each.removesuffix(UNWRITTEN) for each in _parameters(application, env)]
    is_numbered = len({name.rstrip("0123456789") for name in names}) == 1
    if len(names) < 2 or not (is_numbered or "".join(names) in ("xy", "xyz", "uv")):
        return None
    values = [env.value(each) for each in application.arguments]
    if any(each.shape != SCALAR for each in values):
        return None

    def derivative(point: tree.Expr, order: int) -> tree.Expr:
        if order:
            free = env.context.fresh("x", point.shape)
            return _checked(derivative(free, order - 1), free, point)
        places = (build.number(n + 1) for n in range(len(values)))
        return functions.applied(
            application, [build.entry(point, n, build.number(1)) for n in places], env
        )

    value = derivative(tree.Blocks(tuple((each,) for each in values)), len(node.variables))
    is_row = build.is_column(value.shape) and _is_said_to_be_row(node, env)
    return build.transpose(value) if is_row else value


def _is_said_to_be_row(node: nodes.Derivative, env: Env) -> bool:
    sign = GRADIENT if node.is_nabla else r"\partial"
    givens = env.table.entries.get(ROW_GRADIENTS, ())
    said = [each for each in givens if sign in texts(tuple(everywhere(each.link.right)))]
    env.context.used.update(said)
    return bool(said)


def _in_order(variables: tuple[Node, ...], env: Env) -> tuple[Node, ...]:
    """Outermost first. In a second derivative, the transposed variable runs along the rows."""
    plain = tuple(e.operand if isinstance(e, nodes.Transpose) else e for e in variables)
    if plain == variables and len(set(plain)) > 1:
        vectors = [each for each in plain if env.is_taken(name_of(each))]
        if sum(env.value(each).shape != SCALAR for each in vectors) > 1:
            raise AmbiguousError("either vector may run along the rows: transpose that one")
    return plain[::-1] if isinstance(variables[-1], nodes.Transpose) else plain


def _key(variable: Node, env: Env) -> tuple[str, nodes.Subscripts | None, bool]:
    """The name to hold free, the subscripts of a part of it, and whether these pick rows."""
    if name := name_of(variable):
        is_family = not env.is_taken(name) and family_key(name) in env.table.entries
        return family_key(name) if is_family else name, None, False
    if isinstance(variable, nodes.Index | nodes.Upper):
        base, subscripts = flattened(variable)
        if isinstance(base, nodes.Name):
            key, picks_rows = array_key(base.name, subscripts, env)
            return key, subscripts, picks_rows
    message = "a derivative is by a name or an entry: define one, as in v := \\sigma^2"
    raise UnreadableError(message, variable.offset)


def _first_order(operand: Node, variable: Node, env: Env) -> tree.Expr:
    if isinstance(variable, nodes.Power) and variable.exponent == nodes.Number("2"):
        return _by_square(operand, variable.base, env)
    key, subscripts, picks_rows = _key(variable, env)
    point = lookup.whole(key, variable, env)
    free = env.context.fresh(key.removesuffix("_"), point.shape)
    body = env.holding({key: free}).value(operand)
    _require_occurrence(key, free, body, point, env)
    env.varied(key, body, is_derivative=True)
    if subscripts is None:
        derivative = _checked(body, free, point)
        if _is_plain_symbol(body) and not build.occurs(free, body):
            env.context.vanishing.append((derivative, _advice(to_latex(body), key)))
        return derivative
    picks_rows |= lookup.has_rows(key, point, env)
    if body.shape == SCALAR:
        return selected(tree.Derivative(body, free, point), subscripts, picks_rows, env)
    part = selected(point, subscripts, picks_rows, env)
    if not isinstance(part, tree.Entry):
        raise UnreadableError("only a number can be differentiated by a row")
    # By one entry: along the direction that has a 1 there.
    step = env.context.fresh("t")

    def unit(row: tree.Expr, column: tree.Expr) -> tree.Expr:
        places = zip((row, column), (part.row, part.column), point.shape, strict=True)
        tests = [tree.Compare(at, "=", own) for at, own, size in places if size != ONE]
        return build.times(*map(build.indicator, tests))

    moved = build.plus(point, build.times(step, build.table(env, point.shape, unit)))
    return tree.Derivative(substitute(body, {free: moved}), step, build.number(0))


def _is_plain_symbol(body: tree.Expr) -> bool:
    whole = body.matrix if isinstance(body, tree.Entry) else body
    return isinstance(whole, tree.Symbol) and "#" not in whole.name


def _advice(name: str, variable: str) -> str:
    return f"{name} may be a constant or a function of {variable}: define it with {name} := ..."


def _by_square(operand: Node, base: Node, env: Env) -> tree.Expr:
    """By the variance, as in \\partial / \\partial (\\sigma^2): the chain rule."""
    twice = build.times(build.number(2), env.number(base, "this variable"))
    return tree.Divide(_first_order(operand, base, env), twice)


def _checked(body: tree.Expr, free: tree.Symbol, point: tree.Expr) -> tree.Expr:
    if SCALAR in (body.shape, free.shape) or body.shape.columns == free.shape.columns == ONE:
        return tree.Derivative(body, free, point)
    raise UnreadableError("this derivative is no matrix: differentiate a number, or by a number")


def _require_occurrence(
    key: str, free: tree.Symbol, body: tree.Expr, point: tree.Expr, env: Env
) -> None:
    sources = [each for each in symbols_in(point) if not each.integer]
    is_defined = bool(sources) and point is not sources[0] and key not in env.held
    # Where all that it is made of occurs beside it, its formula may be written out there.
    if is_defined and all(build.occurs(each, body) for each in (free, *sources)):
        raise AmbiguousError(
            f"{sources[0].name.partition('#')[0]} may be held fixed here or follow {key}: "
            f"write the expression in terms of {key}"
        )
    if build.occurs(free, body):
        return
    if isinstance(body, tree.Apply):
        raise AmbiguousError(
            f"this may be 0 or the derivative of {body.function.name} at that point: "
            rf"write {body.function.name}'(...) or \nabla {body.function.name}(...)"
        )
    if env.table.find(key, "definition") and key not in env.held:
        shared = [
            each for each in symbols_in(point) if not each.integer and build.occurs(each, body)
        ]
        if shared:
            raise AmbiguousError(
                f"{key} does not occur here but {shared[0].name.partition('#')[0]} does, so this "
                f"may be 0 or a change of variable: write the expression in terms of {key}"
            )


def _application(operand: Node, env: Env) -> nodes.Apply | None:
    """The operand as a function with its arguments."""
    name = name_of(operand)
    signatures = env.table.vocabulary.functions.get(name, ())
    if (
        len(signatures) == 1
        and not env.is_taken(name)
        and not unknowns.declaration_of(operand, env)
    ):
        return replace(
            lookup.at_parameters(signatures[0], operand.offset), subscripts=nodes.Subscripts()
        )
    return operand if isinstance(operand, nodes.Apply) else None


def _parameters(application: nodes.Apply, env: Env) -> tuple[str, ...]:
    return functions.definition_of(application, env).parameters


def _at_argument(node: nodes.Derivative, variables: tuple[Node, ...], env: Env) -> tree.Expr | None:
    """\\nabla_w L(v) is the gradient of L by its parameter w, taken at v."""
    application = _application(node.operand, env)
    if not application:
        return None
    parameters, arguments = _parameters(application, env), list(application.arguments)
    if node.is_nabla and unknowns.declaration_of(application, env) and not arguments[1:]:
        name = name_of(variables[0])
        if (
            name
            and len(set(variables)) == 1
            and name not in parameters
            and not reach.depends_on(arguments[0], name, env)
        ):
            return env.value(replace(node, variables=(nodes.Unsaid(),) * len(variables)))
    names = dict.fromkeys(name_of(e.base if isinstance(e, nodes.Index) else e) for e in variables)
    if not all(name in parameters for name in names):
        return None
    moved = {name: arguments[parameters.index(name)] for name in names}
    moved = {name: each for name, each in moved.items() if each != nodes.Name(name)}
    is_bare = isinstance(node.variables[0], nodes.Unsaid)
    for name, argument in moved.items():
        if not is_bare and reach.depends_on(argument, name, env):
            if isinstance(argument, nodes.Name):
                raise AmbiguousError(
                    f"{argument.name} depends on {name}, so this may be the derivative at that "
                    rf"point or of the whole: write \nabla without subscript, or add brackets"
                )
            return None
    if not moved:
        return None
    if not is_bare and any(
        reach.depends_on(each, name, env) for each in arguments for name in moved
    ):
        raise AmbiguousError(
            f"{min(moved)} may be the parameter of {application.key} or the variable in another "
            "place: use other letters for the parameters"
        )
    if node.was_open and not node.is_nabla and env.value(moved[min(moved)]).shape == SCALAR:
        raise AmbiguousError(
            r"this may be 0 or the derivative at that point: write f'(a) or \big|_{x = a}"
        )
    # Stand-ins with names that no formula can have keep the other arguments as they are.
    points = {f"{name}{UNWRITTEN}": env.value(argument) for name, argument in moved.items()}
    for name in moved:
        arguments[parameters.index(name)] = nodes.Name(f"{name}{UNWRITTEN}", offset=node.offset)
    renamed = tuple(_renamed(each, set(moved)) for each in variables)
    call = replace(application, arguments=tuple(arguments))
    return env.holding(points).value(replace(node, operand=call, variables=renamed))


def _renamed(variable: Node, names: set[str]) -> Node:
    match variable:
        case nodes.Index(base):
            return replace(variable, base=_renamed(base, names))
        case nodes.Name(name) if name in names:
            return replace(variable, name=f"{name}{UNWRITTEN}")
    return variable


def _only_candidate(operand: Node, env: Env) -> Node:
    """The variable of a bare nabla."""
    application = _application(operand, env)
    candidates = list(_parameters(application, env)) if application else []
    if len(candidates) != 1 and (convention := env.table.find(GRADIENT, "definition")):
        with env.context.inside(convention, operand.offset):
            return gradient_convention(convention.link.right, env)
    if not candidates and len(others := env.context.bare_variables) == 1:
        candidates = [name for name in others if reach.depends_on(operand, name, env)]
    if not candidates:
        symbols = [each for each in symbols_in(env.value(operand)) if not each.integer]
        held = {
            value.name: name for name, value in env.held.items() if isinstance(value, tree.Symbol)
        }
        symbols = [each for each in symbols if "#" not in each.name or each.name in held]
        arrays = [each for each in symbols if each.shape != SCALAR]
        vectors = [each for each in arrays if build.is_column(each.shape)]
        candidates = [held.get(each.name, each.name) for each in vectors or arrays or symbols]
    if len(candidates) != 1:
        readings = " or ".join(rf"\nabla_{{{name}}}" for name in candidates) or "by any variable"
        raise AmbiguousError(
            rf"\nabla may be {readings}: write which, or add a given such as \nabla := \nabla_w"
        )
    if application and application.arguments == (nodes.Name(candidates[0]),):
        env.context.bare_variables.add(candidates[0])
    return nodes.Name(candidates[0], offset=operand.offset)


def gradient_convention(right: Tokens, env: Env) -> Node:
    if texts(right) != (GRADIENT, "_"):
        raise UnreadableError(r"write \nabla := \nabla_w")
    return Parser(right[1].arguments[0], env.table.vocabulary).whole()


def _open(node: nodes.Derivative, env: Env) -> tree.Expr:
    """An operator before a product acts on all of it, or on its first factor alone."""
    operand = node.operand

    def of(part: Node) -> Node:
        return replace(node, operand=part, is_open=False, was_open=True)

    first, *rest = operand.factors if isinstance(operand, nodes.Factors) else (operand,)

    def starting_with(factor: Node) -> tree.Expr:
        return env.value(operand.with_children((factor, *rest)) if rest else factor)

    is_dotted = isinstance(operand, nodes.Dotted)
    if is_dotted and isinstance(first, nodes.Product) and _marked(first.factors[0], node, env):
        return starting_with(replace(node, operand=first))
    if inner := _marked(first, node, env):
        return starting_with(first.with_children((of(inner), *first.children[1:])))
    is_named = isinstance(first, nodes.Name) and not env.table.find(first.name, "declaration")
    is_closed = isinstance(first, nodes.Apply | nodes.Group) or is_named
    if not rest or not (is_closed or is_dotted):
        return env.value(of(operand))
    is_bare = isinstance(node.variables[0], nodes.Unsaid)
    keys = [] if is_bare else [_key(_plain(each), env)[0] for each in node.variables]

    def varies(*parts: Node) -> bool:
        return any(reach.depends_on(part, key, env) for part in parts for key in keys)

    application = _application(first, env)
    is_function = application and (is_bare or set(keys) <= set(_parameters(application, env)))
    is_function = is_function or bool(unknowns.declaration_of(first, env))
    if not is_function and (is_bare or not varies(first)):
        return env.value(of(operand))
    # A dot ends the operand, unless it may be that of an inner product.
    if not varies(*rest) or (is_closed and is_dotted and env.value(first).shape == SCALAR):
        return starting_with(of(first)) if is_closed else env.value(of(operand))
    raise AmbiguousError(
        "this derivative may act on the first factor or on the whole product: add brackets"
    )


def _plain(variable: Node) -> Node:
    match ungrouped(variable):
        case nodes.Transpose(inner) | nodes.Power(inner) | inner:
            return inner


def _marked(factor: Node, node: nodes.Derivative, env: Env) -> Node | None:
    """The f(x) of \\nabla f(x)^T or \\nabla^2 f(x)^{-1}, whose superscript is the derivative's."""
    if not isinstance(factor, nodes.Transpose) and not (is_inverse(factor) and node.variables[1:]):
        return None
    inner = _plain(factor)
    if not isinstance(inner, nodes.Apply | nodes.Name):
        return None
    is_declared = env.table.find(name_of(inner), "declaration")
    return inner if not is_declared and env.value(inner).shape == SCALAR else None


def _primed(node: nodes.Primed, env: Env) -> tree.Expr:
    """f'(g) is the derivative of f, taken at g; of a vector, at each entry."""
    bare = isinstance(node.function, nodes.Name) and unknowns.declaration_of(node.function, env)
    application = _application(node.function, env)
    if bare and (point := lookup.unwritten_argument(bare, env)):
        application = nodes.Apply(bare.name, (point,), offset=node.offset)
    if application and node.places and node.order <= _HIGHEST_ORDER:
        return _partial(application, node.places, env)
    if not application or len(application.arguments) != 1 or node.order > _HIGHEST_ORDER:
        raise UnreadableError("a prime differentiates a defined function of one number")
    argument = env.value(application.arguments[0])

    def derivative(point: tree.Expr, order: int) -> tree.Expr:
        if order == 0:
            return functions.applied(application, [point], env)
        free = env.context.fresh("t")
        return tree.Derivative(derivative(free, order - 1), free, point)

    def at(point: tree.Expr) -> tree.Expr:
        value = derivative(point, node.order)
        if argument.shape != SCALAR and (value.shape != SCALAR or _takes_arrays(application, env)):
            raise AmbiguousError(r"this prime may act on each entry or be a gradient: write \nabla")
        return value

    return build.entrywise(env, at, argument)


def _partial(application: nodes.Apply, places: tuple[int, ...], env: Env) -> tree.Expr:
    def derivative(point: list[tree.Expr], places: tuple[int, ...]) -> tree.Expr:
        if not places:
            return functions.applied(application, point, env)
        at, free = places[-1], env.context.fresh("t")
        body = derivative([*point[:at], free, *point[at + 1 :]], places[:-1])
        return tree.Derivative(body, free, point[at])

    what = "each argument of a derivative with subscripts"
    return derivative([env.number(each, what) for each in application.arguments], places)


def _takes_arrays(application: nodes.Apply, env: Env) -> bool:
    return functions.is_of_arrays(functions.definition_of(application, env), env)


def _at(node: nodes.At, env: Env) -> tree.Expr:
    values = {}
    for name, written in zip(node.names, node.values, strict=True):
        value = env.value(written)
        if not isinstance(name, nodes.Name):
            raise UnreadableError("only a whole name can be set below a bar", name.offset)
        if env.is_taken(name.name):
            value = arithmetic.zero_like(value, env.value(name).shape, env)
            env.require_shape(env.value(name).shape, value.shape, "this point has another shape")
        values[name.name] = value
    body = node.body
    others = body.factors[:-1] if isinstance(body, nodes.Factors) and not node.is_delimited else ()
    if any(reach.depends_on(other, name, env) for other in others for name in values):
        raise AmbiguousError(r"the bar may apply to the last factor or to all: start with \left.")
    if any(moments.is_drawn(each, env) for each in values.values()):
        raise UnreadableError("a random value cannot be set below a bar: define a function")
    value = replace(env.holding(values), keeps_names=False).value(body)
    for each in values:
        lookup.require_whole_name(each, env)
        env.varied(each, value)
    return value


RULES = [rule(nodes.Derivative, _derivative), rule(nodes.Primed, _primed), rule(nodes.At, _at)]
