"""Numbers: exact rationals, balls around the other reals, and dual numbers for derivatives.

Whatever is not rational is an `Extension` with a level. Its parts are numbers of lower levels, to
which it is a constant, so derivatives, integrals and expectations nest in any order.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import factorial
from operator import methodcaller
from typing import Any, cast

from flint import acb, arb, fmpq, fmpq_poly

from stepcheck.frozen import Frozen
from stepcheck.refute.algebraic import Root, is_zero
from stepcheck.refute.exact import Recipe, rational_value
from stepcheck.refute.meter import (
    MAX_BITS,
    MAX_FACTORIAL,
    Exceptional,
    TooLarge,
    Undefined,
    Unknown,
)

ZERO, ONE, HALF = fmpq(0), fmpq(1), fmpq(1, 2)
MAX_EXPONENT = 10**7  # of e, so that a ball's exponent stays a machine word


class Extension:
    __slots__ = ()
    level: int

    def plus(self, other: Number) -> Number:
        """`other` is of this level or a lower one, as in `times`."""
        raise NotImplementedError

    def times(self, other: Number) -> Number:
        raise NotImplementedError

    def sign(self) -> int:
        raise NotImplementedError

    def is_divisor(self) -> bool:
        return self.sign() != 0

    def apply(self, name: str) -> Number:
        """The function of that name, whose domain the caller has checked."""
        raise NotImplementedError

    def vanishes(self) -> bool:
        """Whether every part is certainly zero."""
        return False

    def settled(self) -> Number:
        return self

    def __add__(self, other: Number) -> Number:
        if isinstance(other, fmpq):
            return self.plus(other) if other else self
        return other.plus(self) if other.level > self.level else self.plus(other)

    def __mul__(self, other: Number) -> Number:
        if isinstance(other, fmpq):
            return ZERO if not other else self if other == ONE else self.times(other)
        return other.times(self) if other.level > self.level else self.times(other)

    def __radd__(self, other: fmpq) -> Number:
        return self + other

    def __rmul__(self, other: fmpq) -> Number:
        return self * other

    def __neg__(self) -> Number:
        return self.times(-ONE)

    def __sub__(self, other: Number) -> Number:
        return ZERO if other is self else self + -other

    def __rsub__(self, other: fmpq) -> Number:
        return -self + other


Number = fmpq | Extension


class Overlap(Exceptional):
    def __init__(self) -> None:
        super().__init__("a value is too close to zero to tell its sign")


class Real(Extension):
    """A ball that contains the number, and the recipe by which the number was made."""

    __slots__ = ("ball", "recipe")
    level = 0

    def __init__(self, ball: arb, recipe: Recipe) -> None:
        self.ball, self.recipe = ball, recipe

    def plus(self, other: Number) -> Number:
        other = as_real(other)
        return Real(self.ball + other.ball, ("+", self.recipe, other.recipe))

    def times(self, other: Number) -> Number:
        other = as_real(other)
        return Real(self.ball * other.ball, ("*", self.recipe, other.recipe))

    def sign(self) -> int:
        if self.ball > 0:
            return 1
        if self.ball < 0:
            return -1
        value = rational_value(self.recipe)
        if value is None and not is_zero(self.recipe):
            raise Overlap
        return sign(value or ZERO)

    def vanishes(self) -> bool:
        return self.ball.contains(0) and rational_value(self.recipe) == ZERO

    def settled(self) -> Number:
        exact = rational_value(self.recipe)
        return self if exact is None else exact

    def apply(self, name: str) -> Number:
        if (on_ball := FUNCTIONS[name].on_ball) is None:
            return apply(name, fmpq(whole(self)))
        if name in ("exp", "gamma") and abs(self.ball) > MAX_EXPONENT:
            raise TooLarge("a power")
        ball = on_ball(self.ball)
        if not ball.is_finite():
            raise Overlap
        return Real(ball, (name, self.recipe))


def as_real(value: Number) -> Real:
    if isinstance(value, Real):
        return value
    if isinstance(value, fmpq):
        return Real(arb(value), value)
    raise Unknown("this function cannot be differentiated or integrated")


def enclosed(ball: arb, root: Root | None = None) -> Real:
    """A number of which only the ball is known, and perhaps an equation that it solves."""
    if not ball.is_finite():
        raise Unknown("no finite bound on a value was found")
    return Real(ball, ("opaque", ball, root))


def sharp(value: Number) -> Number:
    """Refuses a ball so wide that it would overlap a wrong value, and so pass for a test."""
    if isinstance(value, Real) and not value.ball.rad() * 1000 < 1 + abs(value.ball.mid()):
        raise Unknown("an integral or a series cannot be evaluated accurately")
    return value


def real_roots(polynomial: fmpq_poly) -> list[arb]:
    """FLINT isolates the roots, and gives the real ones an imaginary part of exactly zero."""
    roots = cast("list[tuple[acb, int]]", polynomial.complex_roots())
    return [root.real for root, _ in roots if root.imag.is_zero()]


def pi() -> Real:
    return Real(arb.pi(), ("pi",))


class Kink(Exceptional):
    def __init__(self, level: int) -> None:
        super().__init__("a derivative is taken at a kink or at the edge of the domain")
        self.level = level


class Dual(Extension):
    """A value with its derivative by the variable of this level, from both sides or from one."""

    __slots__ = ("level", "side", "slope", "value")

    def __init__(self, level: int, value: Number, slope: Number, side: int = 0) -> None:
        self.level, self.value, self.slope, self.side = level, value, slope, side

    def plus(self, other: Number) -> Number:
        value, slope = dual_parts(other, self.level)
        return Dual(self.level, self.value + value, self.slope + slope, self.side)

    def times(self, other: Number) -> Number:
        if isinstance(other, Dual) and other.level == self.level:
            slope = self.value * other.slope + self.slope * other.value
            return Dual(self.level, bounded(self.value * other.value), slope, self.side)
        return Dual(self.level, self.value * other, self.slope * other, self.side)

    def sign(self) -> int:
        """The sign in a whole neighbourhood, so a branch taken by it may be differentiated."""
        if result := sign(self.value) or (self.side and self.side * sign(self.slope)):
            return result
        raise Kink(self.level)

    def vanishes(self) -> bool:
        return vanishes(self.value) and vanishes(self.slope)

    def apply(self, name: str) -> Number:
        if self.side and name in ("reciprocal", "log") and not sign(self.value):
            raise Kink(self.level)
        value = apply(name, self.value)
        slope = FUNCTIONS[name].slope(self.value, value) * self.slope
        return Dual(self.level, value, slope, self.side)


def dual_parts(number: Number, level: int) -> tuple[Number, Number]:
    if isinstance(number, Dual) and number.level == level:
        return number.value, number.slope
    return number, ZERO


def rational(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def as_fraction(value: Number) -> Fraction:
    value = settled(value)
    if not isinstance(value, fmpq):
        raise Exceptional("a number that must be rational is not known to be so")
    return Fraction(int(value.p), int(value.q))


def bounded(value: Number) -> Number:
    if isinstance(value, fmpq) and value.height_bits() > MAX_BITS:
        raise TooLarge("the length of a number")
    return value


def total(values: Iterable[Number]) -> Number:
    result: Number = ZERO
    for value in values:
        result = result + value
    return result


def sign(value: Number) -> int:
    if isinstance(value, fmpq):
        return 0 if not value else 1 if value > ZERO else -1
    return value.sign()


def vanishes(value: Number) -> bool:
    return not value if isinstance(value, fmpq) else value.vanishes()


def settled(value: Number) -> Number:
    """The same number, as a rational if it can be seen to be one."""
    return value if isinstance(value, fmpq) else value.settled()


def whole(value: Number) -> int:
    if isinstance(value, Real) and not value.ball.contains_integer():
        raise Undefined
    value = settled(value)
    if not isinstance(value, fmpq):
        raise Unknown("a number that must be whole is not known exactly")
    if value.q != 1:
        raise Undefined
    return int(value.p)


def apply(name: str, value: Number) -> Number:
    """One of `FUNCTIONS`, at a value that is known to be in its domain."""
    if not isinstance(value, fmpq):
        return value.apply(name)
    exact = FUNCTIONS[name].exact(value)
    return as_real(value).apply(name) if exact is None else exact


def call(name: str, value: Number) -> Number:
    if not FUNCTIONS[name].is_defined(value):
        raise Undefined
    return apply(name, value)


def exp(value: Number) -> Number:
    return apply("exp", value)


def log(value: Number) -> Number:
    return call("log", value)


def divide(top: Number, bottom: Number) -> Number:
    if not (bottom if isinstance(bottom, fmpq) else bottom.is_divisor()):
        raise Undefined
    return top * apply("reciprocal", bottom)


def absolute(value: Number) -> Number:
    return value * fmpq(sign(value))


def power(base: Number, exponent: Number) -> Number:
    if isinstance(exponent, fmpq) and exponent.q == 1:
        return whole_power(base, int(exponent.p))
    side = sign(base)
    if side == 0:
        if sign(exponent) < 0:
            raise Undefined
        return ZERO if sign(exponent) else ONE
    if side < 0:
        return apply("alternate", exponent) * power(-base, exponent)
    if isinstance(base, fmpq) and isinstance(exponent, fmpq) and exponent.q < 100:
        degree = int(exponent.q)
        root = fmpq(base.p.root(degree), base.q.root(degree))
        if root**degree == base:
            return whole_power(root, int(exponent.p))
    return exp(log(base) * exponent)


def whole_power(base: Number, exponent: int) -> Number:
    if exponent < 0:
        return whole_power(divide(ONE, base), -exponent)
    if isinstance(base, fmpq):
        if base.height_bits() <= 1:
            return base ** min(exponent, 2 + exponent % 2)
        if base.height_bits() * exponent <= MAX_BITS:
            return base**exponent
        size = exp(fmpq(exponent) * log(absolute(base)))
        return -size if base < 0 and exponent % 2 else size
    if exponent > MAX_EXPONENT:
        raise TooLarge("a power")
    if exponent <= 1:
        return base if exponent else ONE
    half = whole_power(base, exponent // 2)
    return half * half * base if exponent % 2 else half * half


def _no_slope(x: Number, value: Number) -> Number:
    raise Undefined


def _unknown_slope(x: Number, value: Number) -> Number:
    raise Unknown("this function cannot be differentiated or integrated")


def _factorial(x: fmpq) -> fmpq:
    if whole(x) < 0:
        raise Undefined
    if x > MAX_FACTORIAL:
        raise TooLarge("a factorial")
    return fmpq(factorial(whole(x)))


def _only(x: Number, value: Number) -> Callable[[fmpq], Number | None]:
    return lambda at: value if at == x else None


class Elementary(Frozen):
    """All that the refuter knows of a function of one number.

    On a complex ball that `is_defined` accepts, by the signs of real parts, it must be analytic.
    """

    on_ball: Callable[[Any], Any] | None  # None for a function of whole numbers
    exact: Callable[[fmpq], Number | None]
    slope: Callable[[Number, Number], Number] = _no_slope  # from the argument and the value
    is_defined: Callable[[Number], bool] = lambda x: True
    inverse: str | None = None  # gives some argument that has a value
    bound: int | None = None  # on its absolute value


FUNCTIONS: dict[str, Elementary] = {
    "reciprocal": Elementary(lambda x: 1 / x, lambda x: 1 / x, lambda x, y: -y * y),
    "alternate": Elementary(None, lambda x: -ONE if whole(x) % 2 else ONE, bound=1),  # (-1)^x
    "factorial": Elementary(None, _factorial),
    "exp": Elementary(methodcaller("exp"), _only(ZERO, ONE), lambda x, y: y, inverse="log"),
    "log": Elementary(
        methodcaller("log"),
        _only(ONE, ZERO),
        lambda x, y: apply("reciprocal", x),
        lambda x: sign(x) > 0,
        inverse="exp",
    ),
    "sin": Elementary(
        methodcaller("sin"), _only(ZERO, ZERO), lambda x, y: apply("cos", x), bound=1
    ),
    "cos": Elementary(
        methodcaller("cos"), _only(ZERO, ONE), lambda x, y: -apply("sin", x), bound=1
    ),
    "asin": Elementary(
        methodcaller("asin"),
        lambda x: x * HALF * pi() if x * x * x == x else None,
        lambda x, y: power(ONE - x * x, -HALF),
        lambda x: sign(ONE - x * x) >= 0,
        inverse="sin",
    ),
    "atan": Elementary(
        methodcaller("atan"),
        lambda x: x * fmpq(1, 4) * pi() if x * x * x == x else None,
        lambda x, y: divide(ONE, ONE + x * x),
        lambda x: sign(ONE + x * x) > 0,  # which keeps a complex ball off the branch cuts
        bound=2,
    ),
    "erf": Elementary(
        methodcaller("erf"),
        _only(ZERO, ZERO),
        lambda x, y: divide(fmpq(2) * exp(-x * x), power(pi(), HALF)),
        bound=1,
    ),
    "gamma": Elementary(
        methodcaller("gamma"),
        lambda x: _factorial(x - 1) if x.q == 1 else None,
        lambda x, y: y * apply("digamma", x),
        lambda x: sign(x) > 0,
    ),
    "digamma": Elementary(methodcaller("digamma"), lambda x: None, _unknown_slope),
}
