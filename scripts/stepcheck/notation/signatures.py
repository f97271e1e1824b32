"""f : A → B is a claim if f has a meaning: f is defined on all of A, and its values lie in B."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from stepcheck.notation.model import Block
from stepcheck.notation.scope.givens import is_known_function, links_of
from stepcheck.notation.scope.table import Table
from stepcheck.notation.steps import ALONE, Step
from stepcheck.notation.syntax.links import Link, Qualifiers
from stepcheck.notation.syntax.names import leading_name
from stepcheck.notation.syntax.scanner import scan
from stepcheck.notation.syntax.tokens import Token, Tokens, spell, split, texts


def as_claim(step: Step, table: Table) -> Step:
    """Of a signature such as tanh : R → (0, 1)."""
    name, *domains = split(step.link.left, ":")
    if step.link.sign.text != r"\to" or not domains or not is_known_function(name, table.known):
        return step
    return replace(step, link=_values(step.link, table), given="")


def before(definition: Link, declarations: Block, table: Table) -> Iterator[Step]:
    """Those that a signature turns into when its function is defined."""
    defined = leading_name(definition.left) if definition.sign.text == ":=" else None
    for old in (link for latex in declarations if latex for link in links_of(latex)):
        name, *domains = split(old.left, ":")
        is_own = defined and defined[1] and definition.left[: -len(defined[1])] == name
        if is_own and domains and old.sign.text == r"\to":
            link = _values(replace(old, sign=definition.sign), table)
            yield Step(link, ALONE, spell(old.tokens), "")


def _values(signature: Link, table: Table) -> Link:
    name, domain, *_ = split(signature.left, ":")
    found = leading_name(name)
    own = (
        table.vocabulary.functions.get(found[0].base if found[0].primes else found[0].name)
        if found
        else None
    )
    parameters = [scan(each).tokens for each in own[-1].parameters] if own else [(Token("t"),)]
    sets = split(domain, r"\times")
    if (
        parameters[1:]
        and texts(domain[1:]) == ("^",)
        and spell(domain[1].arguments[0]) == str(len(parameters))
    ):
        sets = [domain[:1]] * len(parameters)
    if len(sets) != len(parameters):
        parameters = [scan(rf"t_{n + 1}").tokens for n in range(len(sets))]
    within = tuple((*e, Token(r"\in"), *s) for e, s in zip(parameters, sets, strict=True))
    listed: Tokens = sum(((Token(","), *each) for each in parameters), ())
    value = (*name, Token("("), *listed[1:], Token(")"))
    sign = Token(r"\in", offset=signature.sign.offset)
    return Link(value, sign, signature.right, Qualifiers((), within, within))
