"""Reads a step under the words "for" and "if" that stand beside it."""

from __future__ import annotations

from dataclasses import replace

from stepcheck.notation.claims import Read, reader_for
from stepcheck.notation.errors import (
    AmbiguousError,
)
from stepcheck.notation.scope import fonts, implicit
from stepcheck.notation.scope.givens import Given, family_key
from stepcheck.notation.scope.table import Table, extend
from stepcheck.notation.syntax.chains import as_chain, has_sign
from stepcheck.notation.syntax.links import Link, links
from stepcheck.notation.syntax.names import as_name
from stepcheck.notation.syntax.tokens import Token, Tokens, everywhere, find, spell, split, texts


def under_conditions(link: Link, table: Table, is_other_reading: bool = False) -> Read:
    """What follows "for all" is declared for this step alone."""
    for condition in (e for each in link.qualifiers.conditions for e in links(as_chain(each))):
        if error := implicit.doubt_about_redefining(condition, table.known):
            raise error
        if fixed := _fixed_in(condition, link, table):
            message = (
                rf"{fixed.latex} still holds: drop this condition, or write \forall with a set"
            )
            raise AmbiguousError(message, condition.sign.offset)
        if condition.sign.text == r"\sim":
            message = "a law cannot be a condition: give it with the mark assuming"
            raise AmbiguousError(message, condition.sign.offset)
    declared = tuple(each for each in link.qualifiers.universal if _declares(each, table))
    declared += tuple(filter(None, (_other_values(e, table) for e in link.qualifiers.conditions)))
    is_for_all = declared or any(e[0].text in table.entries for e in link.qualifiers.universal)
    if declared:
        table = extend(table, tuple(spell(each, fonts=True) for each in declared))
        universal = tuple(each for each in link.qualifiers.universal if each not in declared)
        link = replace(link, qualifiers=replace(link.qualifiers, universal=universal))
    read = reader_for(table).claim(fonts.told_apart(link, table.apart), is_other_reading)
    # "For all x in R" also says that the left side is defined for them.
    return read._replace(claim=replace(read.claim, left=())) if is_for_all else read


def _fixed_in(condition: Link, link: Link, table: Table) -> Given | None:
    """After n := 1, the range in "for n ≥ 1" would still be that one number."""
    is_range = condition.sign.text in (r"\in", "<", ">", r"\le", r"\ge")
    if not (is_range or r"\dots" in texts(condition.right)) or link.qualifiers.universal:
        return None
    for side in (each for each in (condition.left, condition.right) if as_name(each)):
        olds = (e for e in table.givens if e.link.left == side and e.link.sign.text in (":=", "="))
        for old in olds:
            if not any(token.is_name for token in everywhere(old.link.right)):
                return old
    return None


def _other_values(condition: Tokens, table: Table) -> Tokens:
    """After y ∈ {0, 1}, a reader takes "for y = ±1" as it stands, and not as y = 1."""
    name, *values = split(condition, r"\in", "=")
    if len(values) != 1 or any(token.is_name for token in everywhere(values[0])):
        return ()
    written = as_name(name)
    keys = (written.name, written.base, family_key(written.base)) if written else ()
    olds = [given for key in keys for given in table.entries.get(key, ())]
    if not olds or any(e.kind != "declaration" or e.is_random or e.has_axes for e in olds):
        return ()
    if values[0][0].text == r"\pm":
        return (*name, Token(r"\in"), Token(r"\{"), *values[0], Token(r"\}"))
    is_finite = any(texts(old.link.right[:1]) == (r"\{",) for old in olds)
    return (
        condition
        if find(condition, (r"\in",)) and (is_finite or values[0][0].text == r"\{")
        else ()
    )


def _declares(relation: Tokens, table: Table) -> bool:
    if find(relation, (r"\in",)):
        whole = table.find(relation[0].text, "declaration")
        return not (whole and whole.has_axes and texts(relation[1:2]) == ("_",))  # an entry
    names = [token.text for token in relation if token.is_name]
    return has_sign(relation) and len(names) == 1 and names[0] not in (*table.entries, *"ijkl")
