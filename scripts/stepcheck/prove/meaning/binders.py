"""Evaluating the nodes that bind a variable or choose a branch."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce

from stepcheck.notation import tree
from stepcheck.notation.sizes import SCALAR
from stepcheck.notation.walk import descendants, substitute, symbols_in, unwrapped
from stepcheck.prove.context import Context, unknown
from stepcheck.prove.errors import Stuck
from stepcheck.prove.forms.atoms import Function, Index, Pi, Unknown, Variable, size_of
from stepcheck.prove.forms.factoring import cancel
from stepcheck.prove.forms.matrix import LITERAL, Matrix
from stepcheck.prove.forms.polynomial import ONE, ZERO, Poly, product, total
from stepcheck.prove.forms.sign_sets import (
    ANY,
    NONNEGATIVE,
    NULL,
    OF_RELATION,
    POSITIVE,
    Signs,
)
from stepcheck.prove.meaning import conditions
from stepcheck.prove.meaning.evaluator import Evaluator
from stepcheck.prove.rules import (
    arithmetic,
    derivatives,
    domains,
    expectations,
    facts,
    integrals,
    inverses,
    limits,
    patterns,
    products,
    scalars,
    series,
    signs,
    substitution,
    sums,
    tables,
    words,
)
from stepcheck.prove.rules.limits import End

MOST_TERMS_OF_NUMBERS = 1000


def evaluate(evaluator: Evaluator, expr: tree.Expr) -> Matrix | Poly:
    match expr:
        case tree.Table():
            return _table(evaluator, expr)
        case tree.Reduce():
            evaluator.context.methods.add("sums")
            return _reduce(evaluator, expr)
        case tree.Cases():
            return _cases(evaluator, expr)
        case tree.Derivative():
            evaluator.context.methods.add("derivatives")
            return _derivative(evaluator, expr)
        case tree.Integral():
            evaluator.context.methods.add("integrals")
            return _in_closed_form(evaluator, lambda each: Matrix.number(_integral(each, expr)))
        case tree.Limit():
            evaluator.context.methods.add("limits")
            return _limit(evaluator, expr)
        case tree.Expectation():
            evaluator.context.methods.add("expectations")
            return _in_closed_form(evaluator, lambda each: _expectation(each, expr))
    raise Stuck(f"no rule for {type(expr).__name__.lower()} here")


def _in_closed_form(evaluator: Evaluator, work_out: Callable[[Evaluator], Matrix]) -> Matrix:
    """Under a derivative, a body with a kink will do if what comes out of it is smooth."""
    try:
        return work_out(evaluator)
    except Stuck:
        if not evaluator.smooth:
            raise
    found = work_out(replace(evaluator, smooth=frozenset(), guarded=None, memo={}))
    names = evaluator.varying
    if evaluator.near and not (
        found.is_number and domains.is_defined(evaluator.context, found.value, names, True)
    ):
        raise Stuck("this is not known to be differentiable")
    return found


def indexed(evaluator: Evaluator, symbol: tree.Symbol, index: Index, value: Poly) -> Evaluator:
    """Nothing may be assumed inside a range that can be empty or that moves with another index."""
    inner = evaluator.binding(symbol, Matrix.number(value))
    fixed = index.size.free.isdisjoint(evaluator.varying)
    filled = fixed and signs.shows(evaluator.context, index.size, POSITIVE)
    return replace(
        inner,
        indices=(*inner.indices, index),
        varying=inner.varying | index.free,
        eventually=None,
        guarded=inner.guarded if filled else None,
    )


def guarding(evaluator: Evaluator, symbol: tree.Symbol, value: Matrix) -> Evaluator:
    """For a variable that ranges over a whole set, on all of which the body must be defined."""
    inner = evaluator.binding(symbol, value)
    guarded = None if inner.guarded is None else inner.guarded | value.free
    return replace(inner, guarded=guarded, varying=inner.varying | value.free, eventually=None)


def _table(evaluator: Evaluator, expr: tree.Table) -> Matrix:
    context = evaluator.context
    row, column = (context.index(size_of(size)) for size in expr.shape)
    inner = indexed(evaluator, expr.row, row, tables.position_of(row))
    inner = indexed(inner, expr.column, column, tables.position_of(column))
    return tables.tabulate(context, row, column, inner.number(expr.body))


def _reduce(evaluator: Evaluator, expr: tree.Reduce) -> Matrix | Poly:
    context, lower = evaluator.context, evaluator.number(expr.lower)
    if expr.upper == tree.Constant("infinity"):
        return _infinite_sum(evaluator, expr, lower)
    upper = evaluator.number(expr.upper)
    if not scalars.is_integer(lower) or not scalars.is_integer(upper):
        raise Stuck("a limit of the range is not known to be whole")
    index = context.index(upper - lower + 1)
    length = index.size.constant
    only_numbers = all(symbol == expr.index for symbol in symbols_in(expr.body))
    if length is not None and length <= (MOST_TERMS_OF_NUMBERS if only_numbers else LITERAL):
        values = (Matrix.number(lower + k) for k in range(int(length)))
        return _combined(
            evaluator, expr, [evaluator.binding(expr.index, v).matrix(expr.body) for v in values]
        )
    body = indexed(evaluator, expr.index, index, Poly.of(index) + lower - 1).matrix(expr.body)
    if expr.operation == "sum":
        if (ends := _telescoped(evaluator, expr, index, body)) is not None:
            return ends
        return tables.entrywise(context, body, lambda entry: sums.sum_over(context, index, entry))
    if expr.operation == "product":
        return products.product_over(context, index, body.value)
    side = 1 if expr.operation == "max" else -1
    conditions.require(evaluator, expr.upper, ">=", expr.lower)
    return _largest(evaluator, index, body.value * side) * side


def _telescoped(
    evaluator: Evaluator, expr: tree.Reduce, index: Index, body: Matrix
) -> Matrix | None:
    """A sum of g(k) - g(k + 1) over the members of a sequence, which unfolding them would hide."""
    context, inner = evaluator.context, unwrapped(expr.body)
    if not isinstance(inner, tree.Add) or not any(
        isinstance(n, tree.Recursion) for n in descendants(inner)
    ):
        return None
    first = evaluator.number(expr.lower)
    last = evaluator.number(expr.upper)
    careful = replace(evaluator, guarded=None)

    def g(at: Poly) -> Matrix:
        return careful.binding(expr.index, Matrix.number(at)).matrix(inner.terms[0])

    for step, start, end in ((1, first, last), (-1, last, first)):
        with suppress(Stuck):
            here = Poly.of(index) + first - 1
            if signs.shows(context, index.size, NONNEGATIVE) and patterns.same(
                body, g(here) - g(here + step)
            ):
                return g(start) - g(end + step)
    return None


def _combined(evaluator: Evaluator, expr: tree.Reduce, terms: list[Matrix]) -> Matrix | Poly:
    if expr.operation == "sum":
        return sum(terms, Matrix(size_of(expr.shape.rows), size_of(expr.shape.columns), {}))
    if expr.operation == "product":
        return product(term.value for term in terms)
    if not terms or evaluator.is_smooth_in(expr):
        raise Stuck("no rule for this maximum")
    side = 1 if expr.operation == "max" else -1
    values = (term.value * side for term in terms)
    return reduce(lambda a, b: scalars.larger(evaluator.context, a, b), values) * side


def _largest(evaluator: Evaluator, index: Index, body: Poly) -> Poly:
    """The body at a place, named after the body, at which it is largest."""
    context = evaluator.context
    varying = body.depending_on(index.name)
    shape = body - varying.get((), ZERO)
    if (shape.free | index.size.free) & evaluator.varying:
        raise Stuck("no rule for a maximum that moves with a bound variable")
    if not shape:
        return body
    weight = varying[max(varying)]
    if signs.of(context, weight) in (POSITIVE, OF_RELATION["<"]):
        shape = arithmetic.divide(context, shape, scalars.absolute(context, weight))
    place = Index(
        f"largest {index.size} {substitution.closed(context, [index], shape)[1]}", index.size
    )
    facts.assume(
        context,
        substitution.put(context, shape, index, Poly.of(place)) - shape,
        NONNEGATIVE,
        (index,),
    )
    return substitution.put(context, body, index, Poly.of(place))


def _infinite_sum(evaluator: Evaluator, expr: tree.Reduce, lower: Poly) -> Matrix | Poly:
    context, k = evaluator.context, Variable(evaluator.context.fresh_name(), True)
    if expr.operation != "sum" or not scalars.is_integer(lower):
        raise Stuck("no rule for this infinite sum")
    if expr.shape != SCALAR:
        return _neumann_series(evaluator, expr, lower)
    start = int(lower == ONE)
    try:
        with context.supposing():
            facts.assume(context, Poly.of(k) - start, NONNEGATIVE)
            inner = guarding(evaluator, expr.index, Matrix.number(Poly.of(k) + lower - start))
            return series.infinite_sum(context, k, start, inner.number(expr.body))
    except Stuck:
        if (skipped := lower.constant) is None or skipped < 1:
            raise
    return _tail(evaluator, expr, int(skipped))


def _tail(evaluator: Evaluator, expr: tree.Reduce, skipped: int) -> Poly:
    """The series from 0 less its first terms. The page did not write those, so they must be
    defined without any assumption."""
    strict = replace(evaluator, guarded=None, memo={})
    whole = strict.number(replace(expr, lower=conditions.NOUGHT))
    values = (Matrix.number(Poly.number(n)) for n in range(skipped))
    return whole - total(strict.binding(expr.index, each).number(expr.body) for each in values)


def _neumann_series(evaluator: Evaluator, expr: tree.Reduce, lower: Poly) -> Matrix:
    context, body = evaluator.context, unwrapped(expr.body)
    if isinstance(body, tree.Power) and body.exponent == expr.index and not lower:
        if expr.index not in symbols_in(body.base):
            norm = evaluator.number(tree.MatrixCall("spectral_norm", body.base))
            if signs.shows(context, ONE - norm, POSITIVE):
                rest = Matrix.identity(size_of(expr.shape.rows)) - evaluator.matrix(body.base)
                inverses.assume_invertible(context, rest)  # as the norm shows
                return inverses.inverse(context, rest)
    raise Stuck("no rule for this infinite sum")


def _cases(evaluator: Evaluator, expr: tree.Cases) -> Poly:
    terms, remaining = [], ONE
    for condition, value in (*expr.branches, (None, expr.otherwise)):
        weight = remaining * (ONE if condition is None else truth(evaluator, condition))
        if weight and value is None:
            left_out = tree.Or(tuple(condition for condition, _ in expr.branches))
            conditions.require_zero(evaluator, weight, left_out)
        elif weight and value is not None:
            is_taken = weight == ONE
            found = evaluator.number(value) if is_taken else _branch(evaluator, condition, value)
            terms.append(weight * found)
        remaining -= weight
    return total(terms)


def _branch(evaluator: Evaluator, condition: tree.Statement | None, value: tree.Expr) -> Poly:
    """A form that is defined everywhere, and has the branch's value where its condition holds."""
    context, careful = evaluator.context, replace(evaluator, guarded=None)
    with suppress(Stuck):
        return careful.number(value)
    with context.supposing():
        for part in conditions.flattened([condition] if condition else []):
            if isinstance(part, tree.Compare) and not evaluator.smooth:
                gap = careful.number(part.left) - careful.number(part.right)
                facts.assume(context, gap, OF_RELATION[part.sign])
        found = cancel(replace(careful, memo={}).number(value))
    is_plain = all(isinstance(term, Unknown | Function | Pi) for term in found.below)
    if not is_plain or not domains.is_defined(context, found):
        raise Stuck("a branch is not known to be defined where it is not taken")
    return found


def truth(evaluator: Evaluator, statement: tree.Statement) -> Poly:
    """1 where the statement holds, else 0."""
    context = evaluator.context
    match statement:
        case tree.And(parts):
            return product(truth(evaluator, part) for part in parts)
        case tree.Or(parts):
            return ONE - product(ONE - truth(evaluator, part) for part in parts)
        case tree.Compare(left, "<" | "<=" | ">" | ">=" as sign, right) if (
            isinstance(extreme := unwrapped(left), tree.Reduce)
            and extreme.operation in ("max", "min")
            and extreme.index not in symbols_in(right)
        ):
            # The largest is below a bound if all are.
            is_of_all = (extreme.operation == "max") == sign.startswith("<")
            each = tree.Compare(extreme.body, sign if is_of_all else tree.OPPOSITE[sign], right)
            conditions.require(evaluator, extreme.upper, ">=", extreme.lower)
            found = evaluator.number(
                replace(extreme, operation="product", body=conditions.indicator(each))
            )
            return found if is_of_all else ONE - found
        case tree.Compare(left, sign, right) if left.shape == SCALAR:
            if evaluator.is_smooth_in(statement):
                conditions.require_no_kink(evaluator, left, "!=", right)
            first, second = evaluator.number(left), evaluator.number(right)
            delta = _delta(evaluator, first, second) if sign in ("=", "!=") else None
            if delta is not None:
                return delta if sign == "=" else ONE - delta
            return scalars.indicator(context, first - second, OF_RELATION[sign])
    raise Stuck("no rule for this condition")


def _delta(evaluator: Evaluator, first: Poly, second: Poly) -> Poly | None:
    """Two positions on one axis meet as unit vectors do, which lets sums contract."""
    context = evaluator.context
    for index in (first - second).atoms:
        if isinstance(index, Index) and (line := (first - second).linear_in(index)):
            other = -line[1] * line[0] if line[0].constant in (1, -1) else None
            if other is not None and scalars.is_integer(other):
                if signs.shows_all(context, (other - 1, index.size - other), NONNEGATIVE):
                    return words.entry(context, Matrix.identity(index.size), Poly.of(index), other)
    return None


def _derivative(evaluator: Evaluator, expr: tree.Derivative) -> Matrix:
    context, point = evaluator.context, evaluator.matrix(expr.point)
    smooth = evaluator.smooth | {expr.variable.name}
    # At the point first: what keeps the body defined and free of kinks there does so nearby too.
    points = {**evaluator.points, expr.variable: substitute(expr.point, evaluator.points)}
    replace(evaluator.binding(expr.variable, point), smooth=smooth, points=points).matrix(expr.body)
    name = context.fresh_name()
    with context.supposing():
        inner = evaluator.binding(expr.variable, unknown(name, point.rows, point.columns))
        inner = replace(
            inner,
            smooth=smooth,
            near=True,
            provided=[],
            eventually=None,
            varying=inner.varying | {name},
        )
        general = derivatives.derivative(context, inner.matrix(expr.body), name, point)
    found = substitution.assigning(context, name, point).matrix(general)
    if any(domains.divides_by_a_base(context, factor) for _, factor in found):
        raise Stuck("the derivative of a power is not known to be defined")
    return found


def _end(evaluator: Evaluator, expr: tree.Expr) -> End:
    if isinstance(expr, tree.Constant) and expr.name in ("infinity", "-infinity"):
        return "infinity" if expr.name == "infinity" else "-infinity"
    return evaluator.number(expr)


def _limit(evaluator: Evaluator, expr: tree.Limit) -> Poly:
    point = _end(evaluator, expr.point)
    if evaluator.is_smooth_in(expr) or (expr.variable.integer and point != "infinity"):
        raise Stuck("no rule for this limit")
    sides = [expr.side] if expr.side or not isinstance(point, Poly) else [1, -1]
    first, *others = (_limit_from(evaluator, expr, point, side) for side in sides)
    if any(cancel(first - other) for other in others):
        raise Stuck("the limits from the two sides differ")
    return first


def _limit_from(evaluator: Evaluator, expr: tree.Limit, point: End, side: int) -> Poly:
    """The body need be defined only near the point."""
    context = evaluator.context
    approach, n = limits.Approach(context), Variable(context.fresh_name(), True)
    near = approach.towards(point, side)
    facts.assume(context, Poly.of(n), POSITIVE)
    value = Poly.of(n) if expr.variable.integer else near

    def eventually(gap: Poly) -> Signs:
        return (
            approach.sign(substitution.put(context, gap, n, near)) if gap.free & value.free else ANY
        )

    inner = guarding(evaluator, expr.variable, Matrix.number(value))
    body = replace(inner, eventually=eventually if not evaluator.varying else None).number(
        expr.body
    )
    return approach.limit(substitution.put(context, body, n, near))


def _integral(evaluator: Evaluator, expr: tree.Integral) -> Poly:
    context, x = evaluator.context, evaluator.context.variable()
    low, high = _end(evaluator, expr.lower), _end(evaluator, expr.upper)
    inner = guarding(evaluator, expr.variable, Matrix.number(Poly.of(x)))
    may_be_equal = (
        isinstance(low, Poly) and isinstance(high, Poly) and signs.of(context, high - low) & NULL
    )
    integrals.confine(context, x, low, high, NONNEGATIVE if may_be_equal else POSITIVE)
    body = inner.number(expr.body)
    _forget(context, x.name)
    return integrals.integral(context, body, x, low, high)


def _forget(context: Context, name: str) -> None:
    """What held inside a range need not hold at its ends."""
    kept = tuple(fact for fact in context.known.facts if name not in fact.poly.free)
    if len(kept) < len(context.known.facts):
        context.learn(facts=kept)


def _expectation(evaluator: Evaluator, expr: tree.Expectation) -> Matrix:
    context, law = evaluator.context, expr.law
    conditions.require_law(evaluator, law)
    given = [evaluator.matrix(parameter) for parameter in law.parameters]
    if law.name == "bernoulli" and given[0].is_number:
        at_zero, at_one = (
            evaluator.binding(expr.variable, Matrix.number(y)).matrix(expr.body)
            for y in (ZERO, ONE)
        )
        return at_zero + (at_one - at_zero).scaled(given[0].value)
    name = context.fresh_name()
    ends: dict[str, Sequence[End]] = {
        "exponential": (ZERO, "infinity"),
        "gamma": (ZERO, "infinity"),
        "beta": (ZERO, ONE),
    }
    if given[0].is_number and law.name in (*ends, "uniform"):
        low, high = ends.get(law.name) or [each.value for each in given]
        integrals.confine(context, Variable(name, False), low, high)
    body = guarding(evaluator, expr.variable, unknown(name, given[0].rows, ONE)).matrix(expr.body)
    _forget(context, name)
    return tables.entrywise(
        context, body, lambda entry: expectations.expectation(context, entry, name, law.name, given)
    )
