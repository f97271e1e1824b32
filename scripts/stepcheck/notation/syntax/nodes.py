"""The syntax tree: what is written, before the givens say what it means."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import field, fields, replace
from typing import Any, Literal, Self

from stepcheck.frozen import Frozen, cached
from stepcheck.notation.tree import Direction, Reduction


class Node(Frozen):
    offset: int = field(default=0, compare=False, kw_only=True)

    @cached
    def children(self) -> tuple[Node, ...]:
        """For walks that do not depend on what the nodes mean."""
        values = [getattr(self, name) for name in self.__dataclass_fields__]
        items = [item for v in values for item in (v if isinstance(v, tuple) else (v,))]
        return tuple([item for item in items if isinstance(item, Node)])

    def with_children(self, children: Sequence[Node]) -> Self:
        remaining = iter(children)

        def swapped(value: Any) -> Any:
            if isinstance(value, tuple):
                return tuple(map(swapped, value))
            return next(remaining) if isinstance(value, Node) else value

        return replace(self, **{f.name: swapped(getattr(self, f.name)) for f in fields(self)})

    def walk(self) -> Iterator[Node]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))


class Number(Node):
    digits: str  # as printed, with a point for the decimal sign


class Name(Node):
    name: str


class Ones(Node):
    pass


class Dots(Node):
    pass


class Infinity(Node):
    pass


class EmptySet(Node):
    pass


class WholeAxis(Node):
    """The colon of X_{:,j}."""


class Unsaid(Node):
    """The variable of a bare nabla."""


class Unary(Node):
    operand: Node


class Group(Unary):
    pass


class Negative(Unary):
    pass


class Percent(Unary):
    pass


class Degrees(Unary):
    pass


class Factorial(Unary):
    pass


class Pseudoinverse(Unary):
    is_plus: bool  # as opposed to a dagger


class Bars(Unary):
    is_number: bool = False  # nothing else can stand in its place


class Complement(Unary):
    pass


class Prime(Unary):
    """A transpose or a derivative, or else a part of `name`, which nothing declares."""

    name: str = ""


class Eigenvalue(Unary):
    index: Node | Direction


class Norm(Unary):
    kind: str


class Transpose(Unary):
    is_letter: bool  # T, which may be a power too
    is_inverted: bool = False


class Root(Unary):
    degree: Node | None = None


class Add(Node):
    terms: tuple[Node, ...]


class Factors(Node):
    factors: tuple[Node, ...]


class Product(Factors):
    """Side by side."""


class Dotted(Factors):
    """With signs between them. Only a dot can be an inner product."""

    has_only_dots: bool


class Binary(Node):
    left: Node
    right: Node


class Inner(Binary):
    pass


class Binomial(Binary):
    pass


class Entrywise(Binary):
    sign: str
    is_ring: bool = False  # written \circ


class SetOperation(Binary):
    sign: str


class Quotient(Node):
    numerator: Node
    denominator: Node
    is_slashed: bool = False


class Power(Node):
    base: Node
    exponent: Node


class Subscripts(Node):
    items: tuple[Node, ...] = ()
    is_joined: bool = False  # as in A_{12} or x_{2i}, where two symbols may be one index or two
    is_shape: bool = False  # as in A_{m \times n}


class Index(Node):
    base: Node
    subscripts: Subscripts


class Upper(Node):
    """x^{(i)}."""

    base: Name
    inside: Node


class Stacked(Node):
    """A^T_{ij}: `operation` is the reading in which the subscript goes first."""

    operation: Node
    entry: Index


class Tuple(Node):
    items: tuple[Node, ...]
    is_round: bool


class Row(Node):
    cells: tuple[Node, ...]


class Matrix(Node):
    rows: tuple[Row | Dots, ...]


class Cases(Node):
    """A value that has no condition is the one for "otherwise"."""

    values: tuple[Node, ...]
    conditions: tuple[Statement, ...]


class Indicator(Node):
    condition: Statement


class Event(Node):
    """\\{X > a\\}."""

    condition: Statement


class Call(Node):
    """Of a built-in function."""

    function: str
    arguments: tuple[Node, ...]


class Apply(Node):
    """Of a defined or declared function. `key` is that of its signature."""

    key: str
    arguments: tuple[Node, ...]
    subscripts: Subscripts = Subscripts()


class Primed(Node):
    function: Name | Apply
    order: int
    places: tuple[int, ...] = ()  # of f_{xy}: the argument by which each derivative is taken


class Density(Node):
    point: Node
    mean: Node
    covariance: Node


class Random(Node):
    """A variable below E."""

    name: str
    law: Law | None
    law_name: str = ""  # the P of x ~ P


class Statistic(Node):
    """E, Var, Cov or Pr. `conditions` stand after the bar."""

    name: str
    over: tuple[Random, ...]
    conditions: tuple[Node, ...]
    arguments: tuple[Node, ...]


class Derivative(Node):
    operand: Node
    variables: tuple[Node, ...]  # outermost first
    is_open: bool = False  # the operand is all of the product that follows, or some of it
    is_nabla: bool = False
    was_open: bool = False
    is_inner: bool = False  # a part of a second derivative
    is_partial: bool = False  # written with ∂


class At(Node):
    """`body` where each of the names has its value."""

    body: Node
    names: tuple[Node, ...]
    values: tuple[Node, ...]
    is_delimited: bool


class Integral(Node):
    variable: str
    lower: Node
    upper: Node
    body: Node


class Antiderivative(Node):
    variable: str
    body: Node


class Between(Node):
    """[F]_a^b. It may leave its variable unsaid."""

    body: Node
    variable: str
    lower: Node
    upper: Node
    is_delimited: bool


class Bound(Node):
    name: str
    domain: Node | None = None


class Binder(Node):
    bound: tuple[Bound, ...]
    conditions: tuple[Statement, ...] = ()
    is_implied: bool = False  # as in j \ne i, where only some of the names may be bound here

    @property
    def is_unwritten(self) -> bool:
        """Nothing stands below the sign, and the names are the subscripts after it."""
        return self.is_implied and not self.conditions


class Binding(Node):
    binder: Binder
    body: Node


class Reduce(Binding):
    operation: Reduction


class Extreme(Binding):
    """Over an index or over a real variable, which is for the givens to say."""

    operation: Direction


class Solutions(Binding):
    """arg min or arg max."""

    operation: Direction


class Limit(Binding):
    point: Node
    side: Literal[-1, 0, 1]


class BigSetOperation(Binding):
    is_union: bool


class Selection(Binding):
    """\\{i : ...\\}, with the indicator of the condition as its body."""


class Numbers(Node):
    kind: Literal["real", "integer", "natural"]
    half_line: str = ""  # the sign by which a member compares to 0


class Arrays(Node):
    entries: Node
    sizes: tuple[Node, ...]


class Without(Node):
    kept: Node
    removed: Node


class Union(Node):
    parts: tuple[Node, ...]


class Finite(Node):
    items: tuple[Node, ...]


class Range(Node):
    first: Node
    last: Node
    is_between: bool = False  # written as 1 \le i \le N, which may bound a real variable too


class Interval(Node):
    first: Node
    last: Node
    brackets: str


class Symmetric(Node):
    """S^n, with as many plus signs as make it semidefinite or definite."""

    size: Node
    pluses: int


class Chance(Node):
    """The random variables with values in `domain`, as far as that is said."""

    kind: str
    domain: Node | None


class Subsets(Node):
    of: Range


class Subgradients(Node):
    at: Apply


class Maps(Node):
    domains: tuple[Node, ...]
    codomain: Node


class Law(Node):
    """The law `density` has the value of a defined function as its parameter."""

    name: str
    parameters: tuple[Node, ...]
    size: Node | None = None  # the p of N_p


class Statement(Node):
    pass


class And(Statement):
    parts: tuple[Statement, ...]


class Or(Statement):
    parts: tuple[Statement, ...]


class Connective(Statement):
    left: Statement
    arrow: str
    right: Statement


class Compare(Statement):
    left: Node
    sign: str
    right: Node


class Member(Statement):
    items: tuple[Node, ...]
    domain: Node
    is_denied: bool = False


class Property(Statement):
    name: str
    subjects: tuple[Node, ...]
    constant: Node | None = None  # the L of "L-smooth"


class Distributed(Statement):
    subject: Node
    law: Law
    known: tuple[Node, ...] = ()  # after the bar
