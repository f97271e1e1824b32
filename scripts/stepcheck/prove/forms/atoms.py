"""The kinds of atom."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from stepcheck.frozen import cached
from stepcheck.notation.sizes import Size
from stepcheck.prove.forms.letters import Applied, Unit, upright
from stepcheck.prove.forms.matrix import Matrix, Word
from stepcheck.prove.forms.polynomial import ONE, Atom, Poly, Term, total


@dataclass(eq=False, repr=False)
class Unknown(Atom):
    """An atom that depends on nothing but its name."""

    name: str

    @property
    def own_name(self) -> str:
        return self.name

    @cached
    def free(self) -> frozenset[str]:
        return frozenset([self.name])


@dataclass(eq=False, repr=False)
class Variable(Unknown):
    integer: bool


@dataclass(eq=False, repr=False)
class Index(Unknown):
    """A whole number between 1 and `size`."""

    size: Poly


class Pi(Atom):
    pass


@dataclass(eq=False, repr=False)
class Function(Atom):
    argument: Poly

    @property
    def inner(self) -> Iterable[Term]:
        return self.argument.atoms


class Group(Function):
    """A sum or a prime as one atom, so that it can have a negative or fractional exponent."""

    @cached
    def fold(self) -> tuple[int, Poly]:
        return 1, self.argument


class Exp(Function):
    pass


class Log(Function):
    pass


class Factorial(Function):
    pass


class Sin(Function):
    pass


class Cos(Function):
    @cached
    def fold(self) -> tuple[int, Poly]:
        return 2, ONE - Poly.of(Sin(self.argument), 2)


class Asin(Function):
    pass


class Atan(Function):
    pass


class Gamma(Function):
    pass


class Erf(Function):
    pass


class Abs(Function):
    @cached
    def fold(self) -> tuple[int, Poly]:
        return 2, self.argument**2


class Step(Function):
    """1 where the argument is positive, else 0."""

    @cached
    def fold(self) -> tuple[int, Poly]:
        return 2, Poly({((self, 1),): 1})


@dataclass(eq=False, repr=False)
class Power(Atom):
    """A power whose base is not known to be positive; the others are written with `Exp`."""

    base: Poly
    exponent: Poly

    @property
    def inner(self) -> Iterable[Term]:
        return (*self.base.atoms, *self.exponent.atoms)

    @cached
    def fold(self) -> tuple[int, Poly] | None:
        return (2, ONE) if self.base == -ONE else None


@dataclass(eq=False, repr=False)
class Trace(Atom):
    """Of a word. Entries and inner products are traces of words that are 1 by 1."""

    word: Word

    @property
    def inner(self) -> Iterable[Term]:
        return self.word

    @cached
    def delta(self) -> tuple[Unit, Unit] | None:
        """Its two unit vectors, if it is a Kronecker delta."""
        match tuple(map(upright, self.word)):
            case (Unit() as first, Unit() as second):
                return first, second
        return None

    @cached
    def fold(self) -> tuple[int, Poly] | None:
        return (2, Poly({((self, 1),): 1})) if self.delta else None


@dataclass(eq=False, repr=False)
class Determinant(Atom):
    matrix: Matrix

    @property
    def inner(self) -> Iterable[Term]:
        return self.matrix.inner


@dataclass(eq=False, repr=False)
class Binder(Atom):
    indices: tuple[Index, ...]
    body: Poly

    @property
    def inner(self) -> Iterable[Term]:
        return (*self.body.atoms, *(atom for index in self.indices for atom in index.size.atoms))

    @property
    def binds(self) -> tuple[Term, ...]:
        return self.indices


class Total(Binder):
    """It is linear in its body, and grows with it."""


class Sum(Total):
    pass


class Mean(Total):
    """Its index is an outcome."""


@dataclass(eq=False, repr=False)
class Conditional(Binder):
    """The mean given the random variables that are `known`, at an outcome."""

    known: tuple[str, ...]
    outcome: Poly

    @property
    def inner(self) -> Iterable[Term]:
        return (*self.body.atoms, *self.outcome.atoms)


@dataclass(eq=False, repr=False)
class Primitive(Atom):
    """The integral from 0 to `end` of a body that is continuous everywhere."""

    variable: Variable
    body: Poly
    end: Poly

    @property
    def inner(self) -> Iterable[Term]:
        return (*self.body.atoms, *self.end.atoms)

    @property
    def binds(self) -> tuple[Term, ...]:
        return (self.variable,)


class Value(Applied, Atom):
    pass


class Outcomes(Atom):
    """The size of an index that is an outcome of chance. No sum runs over it."""


OUTCOMES = Poly.of(Outcomes())


class Product(Binder):
    pass


def size_of(size: Size) -> Poly:
    terms = (Poly.of(Variable(name, True)) * count for name, count in size.terms)
    return total(terms) + size.constant
