"""New names under the braces of one formula: the same name stands for the same term, and u' for
the derivative of u."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from stepcheck.notation.model import Doubt
from stepcheck.notation.scope.table import Table
from stepcheck.notation.steps import Step
from stepcheck.notation.syntax.names import as_name
from stepcheck.notation.syntax.notes import UNWRITTEN_SIGN
from stepcheck.notation.syntax.tokens import Token, Tokens, everywhere, spell


def tied(steps: list[Step], table: Table) -> Iterator[Step]:
    labels = [e.link for e in steps if e.link.sign.note == UNWRITTEN_SIGN]
    terms = {e.right: e.left for e in reversed(labels) if is_new_name(e.right, table)}
    for step in steps:
        label = step.link.right
        is_label = step.link.sign.note == UNWRITTEN_SIGN and label in terms
        if is_label and (meant := _meant(label, step.link.left, terms)):
            link = replace(step.link, sign=replace(step.link.sign, note=""), right=meant)
            advice = f"{spell(label)} is {spell(meant)} here: correct it, or take another label"
            step = replace(step, link=link, doubt=Doubt(advice))
        yield step


def _meant(label: Tokens, own: Tokens, terms: dict[Tokens, Tokens]) -> Tokens:
    if terms[label] != own:
        return terms[label]
    plain = terms.get(label[:-1], ()) if label[-1].text == "'" else ()
    variables = {token.text for token in everywhere(plain)} & set("tuvxyz")
    return (Token("("), *plain, Token(")"), label[-1]) if variables in ({"x"}, {"t"}) else ()


def is_new_name(tokens: Tokens, table: Table) -> bool:
    """Beside u := x^2, a reader takes u' for its derivative, and σ for the root of a σ^2."""
    name = as_name(tokens)
    if not name or table.find(replace(name, primes=0).name, "definition"):
        return False
    if table.vocabulary.knows(replace(name, upper=(Token("2"),)).name):
        return False
    return not table.vocabulary.knows(name.name) and name.base not in ("I", r"\chi")
