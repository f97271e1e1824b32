"""What a subscripted name means: an entry, a row of a matrix or one of a family."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile

from stepcheck.notation import tree
from stepcheck.notation.errors import AmbiguousError, UndeclaredError, UnreadableError
from stepcheck.notation.meaning import build, indices, lookup, sequences, sets, subsets
from stepcheck.notation.meaning.context import Env, rule
from stepcheck.notation.printer import to_latex
from stepcheck.notation.scope import fonts
from stepcheck.notation.scope.givens import Given, family_key, sequence_key
from stepcheck.notation.sizes import ONE, SCALAR, Shape, Size
from stepcheck.notation.syntax import nodes
from stepcheck.notation.syntax.atoms import undeclared
from stepcheck.notation.syntax.nodes import Node
from stepcheck.notation.syntax.queries import free_names, name_of
from stepcheck.notation.syntax.spellings import GREEK


def array_key(base: str, subscripts: nodes.Subscripts, env: Env) -> tuple[str, bool]:
    """The name of the array that a subscripted name selects from, and whether it picks rows."""
    if env.is_taken(fonts.bold(base)) and not _has_entries(base, subscripts, env):
        return fonts.bold(base), False
    entries, family, capital = env.table.entries, family_key(base), _capital(base)
    capital = fonts.bold(capital) if env.is_taken(fonts.bold(capital)) else capital
    has_matrix = capital != base and env.is_taken(capital)
    if family in entries:
        given = entries[family][0]
        if (
            base in env.parameters
            and family not in env.held
            and tuple(map(name_of, subscripts.items)) != given.indices
        ):
            message = f"this may be an entry of the parameter {base} or one of the {base}_i: "
            raise AmbiguousError(message + "rename the parameter")
        if has_matrix and given.has_axes and _are_rows(given, capital, subscripts, env):
            return capital, True
        return family, given.has_axes
    if base in env.table.vocabulary.functions or not has_matrix:
        return base, False
    if env.is_taken(base) and not _counts_rows(base, capital, subscripts, env):
        return base, False
    return capital, True


def _has_entries(name: str, at: Node, env: Env) -> bool:
    """If a plain p has none, p_i is an entry of the bold one."""
    value = lookup.current(name, at, env)
    return family_key(name) in env.table.entries or (value is not None and value.shape != SCALAR)


def _last_index(subscript: Node, env: Env) -> Size | None:
    """Where a bound index ends, if its limits are written out."""
    index = env.local.get(name_of(subscript))
    span = env.context.spans.get(index.name) if isinstance(index, tree.Symbol) else None
    return span.last if span and not span.inferred else None


def _counts_rows(vector: str, matrix: str, subscripts: nodes.Subscripts, env: Env) -> bool:
    """Beside a vector x as long as a row of X, x_i is still a row if i runs through the rows."""
    last = _last_index(subscripts.items[0], env)
    are_declared = all(env.table.find(name, "declaration") for name in (vector, matrix))
    if last is None or not are_declared:
        return False
    rows, columns = lookup.whole(matrix, subscripts, env).shape
    return last == rows != columns and lookup.whole(vector, subscripts, env).shape == Shape(
        columns, ONE
    )


def _capital(base: str) -> str:
    base = fonts.plain(base)
    greek = f"\\{base[1:].capitalize()}"
    return base.upper() if len(base) == 1 else greek if greek in GREEK else base


def _are_rows(family: Given, matrix: str, at: Node, env: Env) -> bool:
    """Declared x_i are the rows of X if they have their length, and X is not built from them."""
    if env.table.find(matrix, "definition") or matrix in env.parameters:
        return False
    shape, own = (
        lookup.whole(matrix, at, env).shape,
        sets.member_shape(env.table.syntax(family), env),
    )
    bounds = lookup.own_range(family, family.indices[0], env)
    count = indices.counter("i", bounds, at, env)[1] if bounds else shape.rows
    return shape.rows != shape.columns and shape == Shape(count, own.rows)


def index(node: nodes.Index | nodes.Upper, env: Env) -> tree.Expr:
    base, subscripts = flattened(node)
    if recursion := sequences.recursion_of(name_of(base), subscripts, env):
        first, *others = (
            subscripts.items
            if isinstance(node.base, nodes.Upper)
            else indices.as_one_index(subscripts)
        )
        indices.require_whole(place := env.number(first, "an index"), first)
        member = sequences.member(recursion, place, env)
        return indices.select(member, others, False, env) if others else member
    if base in (nodes.Ones(), nodes.Number("1"), nodes.Name(r"\mathbb{I}"), nodes.Name("I")):
        is_single = not subscripts.items[1:] and any(map(env.table.is_random, env.table.entries))
        if is_single and subsets.is_set(env.value(subscripts.items[0]), env):
            return build.times(build.number(1), subsets.event(subscripts.items[0], env))
    if base in (nodes.Ones(), nodes.Number("0"), nodes.Number("1")):
        sizes = [indices.size(each, env) for each in indices.as_one_index(subscripts)]
        shape = Shape(sizes[0], sizes[1] if len(sizes) > 1 else ONE)
        return build.filled(env, shape, build.number(int(base != nodes.Number("0"))))
    if subscripts.is_shape and name_of(base) not in lookup.IDENTITIES:
        value, (rows, columns) = env.value(base), (indices.size(e, env) for e in subscripts.items)
        env.require_shape(value.shape, Shape(rows, columns), "the subscript gives another shape")
        return value
    if not isinstance(base, nodes.Name):
        return selected(env.value(base), subscripts, False, env)
    key, picks_rows = array_key(base.name, subscripts, env)
    if not env.is_taken(key) and key not in env.table.vocabulary.functions:
        is_counted = bool(letters := free_names(subscripts)) and letters <= {*env.local}
        if is_counted and (members := _numbered(base.name, node, env)):
            return selected(members, subscripts, members.shape.columns != ONE, env)
        return _built_in(base, subscripts, env)
    definition = (
        None if key in env.held or key in env.local else lookup.only(key, "definition", env)
    )
    if definition and definition.indices and key == base.name:
        return _member(definition, subscripts, node, env)
    array = lookup.whole(key, base, env) if env.is_taken(key) else env.value(base)
    if fonts.plain(key) == _capital(base.name) != fonts.plain(base.name):
        _require_rows(base.name, array, subscripts, env)
    part = selected(array, subscripts, picks_rows or lookup.has_rows(key, array, env), env)
    if array.shape.rows in env.context.learnt.from_zero and env.is_taken(f"{base.name}_0"):
        raise AmbiguousError(f"{base.name}_0 may be a name of its own or an entry: rename it")
    if part.shape == SCALAR or len(subscripts.items) > 1:
        return part
    return tree.Named(f"{base.name}_{{{to_latex(env.value(subscripts.items[0]))}}}", part)


def _numbered(base: str, at: Node, env: Env) -> tree.Expr | None:
    """After x_1 and x_2 were each declared, a bound k picks one of these rows."""
    names = list(takewhile(env.is_taken, (f"{base}_{n}" for n in range(1, 10))))
    values = [env.value(nodes.Name(name, offset=at.offset)) for name in names]
    shapes = {each.shape for each in values}
    if len(names) < 2 or env.is_taken(f"{base}_0") or shapes != {Shape(values[0].shape.rows, ONE)}:
        return None
    if any(subsets.is_set(each, env) for each in values):
        return None
    return tree.Blocks(tuple((build.transpose(each),) for each in values))


def flattened(node: nodes.Index | nodes.Upper) -> tuple[Node, nodes.Subscripts]:
    """The base and all subscripts of x_{ij}, x^{(i)} or x^{(i)}_j."""
    if isinstance(node, nodes.Upper):
        return node.base, nodes.Subscripts((node.inside,), offset=node.offset)
    if isinstance(node.base, nodes.Upper):
        return node.base.base, nodes.Subscripts((node.base.inside, *node.subscripts.items))
    return node.base, node.subscripts


def selected(
    array: tree.Expr, subscripts: nodes.Subscripts, picks_rows: bool, env: Env
) -> tree.Expr:
    is_matrix = build.is_matrix(array.shape)
    chosen = subscripts.items if is_matrix else indices.as_one_index(subscripts)
    return indices.select(array, chosen, picks_rows, env)


def _require_rows(base: str, matrix: tree.Expr, subscripts: nodes.Subscripts, env: Env) -> None:
    name = _capital(base)
    if not build.is_matrix(matrix.shape):
        raise undeclared(base, subscripts.offset)
    if len(subscripts.items) > 1:
        return
    rows, columns = matrix.shape
    runs_along_columns = _last_index(subscripts.items[0], env) == columns
    is_doubtful = base != "x" if rows == columns else runs_along_columns
    if is_doubtful:
        raise AmbiguousError(
            f"{base}_i may be a row or a column of {name}: "
            f"define {base}_i := {name}_{{:,i}} or {base}_i := {name}_{{i,:}}^T"
        )


def upper(node: nodes.Upper, env: Env) -> tree.Expr:
    """x^{(i)} is a sample, and p^{(1-y)} a power."""
    base, inside = node.base, node.inside
    if sequence_key(base.name) in env.table.entries:
        return index(node, env)
    if base.name in env.local or base.name in env.held or base.name in env.table.entries:
        is_simple = isinstance(inside, nodes.Name | nodes.Number)
        is_family = family_key(base.name) in env.table.entries
        is_indexed = any(given.indices for given in env.table.entries.get(base.name, ()))
        if is_family or is_indexed:
            return index(node, env)
        shape = env.value(base).shape
        if build.is_column(shape) and base.name == "x" and env.is_taken("X"):
            raise AmbiguousError("x^{(i)} may be an entry of x or a row of X: rename the vector x")
        if not build.is_column(shape) and is_simple:
            label = inside.digits if isinstance(inside, nodes.Number) else name_of(inside)
            written = f"{base.name}^{{({label})}}"
            raise AmbiguousError(
                f"{written} may be a power or a name: drop the brackets, or declare it"
            )
        if build.is_column(shape):
            return index(node, env)
    elif base.name not in ("e", r"\pi"):
        return index(node, env)
    return env.value(nodes.Power(base, inside, offset=node.offset))


def _member(definition: Given, subscripts: nodes.Subscripts, at: Node, env: Env) -> tree.Expr:
    """z_k, for z_i := ..., is the body with k for i."""
    count, key = len(definition.indices), definition.name
    chosen = indices.as_one_index(subscripts) if count == 1 else subscripts.items
    if definition.is_diagonal:
        if len(subscripts.items) != 2 or len(set(subscripts.items)) > 1:
            raise UnreadableError(f"only {key}_{{ii}} is defined, with one index twice")
        chosen = subscripts.items[:1]
    if len(chosen) < count or nodes.WholeAxis() in chosen[:count]:
        return indices.select(lookup.whole(key, at, env), chosen, count == 1, env)
    values = {
        e: env.number(n, "an index") for e, n in zip(definition.indices, chosen, strict=False)
    }
    build.require_small(tuple(values.values()), env.context)
    with env.context.inside(definition, at.offset):
        inner = lookup.inside_definition(definition, env, f"{env.path}/{key}@{at.offset}")
        body = lookup.tabulated(replace(definition, indices=()), inner.binding(values))
        build.require_small(body, env.context)
    is_limited = len(env.table.entries[key]) > 1 or bool(definition.link.qualifiers.ranges)
    if is_limited and body.shape.columns == ONE:
        # A stated range is part of the definition, so the value is an entry of the whole.
        return indices.select(lookup.whole(key, at, env), chosen, count == 1, env)
    body = tree.Named(f"{key}_{{{_joined(values)}}}", body) if env.keeps_names else body
    return indices.select(body, chosen[count:], False, env) if chosen[count:] else body


def _joined(values: Mapping[str, tree.Expr]) -> str:
    return ",".join(to_latex(value) for value in values.values())


def _built_in(base: nodes.Name, subscripts: nodes.Subscripts, env: Env) -> tree.Expr:
    letters = free_names(subscripts)
    is_entry = len(subscripts.items) == 2 and bool(letters & (env.loose | set(env.local)))
    if base.name in lookup.IDENTITIES and nodes.WholeAxis() in subscripts.items:
        return selected(env.value(base), subscripts, False, env)
    if base.name in lookup.IDENTITIES and not is_entry:
        first, *others = (indices.size(each, env) for each in indices.as_one_index(subscripts))
        for other in others:
            env.require_shape(Shape(first, other), Shape(first, first), "I is square")
        return lookup.identity(first)
    if base.name in (r"\delta", *lookup.IDENTITIES) and len(subscripts.items) == 2:
        row, column = (env.number(each, "an index") for each in subscripts.items)
        return build.indicator(tree.Compare(row, "=", column))
    name = base.name
    raise UndeclaredError(
        rf"{name} is not declared: add a given such as {name} \in \mathbb{{R}}^{{d}} for entries, "
        rf"{_capital(name)} \in \mathbb{{R}}^{{N \times d}} for rows, or declare the whole name",
        base.offset,
    )


RULES = [rule(nodes.Index, index), rule(nodes.Upper, upper)]
