"""Sparse polynomials over the rationals, with any rational exponents, in opaque atoms."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from hashlib import blake2b
from math import floor

from stepcheck.frozen import cached
from stepcheck.prove.errors import PastLimit

MOST_PRODUCTS = 60_000
MOST_BITS = 12_000
LONGEST_SPELLING = 300

Rational = int | Fraction


class Term(str):
    """An atom or a letter. It is its own spelling, so it hashes, compares and sorts quickly."""

    def __new__(cls, *fields: object) -> Term:
        text = ",".join(map(_spell, fields))
        if len(text) > LONGEST_SPELLING:
            text = blake2b(text.encode(), digest_size=20).hexdigest()
        return super().__new__(cls, f"{cls.__name__}({text})")

    @property
    def inner(self) -> Iterable[Term]:
        """The atoms and letters directly inside."""
        return ()

    @property
    def binds(self) -> tuple[Term, ...]:
        return ()

    @cached
    def free(self) -> frozenset[str]:
        """The names of the variables on which its value depends."""
        return names_in(self.inner) - {index.own_name for index in self.binds}

    @property
    def own_name(self) -> str:
        raise TypeError(f"{self} is no variable")

    @cached
    def height(self) -> int:
        """How deep binders are nested in it."""
        return max((term.height for term in self.inner), default=0) + bool(self.binds)

    @cached
    def below(self) -> tuple[Term, ...]:
        """Itself and all inside it that mentions none of its bound variables, innermost first."""
        bound = {index.own_name for index in self.binds}
        found = (each for term in self.inner for each in term.below if not each.free & bound)
        return (*dict.fromkeys(found), self)


class Atom(Term):
    """A number that polynomial arithmetic does not look into."""

    @cached
    def fold(self) -> tuple[int, Poly] | None:
        """A power of this atom and the polynomial that it equals."""
        return None


Monomial = tuple[tuple[Atom, Rational], ...]


def _spell(field: object) -> str:
    if isinstance(field, tuple):
        return f"[{' '.join(map(_spell, field))}]"
    return repr(field) if type(field) is str else str(field)


def names_in(terms: Iterable[Term]) -> frozenset[str]:
    return frozenset().union(*(term.free for term in terms))


def plain(number: Rational) -> Rational:
    """Whole numbers are kept as `int`, which is many times quicker."""
    return number.numerator if number.denominator == 1 else number


def unsigned(number: Rational) -> Rational:
    return -number if number < 0 else number


def merge(left: Monomial, right: Monomial) -> Monomial:
    if not left or not right:
        return left or right
    exponents = dict(left)
    for atom, exponent in right:
        exponents[atom] = plain(exponents.get(atom, 0) + exponent)
    return tuple(sorted(item for item in exponents.items() if item[1]))


def raised(monomial: Monomial, exponent: Rational) -> Monomial:
    return tuple((atom, plain(own * exponent)) for atom, own in monomial) if exponent else ()


class Poly:
    """Immutable. An atom has a negative exponent only where it is known not to be zero, and a
    fractional one only where it is known not to be negative.
    """

    def __init__(self, terms: dict[Monomial, Rational]) -> None:
        self.terms = terms
        # Its value, if it is a rational number.
        self.constant = (terms.get(()) if len(terms) == 1 else None) if terms else 0

    @staticmethod
    def number(value: Rational) -> Poly:
        return Poly({(): plain(value)} if value else {})

    @staticmethod
    def of(atom: Atom, exponent: Rational = 1) -> Poly:
        return Poly.term(((atom, plain(exponent)),) if exponent else ())

    @staticmethod
    def term(monomial: Monomial, coefficient: Rational = 1) -> Poly:
        for atom, exponent in monomial:
            if atom.fold:
                order, value = atom.fold
                times = floor(exponent / order)
                if times > 0 or (times < 0 and value.constant):
                    rest = merge(monomial, ((atom, -times * order),))
                    return Poly.term(rest, coefficient) * value**times
        return Poly({monomial: plain(coefficient)} if coefficient else {})

    @cached
    def atoms(self) -> tuple[Atom, ...]:
        return tuple(sorted({atom for monomial in self.terms for atom, _ in monomial}))

    @cached
    def lone_atom(self) -> Atom | None:
        """The atom, if the polynomial is nothing else."""
        alone = len(self.atoms) == 1 and self.terms == {((self.atoms[0], 1),): 1}
        return self.atoms[0] if alone else None

    @cached
    def free(self) -> frozenset[str]:
        return names_in(self.atoms)

    @cached
    def below(self) -> tuple[Term, ...]:
        return tuple(dict.fromkeys(term for atom in self.atoms for term in atom.below))

    @cached
    def _spelling(self) -> str:
        return "+".join(
            "*".join([str(coefficient), *(f"{atom}^{exponent}" for atom, exponent in monomial)])
            for monomial, coefficient in sorted(self.terms.items())
        )

    def __repr__(self) -> str:
        return f"<{self._spelling}>"

    def __hash__(self) -> int:
        return hash(self._spelling)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Poly) and self.terms == other.terms)

    def __len__(self) -> int:
        return len(self.terms)

    def __iter__(self) -> Iterator[tuple[Monomial, Rational]]:
        return iter(self.terms.items())

    def __add__(self, other: Poly | Rational) -> Poly:
        return total((self, other if isinstance(other, Poly) else Poly.number(other)))

    def __neg__(self) -> Poly:
        return self * -1

    def __sub__(self, other: Poly | Rational) -> Poly:
        return self + -other

    def __mul__(self, other: Poly | Rational) -> Poly:
        if not isinstance(other, Poly):
            if other == 1:
                return self
            return Poly({m: plain(c * other) for m, c in self.terms.items()} if other else {})
        if other.constant is not None:
            return self * other.constant
        if self.constant is not None:
            return other * self.constant
        if len(self) * len(other) > MOST_PRODUCTS:
            raise PastLimit("a product expands to too many terms")
        folds = any(atom.fold for atom in other.atoms)
        products = ((merge(m, n), c * d) for m, c in self for n, d in other)
        return total(Poly.term(*each) for each in products) if folds else _gathered(products)

    def __truediv__(self, other: Rational) -> Poly:
        return self * (1 / Fraction(other))

    def __pow__(self, exponent: int) -> Poly:
        """Only a single term has negative powers."""
        if exponent == 1:
            return self
        if len(self) == 1:
            [(monomial, coefficient)] = self
            bits = max(abs(coefficient.numerator), coefficient.denominator).bit_length() - 1
            if bits * abs(exponent) > MOST_BITS:
                raise PastLimit("a power has too many digits")
            base = coefficient if exponent >= 0 else Fraction(coefficient)
            return Poly.term(raised(monomial, exponent), base**exponent)
        if exponent < 0:
            raise ValueError("a sum needs `reciprocal`")
        if self and exponent > 200:
            raise PastLimit("a power expands to too many terms")
        return product([self] * exponent) if self or not exponent else self

    def collect(self, wanted: Callable[[Atom], object]) -> dict[Monomial, Poly]:
        """Its coefficients as a polynomial in the wanted atoms."""
        groups: dict[Monomial, dict[Monomial, Rational]] = defaultdict(dict)
        chosen = {atom for atom in self.atoms if wanted(atom)}
        for monomial, coefficient in self:
            inside = tuple(item for item in monomial if item[0] in chosen)
            groups[inside][tuple(item for item in monomial if item[0] not in chosen)] = coefficient
        return {monomial: Poly(terms) for monomial, terms in groups.items()}

    def depending_on(self, *names: str) -> dict[Monomial, Poly]:
        return self.collect(lambda atom: not atom.free.isdisjoint(names))

    def powers_of(self, atom: Atom) -> dict[Rational, Poly]:
        groups = self.collect(lambda each: each == atom)
        return {monomial[0][1] if monomial else 0: rest for monomial, rest in groups.items()}

    def linear_in(self, atom: Atom) -> tuple[Poly, Poly] | None:
        """Slope and intercept, if the atom occurs to the first power and inside no other atom."""
        powers = self.powers_of(atom)
        if powers.keys() - {0} != {1} or any(atom in part.below for part in powers.values()):
            return None
        return powers[1], powers.get(0, ZERO)


def _gathered(terms: Iterable[tuple[Monomial, Rational]]) -> Poly:
    sums: dict[Monomial, Rational] = {}
    for monomial, coefficient in terms:
        sums[monomial] = sums[monomial] + coefficient if monomial in sums else coefficient
    return Poly({monomial: plain(value) for monomial, value in sums.items() if value})


def total(polys: Iterable[Poly]) -> Poly:
    parts = list(polys)
    return parts[0] if len(parts) == 1 else _gathered(t for p in parts for t in p.terms.items())


def product(polys: Iterable[Poly]) -> Poly:
    result = ONE
    for poly in polys:
        result *= poly
    return result


ZERO = Poly.number(0)
ONE = Poly.number(1)
HALF = Fraction(1, 2)
