"""Walks over a tree that do not depend on what its nodes mean."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping
from dataclasses import fields, is_dataclass, replace
from operator import attrgetter
from typing import Any, TypeVar, cast

from stepcheck.notation import tree
from stepcheck.notation.sizes import Size

Tree = TypeVar("Tree", tree.Expr, tree.Statement)
Leaf = TypeVar("Leaf", bound=tree.Symbol | tree.Random)
_LEAVES = {tree.Symbol, tree.Random, tree.Number}
_OF_ALL_OUTCOMES = {tree.Mean, tree.Surely, tree.Independent, tree.IndependentRows}


class _Openers(dict[type, Callable[[Any], tuple[object, ...]] | None]):
    """For each class, what gives the values directly inside an instance, if it has any."""

    def __missing__(self, kind: type) -> Callable[[Any], tuple[object, ...]] | None:
        names = [each.name for each in fields(kind)] if is_dataclass(kind) else []
        if issubclass(kind, tuple):
            self[kind] = tuple
        elif not names or kind is Size:
            self[kind] = None
        else:
            get = attrgetter(*names)
            self[kind] = get if len(names) > 1 else lambda node: (get(node),)
        return self[kind]


_OPENERS = _Openers()


def parts(node: object) -> tuple[object, ...]:
    """The values directly inside a node or a tuple."""
    opener = _OPENERS[type(node)]
    return opener(node) if opener else ()


def descendants(root: object, closed: Container[type] = ()) -> list[object]:
    """The root and all below it, parents first; a shared subtree comes once. Nodes of the
    `closed` classes come without their parts."""
    found: dict[int, object] = {}
    pending = [root]
    while pending:
        node = pending.pop()
        if (key := id(node)) not in found:
            found[key] = node
            if (opener := _OPENERS[kind := type(node)]) and kind not in closed:
                pending += opener(node)[::-1]
    return [*found.values()]


def symbols_in(root: object) -> list[tree.Symbol]:
    """Every symbol, bound or free, in the order of first use."""
    return list(dict.fromkeys(n for n in descendants(root, _LEAVES) if type(n) is tree.Symbol))


def free_symbols(root: object) -> list[tree.Symbol]:
    """Those of the givens, as opposed to those that the claim binds."""
    return [symbol for symbol in symbols_in(root) if "#" not in symbol.name]


def free_randoms(root: object) -> list[tree.Random]:
    """Those that make it depend on the outcome."""
    found: dict[tree.Random, None] = {}
    for node in descendants(root, closed=_LEAVES | _OF_ALL_OUTCOMES):
        if type(node) is tree.Random:
            found[node] = None
        elif type(node) is tree.Mean and node.known:
            found |= dict.fromkeys(free_randoms(node.known))
    return list(found)


def has_outer_variable(root: object) -> bool:
    """Whether it uses a variable that is bound somewhere outside it."""
    own: set[object] = set()
    for node in descendants(root):
        match node:
            case tree.Table(row, column):
                own |= {row, column}
            case tree.Reduce(index=variable) | tree.Every(variable) | tree.Integral(variable):
                own.add(variable)
            case tree.Derivative(variable=variable) | tree.Expectation(variable=variable):
                own.add(variable)
            case tree.Limit(variable):
                own.add(variable)
            case tree.Recursion(index=index, previous=previous):
                own |= {index, previous}
            case tree.Problem(variables=variables) | tree.ForAll(variables):
                own.update(variables)
    return any("#" in symbol.name and symbol not in own for symbol in symbols_in(root))


def unwrapped(expr: tree.Expr) -> tree.Expr:
    """What a name stands for."""
    return unwrapped(expr.body) if isinstance(expr, tree.Named) else expr


def substitute(root: Tree, values: Mapping[Leaf, tree.Expr]) -> Tree:
    done: dict[int, Any] = {}

    def visit(node: Any) -> Any:
        if id(node) not in done:
            if isinstance(node, tree.Symbol | tree.Random):
                done[id(node)] = values.get(cast(Leaf, node), node)
            elif isinstance(node, tree.Expr | tree.Statement | tree.Law | tree.Problem):
                changes = {each.name: visit(getattr(node, each.name)) for each in fields(node)}
                done[id(node)] = replace(node, **changes)
            else:
                done[id(node)] = tuple(map(visit, node)) if type(node) is tuple else node
        return done[id(node)]

    result: Tree = visit(root)
    return result
