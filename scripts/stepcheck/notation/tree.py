"""The immutable tree that the prover and the refuter both read.

Shapes always fit: a node in which they do not cannot be built. Every bound variable has a
name of its own, such as `i#3`, so substitution captures nothing. A subtree may occur many times,
so a binder can stand inside a copy of itself; the inner one then shadows the outer.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Literal

from stepcheck.frozen import Frozen, cached
from stepcheck.notation.errors import shape_error
from stepcheck.notation.sizes import ONE, SCALAR, Shape, Size

Direction = Literal["min", "max"]
Reduction = Literal["sum", "product", Direction]
LawName = Literal[
    "normal",
    "bernoulli",
    "poisson",
    "binomial",
    "uniform",
    "exponential",
    "gamma",
    "beta",
    "laplace",
    "geometric",
]
CallName = Literal[
    "exp", "log", "abs", "sign", "max", "min", "factorial", "gamma", "sin", "cos", "asin", "atan"
]


class Expr(Frozen):
    def __post_init__(self) -> None:
        _ = self.shape

    @cached
    def shape(self) -> Shape:
        return self._shape()

    def _shape(self) -> Shape:
        """Raises `ShapeError` unless the parts fit."""
        raise NotImplementedError(type(self).__name__)


def _alike(why: str, first: Shape, *others: Shape) -> Shape:
    for other in others:
        if other != first:
            raise shape_error(why, first, other)
    return first


def _numbers(*parts: Expr) -> Shape:
    return _alike("only a number can stand here", SCALAR, *(part.shape for part in parts))


def _square(matrix: Expr) -> Shape:
    rows = matrix.shape.rows
    return _alike("only a square matrix can stand here", matrix.shape, Shape(rows, rows))


class ScalarExpr(Expr):
    def _shape(self) -> Shape:
        return SCALAR


class Statement(Frozen):
    """Something that is true or false. It is undefined wherever one of its parts is, except
    inside `Implies` and `Iff`, where an undefined relation is false."""


class Number(ScalarExpr):
    value: Fraction


class Constant(ScalarExpr):
    """Infinity, or its negative, stands only as an end of a range or as the point of a `Limit`."""

    name: Literal["pi", "e", "infinity", "-infinity"]


class Symbol(Expr):
    """A variable with real or integer entries. All else about it is said by hypotheses."""

    name: str
    declared_shape: Shape = SCALAR
    integer: bool = False
    is_set: bool = False  # of indices; this vector is its indicator

    def _shape(self) -> Shape:
        return self.declared_shape


class Named(Expr):
    """Means `body` and prints as `latex`: a defined symbol, a function's value, a norm."""

    latex: str
    body: Expr

    def _shape(self) -> Shape:
        return self.body.shape


class Add(Expr):
    terms: tuple[Expr, ...]

    def _shape(self) -> Shape:
        return _alike("the terms of a sum must have one shape", *(t.shape for t in self.terms))


class Multiply(Expr):
    """Taken from the left. Each product is by a number or is a matrix product."""

    factors: tuple[Expr, ...]

    def _shape(self) -> Shape:
        shape = SCALAR
        for factor in self.factors:
            if shape == SCALAR:
                shape = factor.shape
            elif factor.shape != SCALAR:
                if shape.columns != factor.shape.rows:
                    raise shape_error("these factors cannot be multiplied", shape, factor.shape)
                shape = Shape(shape.rows, factor.shape.columns)
        return shape


class Divide(Expr):
    """The denominator is a number."""

    numerator: Expr
    denominator: Expr

    def _shape(self) -> Shape:
        _numbers(self.denominator)
        return self.numerator.shape


class Power(Expr):
    """A power or root. A square matrix takes only whole exponents from 0 on.

    A negative number takes only whole exponents, and zero none below 0, with 0^0 = 1.
    """

    base: Expr
    exponent: Expr

    def _shape(self) -> Shape:
        _numbers(self.exponent)
        return _square(self.base)


class Call(ScalarExpr):
    """A function of numbers. sign(0) = 0; `max` and `min` take two or more arguments; `gamma` is
    defined for positive numbers."""

    name: CallName
    arguments: tuple[Expr, ...]

    def _shape(self) -> Shape:
        return _numbers(*self.arguments)


class Identity(Expr):
    size: Size

    def _shape(self) -> Shape:
        return Shape(self.size, self.size)


class MatrixCall(Expr):
    name: Literal["transpose", "inverse", "pinv", "trace", "det", "rank", "spectral_norm"]
    argument: Expr

    def _shape(self) -> Shape:
        is_square = self.name in ("inverse", "trace", "det")
        rows, columns = _square(self.argument) if is_square else self.argument.shape
        return Shape(columns, rows) if self.name in ("transpose", "inverse", "pinv") else SCALAR


class Eigenvalues(Expr):
    """All of them as a vector, the largest first. Undefined unless the matrix is symmetric."""

    matrix: Expr

    def _shape(self) -> Shape:
        return Shape(_square(self.matrix).rows, ONE)


class Entry(ScalarExpr):
    """Counted from 1, also where the page counts from 0. Undefined outside the matrix."""

    matrix: Expr
    row: Expr
    column: Expr

    def _shape(self) -> Shape:
        return _numbers(self.row, self.column)


class Table(Expr):
    """The matrix with the number `body` at (`row`, `column`), both counted from 1.

    It stands for zeros, ones, rows, diagonals, stacks with dots and functions of each entry.
    """

    row: Symbol
    column: Symbol
    declared_shape: Shape
    body: Expr

    def _shape(self) -> Shape:
        _numbers(self.body)
        return self.declared_shape


class Blocks(Expr):
    """A matrix written out, of numbers or of smaller matrices."""

    rows: tuple[tuple[Expr, ...], ...]

    def _shape(self) -> Shape:
        for row in self.rows:
            for block, top in zip(row, self.rows[0], strict=True):
                place = Shape(row[0].shape.rows, top.shape.columns)
                _alike("the blocks of this matrix do not fit", block.shape, place)
        height = sum((row[0].shape.rows for row in self.rows), Size(0))
        return Shape(height, sum((block.shape.columns for block in self.rows[0]), Size(0)))


class Reduce(Expr):
    """Over the whole numbers from `lower` to `upper`. Only a sum's body may be a matrix.

    An empty sum is 0 and an empty product 1; an empty maximum or minimum is undefined.
    """

    operation: Reduction
    index: Symbol
    lower: Expr
    upper: Expr
    body: Expr

    def _shape(self) -> Shape:
        _numbers(self.lower, self.upper)
        return self.body.shape if self.operation == "sum" else _numbers(self.body)


class Cases(ScalarExpr):
    """The value of the first branch whose condition holds; an indicator is one of these.

    Only that branch's value need be defined. With no such branch and no `otherwise`, it is not.
    """

    branches: tuple[tuple[Statement, Expr], ...]
    otherwise: Expr | None

    def _shape(self) -> Shape:
        return _numbers(*(value for _, value in self.branches), *filter(None, [self.otherwise]))


class Derivative(Expr):
    """Of `body` by the bound `variable`, taken at `point`, so no hypothesis reaches inside.

    One of the two is a number, or both are vectors, which gives the Jacobian with a row for each
    entry of `body`. The entries of a matrix variable vary independently.
    """

    body: Expr
    variable: Symbol
    point: Expr

    def _shape(self) -> Shape:
        _alike("the point does not fit the variable", self.variable.shape, self.point.shape)
        if self.variable.shape == SCALAR:
            return self.body.shape
        if self.body.shape == SCALAR:
            return self.variable.shape
        if self.body.shape.columns != ONE or self.variable.shape.columns != ONE:
            raise shape_error("this derivative is no matrix", self.body.shape, self.variable.shape)
        return Shape(self.body.shape.rows, self.variable.shape.rows)


class Integral(ScalarExpr):
    variable: Symbol
    lower: Expr
    upper: Expr
    body: Expr

    def _shape(self) -> Shape:
        return _numbers(self.lower, self.upper, self.body)


class Limit(ScalarExpr):
    """The finite limit of `body` as the bound `variable`, which may be an integer, tends to
    `point`: from both sides, or from above (1) or below (-1). Undefined if there is none."""

    variable: Symbol
    point: Expr
    body: Expr
    side: Literal[-1, 0, 1] = 0

    def _shape(self) -> Shape:
        return _numbers(self.variable, self.point, self.body)


class Recursion(Expr):
    """The member r(`count`) of the sequence with r(0) = `start` and r(`index` + 1) = `step`, in
    which the bound `previous` is r(`index`). Undefined unless `count` is a whole number from 0."""

    start: Expr
    index: Symbol
    previous: Symbol
    step: Expr
    count: Expr

    def _shape(self) -> Shape:
        _numbers(self.count)
        why = "the members of a sequence must have one shape"
        return _alike(why, self.start.shape, self.previous.shape, self.step.shape)


class Function(Frozen):
    """Any function that is defined for all real arguments of these shapes. A claim holds for each
    one that meets the hypotheses."""

    name: str
    arguments: tuple[Shape, ...]
    value: Shape


class Apply(Expr):
    function: Function
    arguments: tuple[Expr, ...]

    def _shape(self) -> Shape:
        for argument, shape in zip(self.arguments, self.function.arguments, strict=True):
            _alike(f"this is no argument for {self.function.name}", argument.shape, shape)
        return self.function.value


class Random(Expr):
    """Any random number, vector or matrix. All are on one probability space, and a claim holds
    for each joint law that meets the hypotheses and has the moments that the claim mentions.

    It stands only below `Mean`, `Surely` and the statements of independence. An event is one that
    is surely 0 or 1, and a family X_1, ..., X_n has a row for each member.
    """

    name: str
    declared_shape: Shape = SCALAR
    is_event: bool = False

    def _shape(self) -> Shape:
        return self.declared_shape


class Mean(Expr):
    """Over all `Random`s. It is defined if `body` is with probability 1.

    With `known`, it is the conditional expectation given those, which is random itself.
    """

    body: Expr
    known: tuple[Expr, ...] = ()

    def _shape(self) -> Shape:
        return self.body.shape


class Law(Frozen):
    """A distribution, with these parameters:

    normal (mean, covariance), bernoulli (p), poisson (rate), binomial (n, p), uniform (low, high),
    exponential (rate), gamma (shape, rate), beta (a, b), laplace (centre, scale), geometric (p; it
    counts the trials, from 1). Apart from the normal law, a vector has independent entries, and
    each parameter is a vector too. The covariance is symmetric and positive semidefinite.
    """

    name: LawName
    parameters: tuple[Expr, ...]


class Expectation(Expr):
    """Over one bound number or vector. Several are nested; variances are written with these."""

    body: Expr
    variable: Symbol
    law: Law

    def _shape(self) -> Shape:
        _alike("the law does not fit", self.variable.shape, self.law.parameters[0].shape)
        return self.body.shape


class Problem(Frozen):
    """Minimise or maximise the number `body` over the bound variables that meet `constraints`."""

    direction: Direction
    variables: tuple[Symbol, ...]
    constraints: tuple[Statement, ...]
    body: Expr

    def __post_init__(self) -> None:
        _numbers(self.body)


class Optimum(ScalarExpr):
    """The best value of a problem; undefined if it is not attained."""

    problem: Problem


Sign = Literal["=", "!=", "<", "<=", ">", ">="]
OPPOSITE: dict[Sign, Sign] = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


class Compare(Statement):
    """Matrices are compared only by `=` and `!=`."""

    left: Expr
    sign: Sign
    right: Expr

    def __post_init__(self) -> None:
        _alike("the two sides differ in shape", self.left.shape, self.right.shape)
        if self.sign not in ("=", "!="):
            _numbers(self.left)


class Rounds(Statement):
    """`value` rounds to `printed`, whose last digit is worth `unit`; halves round away from 0."""

    value: Expr
    printed: Fraction
    unit: Fraction

    def __post_init__(self) -> None:
        _numbers(self.value)


class Property(Statement):
    """A definite or semidefinite matrix is symmetric too. `integer` is said of a number."""

    name: Literal["positive_definite", "positive_semidefinite", "invertible", "integer"]
    subject: Expr

    def __post_init__(self) -> None:
        (_numbers if self.name == "integer" else _square)(self.subject)


class And(Statement):
    parts: tuple[Statement, ...]


class Or(Statement):
    """Membership of a finite set is an `Or` of equations."""

    parts: tuple[Statement, ...]


class Implies(Statement):
    premise: Statement
    conclusion: Statement


class Iff(Statement):
    left: Statement
    right: Statement


class Every(Statement):
    """`body` holds for each bound `index` from 1 to `size`."""

    index: Symbol
    size: Size
    body: Statement


class ForAll(Statement):
    """`body` holds for all values of the bound `variables`. It is only ever a hypothesis."""

    variables: tuple[Symbol, ...]
    body: Statement


FunctionTrait = Literal[
    "continuous",
    "differentiable",
    "convex",
    "strictly_convex",
    "concave",
    "strictly_concave",
    "increasing",
    "strictly_increasing",
    "decreasing",
    "strictly_decreasing",
    "lipschitz",
    "smooth",
    "strongly_convex",
]


class Trait(Statement):
    """A hypothesis on a function, which holds everywhere. Norms are Euclidean.

    `differentiable` has `constant` continuous derivatives. The last three have their constant too:
    `smooth` is a Lipschitz gradient, convex or not, and `strongly_convex` says that
    f - constant / 2 |x|^2 is convex. All but the first two are said of functions of one argument,
    and all but those and `lipschitz` of functions with numbers as values.
    """

    function: Function
    name: FunctionTrait
    constant: Expr | None = None


class Surely(Statement):
    """`body`, which speaks of `Random`s, is defined and holds with probability 1."""

    body: Statement


class Independent(Statement):
    """A hypothesis: the `parts` are mutually independent, each taken as a whole."""

    parts: tuple[Random, ...]
    has_one_law: bool = False


class IndependentRows(Statement):
    """A hypothesis: the rows are mutually independent. Several `families` count side by side, as
    in "the pairs (X_i, Y_i) are i.i.d."."""

    families: tuple[Random, ...]
    has_one_law: bool = False


class SameSolutions(Statement):
    """Two arg min or arg max sets are equal; their variables correspond in order."""

    left: Problem
    right: Problem


class Solves(Statement):
    """`point`, a value for each variable, solves the problem; if `unique`, nothing else does."""

    point: tuple[Expr, ...]
    problem: Problem
    unique: bool

    def __post_init__(self) -> None:
        for value, variable in zip(self.point, self.problem.variables, strict=True):
            _alike("the solution and its variable differ", value.shape, variable.shape)


class Claim(Frozen):
    """For all values of `symbols` that meet `hypotheses`, `goal` holds wherever `left` is defined.

    `left` has the left sides, of which an implication has none. Where they are defined and another
    part of the goal is not, the claim is false.

    `symbols` has every free `Symbol`, those in sizes too. Hypotheses say that N >= 1 for a natural
    number, and where a variable with a law can lie outside an expectation.
    """

    symbols: tuple[Symbol, ...]
    hypotheses: tuple[Statement, ...]
    goal: Statement
    left: tuple[Expr | Problem, ...] = ()
