"""Vectors and matrices that are written out, norms and diagonals."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction

from stepcheck.notation import tree
from stepcheck.notation.errors import AmbiguousError, BarsError, UnreadableError, shape_error
from stepcheck.notation.meaning import build, dots, indices, sets, subsets
from stepcheck.notation.meaning.context import Env, rule
from stepcheck.notation.printer import to_latex
from stepcheck.notation.scope.givens import MATRIX_BARS, MATRIX_NORM, Given
from stepcheck.notation.sizes import ONE, SCALAR, Shape, Size
from stepcheck.notation.syntax import nodes
from stepcheck.notation.syntax.nodes import Node
from stepcheck.notation.syntax.tokens import texts


def _tuple(node: nodes.Tuple, env: Env) -> tree.Expr:
    """Numbers in round brackets are a column vector; anything else stands side by side."""
    cells = _cells(node.items, env, is_column=False)
    if node.is_round and all(cell.shape.rows == ONE for cell in cells):
        return _blocks([[cell] for cell in _cells(node.items, env, is_column=True)], node, env)
    return _blocks([cells], node, env)


def pair_brackets(node: Node) -> str:
    """Of a vector that is written as an interval would be."""
    if not isinstance(node, nodes.Tuple) or len(node.items) != 2:
        return ""
    return "()" if node.is_round else "[]"


def as_row(node: Node, value: tree.Expr, other: tree.Expr) -> tree.Expr:
    """Beside a row, (a, b) is a row too."""
    is_row = other.shape.rows == ONE and other.shape.columns != ONE
    is_round = isinstance(node, nodes.Tuple) and node.is_round
    return build.transpose(value) if is_round and is_row else value


def _row(node: nodes.Row, env: Env) -> tree.Expr:
    return _blocks([_cells(node.cells, env, is_column=False)], node, env)


def _matrix(node: nodes.Matrix, env: Env) -> tree.Expr:
    rows = [row.cells for row in node.rows if isinstance(row, nodes.Row)]
    if any(nodes.Dots() in items for items in (node.rows, *rows)):
        return _blocks([[cell] for cell in _cells(node.rows, env, is_column=True)], node, env)
    grid = [[env.value(cell) for cell in row] for row in rows]
    if len({len(row) for row in grid}) > 1:
        raise UnreadableError("the rows of this matrix have different numbers of cells")
    return _blocks(grid, node, env)


def _cells(items: Sequence[Node], env: Env, is_column: bool) -> list[tree.Expr]:
    return [
        _stack(item, env, is_column) if isinstance(item, dots.Run) else env.value(item)
        for item in dots.runs(items)
    ]


def _stack(run: dots.Run, env: Env, is_column: bool) -> tree.Expr:
    """The cells of a run, one below the other or side by side."""
    index, count, value = indices.counter(run.letter, run.bounds, run.pattern, env)
    cell = env.binding({run.letter: value}).value(run.pattern)
    thickness, length = cell.shape if is_column else cell.shape[::-1]
    if thickness != ONE:
        raise UnreadableError("dots can stack only numbers, rows on rows or columns by columns")
    other, one = env.context.fresh("j", integer=True), build.number(1)
    if is_column:
        return tree.Table(index, other, Shape(count, length), build.entry(cell, one, other))
    return tree.Table(other, index, Shape(length, count), build.entry(cell, other, one))


def _blocks(grid: list[list[tree.Expr]], at: Node, env: Env) -> tree.Expr:
    """A plain 0 takes the size of the blocks beside it, or else one that fits the formula."""
    zero = build.number(0)
    has_blocks = any(cell.shape != SCALAR for row in grid for cell in row)

    def thickness(line: Sequence[tree.Expr], axis: int, place: int) -> Size:
        sizes = [cell.shape[axis] for cell in line if cell != zero]
        if sizes or not has_blocks:
            return next(iter(sizes), ONE)
        size = env.context.unknown(f"{env.path}@{at.offset}:zeros {axis} {place}", ONE)
        if not size.terms and size.constant < 1:
            raise AmbiguousError(r"nothing shows the size of this 0: write 0_N or 0_{N \times d}")
        return size

    heights = [thickness(row, 0, place) for place, row in enumerate(grid)]
    widths = [thickness(column, 1, place) for place, column in enumerate(zip(*grid, strict=True))]
    rows = []
    for row, height in zip(grid, heights, strict=True):
        shapes = [Shape(height, width) for width in widths]
        cells = list(zip(row, shapes, strict=True))
        for cell, shape in cells:
            if cell != zero:
                env.require_shape(cell.shape, shape, "the blocks of this matrix do not fit")
        rows.append(tuple(build.filled(env, s, zero) if c == zero else c for c, s in cells))
    return rows[0][0] if len(rows) == len(widths) == 1 else tree.Blocks(tuple(rows))


def _ones(node: Node, env: Env) -> tree.Expr:
    for given in reversed(env.table.givens):
        if texts(given.link.tokens[:2]) == (r"\mathbf{1}", r"\in"):
            env.context.used.add(given)
            if isinstance(member := env.table.syntax(given), nodes.Member):
                return build.filled(env, sets.member_shape(member.domain, env), build.number(1))
    size = env.unknown(node, "the length of the vector of ones", r"\mathbf{1}_N")
    if size == ONE:
        raise AmbiguousError(
            r"only the number 1 fits here: check the shapes, or write \mathbf{1}_N"
        )
    return build.filled(env, Shape(size, ONE), build.number(1))


def diagonal(node: nodes.Call, env: Env) -> tree.Expr:
    """A vector becomes a diagonal matrix, and a square matrix its diagonal."""
    is_list = len(node.arguments) > 1
    listed = nodes.Tuple(node.arguments, is_round=True, offset=node.offset)
    value = env.value(listed if is_list else node.arguments[0])
    rows, columns = value.shape
    if build.is_matrix(value.shape):
        if is_list or not env.context.fits(rows, columns):
            raise shape_error(
                "diag takes a vector or a square matrix", value.shape, Shape(rows, rows)
            )
        return build.table(env, Shape(rows, ONE), lambda i, _: tree.Entry(value, i, i))
    vector = value if columns == ONE else build.transpose(value)

    def entry(row: tree.Expr, column: tree.Expr) -> tree.Expr:
        on_diagonal = build.indicator(tree.Compare(row, "=", column))
        return build.times(on_diagonal, build.entry(vector, row, build.number(1)))

    matrix = build.table(env, Shape(vector.shape.rows, vector.shape.rows), entry)
    return tree.Named(rf"\operatorname{{diag}}({to_latex(value)})", matrix)


def over_entries(
    operation: tree.Reduction, vector: tree.Expr, env: Env, function: str = ""
) -> tree.Expr:
    """The sum, maximum or minimum of a vector's entries, or of a function of them."""
    column = vector if vector.shape.columns == ONE else build.transpose(vector)
    index, one = env.context.fresh("i", integer=True), build.number(1)
    body = build.entry(column, index, one)
    body = tree.Call(function, (body,)) if function else body  # type: ignore[arg-type]
    last = build.size_value(column.shape.rows)
    return tree.Reduce(operation, index, one, last, body)


def norm(node: nodes.Norm, env: Env, power: Node | None = None) -> tree.Expr:
    value, kind = env.value(node.operand), node.kind
    exponent = env.number(power, "an exponent") if power else None
    if build.is_matrix(value.shape) and not kind:
        kind = _default_norm(env)
    latex = rf"\|{to_latex(value)}\|" + (f"_{{{kind}}}" if kind else "")
    whole = build.whole_number(exponent) if exponent else None
    square = _squared_norm(value, kind)
    if square and whole and whole % 2 == 0:
        return tree.Named(f"{latex}^{{{whole}}}", build.power(square, whole // 2))
    if value.shape == SCALAR and kind != "0":
        norm: tree.Expr = tree.Call("abs", (value,))
    elif square:
        norm = tree.Named(latex, build.power(square, Fraction(1, 2)))
    else:
        norm = tree.Named(latex, _other_norm(value, kind, env))
    return tree.Power(norm, exponent) if exponent else norm


def _squared_norm(value: tree.Expr, kind: str) -> tree.Expr | None:
    if build.is_matrix(value.shape):
        gram = build.times(build.transpose(value), value)
        return tree.MatrixCall("trace", gram) if kind in ("F", "Fro", "fro") else None
    if kind not in ("", "2", "F"):
        return None
    column = value if value.shape.columns == ONE else build.transpose(value)
    return (
        build.power(value, 2)
        if value.shape == SCALAR
        else build.times(build.transpose(column), column)
    )


def _other_norm(value: tree.Expr, kind: str, env: Env) -> tree.Expr:
    if build.is_matrix(value.shape):
        if kind in ("2", "op"):
            return tree.MatrixCall("spectral_norm", value)
        raise UnreadableError(r"of a matrix, only \|A\|_F and the spectral norm \|A\|_2 are known")
    if kind in ("1", r"\infty"):
        return over_entries("sum" if kind == "1" else "max", value, env, "abs")
    if not re.fullmatch(r"[1-9][0-9]?", kind):
        raise UnreadableError(rf"the norm \|\cdot\|_{{{kind}}} is not known")
    powers = build.entrywise(env, lambda e: build.power(tree.Call("abs", (e,)), int(kind)), value)
    return build.power(over_entries("sum", powers, env), Fraction(1, int(kind)))


def _default_norm(env: Env) -> str:
    convention = env.table.find(MATRIX_NORM, "definition")
    if convention is None:
        raise AmbiguousError(
            r"the norm of a matrix may be the Frobenius norm \|A\|_F or the spectral norm \|A\|_2: "
            r"write which, or add the given \|A\| := \|A\|_F"
        )
    return convention_of(convention, env)


def convention_of(given: Given, env: Env) -> str:
    """What a given such as \\|A\\| := \\|A\\|_F says of all matrices."""
    with env.context.inside(given, None):
        match env.table.syntax(given):
            case nodes.Norm(nodes.Name(), "F" | "2" as kind) if given.name == MATRIX_NORM:
                return kind
            case nodes.Call("det", (nodes.Name(),)) if given.name == MATRIX_BARS:
                return "det"
            case nodes.Norm(nodes.Name(), "" | "2") if given.name == MATRIX_BARS:
                return "norm"
            case nodes.Root(nodes.Factors((nodes.Transpose(one) | one, other)), None) if (
                given.name == MATRIX_BARS and one == other == nodes.Name(given.link.left[1].text)
            ):
                return "norm"
        raise UnreadableError(
            r"write \|A\| := \|A\|_F, \|A\| := \|A\|_2 or |A| := \det A; or |v| := \|v\|"
        )


def _bars(node: nodes.Bars, env: Env) -> tree.Expr:
    value = env.value(node.operand)
    if subsets.is_set(value, env):
        count = over_entries("sum", subsets.index_set(node.operand, env), env)
        return tree.Named(rf"\lvert {to_latex(value)} \rvert", count)
    if value.shape == SCALAR:
        return tree.Call("abs", (value,))
    convention = env.table.find(MATRIX_BARS, "definition")
    said = convention_of(convention, env) if convention else ""
    tried = None if env.context.open_givens else env.context.learnt.bars
    is_vector, is_square = not build.is_matrix(value.shape), value.shape.rows == value.shape.columns
    if is_vector and (said == "norm" or tried == "number"):
        return norm(nodes.Norm(node.operand, "", offset=node.offset), env)
    if not is_vector and (said == "det" or is_square and (node.is_number or tried == "number")):
        return env.value(nodes.Call("det", (node.operand,), offset=node.offset))
    if tried == "entries":
        return build.entrywise(env, lambda entry: tree.Call("abs", (entry,)), value)
    if is_vector:
        raise BarsError(r"these bars may mean the norm \|v\| or the size of each entry")
    raise BarsError(
        r"these bars may mean the determinant or the size of each entry: write \det A, "
        r"or add the given |A| := \det A"
    )


def _eigenvalue(node: nodes.Eigenvalue, env: Env) -> tree.Expr:
    matrix, one = env.value(node.operand), build.number(1)
    size = matrix.shape.rows
    env.require_shape(matrix.shape, Shape(size, size), "only a square matrix has eigenvalues")
    if isinstance(node.index, Node):
        place = indices.position(node.index, size, env)
        label = to_latex(place)
    else:
        place, label = one if node.index == "max" else build.size_value(size), rf"\{node.index}"
    value = build.entry(tree.Eigenvalues(matrix), place, one)
    return tree.Named(rf"\lambda_{{{label}}}({to_latex(matrix)})", value)


RULES = [
    rule(nodes.Eigenvalue, _eigenvalue),
    rule(nodes.Tuple, _tuple),
    rule(nodes.Row, _row),
    rule(nodes.Matrix, _matrix),
    rule(nodes.Ones, _ones),
    rule(nodes.Norm, norm),
    rule(nodes.Bars, _bars),
]
