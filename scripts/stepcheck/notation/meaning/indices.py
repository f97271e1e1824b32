"""Sizes, indices, and the entries, rows and columns that subscripts select."""

from __future__ import annotations

from collections.abc import Sequence

from stepcheck.notation import tree
from stepcheck.notation.errors import AmbiguousError, UnreadableError, shape_error
from stepcheck.notation.meaning import build
from stepcheck.notation.meaning.context import Env, Restart, Span
from stepcheck.notation.printer import to_latex
from stepcheck.notation.sizes import ONE, SCALAR, Shape, Size, size_latex
from stepcheck.notation.syntax import nodes
from stepcheck.notation.syntax.chains import Range
from stepcheck.notation.syntax.nodes import Node
from stepcheck.notation.syntax.parser import Parser
from stepcheck.notation.walk import unwrapped


def linear(expr: tree.Expr) -> Size | None:
    """The expression as a whole number plus whole multiples of free integer symbols."""
    match unwrapped(expr):
        case tree.Number(value) if value.denominator == 1:
            return Size(int(value))
        case tree.Symbol(name, shape, True) if shape == SCALAR and "#" not in name:
            return Size(0, ((name, 1),))
        case tree.Add(terms):
            sizes = [linear(term) for term in terms]
            return sum((size for size in sizes if size), Size(0)) if all(sizes) else None
        case tree.Multiply((left, right)):
            one, other = linear(left), linear(right)
            if one and other and not (one.terms and other.terms):
                return one.times(other.constant) if one.terms else other.times(one.constant)
    return None


def as_size(expr: tree.Expr, env: Env) -> Size | None:
    """With N = d + 1 among the givens, N is d + 1."""
    size = linear(expr)
    for name, equal in env.context.learnt.equal_sizes.items():
        if size and (count := dict(size.terms).get(name, 0)):
            size += (equal - Size(0, ((name, 1),))).times(count)
    return size


def size(node: Node, env: Env) -> Size:
    value = env.value(node)
    found = as_size(value, env)
    is_undeclared = found and any(name in env.context.free_indices for name, _ in found.terms)
    if found is None or is_undeclared or (not found.terms and found.constant < 1):
        raise UnreadableError(
            f"{to_latex(value)} is no size: a size is a sum such as d + 1, "
            r"of symbols declared with \in \mathbb{N}",
            node.offset,
        )
    return found


def range_node(bounds: Range, env: Env) -> nodes.Range:
    first, last = (Parser(e, env.table.vocabulary).whole() for e in (bounds.first, bounds.last))
    return nodes.Range(first, last)


def limits(domain: nodes.Range, env: Env) -> tuple[tree.Expr, tree.Expr, Span]:
    """The ends of a range, and what they say of an index."""
    first, last = limit(domain.first, env), limit(domain.last, env)
    for end in (first, last):
        require_whole(end, domain)
    return first, last, Span(build.whole_number(first), as_size(last, env))


def limit(node: Node, env: Env) -> tree.Expr:
    if node == nodes.Infinity():
        return tree.Constant("infinity")
    if node == nodes.Negative(nodes.Infinity()):
        return tree.Constant("-infinity")
    return env.number(node, "a limit")


def require_whole(index: tree.Expr, node: Node) -> None:
    base = unwrapped(build.split_shift(index)[0] or build.number(0))
    is_fraction = isinstance(base, tree.Number) and base.value.denominator != 1
    if is_fraction or (isinstance(base, tree.Symbol) and not base.integer):
        message = (
            rf"an index or its limit is a whole number: declare {to_latex(base)} \in \mathbb{{N}}"
        )
        raise UnreadableError(message, node.offset)


def counter(
    letter: str, domain: nodes.Range | None, at: Node, env: Env
) -> tuple[tree.Symbol, Size, tree.Expr]:
    """An index that runs from 1 to a size, and the value that its letter then has. With no
    range given, it runs along the axis on which it is used."""
    context = env.context
    if domain is None and letter in env.table.ranges:
        domain = range_node(env.table.ranges[letter], env.root(letter))
    symbol = context.fresh(letter, integer=True)
    if domain is None:
        shown = symbol.name.partition("#")[0]
        count = env.unknown(at, f"the range of {shown}", rf"{shown} = 1, \dots, N")
        context.spans[symbol.name] = Span(1, count, inferred=count)
        return symbol, count, build.shifted(symbol, -(count in context.learnt.from_zero))
    span = limits(domain, env)[2]
    if span.first is None or span.last is None:
        raise UnreadableError(f"{letter} must run from a number to a size", at.offset)
    count = span.last + Size(1 - span.first)
    if not count.terms and count.constant < 1:
        raise UnreadableError(f"the range of {letter} is empty", at.offset)
    context.spans[symbol.name] = Span(1, count)
    return symbol, count, build.shifted(symbol, span.first - 1)


def free_index(letter: str, domain: nodes.Range | None, at: Node, env: Env) -> tree.Expr:
    """An undeclared subscript letter in a claim stands for any index in its range."""
    context = env.context
    if letter not in context.free_indices:
        symbol, env = tree.Symbol(letter, integer=True), env.root("")
        if domain is None and letter in env.table.ranges:
            domain = range_node(env.table.ranges[letter], env)
        if domain:
            first, last, span = limits(domain, env)
        else:
            advice = rf"nothing shows the range of {letter}: add {letter} = 1, \dots, N"
            count = context.unknown(letter, AmbiguousError(advice, at.offset))
            start = int(count not in context.learnt.from_zero)
            span = Span(start, count + Size(start - 1), inferred=count)
            first, last = build.number(start), build.size_value(count + Size(start - 1))
        context.spans[letter] = span
        within = tree.And((tree.Compare(symbol, ">=", first), tree.Compare(symbol, "<=", last)))
        context.free_indices[letter] = symbol, within
    return context.free_indices[letter][0]


def position(node: Node, axis: Size, env: Env) -> tree.Expr:
    """The place, counted from 1, that a subscript names on an axis."""
    context, from_zero = env.context, env.context.learnt.from_zero
    index = env.number(node, "an index")
    require_whole(index, node)
    base, shift = build.split_shift(index)
    span = Span(0, Size(0)) if base is None else Span(None, as_size(base, env))
    span = context.spans.get(base.name, span) if isinstance(base, tree.Symbol) else span
    first = None if span.first is None else span.first + shift
    last = span.last and span.last + Size(shift)
    if span.inferred:
        if first == (span.inferred not in from_zero) and not context.fits(span.inferred, axis):
            why = f"{to_latex(index)} runs along axes of different sizes"
            raise shape_error(why, Shape(span.inferred, ONE), Shape(axis, ONE), node.offset)
    elif last and base is not None and first is not None and is_unknown(axis):
        length = last + Size(first == 0)
        context.learnt.summed.add(length)
        context.fits(axis, length)
    elif first == 0 and axis not in from_zero and not is_unknown(axis):
        from_zero.add(axis)
        raise Restart
    start = int(axis not in from_zero)
    excess = last and last + Size(1 - start) - axis
    is_past = excess and not excess.terms and excess.constant > 0
    if (is_past or (first is not None and first < start)) and not is_unknown(axis):
        ends = f"{start} to {size_latex(axis + Size(start - 1))}"
        raise UnreadableError(f"the index {to_latex(index)} leaves the range {ends}", node.offset)
    return build.shifted(index, 1 - start)


def is_unknown(axis: Size) -> bool:
    return any(name.startswith("?") for name, _ in axis.terms)


def as_one_index(subscripts: nodes.Subscripts) -> tuple[Node, ...]:
    """Where only one index can stand, x_{12} is the twelfth entry and x_{2i} entry 2i."""
    match subscripts:
        case nodes.Subscripts((nodes.Number(tens) as first, nodes.Number(ones)), True):
            return (nodes.Number(tens + ones, offset=first.offset),)
        case nodes.Subscripts((nodes.Number() as first, _), True):
            return (nodes.Product(subscripts.items, offset=first.offset),)
    return subscripts.items


def select(array: tree.Expr, subscripts: Sequence[Node], has_rows: bool, env: Env) -> tree.Expr:
    """`has_rows` says that a single subscript picks a row, and gives it as a column vector."""
    rows, columns = array.shape
    name, one = to_latex(array), build.number(1)
    if len(subscripts) == 1 and array.shape != SCALAR:
        if columns == ONE:
            return tree.Entry(array, position(subscripts[0], rows, env), one)
        if rows == ONE and not has_rows:
            return tree.Entry(array, one, position(subscripts[0], columns, env))
        if not has_rows:
            message = (
                f"one subscript may pick a row or a column: write {name}_{{i,:}} or {name}_{{:,j}}"
            )
            raise AmbiguousError(message)
        row = position(subscripts[0], rows, env)
        return build.table(env, Shape(columns, ONE), lambda at, _: tree.Entry(array, row, at))
    if len(subscripts) != 2 or not build.is_matrix(array.shape):
        kind = "number" if array.shape == SCALAR else "matrix" if len(subscripts) > 2 else "vector"
        raise UnreadableError(f"{name} is a {kind} and has no such entry: declare the whole name")
    axes = list(zip(subscripts, array.shape, strict=True))
    down, across = (None if n == nodes.WholeAxis() else position(n, axis, env) for n, axis in axes)
    shape = Shape(ONE if down else rows, ONE if across else columns)
    return build.table(env, shape, lambda i, j: tree.Entry(array, down or i, across or j))
