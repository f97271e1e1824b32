"""Which names of a page are vectors or matrices, which are random, and which are positive."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from stepcheck.frozen import Frozen
from stepcheck.review.terms import (
    BOLD,
    MINUS_ONE,
    ONE,
    Term,
    family,
    is_capital,
    letter,
    unknowns,
    walk,
)

Form = Literal["number", "column", "row", "matrix"]

_OF_ARRAYS = ("trace", "det", "norm", "frobenius")
_SAYS_MATRIX = re.compile(r"(?i)matri[xcz]|矩陣|矩阵")
_SAYS_SYMMETRIC = re.compile(
    r"(?i)symmetri|[ck]ovarian|precision|hessian|definit(?:e|\b)|對稱|正定"
)
_USUALLY_RANDOM = {*"UWXYZy", r"\varepsilon", r"\epsilon"}
_USUALLY_POSITIVE = {"s", "n", "N", r"\sigma", r"\tau", r"\lambda", r"\nu"}


class Letters(Frozen):
    """Each set holds families of names, as `terms.family` spells them."""

    arrays: frozenset[str] = frozenset()
    sizes: Mapping[str, tuple[Term, ...]] = field(default_factory=dict)  # as declared
    oblong: frozenset[str] = frozenset()  # such as X, where the page inverts X^T X
    symmetric: frozenset[str] = frozenset()  # wherever a step needs them to be square
    perhaps_symmetric: frozenset[str] = frozenset()
    random: frozenset[str] = frozenset()  # by label, whatever their subscripts
    positive: frozenset[str] = frozenset()
    constants: frozenset[str] = frozenset()  # e and π, unless the page uses them for others
    listed: frozenset[str] = frozenset()  # by label: those that take only a few values


@dataclass
class Declared:
    """What the page says with ∈, ~ and > 0."""

    sizes: dict[str, tuple[Term, ...]] = field(default_factory=dict)
    random: set[str] = field(default_factory=set)
    positive: set[str] = field(default_factory=set)
    listed: set[str] = field(default_factory=set)  # as by y ∈ {-1, 1}


def infer(chains: Sequence[Sequence[Term]], declared: Declared, prose: str) -> Letters:
    """`chains` are the sides that equals signs join."""
    terms = list(walk(*(side for chain in chains for side in chain)))
    random = _random(chains, terms, declared)
    arrays = _Arrays(terms, declared, random if _SAYS_MATRIX.search(prose) else None)
    arrays.spread(chains, terms)
    transposed = [t.parts[0] for t in terms if t.op == "transpose" and not t.label]
    turned = {family(f) for term in transposed for f in _factors(term) if f.op == "name"}
    covariances = {n for n in arrays.names if r"\Sigma" in n or _SAYS_SYMMETRIC.search(prose)}
    inverted = (t.parts[0] for t in terms if t.op == "power" and t.parts[1] == MINUS_ONE)
    grams = (_factors(term) for term in inverted if term.op == "multiply")
    oblong = {family(g[-1]) for g in grams if g[0] == Term("transpose", "", g[-1:])}
    positive = {family(t) for t in terms if t.op == "name" and letter(t) in _USUALLY_POSITIVE}
    complements = (t.parts[1].parts[0] for t in terms if t.op == "add" and _is_complement(t))
    subtracted = {family(term) for term in complements}
    return Letters(
        frozenset(arrays.names),
        declared.sizes,
        frozenset(oblong),
        frozenset(covariances - turned),
        frozenset(covariances | (arrays.names - turned)),
        frozenset(random),
        frozenset(positive | declared.positive),
        frozenset({"e", r"\pi"} - subtracted - random - arrays.names),
        frozenset(declared.listed),
    )


def _random(chains: Sequence[Sequence[Term]], terms: list[Term], declared: Declared) -> set[str]:
    """Those with a law, those that a mean is taken of, and what is made from either."""
    means = [term.parts[0] for term in terms if term.op == "mean"]
    averaged = [each for each in unknowns(*means) if each.op == "name"]
    random = declared.random | {each.label for each in means if each.op == "name"}
    random |= {e.label for e in averaged if letter(e) in _USUALLY_RANDOM or r"\hat" in e.label}
    for name, *others in chains:
        is_moment = any(term.op in ("mean", "call") for term in walk(*others))
        if name.op == "name" and not is_moment and random & {e.label for e in unknowns(*others)}:
            random.add(name.label)
    return random


def _is_complement(term: Term) -> bool:
    return len(term.parts) == 2 and term.parts[0] == ONE and term.parts[1].op == "negative"


def _factors(term: Term) -> tuple[Term, ...]:
    if term.op in ("multiply", "negative"):
        return tuple(factor for part in term.parts for factor in _factors(part))
    return (term,)


def _numbers(terms: Iterable[Term]) -> set[str]:
    """The names that stand where only a number can."""
    found: list[Term] = []
    for term in terms:
        places: tuple[Term, ...] = ()
        if term.op == "divide":
            places = term.parts[1:]
        elif term.op == "power" and term.parts[1] != MINUS_ONE:
            places = term.parts[1:] if is_capital(term.parts[0]) else term.parts
        elif term.op == "function" and term.label in ("log", "gamma", "binomial"):
            places = term.parts
        elif term.op in ("sum", "product"):
            places = (term.parts[0], *term.parts[2:])
        for factors in map(_factors, places):
            if not any(factor.op == "transpose" for factor in factors):
                found += (factor for factor in factors if factor.op == "name")
    return set(map(family, found))


class _Arrays:
    """Starts from what is transposed, bold or declared, and goes on to what stands beside it."""

    def __init__(self, terms: list[Term], declared: Declared, random: set[str] | None) -> None:
        """`random` is None unless the page speaks of matrices."""
        names = [term for term in terms if term.op == "name"]
        self.names = {name for name, sizes in declared.sizes.items() if sizes}
        self.names |= {
            family(n) for n in names if n.label.startswith(BOLD) or n.label in ("0", "1")
        }
        numbers = {name for name, sizes in declared.sizes.items() if not sizes}
        self._numbers = (_numbers(terms) | numbers) - self.names
        self._random = random

    def spread(self, chains: Sequence[Sequence[Term]], terms: list[Term]) -> None:
        known = -1
        while known < len(self.names):
            known = len(self.names)
            for term in terms:
                self._visit(term)
            for chain in chains:
                self._alike(chain)

    def _visit(self, term: Term) -> None:
        first = term.parts[0] if term.parts else term
        is_inverse = term.op == "power" and term.parts[1] == MINUS_ONE and is_capital(first)
        is_adjoint = is_capital(term) and term.label.endswith(("^*", "^+"))
        if (term.op == "transpose" and not term.label) or term.label in _OF_ARRAYS or is_inverse:
            self._require(first)
        elif term.op == "name" and (is_adjoint or letter(term) in (r"\Sigma", r"\Lambda")):
            self._require(term)
        elif term.op == "add":
            self._alike(term.parts)
        elif term.op == "multiply":
            self._beside(term.parts)

    def _alike(self, terms: Sequence[Term]) -> None:
        if self.names and any(self._form(term) != "number" for term in terms):
            for term in terms:
                self._require(term)

    def _beside(self, factors: Sequence[Term]) -> None:
        so_far: Form = "number"
        for before, factor in zip((None, *factors), factors, strict=False):
            if so_far in ("row", "matrix"):
                self._require(factor)
            if before and self._may_be_matrix(before) and self._may_be_matrix(factor):
                self._require(before)
            if (
                before
                and before.op == "name"
                and is_capital(before)
                and self._form(factor) in ("column", "matrix")
            ):
                self._require(before)
            so_far = _product(so_far, self._form(factor))

    def _may_be_matrix(self, term: Term) -> bool:
        """A capital, or a sum of them, on a page that speaks of matrices."""
        if term.op in ("add", "negative"):
            return all(map(self._may_be_matrix, term.parts))
        is_fixed = self._random is not None and term.label not in self._random
        return is_fixed and term.op == "name" and is_capital(term)

    def _require(self, term: Term) -> None:
        if term.op in ("name", "call"):
            self.names.update({family(term)} - self._numbers)
        elif term.op == "add":
            for part in term.parts:
                self._require(part)
        elif term.op in ("negative", "divide", "mean") or term.parts[1:] == (MINUS_ONE,):
            self._require(term.parts[0])
        elif term.op == "sum":
            self._require(term.parts[1])
        elif term.op == "multiply" and all(self._form(part) == "number" for part in term.parts):
            free = [p for p in term.parts if p.op != "number" and family(p) not in self._numbers]
            for part in [each for each in free if is_capital(each)] or free[-1:]:
                self._require(part)

    def _form(self, term: Term) -> Form:
        match term.op:
            case "name" | "call" if family(term) in self.names:
                return "matrix" if is_capital(term) else "column"
            case "transpose":
                form = self._form(term.parts[0])
                return "row" if form == "column" else "column" if form == "row" else form
            case "negative" | "divide" | "power" | "mean":
                return self._form(term.parts[0])
            case "sum":
                return self._form(term.parts[1])
            case "add":
                forms = set(map(self._form, term.parts))
                order: tuple[Form, ...] = ("column", "row", "matrix", "number")
                return next(form for form in order if form in forms)
            case "multiply":
                form = "number"
                for part in term.parts:
                    form = _product(form, self._form(part))
                return form
            case "matrix":
                return "column" if term.label == "1" else "matrix"
        return "number"


def _product(left: Form, right: Form) -> Form:
    if "number" in (left, right):
        return right if left == "number" else left
    if left == "row":
        return "number" if right == "column" else "row"
    return "column" if right == "column" else "matrix"
