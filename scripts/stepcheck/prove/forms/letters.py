"""The kinds of letter."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from stepcheck.frozen import cached
from stepcheck.prove.forms.matrix import Letter, Matrix
from stepcheck.prove.forms.polynomial import ONE, Poly, Term, names_in


@dataclass(eq=False, repr=False)
class Named(Letter):
    name: str
    rows: Poly
    columns: Poly

    @cached
    def free(self) -> frozenset[str]:
        return frozenset([self.name])


@dataclass(eq=False, repr=False)
class Transposed(Letter):
    letter: Letter

    def __post_init__(self) -> None:
        self.rows, self.columns = self.letter.columns, self.letter.rows
        self.depth = self.letter.depth

    @property
    def inner(self) -> Iterable[Term]:
        return (self.letter,)


@dataclass(eq=False, repr=False)
class Unit(Letter):
    """The column with a 1 at `position`, which lies between 1 and `rows`."""

    rows: Poly
    position: Poly

    def __post_init__(self) -> None:
        self.columns = ONE

    @property
    def inner(self) -> Iterable[Term]:
        return self.position.atoms


@dataclass(eq=False, repr=False)
class Ones(Letter):
    rows: Poly

    def __post_init__(self) -> None:
        self.columns = ONE


@dataclass(eq=False, repr=False)
class Embedding(Letter):
    """Puts a block at its place: an identity matrix with `offset` rows of zeros above it."""

    rows: Poly
    columns: Poly
    offset: Poly


@dataclass(eq=False, repr=False)
class OfMatrix(Letter):
    matrix: Matrix

    def __post_init__(self) -> None:
        self.rows, self.columns = self.matrix.columns, self.matrix.rows
        self.depth = 1 + max((each.depth for word in self.matrix.terms for each in word), default=0)

    @property
    def inner(self) -> Iterable[Term]:
        return self.matrix.inner


class Inverse(OfMatrix):
    pass


class PseudoInverse(OfMatrix):
    pass


@dataclass(eq=False, repr=False)
class MatrixPower(OfMatrix):
    """The exponent is a whole number from 0 on."""

    exponent: Poly

    @property
    def inner(self) -> Iterable[Term]:
        return (*self.matrix.inner, *self.exponent.atoms)


@dataclass(eq=False, repr=False)
class Tabulated(Letter):
    """Given entry by entry: a diagonal matrix by one index, or a full one by two."""

    rows: Poly
    columns: Poly
    indices: tuple[Term, ...]
    body: Poly

    @property
    def diagonal(self) -> bool:
        return len(self.indices) == 1

    @property
    def is_symmetric(self) -> bool:
        return self.diagonal

    @property
    def inner(self) -> Iterable[Term]:
        return self.body.atoms

    @property
    def binds(self) -> tuple[Term, ...]:
        return self.indices


@dataclass(eq=False, repr=False)
class Eigenvalues(OfMatrix):
    """Of a symmetric matrix, as a column with the largest first."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.columns = ONE


class Signature(NamedTuple):
    """An unknown function. A random variable is one of the outcome, and a sequence of the count."""

    name: str
    rows: Poly
    columns: Poly


@dataclass(eq=False, repr=False)
class Applied(Term):
    """A value of an unknown function, differentiated `by` the arguments at these places."""

    function: Signature
    arguments: tuple[Matrix, ...]
    by: tuple[int, ...]

    @property
    def inner(self) -> Iterable[Term]:
        return (term for argument in self.arguments for term in argument.inner)

    @cached
    def free(self) -> frozenset[str]:
        return names_in(self.inner) | {self.function.name}


@dataclass(eq=False, repr=False)
class Values(Applied, Letter):
    rows: Poly
    columns: Poly

    @property
    def is_symmetric(self) -> bool:
        """A Hessian is, since second derivatives are taken only where they are continuous."""
        return any(
            self.by.count(k) == 2 and not each.is_number for k, each in enumerate(self.arguments)
        )


@dataclass(eq=False, repr=False)
class Moment(Letter):
    """The mean of one random vector, or the covariance matrix of two."""

    functions: tuple[Signature, ...]

    def __post_init__(self) -> None:
        self.rows, self.columns, *_ = *(each.rows for each in self.functions), ONE

    @cached
    def free(self) -> frozenset[str]:
        return frozenset(each.name for each in self.functions)


def upright(letter: Letter) -> Letter:
    return letter.letter if isinstance(letter, Transposed) else letter
