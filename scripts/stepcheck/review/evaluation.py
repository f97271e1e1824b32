"""The values of terms for one draw of their unknowns, as intervals of about 90 digits.

Sums without an end, integrals and expectations are weighted sums of a few points. That is not their
value, but it has their linearity, and no other property that a step could rest on by accident.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, reduce
from hashlib import blake2b
from itertools import product
from typing import Any

from flint import arb, arb_mat

from stepcheck.frozen import Frozen
from stepcheck.review.idioms import JOINT
from stepcheck.review.letter_kinds import Letters
from stepcheck.review.shapes import Shape, Size
from stepcheck.review.terms import BOLD, INFINITY, PLUS_OR_MINUS, Term, family, make, unknowns, walk

PRECISION = 320  # bits
Value = Any  # an arb or an arb_mat, whose operators take either
Key = tuple[object, ...]

_STEP, _STEP_ERROR = 2.0**-60, 2.0**-96  # of a central difference
_POSITIVE = ((0.1, 0.9), (1.1, 2.9), (0.2, 2.4))
_SIGNED = ((-0.9, 0.9), (-3.0, 3.0), (-0.9, 0.9), (-3.0, 3.0), (-300.0, 300.0))
_OUTCOMES = 3
_POINTS = 5  # of an integral between limits: exact up to the degree 9, and one is in the middle
_MOST_TERMS = 200
_BUILT_IN = ("log", "exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf", "gamma")


class Undefined(Exception):
    pass


class Exhausted(Exception):
    pass


@dataclass
class Budget:
    """Counts work and not time, so that a verdict is the same on every machine."""

    left: int

    def spend(self, amount: int) -> None:
        self.left -= amount
        if self.left < 0:
            raise Exhausted


class TrialSetup(Frozen):
    """What all instances of one trial share."""

    letters: Letters
    arrays: Mapping[str, Shape]
    symmetric: frozenset[str]
    whole: Mapping[str, int]  # the names of whole numbers, each with the least value that it takes
    budget: Budget


@lru_cache(maxsize=1 << 16)
def _chance(*key: object) -> float:
    """From 0 to 1, and the same in every run."""
    return int.from_bytes(blake2b(repr(key).encode(), digest_size=4).digest()) / 2**32


def entries(value: Value) -> list[arb]:
    return value.entries() if isinstance(value, arb_mat) else [value]


def _packed(rows: int, columns: int, items: Sequence[arb]) -> Value:
    return items[0] if rows == columns == 1 else arb_mat(rows, columns, list(items))


def like(model: Value, items: Sequence[arb]) -> Value:
    return _packed(model.nrows(), model.ncols(), items) if isinstance(model, arb_mat) else items[0]


def plus(left: Value, right: Value) -> Value:
    if type(left) is type(right):
        return left + right
    number, matrix = (left, right) if isinstance(left, arb) else (right, left)
    if not number.is_zero():
        raise Undefined
    return matrix


def _times(left: Value, right: Value) -> Value:
    result = left * right
    is_number = isinstance(result, arb_mat) and result.nrows() == result.ncols() == 1
    return result[0, 0] if is_number else result


def _whole(value: Value) -> int:
    if not (isinstance(value, arb) and value.is_integer() and abs(value) < 10**6):
        raise Undefined
    return round(float(value))


def _norm(value: Value) -> Value:
    return sum((entry * entry for entry in entries(value)), arb(0)).sqrt()


def _binomial(top: Value, bottom: Value) -> Value:
    return (top + 1).gamma() * (bottom + 1).rgamma() * (top - bottom + 1).rgamma()


_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "trace": lambda a: a.trace() if isinstance(a, arb_mat) else a,
    "det": lambda a: a.det() if isinstance(a, arb_mat) else a,
    "bars": lambda a: a.det() if isinstance(a, arb_mat) else abs(a),
    "norm": lambda a: _norm(a) if isinstance(a, arb) or 1 in (a.nrows(), a.ncols()) else arb.nan(),
    "frobenius": _norm,
    "binomial": _binomial,
    "max": lambda first, second, *others: reduce(arb.max, others, arb.max(first, second)),
    "min": lambda first, second, *others: reduce(arb.min, others, arb.min(first, second)),
    **{name: getattr(arb, name) for name in _BUILT_IN},
}


class Instance:
    """Has a method for each `op` of a term."""

    def __init__(self, setup: TrialSetup, number: int, is_signed: bool) -> None:
        self._setup, self._number, self._is_signed = setup, number, is_signed
        self._fixed: dict[Key, arb] = {}
        self._known: dict[Term, Value] = {}
        self._bound = self._derivatives = 0  # how many are open
        self._outcome = 0

    def value(self, term: Term) -> Value:
        """Raises `Undefined` unless it is finite."""
        try:
            value = self._of(term)
        except (ArithmeticError, ValueError, TypeError) as error:  # flint's, for what does not fit
            raise Undefined from error
        if not all(entry.is_finite() for entry in entries(value)):
            raise Undefined
        return value

    def fix(self, name: Term, values: Sequence[arb]) -> None:
        self._fixed.update(zip(self._keys(name), values, strict=True))
        self._known.clear()

    def _of(self, term: Term) -> Value:
        if not self._bound and term in self._known:
            return self._known[term]
        self._setup.budget.spend(1)
        value = getattr(self, f"_{term.op}_value")(term, *term.parts)
        if not self._bound:
            self._known[term] = value
        return value

    @contextmanager
    def _binding(self, key: Key) -> Iterator[None]:
        old = self._fixed.pop(key, None)
        self._bound += 1
        try:
            yield
        finally:
            self._bound -= 1
            self._fixed.pop(key, None)
            self._fixed.update({} if old is None else {key: old})

    def _at(self, key: Key, points: Sequence[arb], body: Term) -> list[Value]:
        values = []
        with self._binding(key):
            for self._fixed[key] in points:
                values.append(self._of(body))
        return values

    def _spread(self, fraction: Value, is_positive: bool = False) -> Value:
        ranges = _SIGNED if self._is_signed and not is_positive else _POSITIVE
        low, high = ranges[self._number % len(ranges)]
        return low + (high - low) * fraction

    def _turn(self, rank: int, choices: int) -> int:
        """Each rank takes every choice in turn, and two ranks mostly differ."""
        laps, place = divmod(rank, choices)
        return (self._number * (1 + laps) + place * (1 + self._number // choices)) % choices

    def _size(self, size: Size) -> int:
        if isinstance(size, int):
            return 2 + self._turn(size + len(self._setup.whole), 4)
        if not 0 < (written := _whole(self._of(size))) <= 12:
            raise Undefined
        return written

    def _key(self, name: Term) -> Key:
        indices = [p.label if p.op == "tag" else float(self._digest(p, "")) for p in name.parts]
        return (name.label.removeprefix(BOLD), *indices)

    def _keys(self, name: Term) -> list[Key]:
        """Of its entries, so that x_i is an entry of x."""
        key, shape = self._key(name), self._setup.arrays.get(family(name))
        if not shape:
            return [key]
        rows, columns = ([at + 1.0 for at in range(self._size(size))] for size in shape)
        if len(columns) == 1:
            return [(*key, row) for row in rows]
        is_symmetric = family(name) in self._setup.symmetric
        return [(*key, *(sorted(at) if is_symmetric else at)) for at in product(rows, columns)]

    def _name_value(self, name: Term, *_: Term) -> Value:
        if (group := family(name)) not in self._setup.arrays:
            return self._draw(name, group, self._key(name))
        keys = self._keys(name)
        self._setup.budget.spend(len(keys))
        rows, columns = map(self._size, self._setup.arrays[group])
        if name.label in ("0", "1", "I"):
            cells = product(range(rows), range(columns))
            ones = [name.label == "1" or (name.label == "I" and i == j) for i, j in cells]
            return _packed(rows, columns, [arb(int(each)) for each in ones])
        matrix = _packed(rows, columns, [self._draw(name, group, key) for key in keys])
        is_square = rows == columns > 1 and not self._is_signed
        return matrix + 3 * rows if is_square else matrix  # so that its determinant is positive

    def _draw(self, name: Term, group: str, key: Key) -> arb:
        if key in self._fixed:
            return self._fixed[key]
        letters, whole = self._setup.letters, self._setup.whole
        if group in whole:
            rank = list(whole).index(group) + (int(4 * _chance(key)) if key[1:] else 0)
            return arb(whole[group] + self._turn(rank, 2 * whole[group]))
        if name == PLUS_OR_MINUS:
            return arb(1 - 2 * (self._number % 2))
        if name.label in letters.constants and len(key) == 1:
            return arb.const_e() if name.label == "e" else arb.pi()
        outcome = self._outcome if name.label in letters.random else 0
        fraction = _chance(key, self._number, self._is_signed, outcome)
        return arb(self._spread(fraction, group in letters.positive))

    def _digest(self, term: Term, salt: object) -> Value:
        """A number that depends on all of the term's value."""
        if term.op == "tag":
            return arb(_chance(term.label, salt))
        value = self._of(term)
        if isinstance(value, arb):
            return value
        return sum(_chance(salt, at) * entry for at, entry in enumerate(entries(value)))

    def _call_value(self, call: Term, *arguments: Term) -> Value:
        """An unknown function is a smooth one that is drawn by its name."""
        seed = call.label, self._number
        waves = []
        for at, argument in enumerate(arguments):
            place = 0 if call.label == JOINT else at
            digest = self._digest(argument, place)
            waves.append((digest * (1 + _chance(seed, place)) + 6 * _chance(place, seed)).sin())
        total = sum(waves, arb(6 * _chance(seed)))
        shape = self._setup.arrays.get(family(call))
        rows, columns = map(self._size, shape) if shape else (1, 1)
        cells = ((total * (1 + _chance(seed, "cell", at))).sin() for at in range(rows * columns))
        return _packed(rows, columns, [self._spread((1 + cell) / 2) for cell in cells])

    def _number_value(self, term: Term) -> Value:
        return arb(term.label)

    def _tag_value(self, _: Term) -> Value:
        raise Undefined

    def _add_value(self, _: Term, *terms: Term) -> Value:
        return reduce(plus, map(self._of, terms))

    def _multiply_value(self, _: Term, *factors: Term) -> Value:
        return reduce(_times, map(self._of, factors))

    def _negative_value(self, _: Term, operand: Term) -> Value:
        return -self._of(operand)

    def _divide_value(self, _: Term, top: Term, bottom: Term) -> Value:
        return self._of(top) * arb(self._of(bottom)) ** -1

    def _power_value(self, _: Term, base: Term, exponent: Term) -> Value:
        value, power = self._of(base), self._of(exponent)
        if isinstance(value, arb):
            return value ** arb(power)
        return (value.inv() if power < 0 else value) ** abs(_whole(power))

    def _transpose_value(self, _: Term, operand: Term) -> Value:
        value = self._of(operand)
        return value.transpose() if isinstance(value, arb_mat) else value

    def _function_value(self, term: Term, *arguments: Term) -> Value:
        if term.label not in _FUNCTIONS:
            raise Undefined
        return _FUNCTIONS[term.label](*map(self._of, arguments))

    def _matrix_value(self, term: Term, *cells: Term) -> Value:
        blocks = [v.tolist() if isinstance(v, arb_mat) else [[v]] for v in map(self._of, cells)]
        width = int(term.label)
        beside = (zip(*blocks[at : at + width], strict=True) for at in range(0, len(blocks), width))
        matrix = arb_mat([sum(pieces, []) for rows in beside for pieces in rows])
        return like(matrix, entries(matrix))

    def _terms(
        self, index: Term, body: Term, first: Term, last: Term, *skipped: Term
    ) -> list[Value]:
        """One without an end is cut off, at another place in each instance."""
        far = 5 + self._number % 3
        start = -far if first == make("negative", INFINITY) else _whole(self._of(first))
        end = far if last == INFINITY else _whole(self._of(last))
        if not 0 <= end + 1 - start <= _MOST_TERMS:
            raise Undefined
        left_out = [_whole(self._of(each)) for each in skipped]
        points = [arb(at) for at in range(start, end + 1) if at not in left_out]
        return self._at(self._key(index), points, body)

    def _sum_value(self, _: Term, *parts: Term) -> Value:
        return reduce(plus, self._terms(*parts), arb(0))

    def _product_value(self, _: Term, *parts: Term) -> Value:
        return reduce(_times, self._terms(*parts), arb(1))

    def _integral_value(self, term: Term, variable: Term, body: Term, *limits: Term) -> Value:
        if limits and INFINITY not in walk(*limits):
            low, high = map(self._of, limits)
            roots = [arb.legendre_p_root(_POINTS, k, weight=True) for k in range(_POINTS)]
            points = [low + (high - low) * (1 + root) / 2 for root, _ in roots]
            weights = [weight * (high - low) / 2 for _, weight in roots]
        else:
            seed = Term("call", f"over {term.label}", tuple(map(_as_argument, limits)))
            drawn = [self._of(seed._replace(label=f"{seed.label} {k}")) for k in range(4)]
            points, weights = drawn[::2], drawn[1::2]
        if family(variable) in self._setup.arrays:
            raise Undefined
        values = self._at(self._key(variable), points, body)
        return reduce(plus, (value * weight for value, weight in zip(values, weights, strict=True)))

    def _between_value(self, _: Term, variable: Term, body: Term, *limits: Term) -> Value:
        low, high = self._at(self._key(variable), [self._of(each) for each in limits], body)
        return high - low

    def _mean_value(self, term: Term, body: Term) -> Value:
        """Where nothing is known to be random, nothing is known to be constant either."""
        random = self._setup.letters.random
        if not any(each.op == "name" and each.label in random for each in walk(body)):
            value = self._of(body)
            has_names = any(each.op in ("name", "call") for each in walk(body))
            return like(value, [e.sin() + 1 for e in entries(value)]) if has_names else value
        weights = [arb(1 + _chance("weight", self._number, k)) for k in range(_OUTCOMES)]
        total, outer = arb(0), self._outcome
        try:
            with self._binding(()):
                for self._outcome, weight in enumerate(weights, 1):
                    total = plus(total, self._of(body) * weight)
        finally:
            self._outcome = outer
        return total / sum(weights)

    def _derivative_value(self, term: Term, variable: Term, body: Term) -> Value:
        """Of a body that does not show the variable, such as dy/dx, it is an unknown function."""
        name = variable.parts[0] if variable.op == "power" else variable
        if name.op != "name" or not any(each.label == name.label for each in unknowns(body)):
            return self._of(Term("call", f"d/d{variable.label}", term.parts))
        if name != variable:  # by σ²
            by_name = (make("derivative", name, each) for each in (body, variable))
            return self._of(make("divide", *by_name))
        self._derivatives += 1
        try:
            slopes = [self._slope(name, key, body) for key in self._keys(name)]
        finally:
            self._derivatives -= 1
        is_gradient = family(name) in self._setup.arrays
        value = like(self._of(name), [arb(each) for each in slopes]) if is_gradient else slopes[0]
        error = 0 if self._derivatives else arb(0, _STEP_ERROR)
        return like(value, [entry + error * (1 + abs(entry)) for entry in entries(value)])

    def _slope(self, name: Term, key: Key, body: Term) -> Value:
        at = self._draw(name, family(name), key)
        below, above = self._at(key, [at - _STEP, at + _STEP], body)
        return (above - below) * (0.5 / _STEP)


def _as_argument(limit: Term) -> Term:
    return Term("tag", f"{limit.op} infinity") if INFINITY in walk(limit) else limit


def shown(value: Value) -> str:
    texts = [f"{0.0 if entry.contains(0) else float(entry):.4g}" for entry in entries(value)]
    if isinstance(value, arb):
        return texts[0]
    width = value.ncols()
    return f"[{'; '.join(' '.join(texts[at : at + width]) for at in range(0, len(texts), width))}]"
