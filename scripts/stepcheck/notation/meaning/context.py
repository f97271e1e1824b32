"""The state of reading one claim: bound names, and sizes that are still to be inferred."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from stepcheck.errors import StepcheckError
from stepcheck.frozen import Frozen
from stepcheck.notation import limits, tree
from stepcheck.notation.errors import (
    AmbiguousError,
    NotationError,
    ShapeError,
    UnreadableError,
    shape_error,
)
from stepcheck.notation.scope.givens import UNWRITTEN, Given
from stepcheck.notation.scope.table import Table
from stepcheck.notation.sizes import SCALAR, Shape, Size
from stepcheck.notation.syntax import nodes
from stepcheck.notation.syntax.nodes import Node

if TYPE_CHECKING:
    from stepcheck.notation.meaning.laws import AnyLaw

Kind = TypeVar("Kind", bound=Node)
Rules = Mapping[type[Node], Callable[[Any, "Env"], tree.Expr]]


class Restart(StepcheckError):
    """Something was learnt about sizes, so reading starts again."""


@dataclass
class Learnt:
    """What outlasts a restart."""

    from_zero: set[Size]  # axes whose entries are counted from 0
    equal_sizes: Mapping[str, Size]  # N = d + 1, from the givens
    sizes: dict[str, Size] = field(default_factory=dict)  # for unknowns, named "?..."
    work: int = 0
    is_other_reading: bool = False  # to take the other side of each `Context.doubt`
    summed: set[Size] = field(default_factory=set)  # lengths of families, from a sum's limit
    may_overlap: bool = False  # two cases, so that the claim is read again
    last_case_first: bool = False
    variables: frozenset[str] = frozenset()  # of the claim's derivatives and integrals
    primes_transpose: bool = False  # a product has shown it
    bars: Literal["entries", "number"] | None = None  # what they give round a vector or a matrix
    has_masses: bool = False  # p(x) of a random variable, so that one after a bar has a value too

    @property
    def guessed(self) -> set[Size]:
        """Those from a sum to n - 1 or the like, which may well stop short."""
        return {length for length in self.summed if length.constant or length.terms[1:]}

    def families_of(self, length: Size) -> list[str]:
        keys = (key for key, size in self.sizes.items() if size == length and "@" not in key)
        return sorted(key[1:-2] for key in keys if key.endswith(":0"))

    @property
    def family_lengths(self) -> dict[str, Size]:
        """Those that the shapes have shown."""
        return {
            key: size
            for key, size in self.sizes.items()
            if "@" not in key and ":" in key and size not in self.summed
            if not any("?" in name or "_{" in name for name, _ in size.terms)
        }


class Variation(Frozen):
    """A place where a name runs through values while the other symbols of `body` stay fixed."""

    name: str
    body: tree.Expr
    is_derivative: bool = False
    is_limit: bool = False
    is_integral: bool = False


class Span(Frozen):
    """The values of an index, as far as they are known."""

    first: int | None
    last: Size | None
    inferred: Size | None = None  # their number, where it is that of the axis it runs along


@dataclass
class Context:
    table: Table
    rules: Rules
    learnt: Learnt
    bound: int = 0
    depth: int = 0
    used: set[Given] = field(default_factory=set)
    symbols: dict[str, tree.Symbol | tree.Random] = field(default_factory=dict)  # by their keys
    sets: dict[int, tree.Expr] = field(default_factory=dict)  # the trees of events and index sets
    implied: list[tree.Statement] = field(default_factory=list)  # what a law takes for granted
    spans: dict[str, Span] = field(default_factory=dict)
    unknowns: dict[str, Size | AmbiguousError] = field(default_factory=dict)  # their fallbacks
    free_indices: dict[str, tuple[tree.Expr, tree.Statement]] = field(default_factory=dict)
    laws: dict[tree.Expr, AnyLaw] = field(default_factory=dict)  # from E_{x ~ ...}
    law_names: dict[str, set[str]] = field(default_factory=dict)  # the P of E_{x ~ P}, for each x
    whole_families: dict[Size, str] = field(default_factory=dict)  # by their lengths
    averaged: set[str] = field(default_factory=set)  # the symbols inside expectations
    variations: list[Variation] = field(default_factory=list)
    vanishing: list[tuple[tree.Expr, str]] = field(default_factory=list)  # dy/dx of a plain y
    independent: set[Given] = field(default_factory=set)  # the laws of families that were averaged
    bare_variables: set[str] = field(default_factory=set)  # of each ∇f(x) so far
    primed: set[str] = field(default_factory=set)  # the variables of each (...)' so far
    heights: dict[Node, tree.Symbol] = field(default_factory=dict)  # of antiderivatives
    cases: list[tree.Statement] = field(default_factory=list)  # as the step itself writes them
    may_overlap: bool = False  # two cases
    allows_masses: bool = True
    refusal: str = ""  # unless a tie gives the better reason
    doubt: str = ""  # what to write if only another reading of the claim holds
    open_givens: list[Given] = field(default_factory=list)
    measures: dict[int, tuple[object, int, int]] = field(default_factory=dict)

    @property
    def is_given(self) -> bool:
        """Whether what is being read is assumed, and not claimed."""
        return bool(self.open_givens) and self.open_givens[-1].kind == "hypothesis"

    def fresh(self, name: str, shape: Shape = SCALAR, integer: bool = False) -> tree.Symbol:
        self.bound += 1
        return tree.Symbol(f"{name.partition(UNWRITTEN)[0]}#{self.bound}", shape, integer)

    def unknown(self, key: str, fallback: Size | AmbiguousError) -> Size:
        name = f"?{key}"
        if name in self.learnt.sizes:
            return self.learnt.sizes[name]
        self.unknowns.setdefault(name, fallback)
        return Size(0, ((name, 1),))

    def fits(self, one: Size, other: Size) -> bool:
        """Whether two sizes are equal. If an unknown can make them so, reading starts again."""
        if one == other:
            return True
        difference = one - other
        # An unknown that has a fallback is kept for as long as can be.
        terms = sorted(difference.terms, key=lambda t: isinstance(self.unknowns.get(t[0]), Size))
        for name, count in terms:
            if name.startswith("?") and abs(count) == 1:
                value = Size(0, ((name, 1),)) - difference.times(count)
                if value.terms or value.constant > 0:
                    self._learn(name, value)
        return False

    def _learn(self, name: str, value: Size) -> None:
        sizes = self.learnt.sizes
        for other, size in sizes.items():
            sizes[other] = size + (value - Size(0, ((name, 1),))).times(
                dict(size.terms).get(name, 0)
            )
        sizes[name] = value
        limits.require_within(len(sizes), limits.INFERRED, "sizes to infer in one claim")
        raise Restart

    def settle(self, is_lenient: bool) -> None:
        """Deal with the sizes that nothing has determined."""
        for name, fallback in self.unknowns.items():
            if isinstance(fallback, Size):
                self._learn(name, fallback)
        for fallback in () if is_lenient else self.unknowns.values():
            if isinstance(fallback, AmbiguousError):
                raise fallback
        for length in (self.learnt.guessed - self.learnt.from_zero) & self.whole_families.keys():
            name = self.whole_families[length]
            raise AmbiguousError(
                rf"nothing shows how long {name} is: declare {name}_1, \dots, {name}_N"
            )

    @contextmanager
    def inside(self, given: Given, offset: int | None) -> Iterator[None]:
        """Read a part of a given. What is wrong there makes a claim unreadable, never false."""
        self.used.add(given)
        if given in self.open_givens:
            cycle = self.open_givens[self.open_givens.index(given) :]
            path = " → ".join(each.name for each in (*cycle, given))
            raise UnreadableError(f"the definitions form a cycle: {path}", offset)
        depth = len(self.open_givens) + 1
        limits.require_within(depth, limits.DEFINITIONS, "definitions inside one another", offset)
        self.open_givens.append(given)
        try:
            yield
        except NotationError as error:
            raise blame(given, error, offset) from None
        finally:
            self.open_givens.pop()


def blame(given: Given, error: NotationError, offset: int | None) -> NotationError:
    """The error in a given, as it concerns a formula that depends on that given."""
    kind = UnreadableError if isinstance(error, ShapeError) else type(error)
    is_blamed = error.message.startswith("in the given ")
    message = error.message if is_blamed else f"in the given {given.latex[:200]}: {error.message}"
    blamed = kind(message, offset)
    blamed.origin = error.origin or (given.latex, error)
    return blamed


class Env(Frozen):
    """The meaning of names at one place of a formula."""

    context: Context
    local: Mapping[str, tree.Expr] = field(default_factory=dict)  # hidden from definitions
    held: Mapping[str, tree.Expr] = field(default_factory=dict)  # reach into definitions too
    expanded: dict[str, tree.Expr] = field(default_factory=dict)  # definitions, under `held`
    parameters: frozenset[str] = frozenset()  # of the function whose body this is
    loose: frozenset[str] = frozenset()  # undeclared subscript letters, free in the claim
    outer: frozenset[str] = frozenset()  # indices around the use of this definition
    path: str = ""  # the uses of definitions that led here
    keeps_names: bool = True  # false where arguments have changed what defined names mean

    @property
    def table(self) -> Table:
        return self.context.table

    def value(self, node: Node) -> tree.Expr:
        with self.step(node):
            if read := self.context.rules.get(type(node)):
                return read(node, self)
            what = {
                nodes.Dots: r"\dots",
                nodes.Infinity: r"\infty",
                nodes.Solutions: "arg min or arg max",
            }
            raise UnreadableError(f"{what.get(type(node), 'this')} cannot stand here")

    @contextmanager
    def step(self, node: Node) -> Iterator[None]:
        """Count the work, and give errors that have no place that of the node."""
        context = self.context
        context.learnt.work += 1
        context.depth += 1
        try:
            limits.require_within(context.learnt.work, limits.WORK, "parts read for one claim")
            limits.require_within(context.depth, limits.TREE_DEPTH, "levels in one claim")
            yield
        except NotationError as error:
            error.offset = node.offset if error.offset is None else error.offset
            raise
        finally:
            context.depth -= 1

    def number(self, node: Node, role: str) -> tree.Expr:
        value = self.value(node)
        self.require_shape(value.shape, SCALAR, f"{role} must be a number", node.offset)
        return value

    def only_number(self, node: Node, operator: str) -> tree.Expr:
        """Where a vector would make sense too, so that it is unread and not false."""
        if (value := self.value(node)).shape != SCALAR:
            raise UnreadableError(
                f"{operator} is read only of a number: take one entry", node.offset
            )
        return value

    def require_shape(self, one: Shape, other: Shape, why: str, offset: int | None = None) -> None:
        fits = self.context.fits
        if not (fits(one.rows, other.rows) and fits(one.columns, other.columns)):
            raise shape_error(why, one, other, offset)

    def unknown(self, node: Node, what: str, advice: str) -> Size:
        error = AmbiguousError(f"nothing shows {what}: write {advice}", node.offset)
        return self.context.unknown(f"{self.path}@{node.offset}:{what}", error)

    def binding(self, values: Mapping[str, tree.Expr]) -> Env:
        return replace(self, local={**self.local, **values})

    def holding(self, values: Mapping[str, tree.Expr]) -> Env:
        local = {name: value for name, value in self.local.items() if name not in values}
        return replace(self, local=local, held={**self.held, **values}, expanded={})

    def varied(self, name: str, body: tree.Expr, is_derivative: bool = False) -> None:
        name = name.partition(UNWRITTEN)[0].removesuffix("_")
        self.context.variations.append(Variation(name, body, is_derivative))

    def root(self, path: str) -> Env:
        return Env(self.context, path=path)

    def is_taken(self, name: str) -> bool:
        return name in self.local or name in self.held or name in self.table.entries


def rule(kind: type[Kind], read: Callable[[Kind, Env], tree.Expr]) -> Rules:
    """Lets mypy see that a rule fits its kind of node."""
    return {kind: read}
