"""Sums, products, quotients and powers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from stepcheck.notation import tree
from stepcheck.notation.errors import AmbiguousError, UnreadableError, shape_error
from stepcheck.notation.meaning import (
    build,
    dots,
    indices,
    integrals,
    matrices,
    primes,
    reach,
    subsets,
)
from stepcheck.notation.meaning.context import Env, rule
from stepcheck.notation.meaning.subscripts import flattened
from stepcheck.notation.printer import to_latex
from stepcheck.notation.sizes import ONE, SCALAR, Shape
from stepcheck.notation.syntax import nodes
from stepcheck.notation.syntax.nodes import Node
from stepcheck.notation.syntax.queries import as_number, name_of, unsigned
from stepcheck.notation.walk import descendants, unwrapped

_DEGREE = tree.Divide(tree.Constant("pi"), build.number(180))


def _add(node: nodes.Add, env: Env) -> tree.Expr:
    terms = [env.value(term) for term in reach.terms(dots.in_sum(node.terms), env)]
    shape = next((term.shape for term in terms if term.shape != SCALAR), SCALAR)
    terms = [build.filled(env, shape, t) if _is_for_each_entry(t, shape) else t for t in terms]
    for term in terms:
        env.require_shape(shape, term.shape, "the terms of a sum must have one shape")
    return build.plus(*terms)


def _is_for_each_entry(term: tree.Expr, shape: Shape) -> bool:
    """As the b of Xw + b is. An inner product beside a vector has more likely lost a transpose."""
    if build.is_matrix(shape) or indices.is_unknown(shape.rows):
        return term == build.number(0) or (
            not build.is_matrix(shape) and isinstance(term, tree.Number)
        )
    if isinstance(term, tree.Multiply):
        return all(_is_for_each_entry(each, shape) for each in term.factors)
    return term.shape == SCALAR


def zero_like(value: tree.Expr, shape: Shape, env: Env) -> tree.Expr:
    """A plain 0 has whatever shape is needed."""
    is_zero = isinstance(value, tree.Number) and value.value == 0
    return build.filled(env, shape, value) if is_zero else value


def _product(node: nodes.Product, env: Env) -> tree.Expr:
    if nodes.Dots() in node.factors:
        return multiply([env.value(each) for each in dots.in_product(node.factors)], env)
    primes.notice_transposes(node.factors, env)
    # Before another factor, (a, b) is a row; alone it is a vector.
    *leading, last = node.factors
    return multiply([env.value(each) for each in (*map(_as_row, leading), last)], env)


def _as_row(node: Node) -> Node:
    return replace(node, is_round=False) if isinstance(node, nodes.Tuple) else node


def multiply(factors: Sequence[tree.Expr], env: Env) -> tree.Expr:
    """From the left; where that fails, a run that is a number comes first, as in A x^T y."""
    taken: list[tree.Expr] = []
    shape, position = SCALAR, 0
    while position < len(factors):
        factor, length = factors[position], 1
        if SCALAR not in (shape, factor.shape) and shape.columns != factor.shape.rows:
            if length := _scalar_run(factors[position:]):
                factor = multiply(factors[position : position + length], env)
            elif not env.context.fits(shape.columns, factor.shape.rows):
                raise shape_error("these factors cannot be multiplied", shape, factor.shape)
        taken.append(factor)
        shape = factor.shape if shape == SCALAR else _product_shape(shape, factor.shape)
        position += length
    return build.times(*taken)


def _product_shape(left: Shape, right: Shape) -> Shape:
    return left if right == SCALAR else Shape(left.rows, right.columns)


def _scalar_run(factors: Sequence[tree.Expr]) -> int:
    """The number of factors from a row up to the next column."""
    if factors[0].shape.rows != ONE:
        return 0
    return next((n + 1 for n, factor in enumerate(factors) if build.is_column(factor.shape)), 0)


def _dotted(node: nodes.Dotted, env: Env) -> tree.Expr:
    """A dot between two column vectors is their inner product."""
    factors = [env.value(each) for each in dots.in_product(node.factors)]
    arrays = [n for n, factor in enumerate(factors) if factor.shape != SCALAR]
    pairs = [
        (one, other)
        for one, other in zip(arrays, arrays[1:], strict=False)
        if build.is_column(factors[one].shape) and build.is_column(factors[other].shape)
    ]
    if pairs and (len(arrays) > 2 or not node.has_only_dots):
        raise AmbiguousError("this may be an inner product or another: write x^T y, with brackets")
    for one, _ in pairs:
        factors[one] = build.transpose(factors[one])
    return multiply(factors, env)


def _inner(node: nodes.Inner, env: Env) -> tree.Expr:
    left, right = env.value(node.left), env.value(node.right)
    env.require_shape(left.shape, right.shape, "an inner product needs one shape")
    if left.shape == SCALAR:
        raise AmbiguousError(r"this may be a vector or a product: write (a, b)^T or a \cdot b")
    product = build.times(build.transpose(left), right)
    return product if product.shape == SCALAR else tree.MatrixCall("trace", product)


def _entrywise(node: nodes.Entrywise, env: Env) -> tree.Expr:
    left, right = env.value(node.left), env.value(node.right)
    if node.sign == "^":
        env.require_shape(right.shape, SCALAR, "an exponent must be a number")
        return build.entrywise(env, tree.Power, left, right)
    if node.is_ring and build.is_matrix(left.shape) and left.shape.columns == right.shape.rows:
        raise AmbiguousError(
            r"A \circ B may be a composition or a product of entries: write AB or \odot"
        )
    for side, child in ((left, node.left), (right, node.right)):
        factors = side.factors if isinstance(side, tree.Multiply) else ()
        name = name_of(child)
        is_function = name in env.table.vocabulary.functions and not env.is_taken(name)
        if is_function or side.shape == SCALAR and env.table.find(name, "definition"):
            raise AmbiguousError(r"f \circ g may be f(g(x)) or a product of values: write which")
        is_product = isinstance(child, nodes.Factors) and build.is_matrix(side.shape)
        if is_product and sum(factor.shape != SCALAR for factor in factors) > 1:
            raise AmbiguousError(r"AB \odot C may be (AB) \odot C or A(B \odot C): add brackets")
    env.require_shape(left.shape, right.shape, "entry by entry, the operands must have one shape")
    return build.entrywise(env, build.times if node.sign == r"\odot" else tree.Divide, left, right)


def _quotient(node: nodes.Quotient, env: Env) -> tree.Expr:
    numerator, denominator = env.value(node.numerator), env.value(as_number(node.denominator))
    if build.is_column(denominator.shape):
        return build.entrywise(env, tree.Divide, numerator, denominator)
    why = "a denominator must be a number"
    env.require_shape(denominator.shape, SCALAR, why, node.denominator.offset)
    return tree.Divide(numerator, denominator)


def _power(node: nodes.Power, env: Env) -> tree.Expr:
    if isinstance(node.base, nodes.Norm):
        return matrices.norm(node.base, env, node.exponent)
    if between := integrals.as_between(node, env):
        return env.value(between)
    is_euler = node.base == nodes.Name("e") and _is_euler(node.base, env)
    is_root = isinstance(unsigned(node.exponent), nodes.Quotient)
    written = as_number(node.base) if is_root else node.base
    base = tree.Constant("e") if is_euler else env.value(written)
    if subsets.is_set(base, env):
        if name_of(node.exponent) not in ("c", "C"):
            raise UnreadableError("the only superscript of a set is the c of its complement")
        return subsets.complement(base, env)
    exponent = env.value(node.exponent)
    if is_euler and env.is_taken("e") and exponent == build.number(2):
        raise AmbiguousError(r"e^2 may be \exp(2) or the vector e \odot e: write which")
    if base == tree.Constant("e"):
        refuse_square_matrix(exponent, "exponential")
        return build.entrywise(env, lambda entry: tree.Call("exp", (entry,)), exponent)
    env.require_shape(exponent.shape, SCALAR, "an exponent must be a number")
    if build.is_column(base.shape) and build.whole_number(exponent) != -1:
        return build.entrywise(env, tree.Power, base, exponent)
    return raised(base, exponent, env)


def _is_euler(name: Node, env: Env) -> bool:
    """e^x keeps its meaning beside residuals e or basis vectors e_k."""
    is_indexed = any(given.indices for given in env.table.entries.get("e", ()))
    return is_indexed or build.is_column(env.value(name).shape)


def raised(base: tree.Expr, exponent: tree.Expr, env: Env) -> tree.Expr:
    if base.shape == SCALAR:
        return tree.Power(base, exponent)
    require_square(base, "only a square matrix has powers and an inverse", env)
    whole = build.whole_number(exponent)
    if whole is not None and whole < 0:
        return build.power(tree.MatrixCall("inverse", base), -whole)
    size = indices.linear(exponent)
    if size and size.terms and all(count < 0 for _, count in size.terms):
        return tree.Power(tree.MatrixCall("inverse", base), build.size_value(size.times(-1)))
    if not _is_whole(exponent):
        raise UnreadableError(f"a matrix takes only whole exponents, not {to_latex(exponent)}")
    return tree.Power(base, exponent)


def _is_whole(value: tree.Expr) -> bool:
    match unwrapped(value):
        case tree.Add(parts) | tree.Multiply(parts):
            return all(map(_is_whole, parts))
        case tree.Symbol(integer=integer):
            return integer
    return build.whole_number(value) is not None


def require_square(matrix: tree.Expr, why: str, env: Env) -> None:
    rows, columns = matrix.shape
    if not env.context.fits(rows, columns):
        raise shape_error(why, matrix.shape, Shape(rows, rows))


def _is_of_numbers(value: tree.Expr) -> bool:
    parts = descendants(value) if value.shape == SCALAR else (value,)
    return all(each.shape == SCALAR for each in parts if isinstance(each, tree.Expr))


def _transpose(node: nodes.Transpose, env: Env) -> tree.Expr:
    operand = node.operand
    if isinstance(operand, nodes.Number) and operand.digits != "0" and not env.is_taken("T"):
        if operand.digits != "1":
            raise UnreadableError(r"a number has no transpose; ones are \mathbf{1}")
        operand = nodes.Ones(offset=operand.offset)
    value = env.value(_as_row(operand))
    if node.is_letter and env.is_taken("T"):
        exponent = env.value(nodes.Name("T", offset=node.offset))
        is_product = any(isinstance(e, nodes.Transpose | nodes.Inner) for e in operand.walk())
        if exponent.shape == SCALAR and value.shape == SCALAR and not is_product:
            return tree.Power(value, build.negative(exponent) if node.is_inverted else exponent)
        if _is_whole(exponent) and value.shape.rows == value.shape.columns:
            raise AmbiguousError(r"^T may be the transpose or the power T: write ^\top or ^{1T}")
    if node.is_letter and isinstance(operand, nodes.Name | nodes.Group) and _is_of_numbers(value):
        raise AmbiguousError(r"of a number, ^T is more likely a power: declare T, or write ^\top")
    if value.shape == SCALAR and isinstance(operand, nodes.Index | nodes.Upper):
        base, subscripts = flattened(operand)
        name = name_of(base)
        if len(subscripts.items) == 1 and name.islower() and env.is_taken(name.upper()):
            message = f"{name}_i may be an entry of {name} or a row of {name.upper()}"
            raise AmbiguousError(f"{message}: rename the vector")
    return build.transpose(raised(value, build.number(-1), env) if node.is_inverted else value)


def _pseudoinverse(node: nodes.Pseudoinverse, env: Env) -> tree.Expr:
    if (value := env.value(node.operand)).shape == SCALAR and node.is_plus:
        raise AmbiguousError("of a number, x^+ may be the positive part: write (x)_+ or x^{-1}")
    return tree.MatrixCall("pinv", value)


def _stacked(node: nodes.Stacked, env: Env) -> tree.Expr:
    """A^T_{ij} is not A_{ij}^T, but x^T_i is the transpose of the row x_i."""
    entry = node.entry
    if not isinstance(entry.base, nodes.Name) or env.is_taken(entry.base.name):
        is_entry = len(entry.subscripts.items) == 2 and env.value(entry).shape == SCALAR
        if is_entry:
            raise AmbiguousError(
                "this may be an entry of the transposed or inverted matrix, or one entry "
                "transposed or inverted: write (A^{-1})_{ij} or (A_{ij})^{-1}"
            )
    return env.value(node.operation)


def _root(node: nodes.Root, env: Env) -> tree.Expr:
    degree = node.degree
    order = env.number(degree, "the degree of a root") if degree else build.number(2)
    exponent = tree.Divide(build.number(1), order) if degree else build.number(Fraction(1, 2))
    value = env.value(as_number(node.operand))
    refuse_square_matrix(value, "root")
    if (build.whole_number(order) or 0) % 2 == 0:
        return build.entrywise(env, tree.Power, value, exponent)

    def odd_root(entry: tree.Expr) -> tree.Expr:
        size = tree.Power(tree.Call("abs", (entry,)), exponent)
        return build.times(tree.Call("sign", (entry,)), size)

    latex = rf"\sqrt[{to_latex(order)}]{{{to_latex(value)}}}"
    return tree.Named(latex, build.entrywise(env, odd_root, value))


def refuse_square_matrix(value: tree.Expr, function: str) -> None:
    if build.is_matrix(value.shape) and value.shape.rows == value.shape.columns:
        raise AmbiguousError(
            f"the {function} of a square matrix may be that of the matrix or of each entry: "
            "define the entries, as in B_{ij} := ..."
        )


RULES = [
    rule(nodes.Number, lambda node, env: build.number(Fraction(node.digits))),
    rule(nodes.Group, lambda node, env: env.value(node.operand)),
    rule(nodes.Negative, lambda node, env: build.negative(env.value(node.operand))),
    rule(nodes.Percent, lambda node, env: tree.Divide(env.value(node.operand), build.number(100))),
    rule(nodes.Degrees, lambda node, env: build.times(env.value(node.operand), _DEGREE)),
    rule(nodes.Pseudoinverse, _pseudoinverse),
    rule(nodes.Add, _add),
    rule(nodes.Product, _product),
    rule(nodes.Dotted, _dotted),
    rule(nodes.Inner, _inner),
    rule(nodes.Entrywise, _entrywise),
    rule(nodes.Quotient, _quotient),
    rule(nodes.Power, _power),
    rule(nodes.Transpose, _transpose),
    rule(nodes.Stacked, _stacked),
    rule(nodes.Root, _root),
]
