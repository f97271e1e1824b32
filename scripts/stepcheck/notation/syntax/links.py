"""One relation sign with its sides, and what the words after it add."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from stepcheck.frozen import Frozen
from stepcheck.notation.errors import AmbiguousError, NotationError, UnreadableError
from stepcheck.notation.syntax import binders, relations, spellings
from stepcheck.notation.syntax.chains import (
    Chain,
    Range,
    as_chain,
    as_ranges,
    has_sign,
    separating_commas,
)
from stepcheck.notation.syntax.names import Vocabulary, is_plain
from stepcheck.notation.syntax.nodes import Compare, Statement
from stepcheck.notation.syntax.parser import Parser
from stepcheck.notation.syntax.tokens import (
    Token,
    Tokens,
    cut,
    everywhere,
    find,
    first_doubt,
    rewritten,
    spell,
    split,
    texts,
)


class Qualifiers(Frozen):
    ranges: tuple[Range, ...] = ()
    universal: tuple[Tokens, ...] = ()  # what follows "for all": a name, or a relation about one
    conditions: tuple[Tokens, ...] = ()
    remark: Tokens = ()
    limit: Tokens = ()  # the n \to \infty after a_n \to a
    below: tuple[Tokens, ...] = ()  # conditions beside later rows, which may be meant for all
    premises: tuple[Link, ...] = ()  # the equations from which it is said to follow

    @property
    def letters(self) -> set[str]:
        """The names of which the statement is said for all values."""
        return {each.letter for each in self.ranges} | {each[0].text for each in self.universal}


class Link(Frozen):
    left: Tokens
    sign: Token
    right: Tokens
    qualifiers: Qualifiers = Qualifiers()
    error: NotationError | None = None

    @property
    def tokens(self) -> Tokens:
        return (*self.left, self.sign, *self.right)

    def rewritten(self, change: Callable[[Token], Token]) -> Link:
        own = self.qualifiers
        qualifiers = replace(
            own,
            universal=tuple(rewritten(each, change) for each in own.universal),
            conditions=tuple(rewritten(each, change) for each in own.conditions),
            premises=tuple(each.rewritten(change) for each in own.premises),
        )
        left, right = rewritten(self.left, change), rewritten(self.right, change)
        return replace(self, left=left, right=right, qualifiers=qualifiers)

    def parse(self, vocabulary: Vocabulary) -> Statement:
        if self.error:
            raise self.error
        if "d" not in vocabulary.functions and _has_differentials(self.left, self.right):
            message = r"d may be a differential or a factor: write a derivative, or d \cdot"
            raise AmbiguousError(message, self.sign.offset)
        parser = Parser(self.tokens, vocabulary)
        if self.sign.text in (*spellings.CONNECTIVES, r"\lor") or as_ranges(self.tokens):
            return relations.statement(parser)
        if self.sign.text == r"\to" and self.qualifiers.limit:
            at = self.sign.offset
            limit = binders.limit(parser, self.qualifiers.limit, parser.parse(self.left), at)
            return Compare(limit, "=", parser.parse(self.right), offset=at)
        return relations.relation(parser, self.left, self.sign, self.right, is_whole=True)


def links(chain: Chain) -> list[Link]:
    found = []
    for number, sign in enumerate(chain.signs):
        left, right = chain.sides[number : number + 2]
        if sign.text == r"\is" and number == 1 and chain.signs[0].text in (r"\in", r"\to"):
            left = split(chain.sides[0], ":")[0]  # as in "f : R → R is convex"
        error = chain.error if number == len(chain.signs) - 1 else None
        is_inner = number > 0 and sign.text in spellings.CONNECTIVES
        if is_inner and (commas := separating_commas(left)):
            message = "this comma may end one implication or join two conditions: start a new row"
            error = UnreadableError(message, left[commas[0]].offset)
        qualifiers = _qualifiers(chain, sign)
        if r"\to" in texts(chain.signs[1:-1]) and not qualifiers.limit:
            message = r"this arrow may be a limit or an implication: write \lim or \Rightarrow"
            error = AmbiguousError(message, sign.offset)
        tokens = sum(qualifiers.conditions, (*left, sign, *right))
        error = error or first_doubt(tokens) or _doubt_about_conditions(chain)
        error = error or _doubt_about_vectors(left, right)
        if _has_two_choices(left, right, qualifiers):
            message = r"these \pm may belong together or not: write each sign by itself"
            error = error or AmbiguousError(message, sign.offset)
        found.append(Link(left, sign, right, qualifiers, error))
    return found


def _has_two_choices(left: Tokens, right: Tokens, qualifiers: Qualifiers) -> bool:
    """Whether a ± stands in the step and in its condition, or in two relations of one side."""
    groups = [_parts(side) for side in (left, right) if side]
    groups.append([left + right, sum(qualifiers.conditions, ())])
    return any(sum(map(relations.has_both_signs, group)) > 1 for group in groups)


def _has_differentials(left: Tokens, right: Tokens) -> bool:
    """As du = 2x dx and d(AB) = (dA) B + A dB have."""

    def after_d(side: Tokens) -> list[Token]:
        pairs = pairwise(everywhere(side))
        return [b for a, b in pairs if a.text == "d" and (b.is_name or b.text == "(")]

    is_plain_factor = {"/", "d", "1"} & set(texts(left[1:5])) or find(right, (r"\int",))
    starts = after_d(left[:2]) if texts(left[:1]) == ("d",) else []
    return bool(starts and set(after_d(right)) - set(starts)) and not is_plain_factor


def _doubt_about_vectors(left: Tokens, right: Tokens) -> AmbiguousError | None:
    r"""Where vectors have arrows, \binom is often a column and ∘ an inner product."""
    tokens = list(everywhere(left + right))
    has_arrow = any(token.font == r"\vec" for token in tokens)
    says_zero = not left[1:] and texts(right) == ("0",)
    for token in tokens:
        if token.text == r"\binom" and (has_arrow or _chooses_too_many(token) and not says_zero):
            message = "this may be a coefficient or a vector: write its value, or use pmatrix"
            return AmbiguousError(message, token.offset)
        if token.note == spellings.RING and has_arrow and token in left + right:
            message = r"\circ may be an inner product or one of entries: write \cdot or \odot"
            return AmbiguousError(message, token.offset)
    return None


def _chooses_too_many(binomial: Token) -> bool:
    n, k = map(spell, binomial.arguments)
    return bool(re.fullmatch(r"-?\d{1,9} -?\d{1,9}", f"{n} {k}")) and not 0 <= int(k) <= int(n)


def _parts(qualifier: Tokens) -> list[Tokens]:
    body = qualifier[1:] if qualifier[0].text in (r"\if", r"\forall") else qualifier
    return cut(body, sorted(separating_commas(body) + find(body, (r"\land",))))


def _doubt_about_conditions(chain: Chain) -> AmbiguousError | None:
    """In "A for x > 0 and B", B is a further condition only if it bounds a name or a term."""
    for qualifier in chain.qualifiers:
        first, *others = _parts(qualifier)
        for part in others if qualifier[0].text == r"\if" else ():
            if not has_sign(part) and any(not token.word for token in part):
                message = rf"{spell(part)} may be another case: write it with \begin{{cases}}"
                return AmbiguousError(message, part[0].offset)
        for part in filter(has_sign, others):
            sides = as_chain(part).sides
            is_about_name = is_plain(sides[0]) or any(t.text == r"\in" for t in part)
            if not (
                is_about_name or as_ranges(part) or has_sign(first) and any(map(is_plain, sides))
            ):
                message = (
                    f"{spell(part)} may be a further condition or a claim of its own: "
                    'put another "for" before it, or give it a row of its own'
                )
                return AmbiguousError(message, part[0].offset)
    return None


def _qualifiers(chain: Chain, sign: Token) -> Qualifiers:
    """Those beside a row of the chain do not reach the rows below, nor an "if" those above."""
    below: list[Tokens] = []
    ranges: list[Range] = []
    universal: list[Tokens] = []
    conditions: list[Tokens] = []
    remark, limit = chain.remark, Tokens()
    for qualifier in chain.qualifiers:
        if chain.signs[0].offset < qualifier[0].offset < sign.offset:
            continue
        word = qualifier[0].text
        for part in _parts(qualifier):
            if found := as_ranges(part):
                ranges += found
            elif find(part, (r"\to",)) and r"\to" in texts(chain.signs) and not limit:
                limit = part
            elif has_sign(part) and word == r"\if" and _is_for_later_row(chain, sign, part[0]):
                below.append(part)
            elif has_sign(part):
                conditions.append(part)
                is_any = texts(part[1:]) in ((r"\in", r"\mathbb{R}"), (r"\in", r"\mathbb{Z}"))
                universal += [part] if word == r"\forall" or is_any else []
            elif word == r"\forall":
                universal += [name for name in split(part, ",") if name]
            else:
                remark += qualifier
    return Qualifiers(
        tuple(ranges), tuple(universal), tuple(conditions), remark, limit, tuple(below)
    )


def _is_for_later_row(chain: Chain, sign: Token, condition: Token) -> bool:
    row = chain.row_of(condition)
    return chain.row_of(sign) < row and row in map(chain.row_of, chain.signs)


def doubt_about_remark(link: Link) -> UnreadableError | None:
    """Words beside a claim can be passed over, but beside a given they may weaken it."""
    remark = link.qualifiers.remark
    if all(token.word.startswith("(") or token.text in "()*.0123456789" for token in remark):
        return None
    message = rf"cannot read {spell(remark)} in a given: write a remark as \text{{(...)}}"
    return UnreadableError(message, remark[0].offset)
