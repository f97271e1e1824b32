"""Reads one step: its claim, and what else its author may have meant."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count, takewhile

from stepcheck.notation import computed
from stepcheck.notation.claims import Reader, reader_for
from stepcheck.notation.conditions import under_conditions
from stepcheck.notation.errors import (
    AmbiguousError,
    NotationError,
    ShapeError,
    UndeclaredError,
)
from stepcheck.notation.labels import is_new_name
from stepcheck.notation.model import (
    Doubt,
    Kind,
    ReadStep,
)
from stepcheck.notation.scope import fonts, novelty
from stepcheck.notation.scope.givens import TIE, solves
from stepcheck.notation.scope.table import Table
from stepcheck.notation.steps import (
    BELOW,
    BESIDE,
    Step,
)
from stepcheck.notation.syntax import spellings, words
from stepcheck.notation.syntax.atoms import undeclared
from stepcheck.notation.syntax.layout import Layout
from stepcheck.notation.syntax.links import Link, doubt_about_remark
from stepcheck.notation.syntax.names import as_name
from stepcheck.notation.syntax.notes import UNWRITTEN_SIGN
from stepcheck.notation.syntax.relations import UNPAIRED, has_both_signs
from stepcheck.notation.syntax.tokens import Tokens, everywhere, find, spell, split, texts
from stepcheck.notation.tree import (
    Apply,
    Claim,
    Compare,
    Eigenvalues,
    Named,
    Optimum,
    Random,
    Symbol,
)
from stepcheck.notation.walk import descendants, free_randoms, has_outer_variable

_IN_WORDS = Doubt("a condition in words is not read: correct the step, or write a relation there")
_WIDE_SETS = (r"\mathbb{R}", r"\mathbb{Z}", r"\mathbb{N}_{0}")
_WHOLE_SPACES = ((r"\mathbb{R}",), (r"\mathbb{R}", "^"), (r"\mathbb{N}",), (r"\mathbb{Z}",))


def read_step(step: Step, layout: Layout, table: Table, is_added: bool) -> ReadStep:
    link, sign = fonts.told_apart(step.link, table.apart), step.link.sign
    result = ReadStep(
        sign.offset, layout.row_of(sign.offset), step.latex, "given", chain=step.chain
    )
    if step.is_condition:
        return result
    if computed.has_value(link.tokens) and (is_added or computed.names_value(link, table)):
        return replace(result, kind="computed")
    if not link.error and computed.is_pending(sum(link.qualifiers.conditions, link.tokens)):
        return replace(result, kind="pending")
    if is_added:
        error = link.error or doubt_about_remark(link) or error_in(step.given, reader_for(table))
        return replace(result, error=error and _at(error, sign.offset))
    is_condition = sign.text in (spellings.CONDITION, r"\leftarrow")
    kind: Kind = "given" if is_condition else "claim"
    try:
        claim, givens, doubt, restricted, cases, conditions = under_conditions(link, table)
    except UndeclaredError as error:
        if sign.note == UNWRITTEN_SIGN and is_new_name(link.right, table):
            return result  # a brace may name its term
        return replace(result, kind=kind, error=_with_whole_word(error, link, table))
    except ShapeError as error:
        doubt = _other_reading(link, table) or _declared_anew(step, table) or _as_binomial(link)
        doubt = doubt or (step.doubt if sign.text in (r"\in", r"\sim") else None)
        return replace(result, kind=kind, error=error, doubt=doubt)
    except NotationError as error:
        return replace(result, kind=kind, error=error)
    if (
        link.sign.text in ("=", spellings.CONDITION)
        and (as_name(link.left) or _is_curve(link, table))
        and not link.qualifiers.premises
    ):
        sides = (spell(side, fonts=True) for side in (link.left, link.right))
        result = replace(result, tie=rf" \overset{{\text{{{TIE}}}}}{{=}} ".join(sides))
    result = replace(result, givens=givens, identities=tuple(_identities(step, table)))
    if sign.text == spellings.CONDITION and _has_no_unknown(claim):
        kind = "claim"  # nothing can be chosen to make it hold
    elif is_condition:
        return result
    doubt = _other_reading(link, table) if doubt and not doubt.claim else doubt
    doubt = doubt or step.doubt or _declared_anew(step, table)
    doubt = doubt or _under(link.qualifiers.below, BELOW, link, table)
    doubt = doubt or _under(step.beside, BESIDE, link, table)
    doubt = doubt or (_IN_WORDS if r"\if" in texts(link.qualifiers.remark) else None)
    doubt = doubt or _with_signs_apart(link, table) or _where_parts_exist(claim, link, table)
    if _is_said_of_all(link) and any(map(_unknowns, claim.hypotheses)):
        message = r"the givens narrow what these words say: write \forall with a set"
        return replace(result, kind=kind, error=AmbiguousError(message, sign.offset))
    if link.sign.text == r"\in" and _would_widen(link, claim, table):
        message = (
            r"the givens narrow this: mark it {given} to start anew, or write \forall before it"
        )
        return replace(result, kind=kind, error=AmbiguousError(message, sign.offset))
    result = replace(result, restricted=restricted, cases=cases, conditions=conditions)
    return replace(result, kind=kind, claim=claim, doubt=doubt)


def _identities(step: Step, table: Table) -> Iterator[tuple[str, Claim]]:
    """The premises that look like identities: the same symbols on both sides, or a sum of 1."""
    for link in step.supposed:
        with suppress(NotationError):
            claim = under_conditions(link, table).claim
            if isinstance(goal := claim.goal, Compare):
                left, right = (_unknowns(side) for side in (goal.left, goal.right))
                is_alike = left and right and (left <= right or right <= left)
                if is_alike or texts(link.right) == ("1",) and find(link.left, ("+", "-")):
                    yield spell(link.tokens, fonts=True), claim


def _is_said_of_all(link: Link) -> bool:
    return any(map(words.speaks_of_all, link.qualifiers.remark))


def _has_no_unknown(claim: Claim) -> bool:
    return not any(isinstance(e, Symbol | Random | Apply) for e in descendants(claim.goal))


def _unknowns(side: object) -> set[str]:
    nodes = (e for e in descendants(side) if isinstance(e, Symbol | Random))
    return {e.name for e in nodes if "#" not in e.name and not getattr(e, "integer", False)}


def _as_binomial(link: Link) -> Doubt | None:
    arrays = (t for t in everywhere(link.tokens) if t.text in (r"\begin{array}", r"\begin{matrix}"))
    gaps = ([t.text for t in each.arguments[0] if t.text in ("&", r"\\")] for each in arrays)
    advice = r"two numbers above each other are a vector: write \binom{n}{k} for a coefficient"
    return Doubt(advice) if [r"\\"] in gaps else None


def _is_curve(link: Link, table: Table) -> bool:
    """As x^2 + y^2 = 1 is: an equation between declared numbers, with no derivative in it."""
    names = {token.text for token in everywhere(link.tokens) if token.is_name and not token.word}
    olds = [table.find(name, "declaration") for name in names - {"e", r"\pi"}]
    is_plain = not {r"\partial", r"\nabla", "'", "_"} & set(texts(tuple(everywhere(link.tokens))))
    return is_plain and len(olds) > 1 and all(old and not old.has_axes for old in olds)


def _would_widen(link: Link, claim: Claim, table: Table) -> bool:
    """After y ∈ {0, 1}, "let y ∈ [0, 1]" is true, but its author now means more values."""
    names = (as_name(item) for item in split(link.left, ","))
    olds = [old for name in names if name and (old := table.find(name.name, "declaration"))]
    if not olds or solves(link) or link.qualifiers.premises or not claim.hypotheses:
        return False
    sets = (e.link.right for e in olds if not (e.is_random or solves(e.link) or e.is_implied))
    is_other = any(e != link.right and texts(e) not in _WHOLE_SPACES for e in sets)
    return is_other or spell(link.right) in _WIDE_SETS


def _under(bounds: tuple[Tokens, ...], doubt: Doubt, link: Link, table: Table) -> Doubt | None:
    if not bounds:
        return None
    qualifiers = replace(link.qualifiers, conditions=link.qualifiers.conditions + bounds)
    try:
        other = under_conditions(replace(link, qualifiers=qualifiers), table).claim
    except NotationError:
        return None
    return replace(doubt, claim=other)


def _with_signs_apart(link: Link, table: Table) -> Doubt | None:
    if link.sign.text not in spellings.CONNECTIVES or not has_both_signs(link.left):
        return None
    advice = r"a reader pairs the upper signs and the lower: write \mp, or each case by itself"
    with suppress(NotationError):
        apart = replace(link, sign=replace(link.sign, note=UNPAIRED))
        return (
            Doubt(advice, under_conditions(apart, table).claim)
            if has_both_signs(link.right)
            else None
        )
    return None


def _where_parts_exist(claim: Claim, link: Link, table: Table) -> Doubt | None:
    """Whoever defines b := s/t may take t ≠ 0 for granted, so only that given is lacking. The same
    goes for eigenvalues, and for a supremum, which is read as a maximum."""
    has_bound = any(token.word in ("sup", "inf") for token in everywhere(link.tokens))
    on_left = set(map(id, descendants(claim.left)))
    parts = tuple(
        node
        for node in descendants(claim.goal)
        if isinstance(node, Eigenvalues)
        or (isinstance(node, Optimum) and has_bound)
        or (isinstance(node, Named) and table.find(node.latex, "definition"))
        if id(node) not in on_left and not has_outer_variable(node) and not free_randoms(node)
    )
    advice = r"\sup and \inf are read only where they are attained" if has_bound else ""
    return Doubt(advice, replace(claim, left=(*claim.left, *parts))) if parts or advice else None


def _other_reading(link: Link, table: Table) -> Doubt | None:
    try:
        claim, _, doubt, *_ = under_conditions(link, table, is_other_reading=True)
    except NotationError:
        return None
    return doubt and replace(doubt, claim=claim)


def _declared_anew(step: Step, table: Table) -> Doubt | None:
    """After "let a ∈ [0, 1]", a ∈ (0, 1) is a claim, but more likely meant as a new "let"."""
    known = novelty.meanings(step.given, table) if step.link.sign.text == r"\in" else {}
    for name, old in known.items():
        if old and old.kind == "declaration" and old.name.removesuffix("_") == name:
            return Doubt(
                f"this does not follow from {old.latex}: mark it {{given}} to declare {name} anew, "
                "or {condition} if it is only a case"
            )
    return None


def _with_whole_word(error: UndeclaredError, link: Link, table: Table) -> NotationError:
    """An undeclared letter among others like it is more likely the start of a word."""
    letters = {token.offset: token.text for token in everywhere(link.tokens) if token.is_letter}
    if error.origin or error.offset is None or error.offset not in letters:
        return error
    *_, start = takewhile(letters.__contains__, count(error.offset, -1))
    word = "".join(letters[at] for at in takewhile(letters.__contains__, count(start)))
    is_word = len(word) > 1 and sum(letter in table.entries for letter in word) * 2 < len(word)
    return undeclared(word, start) if is_word else error


def _at(error: NotationError, offset: int) -> NotationError:
    """The offsets in a given are not those of the formula that it came from."""
    if isinstance(error, ShapeError):
        return ShapeError(error.message, error.shapes, offset)
    return type(error)(error.message, offset)


def error_in(latex: str, reader: Reader) -> NotationError | None:
    errors = (reader.error(given) for given in reader.table.newest if given.latex == latex)
    return next(filter(None, errors), None)
