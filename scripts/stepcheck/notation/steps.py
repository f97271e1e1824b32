"""A formula's steps: each relation sign with its sides, in the order of the signs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import takewhile

from stepcheck.frozen import Frozen
from stepcheck.notation.computed import has_value, is_pending
from stepcheck.notation.model import Block, Doubt
from stepcheck.notation.scope.givens import INDEX_LETTERS
from stepcheck.notation.scope.table import Table
from stepcheck.notation.syntax import spellings
from stepcheck.notation.syntax.arrows import (
    claims_in_premises,
    supposed,
)
from stepcheck.notation.syntax.chains import Chain, as_ranges
from stepcheck.notation.syntax.layout import Layout, source
from stepcheck.notation.syntax.links import Link, links
from stepcheck.notation.syntax.names import as_name, is_plain
from stepcheck.notation.syntax.notes import WORDED
from stepcheck.notation.syntax.tokens import Token, Tokens, relation_signs, spell, texts

INTRODUCING = (":=", "=:")
_DECIMAL = re.compile(r"-?\d+(?:\.|\{,\})\d+(?:\\%)?")
ALONE = -1  # in place of the number of a chain
_CONDITIONS = Doubt(
    "this counts as a claim, and does not hold by itself: write two conditions apart, as in "
    r"x = y, y = 0, or mark one with \overset{!}{=}"
)
BESIDE = Doubt(r"a bound beside a formula is a claim: for a condition, write \text{for } before it")
BELOW = Doubt("a condition holds only where it stands: repeat it here, or give it a row of its own")
_APART = Doubt(r"a gap parts this row into formulas: correct it, or join them with \land")
_CASES = Doubt(r"each row goes on from the row above: write cases with \begin{cases}")
_DIRECTIONS = (("<", r"\le"), (">", r"\ge"), (r"\succ", r"\succeq"), (r"\prec", r"\preceq"))
_PREMISES = {"=", spellings.CONDITION, *spellings.INEQUALITIES, *spellings.DEFINITENESS}


class Step(Frozen):
    link: Link
    chain: int
    latex: str
    given: str  # what it would add to the scope, with its qualifiers
    is_condition: bool = False  # it only says for which values another step holds
    doubt: Doubt | None = None
    beside: tuple[Tokens, ...] = ()  # bounds that may be meant as its conditions
    supposed: tuple[Link, ...] = ()  # its premises that may be meant as facts


def is_defined(table: Table, side: Tokens) -> bool:
    name = as_name(side)
    is_function = name is not None and name.name in table.vocabulary.functions
    kinds = ("definition", "law")
    return is_function or bool(name and any(table.find(name.name, kind) for kind in kinds))


def steps_of(latex: str, layout: Layout, table: Table) -> list[Step]:
    steps, has_meaning = [], partial(is_defined, table)
    for number, chain in enumerate((*layout.chains, *layout.notes)):
        label = chain.sides[-1]
        if chain.signs[0].note == WORDED and not (has_meaning(label) or has_meaning(label[:1])):
            continue
        later = layout.chains[number + 1 :]
        beside = tuple(links(each)[0].tokens for each in takewhile(_is_bound, later))
        doubt = BESIDE if 0 < number < len(layout.chains) and _is_bound(chain) else None
        doubt = doubt or (_APART if _is_beside_arrow(number, layout) else None)
        own = [_near(link, layout.chains[:number][-1:], layout) for link in links(chain)]
        claims = {link.sign.offset: link for link in claims_in_premises(chain, has_meaning)}
        premises = tuple(e for e in supposed(own[0], chain) if e.sign.offset not in claims)
        for before, link in zip((own[0], *own), own, strict=False):
            written = source(latex, link.tokens)
            if link.sign.text == spellings.CONDITION and _names_solution(link):
                link = replace(link, sign=replace(link.sign, text="="))
            if _is_repeated(link.sign, chain):
                doubt = _CONDITIONS if link.sign.text == spellings.CONDITION else doubt
                link = replace(link, sign=replace(link.sign, text="="))
            both = before.qualifiers.conditions, link.qualifiers.conditions
            doubt = _CASES if all(both) and both[0] != both[1] else doubt
            step = Step(link, number, written, written + _suffix(chain), False, doubt, beside)
            hidden = (*(premises if link is own[0] else ()), *_in_general(link, chain))
            steps.append(replace(step, supposed=hidden))
        for link in claims.values():
            written = source(latex, link.tokens)
            sides = (link.left, link.right)
            has_name = any(as_name(e) and is_plain(e) and not has_meaning(e) for e in sides)
            are_alike = [side[0].word for side in sides if side] == ["lim", "lim"]
            doubt = _CONDITIONS if has_name or are_alike else None
            steps.append(Step(link, ALONE, written, written, doubt=doubt))
        for qualifier in chain.qualifiers:
            signs = (qualifier[at] for at in relation_signs(qualifier))
            for link in (Link((), sign, ()) for sign in signs if sign.offset not in claims):
                steps.append(Step(link, ALONE, source(latex, qualifier), "", is_condition=True))
    return sorted(steps, key=lambda step: step.link.sign.offset)


def _in_general(link: Link, chain: Chain) -> Iterator[Link]:
    """In "f'(x) = 2x - 2 = 0 for x = 1", a reader takes the first link for the general formula."""
    own = link.qualifiers
    picks_point = any("=" in texts(each) for each in own.conditions)
    if picks_point and link.sign.text == "=" and link.sign is not chain.signs[-1]:
        yield replace(link, qualifiers=replace(own, conditions=()))


def _near(link: Link, before: tuple[Chain, ...], layout: Layout) -> Link:
    """In "for x = 2: A, B", the condition may be meant for B, too."""
    row = layout.row_of(link.sign.offset)
    others = (
        links(e)[-1] for e in before if e.qualifiers and layout.row_of(e.signs[-1].offset) == row
    )
    near = tuple(each for other in others for each in other.qualifiers.conditions)
    if not near or link.qualifiers.conditions:
        return link
    return replace(link, qualifiers=replace(link.qualifiers, below=link.qualifiers.below + near))


def _is_beside_arrow(number: int, layout: Layout) -> bool:
    """Whether just one of the chain and a neighbour in its row is an implication."""
    pairs = (layout.chains[at : at + 2] for at in (number - 1, number) if at >= 0)
    return any(
        len({each.signs[0].text in spellings.CONNECTIVES for each in pair}) == 2
        and layout.row_of(pair[0].signs[-1].offset) == layout.row_of(pair[1].signs[0].offset)
        for pair in pairs
    )


def _is_repeated(sign: Token, chain: Chain) -> bool:
    """A chain has one update, its first, and one condition, its last. The others are claims."""
    alike = [each.offset for each in chain.signs if each.text == sign.text] or [sign.offset]
    kept = {r"\leftarrow": alike[0], spellings.CONDITION: alike[-1]}
    return kept.get(sign.text, sign.offset) != sign.offset


def _names_solution(link: Link) -> bool:
    """As "for x = 2" does after an equation that is to be solved."""
    values = (each for each in link.qualifiers.conditions if texts(each[1:2]) == ("=",))
    return any(each[0].text not in INDEX_LETTERS for each in values)


def _is_bound(chain: Chain) -> bool:
    """As the x > 0 of "|x| = x (x > 0)" is."""
    is_inequality = all(sign.text in spellings.INEQUALITIES for sign in chain.signs)
    sides = [
        tuple(t for t in side if t.text not in ("|", r"\lvert", r"\rvert")) for side in chain.sides
    ]
    return (
        is_inequality
        and all(map(is_plain, sides))
        and any(t.is_name for side in sides for t in side)
    )


def _suffix(chain: Chain) -> str:
    return "".join(rf" \quad {spell(each, fonts=True)}" for each in chain.qualifiers)


def equations(latex: str, chains: list[Chain]) -> Block:
    """What the chains state, for another formula to follow from. Of A ⇒ B, that is B."""
    return tuple(each for chain in chains for each in _stated(latex, chain))


def _stated(latex: str, chain: Chain) -> Iterator[str]:
    if chain.signs[-1].text in (*spellings.CONNECTIVES, r"\lor"):
        is_choice = chain.signs[-1].text == r"\lor"
        last = links(chain)[0].tokens if is_choice else chain.sides[-1]
        yield source(latex, last) + _suffix(chain)
        return
    for link in links(chain):
        if link.sign.text in _PREMISES and not (has_value(link.tokens) or as_ranges(link.tokens)):
            yield source(latex, link.tokens) + _suffix(chain)


def rows_of(layout: Layout) -> list[list[Chain]]:
    """The chains by the row in which they start."""
    rows: dict[int, list[Chain]] = {}
    for chain in layout.chains:
        rows.setdefault(layout.row_of(chain.signs[0].offset), []).append(chain)
    return list(rows.values())


def ends(chain: list[Link]) -> Link | None:
    """The relation between the outermost sides that wait for no number."""
    while chain and is_pending(chain[0].left):
        chain = chain[1:]
    while chain and is_pending(chain[-1].right):
        chain = chain[:-1]
    if not chain:
        return None
    signs = [link.sign.text for link in chain]
    if r"\approx" in signs and signs[-1] == "=" and _DECIMAL.fullmatch(spell(chain[-1].right)):
        signs[-1] = r"\approx"  # in 2/3 ≈ 0.7 = 70.0%, the last digits are said of the 2/3
    if not (sign := _combined(signs)):
        return None
    return replace(chain[-1], left=chain[0].left, sign=replace(chain[-1].sign, text=sign))


def _combined(signs: list[str]) -> str | None:
    others = set(signs) - {"=", r"\iff"}
    if not others:
        return signs[0]
    if len(others) == 1 and others <= {r"\Rightarrow", r"\Leftarrow"}:
        return others.pop()
    if set(signs[:-1]) <= {"=", signs[-1]} - {r"\in"} and signs[-1] in (r"\approx", r"\in"):
        return signs[-1]
    for strict, weak in _DIRECTIONS:
        if others - {r"\approx"} and others <= {strict, weak, r"\approx"}:
            return strict if strict in others else weak
    return None
