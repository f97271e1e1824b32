"""A matrix as a sum of words, each a product of letters, with polynomial coefficients."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from stepcheck.frozen import cached
from stepcheck.prove.forms.polynomial import ONE, ZERO, Poly, Term, names_in

LITERAL = 12  # an axis of at most this fixed length is written out entry by entry


class Letter(Term):
    """A matrix that word arithmetic does not look into. It is never 1 by 1."""

    rows: Poly
    columns: Poly
    depth = 0  # how deep inverses and the like are nested in it

    @property
    def is_symmetric(self) -> bool:
        """By its kind alone."""
        return False


Word = tuple[Letter, ...]


def rank_of(word: Word) -> tuple[int, int, Word]:
    """The order in which rewriting goes down."""
    return len(word), sum(letter.depth for letter in word), word


def literal(size: Poly) -> int | None:
    value = size.constant
    return value if isinstance(value, int) and value <= LITERAL else None


@dataclass(eq=False, repr=False)
class Matrix:
    """The empty word is the identity; in a 1 by 1 matrix it is the only word."""

    rows: Poly
    columns: Poly
    terms: dict[Word, Poly]

    @staticmethod
    def of(*letters: Letter) -> Matrix:
        return Matrix(letters[0].rows, letters[-1].columns, {letters: ONE})

    @staticmethod
    def identity(size: Poly, factor: Poly = ONE) -> Matrix:
        return Matrix(size, size, {(): factor} if factor else {})

    @staticmethod
    def number(value: Poly) -> Matrix:
        return Matrix.identity(ONE, value)

    @staticmethod
    def gather(rows: Poly, columns: Poly, terms: Iterable[tuple[Word, Poly]]) -> Matrix:
        sums: dict[Word, Poly] = {}
        for word, coefficient in terms:
            sums[word] = sums[word] + coefficient if word in sums else coefficient
        return Matrix(rows, columns, {word: value for word, value in sums.items() if value.terms})

    def like(self, terms: Iterable[tuple[Word, Poly]]) -> Matrix:
        return Matrix.gather(self.rows, self.columns, terms)

    @property
    def is_number(self) -> bool:
        return self.rows.constant == self.columns.constant == 1

    @property
    def value(self) -> Poly:
        if not self.is_number or self.terms.keys() - {()}:
            raise TypeError("a matrix was taken for a number")
        return self.terms.get((), ZERO)

    @property
    def leading(self) -> Word:
        return max(self.terms, key=rank_of)

    @property
    def bulk(self) -> int:
        return sum(map(len, self.terms.values()))

    @cached
    def inner(self) -> tuple[Term, ...]:
        return tuple(term for word, factor in self for term in (*word, *factor.atoms))

    @cached
    def free(self) -> frozenset[str]:
        return names_in(self.inner)

    @cached
    def _spelling(self) -> str:
        terms = sorted(f"{factor}{' '.join(word)}" for word, factor in self)
        return f"{self.rows}x{self.columns}{{{'+'.join(terms)}}}"

    def __repr__(self) -> str:
        return self._spelling

    def __hash__(self) -> int:
        return hash(self._spelling)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Matrix) and self._spelling == other._spelling

    def __len__(self) -> int:
        return len(self.terms)

    def __iter__(self) -> Iterator[tuple[Word, Poly]]:
        return iter(self.terms.items())

    def __add__(self, other: Matrix) -> Matrix:
        if (self.rows, self.columns) != (other.rows, other.columns):
            raise TypeError("matrices of different shapes were added")
        return self.like([*self, *other])

    def __sub__(self, other: Matrix) -> Matrix:
        return self + other.scaled(-ONE)

    def scaled(self, factor: Poly) -> Matrix:
        return self.like((word, own * factor) for word, own in self)
