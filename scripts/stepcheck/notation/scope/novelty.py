"""Whether a relation in a formula brings in a new name, or speaks of one that has a meaning."""

from __future__ import annotations

import re
from dataclasses import replace

from stepcheck.notation.errors import AmbiguousError
from stepcheck.notation.model import Block
from stepcheck.notation.scope import fonts
from stepcheck.notation.scope.givens import (
    Given,
    axes,
    family_key,
    index_letters,
    links_of,
    may_be_array,
    sequence_key,
    subject,
    without_indices,
)
from stepcheck.notation.scope.table import Table, extend
from stepcheck.notation.syntax.links import Link
from stepcheck.notation.syntax.names import Written, as_name
from stepcheck.notation.syntax.scripts import is_rank
from stepcheck.notation.syntax.tokens import is_enclosed, spell, texts


def meanings(latex: str, table: Table) -> dict[str, Given | None]:
    """For each name that the given would introduce, the given that it has its meaning from."""
    after = extend(table, (latex,))
    introduced = [given for given in after.newest if given.name and not given.is_implied]
    read = _meaning if after.apart == table.apart else _meaning_in_another_font
    return {given.name.removesuffix("_"): read(given, table) for given in introduced}


def _meaning_in_another_font(new: Given, table: Table) -> Given | None:
    """Two declarations make two names. A law or a set may also be claimed of a defined name."""
    old = _meaning(replace(new, name=fonts.unstyled(new.name)), table)
    return None if old and old.kind == new.kind == "declaration" else old


def _meaning(new: Given, table: Table) -> Given | None:
    if new.kind == "function" and new.signature:
        signatures = table.vocabulary.functions.get(new.signature.name, ())
        matrix = table.find(new.signature.name, "declaration")
        matrix = matrix if matrix and len(axes(matrix.link.right)) == 2 else None
        return next((table.entries[each.key][-1] for each in signatures), matrix)
    name = new.name.removesuffix("_")
    if name in table.vocabulary.functions and name not in table.entries and name != r"\sigma":
        return table.entries[table.vocabulary.functions[name][0].key][-1]
    accent, _, plain = name.partition("}")[0].partition("{")
    if new.kind == "law" and accent == r"\bar" and name not in table.entries:
        sample = (each for key in (plain, family_key(plain)) for each in table.entries.get(key, ()))
        return next((each for each in sample if each.is_random), None)  # it is their mean
    is_vector_family = bool(new.indices) and new.has_axes
    keys = (family_key(name),) if is_vector_family else (name, family_key(name))
    if own := next((table.entries[key][-1] for key in keys if key in table.entries), None):
        return own
    written = subject(new.link)
    is_member = written and (written.lower or is_enclosed(written.upper))
    for key in (written.name, sequence_key(written.base)) if written and is_member else ():
        if defined := table.find(key, "definition"):
            return defined
    if not written or len(index_letters(written)) != 1:
        return None
    base = without_indices(written).name
    whole = table.entries.get(base, table.entries.get(family_key(base), [None]))[-1]
    if whole and may_be_array(whole) and (whole.indices or not new.has_axes):
        return whole
    # Rows of X may be declared, with the length that they have.
    matrix = table.find(fonts.plain(base).upper(), "declaration") if new.indices else None
    if matrix and len(sizes := axes(matrix.link.right)) == 2 and new.kind == "declaration":
        return matrix if new.has_axes and axes(new.link.right) != sizes[1:] else None
    return None


def may_be_part(link: Link, table: Table) -> bool:
    """Whether its subject may be an entry, a row or a column. Beside a declared x, a vector x_1
    and a number x_0 are usual names of their own."""
    written = subject(link)
    place = spell(written.lower) if written else ""
    if not written or not re.fullmatch(r"(?:[a-zA-Z\d,* ]|\\cdot|\\bullet)+", place):
        return False
    bases = (written.base, fonts.plain(written.base).upper())
    if any(table.find(base, "definition") for base in bases):
        return place != "0" or texts(link.right) != (r"\mathbb{R}",)
    is_vector = link.sign.text == r"\in" and axes(link.right)
    return bool(re.search(r"[\\*]", place)) or not (is_vector or place == "0")


def restated(link: Link, known: dict[str, Given | None], is_marked: bool) -> AmbiguousError | None:
    """Why the link can be neither a claim nor a new meaning. `is_marked` is for the mark given."""
    for name, old in known.items():
        if old is None:
            continue
        is_other_font = len({each.left[0].font for each in (link, old.link) if each.left}) > 1
        if is_marked and (old.signature or is_other_font):
            continue
        if is_other_font and old.kind != "declaration" and len(link.left) == 1:
            message = f"this may be the name from {old.latex} or a new one: use one font, or mark"
            return AmbiguousError(message + " it {given}", link.sign.offset)
        if (
            is_marked
            and old.kind != "definition"
            and (old.kind != "law" or link.sign.text != r"\in")
        ):
            continue
        if is_marked:
            advice = f"to start anew with {name}, use a block of givens"

        elif None in known.values():
            advice = "write a formula for each name"
        else:
            continue
        return AmbiguousError(
            f"{name} has its meaning from {old.latex}: {advice}", link.sign.offset
        )
    return None


def _counts(definition: Given) -> bool:
    """As S_n := ... does, of which a reader takes S_2 to be a case."""
    written = subject(definition.link)
    return bool(written and spell(written.lower) in tuple("ijklmntNT"))


def _alike(written: Written, link: Link, table: Table) -> Given | None:
    r"""A definition of \varepsilon for \epsilon, of \hat w_\lambda for \hat w, or of a function σ
    for a σ with a range that no standard deviation has; a sample for its order statistic."""

    def without_variant(name: str) -> str:
        return name.replace(r"\var", "\\")

    values = spell(link.right)
    if is_rank(written.lower) or spell(written.lower, bare_words=True) in ("min", "max"):
        laws = (each for each in table.givens if each.kind == "law" and each.base == written.base)
        return next((each for each in laws if each.indices), None)
    is_bounded = link.sign.text == r"\in" and values[0] in "([" and values[1:-1] != r"0,\infty"
    for each in (given for given in table.givens if given.kind == "definition"):
        if each.signature:
            is_alike = is_bounded and each.signature.name == written.name
        else:
            is_unlabelled = written.name == each.base and each.base.startswith(r"\hat")
            is_unlabelled &= not values.startswith(r"\mathbb{R}")
            is_alike = is_unlabelled or without_variant(each.name) == without_variant(written.name)
        if is_alike:
            return each
    return None


def seems_known(link: Link, table: Table, ended: Block) -> AmbiguousError | None:
    """Why a reader may take the declaration of a new name for a claim about an old one."""
    written = subject(link)
    if not written:
        return None
    matrix = table.entries.get(replace(written, primes=0).name, ())
    if written.primes == 1 and len(axes(link.right)) == 2 and any(map(may_be_array, matrix)):
        message = f"{written.name} may be a transpose or a new name: write ^T, or mark it {{given}}"
        return AmbiguousError(message, link.sign.offset)
    vector = table.find(written.name, "declaration")  # in another font
    if vector and axes(link.right) and axes(vector.link.right) not in ([], axes(link.right)):
        message = (
            f"this may be the name from {vector.latex} or a new one: if new, mark it {{given}}"
        )
        return AmbiguousError(message, link.sign.offset)
    says_only_shape = texts(link.right) in ((r"\mathbb{R}",), (r"\mathbb{R}", "^"))
    if alike := _alike(written, link, table):
        message = f"this may be the name from {alike.latex} or a new one: if new, mark it {{given}}"
        return AmbiguousError(message, link.sign.offset)
    for each in () if says_only_shape or not written.lower else table.givens:
        is_relabelled = each.name == written.base and any(token.word for token in written.lower)
        is_case = _counts(each) or is_relabelled and written.base.startswith(r"\hat")
        if each.kind == "definition" and each.base == written.base and is_case:
            message = f"this may be a case of {each.latex} or a new name: if new, mark it {{given}}"
            return AmbiguousError(message, link.sign.offset)
    for latex in () if says_only_shape else reversed(ended):
        for old in (each for each in links_of(latex) if each.sign.text in (":=", "=")):
            if (name := as_name(old.left)) and name.name == written.name and not old.sign.note:
                message = f"{latex} is not in force here: define it again, or mark this {{given}}"
                return AmbiguousError(message, link.sign.offset)
    return None
