"""The mark `follows`: each row rests on the one above, and the first on an earlier equation."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from stepcheck.notation.errors import UnreadableError
from stepcheck.notation.model import Block, Doubt
from stepcheck.notation.scope.givens import Given, links_of
from stepcheck.notation.scope.table import Table
from stepcheck.notation.steps import ALONE, INTRODUCING, Step, equations, is_defined, rows_of
from stepcheck.notation.syntax import spellings
from stepcheck.notation.syntax.arrows import (
    is_claimed,
    is_solution,
    only_spells_out,
)
from stepcheck.notation.syntax.chains import Chain, as_chain, is_comparison
from stepcheck.notation.syntax.layout import Layout, lay_out, source
from stepcheck.notation.syntax.links import links
from stepcheck.notation.syntax.names import is_plain
from stepcheck.notation.syntax.relations import has_both_signs
from stepcheck.notation.syntax.tokens import Tokens, everywhere, texts


def likely_source(layout: Layout, open_: Block, table: Table) -> Block:
    """With no equation before it in its section, a reader may yet take the first row to follow
    from a relation elsewhere that has all its letters, or from a given equation."""
    rows = rows_of(layout)
    if not rows[1:] or spellings.CONDITION in texts(rows[0][0].signs):
        return ()
    own = _letters(side for chain in rows[0] for side in chain.sides)
    said = (link for latex in open_ for link in links_of(latex))
    sides = [
        e
        for link in said
        if not is_plain(link.left) or not is_plain(link.right)
        for e in (link.left, link.right)
    ]
    if own and own <= _letters(sides):
        return open_
    givens = (e for e in table.givens if e.kind == "hypothesis" and e.link.sign.text == "=")
    return tuple(
        each.latex for each in givens if _letters([each.link.tokens]) - {"I"} == own - {"I"}
    )[-1:]


def _letters(runs: Iterable[Tokens]) -> set[str]:
    return {t.text for run in runs for t in everywhere(run) if t.is_name and not t.word}


def doubting_source(step: Step, guessed: Block) -> Step:
    if not guessed or not step.latex.startswith(r",\ ".join(guessed) + r" \implies"):
        return step
    advice = f"this does not follow from {guessed[-1]}: correct it, or add {{condition step=1}}"
    return replace(step, doubt=Doubt(f"{advice} to start anew"))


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
        if sign.text == r"\leftarrow" and not is_start:
            message = "an update follows from nothing: go on from its right side with ="
            error = UnreadableError(message, sign.offset)
            found.append(replace(step, link=replace(step.link, error=error)))
            continue
        row = next(each for each in rows if any(chain is other for other in each))
        if sum(has_both_signs(sum(each.sides, ())) for each in row) > 1:
            message = r"these \pm may belong together or not: write each sign by itself"
            error = UnreadableError(message, sign.offset)
            found.append(replace(step, link=replace(step.link, error=error)))
            continue
        if sign.text == spellings.CONDITION and not is_start:
            step = replace(step, link=replace(step.link, sign=replace(sign, text="=")))
        is_assumed = is_start and (premises == () or spellings.CONDITION in texts(chain.signs))
        if is_assumed and sign.text not in spellings.CONNECTIVES:
            is_claim = is_claimed(chain, sign, partial(is_defined, table))
            if is_comparison((sign,)) and not (is_claim or is_solution(rows[-1][-1])):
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
    if has_both_signs(link.tokens) and [has_both_signs(each.tokens) for each in said] == [True]:
        arrow = replace(link.sign, text=r"\Rightarrow")  # which pairs the signs
        link = replace(link, left=said[0].tokens, sign=arrow, right=link.tokens)
    else:
        link = replace(link, qualifiers=replace(link.qualifiers, premises=said))
    written = r",\ ".join(premises) + rf" \implies {step.latex}"
    return replace(step, link=link, chain=ALONE, latex=written)
