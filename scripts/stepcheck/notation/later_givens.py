"""A later given replaces an earlier one on the same matter. After "now let λ ≥ 0" or "E[X] = μ", a
reader does not think of the λ > 0 or the E[X] = 0 from before."""

from __future__ import annotations

import math
from collections.abc import Container, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from stepcheck.notation import tree
from stepcheck.notation.meaning.build import conjuncts, flat
from stepcheck.notation.printer import to_latex
from stepcheck.notation.sizes import SCALAR, Size
from stepcheck.notation.walk import descendants, free_symbols, parts

Dated = Sequence[tuple[int, tree.Statement]]  # each with the number of its block
_CONTRARY = {"convex": "concave", "increasing": "decreasing"}


class _Bound(NamedTuple):
    symbol: tree.Symbol
    is_upper: bool
    value: Fraction


def _bound(said: tree.Statement) -> _Bound | None:
    match said:
        case tree.Property(name, tree.Symbol() as symbol) if name.endswith("definite"):
            return _Bound(symbol, False, Fraction(0))
    found = _limited(said)
    value = _rational(found[2]) if found else None
    return _Bound(*found[:2], value) if found and value is not None else None


def _limited(said: tree.Statement) -> tuple[tree.Symbol, bool, tree.Expr] | None:
    """A symbol, whether it is bounded from above, and by what."""
    match said:
        case tree.Compare(tree.Symbol() as symbol, sign, limit) if sign[0] in "<>":
            return symbol, sign[0] == "<", limit
        case tree.Compare(limit, sign, tree.Symbol() as symbol) if sign[0] in "<>":
            return symbol, sign[0] == ">", limit
    return None


def _rational(value: tree.Expr) -> Fraction | None:
    match value:
        case tree.Number(number):
            return number
        case tree.Divide(tree.Number(top), tree.Number(bottom)) if bottom:
            return top / bottom
        case tree.Multiply((tree.Number(factor), rest)) if (part := _rational(rest)) is not None:
            return factor * part
    return None


def in_force(
    givens: Dated, conditions: Sequence[tree.Statement], for_all: Container[str]
) -> Iterator[tree.Statement]:
    """Of the `givens`, those that no later bound replaces."""
    own = list(filter(None, map(_bound, conditions)))
    newest = {bound[:2]: block for block, said in givens if (bound := _bound(said))}
    for block, said in givens:
        bound = _bound(said)
        is_dropped = bound and (
            newest[bound[:2]] > block
            or _is_replaced(bound, own, for_all)
            or _is_repeated(said, bound, conditions)
            or bound.symbol in map(_of_either_sign, conditions)
        )
        if not is_dropped:
            yield said


def restated(givens: Dated, bare: tree.Claim) -> list[tree.Statement]:
    """The givens to whose question a later block or the claim itself has another answer."""
    own = (*flat(bare.hypotheses), *filter(_limited, premises_of(bare.goal)))
    dated = [*givens, *((math.inf, each) for each in own)]
    told = [(block, said) for block, said in dated if _has_answer(said)]
    if len({block for block, _ in told}) < 2:
        return []
    answers = [(block, said, *_answer(said)) for block, said in told]
    newest = {question: block for block, _, question, _ in answers}
    current = {(question, a) for block, _, question, a in answers if block == newest[question]}
    return [said for _, said, question, answer in answers if (question, answer) not in current]


def _has_answer(said: tree.Statement) -> bool:
    if isinstance(said, tree.Trait):
        return said.name.rpartition("_")[2] in (*_CONTRARY, *_CONTRARY.values())
    if found := _limited(said):
        return bool(free_symbols(found[2]))
    return isinstance(said, tree.Compare) and said.sign == "=" and not _is_number(said.left)


def _answer(said: tree.Statement) -> tuple[str, str]:
    """What it speaks of, and what it says of that."""
    if isinstance(said, tree.Trait):
        trait = said.name.rpartition("_")[2]
        return f"{said.function.name} {_CONTRARY.get(trait, trait)}", trait
    assert isinstance(said, tree.Compare)
    if found := _limited(said):  # η ≤ 1/L and η < 2/L answer one question
        symbol, is_upper, limit = found
        names = sorted(each.name for each in free_symbols(limit))
        return f"{symbol.name} {is_upper} {names}", to_latex(limit)
    return to_latex(said.left), to_latex(said.right)


def _is_number(side: tree.Expr) -> bool:
    return isinstance(side.body if isinstance(side, tree.Table) else side, tree.Number)


def _of_either_sign(said: tree.Statement) -> tree.Expr | None:
    """The x of |x| < 1 or x^2 > 4."""
    match said:
        case tree.Compare(side, _, tree.Number()) | tree.Compare(tree.Number(), _, side):
            match side:
                case tree.Call("abs", (symbol,)):
                    return symbol
                case tree.Power(symbol, tree.Number(exponent)) if exponent == 2:
                    return symbol
    return None


def _is_repeated(said: tree.Statement, bound: _Bound, conditions: Sequence[tree.Statement]) -> bool:
    """After x > 0, the words "for x ≠ 0" would be idle unless they let x be negative."""
    return (
        _is_strict(said)
        and bound.symbol.shape == SCALAR
        and tree.Compare(bound.symbol, "!=", tree.Number(bound.value)) in conditions
    )


def wider_premises(goal: tree.Statement, givens: Sequence[tree.Statement]) -> list[tree.Statement]:
    """After λ > 0, the premise λ ≥ 0 would be idle unless it replaces that bound."""
    return [each for each in premises_of(goal) if any(_is_wider(each, given) for given in givens)]


def premises_of(goal: tree.Statement) -> tuple[tree.Statement, ...]:
    match goal:
        case tree.Implies(premise):
            return conjuncts(premise)
        case tree.Iff(left, right):
            return (*conjuncts(left), *conjuncts(right))
    return ()


def _is_wider(one: tree.Statement, other: tree.Statement) -> bool:
    new, old = _bound(one), _bound(other)
    if not new or not old or new[:2] != old[:2] or new.symbol.integer:
        return False
    if new.value == old.value:
        return _is_strict(other) and not _is_strict(one)
    return (new.value > old.value) == new.is_upper


def _is_strict(said: tree.Statement) -> bool:
    if isinstance(said, tree.Property):
        return said.name == "positive_definite"
    return isinstance(said, tree.Compare) and said.sign in ("<", ">")


def narrowed_name(ranges: Sequence[tree.Claim], is_any: bool) -> str | None:
    """A name of which the givens say more than these true claims, which stand as its range.

    After "for any", all that they say counts. After a plain "for", only a tighter bound does."""
    said = {_plain(part) for each in ranges for part in conjuncts(each.goal)}
    known = {_plain(part) for each in ranges for part in each.hypotheses}
    if not is_any:
        sides = {bound[:2] for bound in map(_bound, known - said) if bound}
        wider = (e for e in map(_bound, said - known) if e and e[:2] in sides)
        return min((each.symbol.name for each in wider), default=None)
    subjects = [side for each in ranges for side in (*each.left, *parts(each.goal))]
    if defined := [e.latex for e in subjects if isinstance(e, tree.Named) and _is_name(e)]:
        return defined[0]
    sizes = {
        name for e in descendants(tuple(subjects)) if isinstance(e, Size) for name, _ in e.terms
    }
    names = {symbol.name for symbol in free_symbols(tuple(subjects))} - sizes
    others = {symbol.name for symbol in free_symbols(tuple(known - said))}
    return min(names & others, default=None)


def _is_name(value: tree.Named) -> bool:
    return not set(value.latex) & set("(|")


def _plain(said: tree.Statement) -> tree.Statement:
    """With the symbol of a bound on the left, and n > 0 as n ≥ 1."""
    bound = _bound(said)
    if not bound or not isinstance(said, tree.Compare):
        return said
    symbol, is_upper, value = bound
    is_strict = _is_strict(said)
    if is_strict and symbol.integer and value.denominator == 1:
        value, is_strict = value + (-1 if is_upper else 1), False
    signs: tuple[tree.Sign, ...] = ("<=", "<") if is_upper else (">=", ">")
    return tree.Compare(symbol, signs[is_strict], tree.Number(value))


def _is_replaced(given: _Bound, own: list[_Bound], for_all: Container[str]) -> bool:
    is_anew = given.symbol.name in for_all and not given.symbol.integer
    same = (each for each in own if each.symbol == given.symbol)
    return any(is_anew or e.is_upper == given.is_upper or e.value == given.value for e in same)
