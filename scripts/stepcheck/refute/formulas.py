"""Stand-ins for unknown functions: weighted sums of profiles, each along a direction.

Where the directions are orthogonal, slope and curvature are bounded along each by adding up the
profiles' intervals. That is how a trait is certified, whatever has become of the weights.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq

from stepcheck.frozen import Frozen
from stepcheck.notation import tree
from stepcheck.refute import profiles
from stepcheck.refute.draws import Draws
from stepcheck.refute.matrices import Model, Value, entries, pack
from stepcheck.refute.meter import Exceptional
from stepcheck.refute.numbers import ZERO, Number, as_fraction, rational, total
from stepcheck.refute.profiles import ANY, FROM_ZERO, ONLY_ZERO, UP_TO_ZERO, Interval, Profile
from stepcheck.refute.scopes import Scope, name_of

if TYPE_CHECKING:
    from stepcheck.refute.evaluate import Evaluator

Axis = tuple[tuple[int, int], ...]  # places among the arguments' entries, with their factors
TRIES = 30  # for the terms along one axis


class Ridge(NamedTuple):
    """profile(side * axis . x + shift), as a part of the value's entry `output`."""

    output: int
    axis: Axis
    profile: Profile
    side: int = 1
    shift: int = 0


Term = tuple[Fraction, Ridge]


class Formula(Model):
    """Its entries are the weights. The axes of each output span all directions."""

    def __init__(self, terms: Sequence[Term]) -> None:
        super().__init__([rational(weight) for weight, _ in terms])
        self.ridges = [ridge for _, ridge in terms]

    def is_curved(self, place: int) -> bool:
        return self.ridges[place].profile.curvature != ONLY_ZERO

    def with_ridge(self, place: int, ridge: Ridge) -> Formula:
        changed = copy(self)
        changed.ridges = [*self.ridges[:place], ridge, *self.ridges[place + 1 :]]
        return changed


def apply(evaluator: Evaluator, node: tree.Apply, scope: Scope) -> Value:
    formula = _formula(node.function, scope)
    x = [entry for each in node.arguments for entry in entries(evaluator.value(each, scope))]
    rows, columns = scope.shape(node.shape)
    outputs: list[Number] = [ZERO] * (rows * columns)
    for weight, ridge in zip(formula.entries, formula.ridges, strict=True):
        if weight != ZERO:
            evaluator.meter.spend(3)
            u = total(x[place] * fmpq(factor * ridge.side) for place, factor in ridge.axis)
            at = Scope({profiles.U.name: u + fmpq(ridge.shift)})
            outputs[ridge.output] += weight * evaluator.number(ridge.profile.body, at)
    return pack(rows, columns, outputs)


def _formula(function: tree.Function, scope: Scope) -> Formula:
    formula = scope.lookup(name_of(function))
    assert isinstance(formula, Formula)
    return formula


class Demand(Frozen):
    """What traits ask of a function. A strict one may not be affine, or constant, anywhere."""

    order: float = -1
    slope: Interval = ANY
    curvature: Interval = ANY
    lipschitz: profiles.End = inf
    strict_slope: bool = False
    strict_curvature: bool = False

    def restricts_shape(self) -> bool:
        return replace(self, order=-1) != Demand()


def _demand(evaluator: Evaluator, traits: Iterable[tree.Trait], scope: Scope) -> Demand:
    demand = Demand()
    for trait in traits:
        c = as_fraction(evaluator.number(trait.constant, scope)) if trait.constant else Fraction(1)
        more = {
            "continuous": Demand(order=0),
            "differentiable": Demand(order=int(c)),
            "convex": Demand(curvature=FROM_ZERO),
            "strictly_convex": Demand(curvature=FROM_ZERO, strict_curvature=True),
            "concave": Demand(curvature=UP_TO_ZERO),
            "strictly_concave": Demand(curvature=UP_TO_ZERO, strict_curvature=True),
            # Many authors mean these two strictly, so a counterexample has to suit them as well.
            "increasing": Demand(slope=FROM_ZERO, strict_slope=True),
            "decreasing": Demand(slope=UP_TO_ZERO, strict_slope=True),
            "strictly_increasing": Demand(slope=FROM_ZERO, strict_slope=True),
            "strictly_decreasing": Demand(slope=UP_TO_ZERO, strict_slope=True),
            "lipschitz": Demand(lipschitz=c),
            "smooth": Demand(order=1, curvature=Interval(-c, c)),
            "strongly_convex": Demand(curvature=Interval(c, inf)),
        }[trait.name]
        demand = Demand(
            max(demand.order, more.order),
            demand.slope.meet(more.slope),
            demand.curvature.meet(more.curvature),
            min(demand.lipschitz, more.lipschitz),
            demand.strict_slope or more.strict_slope,
            demand.strict_curvature or more.strict_curvature,
        )
    return demand


def _dot(first: Axis, second: Axis) -> int:
    return sum(a * b for i, a in first for j, b in second if i == j)


def _slope(terms: Sequence[Term]) -> Interval:
    found = ONLY_ZERO
    for weight, ridge in terms:
        found = found.plus(ridge.profile.slope.times(weight * ridge.side))
    return found


def _fits(terms: Sequence[Term], axis: Axis, demand: Demand) -> bool:
    """Whether the terms along one axis meet all of the demand but its Lipschitz constant."""
    used = [ridge.profile for weight, ridge in terms if weight]
    slope, curvature = _slope(terms), ONLY_ZERO
    for weight, ridge in terms:
        curvature = curvature.plus(ridge.profile.curvature.times(weight * _dot(axis, axis)))
    # To stay at the end of its interval for a while, a sum needs each term to stay at its own.
    analytic = [profile for profile in used if profile.order == inf]
    return (
        all(profile.order >= demand.order for profile in used)
        and slope.lies_in(demand.slope)
        and curvature.lies_in(demand.curvature)
        and (not demand.strict_slope or _is_strict(slope, [p.slope for p in analytic]))
        and (not demand.strict_curvature or _is_strict(curvature, [p.curvature for p in analytic]))
    )


def _is_strict(whole: Interval, analytic_parts: list[Interval]) -> bool:
    return 0 not in whole or any(part.low != part.high for part in analytic_parts)


def _steepness(terms: Sequence[Term], axis: Axis) -> profiles.End:
    """The square of the largest slope along the axis."""
    return _slope(terms).reach() ** 2 * _dot(axis, axis)


def has_trait(evaluator: Evaluator, trait: tree.Trait, scope: Scope) -> bool | None:
    """None where the intervals do not show it."""
    formula, demand = _formula(trait.function, scope), _demand(evaluator, [trait], scope)
    evaluator.meter.spend(4 * len(formula.ridges))
    along: dict[tuple[int, Axis], list[Term]] = defaultdict(list)
    for weight, ridge in zip(formula.entries, formula.ridges, strict=True):
        if ridge.axis:
            along[ridge.output, ridge.axis].append((as_fraction(weight), ridge))
    axes = {axis for _, axis in along}
    if demand.restricts_shape() and any(_dot(*pair) for pair in combinations(axes, 2)):
        return None
    # With several entries in the argument, only those along the axes are known to be monotone.
    if demand.slope != ANY and any(len(axis) > 1 for axis in axes):
        return None
    steepness = sum(_steepness(terms, axis) for (_, axis), terms in along.items())
    fits = all(_fits(terms, axis, demand) for (_, axis), terms in along.items())
    return (fits and demand.lipschitz >= 0 and steepness <= demand.lipschitz**2) or None


def draw_formula(
    evaluator: Evaluator,
    draws: Draws,
    function: tree.Function,
    traits: Iterable[tree.Trait],
    scope: Scope,
) -> Formula:
    """A function with these traits, which often just has them."""
    demand = _demand(evaluator, traits, scope)
    size = sum(rows * columns for rows, columns in map(scope.shape, function.arguments))
    rows, columns = scope.shape(function.value)
    evaluator.meter.spend(20 * size * rows * columns)
    axes = _axes(draws, size, may_turn=demand.slope == ANY)
    is_bent = draws.chance(0.65)
    terms: list[Term] = []
    for output in range(rows * columns):
        terms.append((_small(draws), Ridge(output, (), profiles.CONSTANT)))
        for axis in axes:
            share = demand.lipschitz / (rows * columns * sum(abs(f) for a in axes for _, f in a))
            terms += _along(draws, Ridge(output, axis, profiles.LINEAR), demand, share, is_bent)
        if size > 1 and not demand.restricts_shape():
            axis = tuple((place, draws.between(1, 2)) for place in range(size))
            across = Ridge(output, axis, profiles.CUBE if is_bent else profiles.SQUARE)
            terms.append((_small(draws), across))
    return Formula(terms)


def _small(draws: Draws) -> Fraction:
    return as_fraction(draws.number(draws.random.choice(("small", "small", "tiny", "fraction"))))


def _axes(draws: Draws, size: int, *, may_turn: bool) -> list[Axis]:
    """An orthogonal basis, perhaps turned in the plane of two coordinates."""
    axes: list[Axis] = [((place, 1),) for place in range(size)]
    if size > 1 and may_turn and draws.chance(0.5):
        i, j = sorted(draws.random.sample(range(size), 2))
        factor = draws.between(1, 2)
        axes[i], axes[j] = ((i, 1), (j, factor)), ((i, factor), (j, -1))
    return axes


def _along(
    draws: Draws, line: Ridge, demand: Demand, steepest: profiles.End, is_bent: bool
) -> list[Term]:
    """A line, a parabola and a bend, with weights that tend to reach the demand's limits."""
    choice, length = draws.random.choice, _dot(line.axis, line.axis)
    slopes = Interval(-steepest, steepest).ends()
    limits = [end / length for end in demand.curvature.ends()]
    bends = [profile for profile in profiles.BENDS if profile.order >= demand.order]
    for _ in range(TRIES):
        draws.algebra.meter.spend(15)
        middle = [sum(limits) / Fraction(2), limits[0] + _small(draws)] if limits else []
        base = choice([*limits, *limits, *middle, _small(draws), Fraction(0)])
        bend = bends[min(draws.between(0, len(bends) - 1) for _ in range(2))]
        reaching = [
            (limit - base) / end for limit in limits for end in bend.curvature.ends() if end
        ]
        reaching += [limit / end for limit in slopes for end in bend.slope.ends() if end]
        weight = (
            choice([*reaching, _small(draws)]) if is_bent and draws.chance(0.9) else Fraction(0)
        )
        terms = [
            (choice([*slopes, Fraction(0), _small(draws)]), line),
            (base / 2, line._replace(profile=profiles.SQUARE)),
            (
                weight,
                line._replace(profile=bend, side=choice((1, 1, -1)), shift=choice((0, 0, 1, -1))),
            ),
        ]
        if _fits(terms, line.axis, demand) and _slope(terms).reach() <= steepest:
            return terms
    raise Exceptional("no function was found that meets the givens")
