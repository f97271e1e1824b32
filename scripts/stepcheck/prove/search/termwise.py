"""Gathering several sums under one sign, to reason about a single term."""

from __future__ import annotations

from collections.abc import Iterator

from stepcheck.frozen import Frozen
from stepcheck.prove.context import Context
from stepcheck.prove.forms.atoms import OUTCOMES, Conditional, Index, Mean, Sum, Total, Trace
from stepcheck.prove.forms.letters import Moment
from stepcheck.prove.forms.polynomial import ONE, ZERO, Atom, Poly, Term, merge, product, total
from stepcheck.prove.forms.sign_sets import NONNEGATIVE, NONZERO, POSITIVE
from stepcheck.prove.rules import (
    arithmetic,
    facts,
    instances,
    means,
    signs,
    substitution,
    sums,
    words,
)


class Gathered(Frozen):
    """The sum of `term` over `index`, plus `rest`."""

    index: Index
    term: Poly
    rest: Poly

    def spread(self, context: Context) -> Iterator[Poly]:
        """The term with its share of the rest: an equal one, or by weights with a known sum."""
        for weight, whole in [(ONE, count(self.index)), *known_sums(context, self.index)]:
            share = self.rest * weight * arithmetic.reciprocal(context, whole)
            yield arithmetic.reduce(context, self.term + share)

    def recentred(self, context: Context) -> Iterator[Poly]:
        """Other terms with the mean of this one and the rest: flat at the means, or conditional."""
        outcome, whole = self.index, self.term + self.rest
        if outcome.size != OUTCOMES:
            return
        drawn = [a for a in whole.atoms if outcome.name in a.free]
        if all(isinstance(e, int) and e > 0 for m in whole.terms for a, e in m if a in drawn):
            moves = {a: Poly.of(a) - means.mean(context, outcome, Poly.of(a)) for a in drawn}
            linear = ZERO
            for inside, outside in whole.depending_on(outcome.name).items():
                for atom, exponent in inside:
                    rest = merge(inside, ((atom, -1),))
                    slope = product((Poly.of(a) - moves[a]) ** int(e) for a, e in rest)
                    linear += outside * slope * exponent * moves[atom]
            yield arithmetic.reduce(context, whole - linear)
        for known in sorted({a.known for a in drawn if isinstance(a, Conditional)}):
            yield means.conditional(context, outcome, whole, known, Poly.of(outcome))


def count(index: Index) -> Poly:
    return ONE if index.size == OUTCOMES else index.size


def summed(context: Context, index: Index, term: Poly) -> Poly:
    """A mean is treated as a sum over the outcomes whose weights add up to 1."""
    return (means.mean if index.size == OUTCOMES else sums.sum_over)(context, index, term)


def known_sums(context: Context, index: Index) -> Iterator[tuple[Poly, Poly]]:
    """Terms whose sum over the index a hypothesis gives, and that sum, which is not zero."""
    for (first, *others), value in context.known.replacements:
        if not others and first[1] == 1 and signs.shows(context, value, NONZERO):
            if term := term_of(context, first[0], index):
                yield term, value


def assume_shares(context: Context, poly: Poly) -> None:
    """A term of a known sum is at most that sum, if no term is negative."""
    sizes = [i.size for atom in poly.atoms if isinstance(atom, Sum) for i in atom.indices]
    for size in dict.fromkeys([*sizes, *(size for size, _ in instances.places_in(poly))]):
        index = context.index(size)
        for term, whole in list(known_sums(context, index)) if size != OUTCOMES else ():
            if signs.shows(context, term, NONNEGATIVE):
                facts.assume(context, whole - term, NONNEGATIVE, (index,))


def gatherings(context: Context, poly: Poly, products: bool = True) -> Iterator[Gathered]:
    """One for each range that is not empty; with `products`, matrix products count as sums."""
    sizes = [i.size for atom in poly.atoms if isinstance(atom, Total) for i in atom.indices]
    if products:
        sizes += [OUTCOMES for atom in poly.atoms if _has_moment(atom)]
        traces = (atom.word for atom in poly.atoms if isinstance(atom, Trace))
        sizes += [word[joint].rows for word in traces for joint in words.joints(word)]
    for size in dict.fromkeys(sizes):
        if signs.shows(context, size, POSITIVE):
            yield _gathered(context, poly, context.index(size), products)


def _has_moment(term: Term) -> bool:
    return isinstance(term, Mean | Moment) or any(map(_has_moment, term.inner))


def _gathered(context: Context, poly: Poly, index: Index, products: bool) -> Gathered:
    opened = {atom: term_of(context, atom, index, products) for atom in poly.atoms}
    terms, rest = [], []
    for monomial, value in poly:
        options = [(atom, term) for atom, e in monomial if e >= 1 and (term := opened[atom])]
        if options:
            atom, term = max(
                options, key=lambda option: (isinstance(option[0], Total), len(option[0]))
            )
            terms.append(Poly.term(merge(monomial, ((atom, -1),)), value) * term)
        else:
            rest.append(Poly({monomial: value}))
    return Gathered(index, arithmetic.reduce(context, total(terms)), total(rest))


def term_of(context: Context, atom: Atom, index: Index, products: bool = True) -> Poly | None:
    if index.size == OUTCOMES:
        return means.at_outcome(context, atom, index)
    if isinstance(atom, Sum) and any(each.size == index.size for each in atom.indices):
        fresh, body = substitution.opened(context, atom)
        chosen = next(each for each in fresh if each.size == index.size)
        inner = sums.sum_over_all(context, [each for each in fresh if each != chosen], body)
        return substitution.put(context, inner, chosen, Poly.of(index))
    if isinstance(atom, Trace) and products:
        joints = [k for k in words.joints(atom.word) if atom.word[k].rows == index.size]
        if joints:
            middle = min(joints, key=lambda k: abs(2 * k - len(atom.word)))
            return words.cut_at(context, atom.word, middle, Poly.of(index))
    return None
