"""A formula's steps: each relation sign with its sides, in the order of the signs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile

from stepcheck.notation.computed import has_value, is_pending
from stepcheck.notation.errors import UnreadableError
from stepcheck.notation.model import Block, Doubt
from stepcheck.notation.scope.givens import Given, links_of
from stepcheck.notation.scope.table import Table
from stepcheck.notation.syntax import spellings
from stepcheck.notation.syntax.arrows import (
    claims_in_premises,
    is_claimed,
    is_solution,
    only_spells_out,
    supposed,
)
from stepcheck.notation.syntax.chains import Chain, as_chain, as_ranges
from stepcheck.notation.syntax.layout import Layout, lay_out, source
from stepcheck.notation.syntax.links import Link, links
from stepcheck.notation.syntax.names import as_name, is_plain
from stepcheck.notation.syntax.notes import WORDED
from stepcheck.notation.syntax.tokens import Tokens, everywhere, relation_signs, spell, texts

INTRODUCING = (":=", "=:")
ALONE = -1  # in place of the number of a chain
_CONDITIONS = Doubt(
    "this counts as a claim, and does not hold by itself: write two conditions apart, as in "
    r"x = y, y = 0, or mark one with \overset{!}{=}"
)
BESIDE = Doubt(r"a bound beside a formula is a claim: for a condition, write \text{for } before it")
BELOW = Doubt("a condition holds only for its own row: repeat it here, or give it a row of its own")
_CASES = Doubt(r"each row goes on from the row above: write cases with \begin{cases}")
_DIRECTIONS = (("<", r"\le"), (">", r"\ge"), (r"\succ", r"\succeq"), (r"\prec", r"\preceq"))
_PREMISES = {"=", spellings.CONDITION, *spellings.INEQUALITIES, *spellings.DEFINITENESS}


@dataclass(frozen=True)
class Step:
    link: Link
    chain: int
    latex: str
    given: str  # what it would add to the scope, with its qualifiers
    is_condition: bool = False  # it only says for which values another step holds
    doubt: Doubt | None = None
    beside: tuple[Tokens, ...] = ()  # bounds that may be meant as its conditions
    supposed: tuple[Link, ...] = ()  # its premises that may be meant as facts


def _is_defined(table: Table, side: Tokens) -> bool:
    name = as_name(side)
    is_function = name is not None and name.name in table.vocabulary.functions
    kinds = ("definition", "law")
    return is_function or bool(name and any(table.find(name.name, kind) for kind in kinds))


def steps_of(latex: str, layout: Layout, table: Table) -> list[Step]:
    steps, is_defined = [], partial(_is_defined, table)
    for number, chain in enumerate((*layout.chains, *layout.notes)):
        label = chain.sides[-1]
        if chain.signs[0].note == WORDED and not (is_defined(label) or is_defined(label[:1])):
            continue
        later = layout.chains[number + 1 :]
        beside = tuple(links(each)[0].tokens for each in takewhile(_is_bound, later))
        doubt = BESIDE if 0 < number < len(layout.chains) and _is_bound(chain) else None
        own = links(chain)
        claims = {link.sign.offset: link for link in claims_in_premises(chain, is_defined)}
        premises = tuple(e for e in supposed(own[0], chain) if e.sign.offset not in claims)
        for before, link in zip((own[0], *own), own, strict=False):
            written = source(latex, link.tokens)
            both = before.qualifiers.conditions, link.qualifiers.conditions
            doubt = _CASES if all(both) and both[0] != both[1] else doubt
            step = Step(link, number, written, written + _suffix(chain), False, doubt, beside)
            steps.append(replace(step, supposed=premises) if link is own[0] else step)
        for link in claims.values():
            written = source(latex, link.tokens)
            sides = (link.left, link.right)
            has_name = any(as_name(e) and is_plain(e) and not is_defined(e) for e in sides)
            are_alike = link.left[:1] == link.right[:1] and link.left[0].word == "lim"
            doubt = _CONDITIONS if has_name or are_alike else None
            steps.append(Step(link, ALONE, written, written, doubt=doubt))
        for qualifier in chain.qualifiers:
            signs = (qualifier[at] for at in relation_signs(qualifier))
            for link in (Link((), sign, ()) for sign in signs if sign.offset not in claims):
                steps.append(Step(link, ALONE, source(latex, qualifier), "", is_condition=True))
    return sorted(steps, key=lambda step: step.link.sign.offset)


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


def keeps_meaning(stated: Block, then: Table, now: Table) -> bool:
    said = (Given(text, link) for text in stated for link in links_of(text))
    names = {name for each in said for name in then.mentions(each)} & then.entries.keys()
    lines = {given.latex for given in now.givens}
    return all(given.latex in lines for name in names for given in then.entries[name])


def following(
    latex: str, layout: Layout, steps: list[Step], before: Block | None, table: Table
) -> list[Step]:
    """With each row resting on the row above, and the first on the equations `before`. These are
    None if they no longer mean what they did."""
    rows = rows_of(layout)
    resting: dict[int, Block | None] = {}
    for row in rows:
        resting |= {id(chain): before for chain in row}
        before = equations(latex, row) or before
    found = []
    for step in steps:
        is_own = 0 <= step.chain < len(layout.chains)
        if is_own and step.link.sign.text == ":=" and _is_last_word(step, layout):
            message = "a definition follows from nothing: write = here, and define it afterwards"
            error = UnreadableError(message, step.link.sign.offset)
            step = replace(step, link=replace(step.link, error=error))
        if not is_own or step.link.sign.text in (*INTRODUCING, r"\sim"):
            found.append(step)
            continue
        chain = layout.chains[step.chain]
        premises, sign = resting[id(chain)], step.link.sign
        is_start = len(rows) > 1 and any(chain is each for each in rows[0])
        if sign.text == spellings.CONDITION and not is_start:
            step = replace(step, link=replace(step.link, sign=replace(sign, text="=")))
        is_assumed = is_start and (premises == () or spellings.CONDITION in texts(chain.signs))
        if is_assumed and sign.text not in spellings.CONNECTIVES:
            is_claim = is_claimed(chain, sign, partial(_is_defined, table))
            if sign.text == "=" and not (is_claim or is_solution(rows[-1][-1])):
                step = replace(step, supposed=(step.link,))
            found.append(step if is_claim else _from(step, (), is_start))
            continue
        if step.link.sign is not chain.signs[-1] and _restates(chain, premises):
            found.append(step)
            continue
        if step.link.sign.text not in spellings.CONNECTIVES:
            found.append(_from(step, premises, is_start=len(rows) > 1))
            continue
        if step.link.sign is chain.signs[0] and premises:  # the arrows do the rest
            for link in links(as_chain(chain.sides[0])):
                written = source(latex, link.tokens)
                found.append(_from(Step(link, ALONE, written, written), premises, is_start=False))
        found.append(step)
    return found


def _is_last_word(step: Step, layout: Layout) -> bool:
    """Whether no other row uses the name that it defines, so that it is meant as the solution."""
    own = layout.chains[step.chain]
    others = (side for chain in layout.chains if chain is not own for side in chain.sides)
    is_used = any(step.link.left[:1] == (token,) for side in others for token in everywhere(side))
    return not is_used or step.chain == len(layout.chains) - 1 and [own] in rows_of(layout)


def _restates(chain: Chain, premises: Block | None) -> bool:
    whole = sum(((*s, sign) for s, sign in zip(chain.sides, chain.signs, strict=False)), Tokens())
    said = [link.tokens for text in premises or () for link in links_of(text)]
    return only_spells_out(whole + chain.sides[-1], said)


def _from(step: Step, premises: Block | None, is_start: bool) -> Step:
    """With nothing before it, the first of several rows is the equation that they solve."""
    link = step.link
    if not premises:
        if is_start and premises is not None:
            return replace(
                step, link=replace(link, sign=replace(link.sign, text=spellings.CONDITION))
            )
        message = (
            "a name in the equation before this one has been declared or defined anew since"
            if premises is None
            else "no equation stands before this one in its section, from which it could follow"
        )
        return replace(step, link=replace(link, error=UnreadableError(message, link.sign.offset)))
    said = tuple(each for text in premises for c in lay_out(text).chains for each in links(c))
    link = replace(link, qualifiers=replace(link.qualifiers, premises=said))
    written = r",\ ".join(premises) + rf" \implies {step.latex}"
    return replace(step, link=link, chain=ALONE, latex=written)


def ends(chain: list[Link]) -> Link | None:
    """The relation between the outermost sides that wait for no number."""
    while chain and is_pending(chain[0].left):
        chain = chain[1:]
    while chain and is_pending(chain[-1].right):
        chain = chain[:-1]
    if not chain or not (sign := _combined([link.sign.text for link in chain])):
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
        if others <= {strict, weak}:
            return strict if strict in others else weak
    return None
