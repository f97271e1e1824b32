"""Which steps of a formula bring in a name, and which speak of one that has a meaning."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from stepcheck.notation import signatures
from stepcheck.notation.claims import reader_for
from stepcheck.notation.errors import AmbiguousError, NotationError
from stepcheck.notation.model import Block, Doubt
from stepcheck.notation.scope import implicit, novelty
from stepcheck.notation.scope.givens import (
    INDEX_LETTERS,
    index_letters,
    links_of,
    normalised,
    sequence_key,
    without_indices,
)
from stepcheck.notation.scope.table import Table, extend
from stepcheck.notation.steps import (
    ALONE,
    INTRODUCING,
    Step,
)
from stepcheck.notation.syntax import spellings
from stepcheck.notation.syntax.chains import as_ranges
from stepcheck.notation.syntax.links import Link
from stepcheck.notation.syntax.names import Written, as_name
from stepcheck.notation.syntax.tokens import Token, spell, split

_ONLY_GIVEN = (spellings.RANDOM, spellings.RANDOM_VECTORS, spellings.EVENTS, spellings.SUBSETS)
_BY_DEFINITION = re.compile(r"[dD]ef\.?")


def updates_definition(link: Link, table: Table) -> bool:
    name = as_name(link.left) if link.sign.text == r"\leftarrow" else None
    return bool(name and table.find(name.name, "definition"))


def sorted_out(
    steps: list[Step], table: Table, ended: Block, assumed: frozenset[int]
) -> tuple[list[Step], set[int]]:
    """The steps, and the numbers of those that add a given. In "Y ~ ..., where Y := 2X", the
    definition comes first."""
    steps = [
        step if n in assumed else _unless_built_in(step, table) for n, step in enumerate(steps)
    ]
    defining = tuple(
        e.given
        for n, e in enumerate(steps)
        if e.given and (e.link.sign.text in INTRODUCING or n in assumed and e.link.sign.text == "=")
    )
    defined = extend(table, defining) if defining and steps[1:] else table
    steps = [e if n in assumed else signatures.as_claim(e, table) for n, e in enumerate(steps)]
    steps = [_with_meanings(step, defined, ended, n in assumed) for n, step in enumerate(steps)]
    added = {n for n, e in enumerate(steps) if n in assumed or _introduces(e, table, defined)}
    for number in added - assumed:
        if part := _part_of_array(steps[number].link, table):
            advice = f"{part} has a meaning, so this is a claim: correct it, or mark it {{given}}"
            steps[number] = replace(steps[number], doubt=Doubt(f"{advice} if the name is new"))
            added.remove(number)
    return steps, added


def _part_of_array(link: Link, table: Table) -> str:
    """The subject of ∈ or ~, if it can be read already, as y_1 can after y := 2z."""
    for each in normalised(link) if link.sign.text in (r"\in", r"\sim") and not link.error else ():
        if novelty.may_be_part(each, table):
            with suppress(NotationError):
                reader_for(table).claim(Link(each.left, Token("="), each.left))
                return spell(each.left)
    return ""


def _unless_built_in(step: Step, table: Table) -> Step:
    """Var(X) := E[X^2] - E[X]^2 says again what Var means, which is a claim."""
    link = step.link
    if link.sign.text not in INTRODUCING or link.error:
        return step
    equation = replace(link, sign=replace(link.sign, text="="))
    if implicit.redefines_built_in(next(normalised(link)), table.known, is_in_formula=True):
        return replace(step, link=equation)
    if link.sign.text == ":=" and _is_entry(equation, table):
        advice = f"{spell(link.left)} has a value: correct this, or mark it {{given}} if it is new"
        return replace(step, link=equation, doubt=Doubt(advice))
    return step


def _is_entry(equation: Link, table: Table) -> bool:
    """Whether it sets one entry or term of something that is defined, as z_2 = 5 after z := 2x."""
    written = as_name(equation.left)
    if not written or not re.fullmatch(r"[1-9][\d,]*|([a-z]),?\1", spell(written.lower)):
        return False
    wholes = (table.find(key, "definition") for key in (written.base, sequence_key(written.base)))
    if written.name in table.entries or not any(e and not e.is_diagonal for e in wholes):
        return False
    with suppress(NotationError):
        return bool(reader_for(table).claim(equation))
    return False


def descriptions(added: list[Step], unused: Block, table: Table) -> Iterator[Step]:
    """In "H ∈ S is defined by H := ...", the first formula turns out to be a claim."""
    for step in added:
        link = next(normalised(step.link)) if step.link.sign.text == "=:" else step.link
        name, sign = as_name(link.left), link.sign
        yield from signatures.before(link, (*unused, *(each.given for each in added)), table)
        for latex, old in ((text, each) for text in unused for each in links_of(text)):
            is_same = name and (other := as_name(old.left)) and other.name in _defined_by(name)
            if not is_same or old.sign.text not in (r"\in", r"\sim") or ":=" in latex:
                continue
            old = replace(old, sign=replace(old.sign, offset=sign.offset))
            if sign.text == "=" and old.sign.text == r"\sim":
                error = AmbiguousError(f"{latex} came first: write := here", sign.offset)
                yield Step(replace(old, error=error), ALONE, latex, "")
            elif sign.text == ":=" and old.right[0].text not in _ONLY_GIVEN:
                yield Step(old, ALONE, latex, "")


def _defined_by(left: Written) -> tuple[str, ...]:
    """K_{ij} := ... defines K, too."""
    is_entry = set(index_letters(left)) <= INDEX_LETTERS and index_letters(left)
    return (left.name, without_indices(left).name) if is_entry else (left.name,)


def _with_meanings(step: Step, table: Table, ended: Block, is_marked: bool) -> Step:
    """Saying it again is a claim: ∈ and ~ never replace a name's meaning unasked."""
    link = step.link
    if step.is_condition or link.error or link.sign.text not in (r"\in", r"\sim"):
        return step
    known = novelty.meanings(step.given, table)
    error = novelty.restated(link, known, is_marked)
    if known and any(split(each, "=")[:-1] == [link.left] for each in link.qualifiers.conditions):
        error = AmbiguousError(f"define {spell(link.left)} with := first", link.sign.offset)
        return replace(step, link=replace(link, error=error), given="")
    if not is_marked and set(known.values()) == {None}:
        error = novelty.seems_known(link, table, ended)
    return replace(step, link=replace(link, error=error), given="") if error else step


def _introduces(step: Step, table: Table, defined: Table) -> bool:
    """Whether the step defines a name, gives it a law or a range, or declares a new one."""
    sign = step.link.sign.text
    if not step.given:
        return False
    if sign in INTRODUCING or (sign == "=" and as_ranges(step.link.tokens)):
        return True
    is_by_definition = sign == "=" and _BY_DEFINITION.fullmatch(step.link.sign.note)
    if not is_by_definition and sign not in (r"\in", r"\sim", r"\is", r"\subseteq", r"\to"):
        return False
    return set(
        novelty.meanings(step.given, table if sign in ("=", r"\to") else defined).values()
    ) == {None}
