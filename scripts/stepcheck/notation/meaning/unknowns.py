"""Functions that are declared and not defined, and what the givens say of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import cast

from stepcheck.notation import tree
from stepcheck.notation.errors import AmbiguousError, UnreadableError
from stepcheck.notation.meaning import build, sets
from stepcheck.notation.meaning.context import Env
from stepcheck.notation.scope.givens import Given
from stepcheck.notation.sizes import SCALAR
from stepcheck.notation.syntax import nodes
from stepcheck.notation.syntax.nodes import Node
from stepcheck.notation.syntax.queries import free_names, name_of
from stepcheck.notation.walk import descendants, symbols_in

_ORDERS = {"differentiable": 1, "twice differentiable": 2}


def declaration_of(node: Node, env: Env) -> Given | None:
    """Of a bare name or an application, if that is of an unknown function."""
    named = env.table.vocabulary.functions.get(name_of(node), ())
    key = node.key if isinstance(node, nodes.Apply) else named[0].key if named else ""
    return env.table.find(key, "function")


def _function(given: Given, env: Env) -> tuple[tree.Function, nodes.Maps]:
    with env.context.inside(given, None):
        maps, root = env.table.syntax(given), env.root(given.name)
        assert isinstance(maps, nodes.Maps) and given.signature
        arguments = tuple(sets.member_shape(each, root) for each in maps.domains)
        value = sets.member_shape(maps.codomain, root)
    return tree.Function(given.signature.name, arguments, value), maps


def applied(given: Given, arguments: Sequence[tree.Expr], env: Env) -> tree.Expr:
    function, _ = _function(given, env)
    if len(arguments) > len(function.arguments):  # f(x, y) on the plane
        for each in arguments:
            env.require_shape(each.shape, SCALAR, f"this is no argument for {function.name}")
        arguments = [tree.Blocks(tuple((each,) for each in arguments))]
    if {*function.arguments, function.value} == {SCALAR}:
        return build.entrywise(env, lambda *entries: tree.Apply(function, entries), *arguments)
    values = [
        build.filled(env, shape, each) if each == build.number(0) else each
        for each, shape in zip(arguments, function.arguments, strict=True)
    ]
    for value, shape in zip(values, function.arguments, strict=True):
        env.require_shape(value.shape, shape, f"this is no argument for {function.name}")
    return tree.Apply(function, tuple(values))


def values_lie_in_codomain(given: Given, env: Env) -> tree.Statement:
    function, maps = _function(given, env)
    variables = tuple(env.context.fresh("x", shape) for shape in function.arguments)
    said = sets.membership(tree.Apply(function, variables), maps.codomain, env)
    return tree.ForAll(variables, said) if build.conjuncts(said) else said


def trait(node: nodes.Property, subject: Node, env: Env) -> tree.Statement:
    name = node.name
    match subject:
        case nodes.Derivative(inner, (nodes.Unsaid(),)) | nodes.Primed(inner, 1):
            subject, name = inner, "smooth" if name == "lipschitz" else ""
    given = declaration_of(subject, env) if isinstance(subject, nodes.Name) and name else None
    if not given or not env.context.is_given:
        raise UnreadableError(
            "this can only be given, of a function that is declared and not defined, as in "
            r"f : \mathbb{R}^d \to \mathbb{R}"
        )
    function, maps = _function(given, env)
    if name in _ORDERS:
        return tree.Trait(function, "differentiable", build.number(_ORDERS[name]))
    if name != "continuous":
        # What holds on a part of the line need not go on to all of it.
        entries = [e.entries if isinstance(e, nodes.Arrays) else e for e in maps.domains]
        is_of_numbers = function.arguments == (SCALAR,) or not name.endswith("creasing")
        is_number = function.value == SCALAR or name == "lipschitz"
        is_whole = entries == [nodes.Numbers("real")] or _extends(maps, name)
        if not (is_whole and is_of_numbers and is_number):
            raise UnreadableError(
                rf"this is read only for {function.name} : \mathbb{{R}} \to \mathbb{{R}}"
                + r" or \mathbb{R}^d \to \mathbb{R}" * (not name.endswith("creasing"))
            )
    constant = env.number(node.constant, "this constant") if node.constant else None
    return tree.Trait(function, cast(tree.FunctionTrait, name), constant)


def _extends(maps: nodes.Maps, trait: str) -> bool:
    """On an open interval, a convex or monotone function agrees with one on the whole line, as far
    as any finite number of points goes. A bound on its values would not go on."""
    match maps.domains:
        case (nodes.Interval(brackets="()") | nodes.Numbers("real", ">" | "<"),):
            is_local = trait not in ("lipschitz", "smooth", "strongly_convex")
            return is_local and maps.codomain == nodes.Numbers("real")
    return False


def require_no_definition(node: Node, env: Env) -> None:
    """For a declared x, the given f(x) = 2x could hold at that point or everywhere."""
    if not isinstance(node, nodes.Compare) or node.sign != "=":
        return
    left = node.left.function if isinstance(node.left, nodes.Primed) else node.left
    if isinstance(left, nodes.Apply) and declaration_of(left, env):
        letters = {name for name in map(name_of, left.arguments) if len(name) == 1}
        has_function = any(
            isinstance(e, nodes.Apply) and e.key == left.key for e in node.right.walk()
        )
        if (shared := letters & free_names(node.right) - set(env.held)) and not has_function:
            raise AmbiguousError(
                rf"this may hold at one {min(shared)} or at all: write := or \forall, "
                f"or call the point {min(shared)}_0"
            )


def differentiable(root: object) -> Iterator[tree.Trait]:
    """An unknown function has the derivatives that a claim takes of it."""
    nodes_ = descendants(root)
    derivatives = [node for node in nodes_ if isinstance(node, tree.Derivative)]
    orders: Counter[tree.Function] = Counter()
    for value in (node for node in nodes_ if derivatives and isinstance(node, tree.Apply)):
        moving, order = set(symbols_in(value.arguments)), 0
        for each in reversed(derivatives):  # inner ones first
            if each.variable in moving and any(node is value for node in descendants(each.body)):
                moving, order = moving | set(symbols_in(each.point)), order + 1
        orders |= {value.function: order}
    return (tree.Trait(f, "differentiable", build.number(order)) for f, order in orders.items())
