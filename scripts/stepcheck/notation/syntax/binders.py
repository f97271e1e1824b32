"""What stands below a sum, a maximum or an expectation."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from stepcheck.notation.errors import UnreadableError
from stepcheck.notation.syntax import nodes, relations
from stepcheck.notation.syntax.chains import as_chain, as_ranges, separating_commas
from stepcheck.notation.syntax.names import as_name, is_label, is_unnamed_law, run_name
from stepcheck.notation.syntax.nodes import Node
from stepcheck.notation.syntax.queries import free_names, name_of
from stepcheck.notation.syntax.tokens import (
    Token,
    Tokens,
    cut,
    find,
    is_enclosed,
    spell,
    split,
    texts,
)

if TYPE_CHECKING:
    from stepcheck.notation.syntax.parser import Parser

_SIDES: dict[str, Literal[-1, 0, 1]] = {
    r"\to": 0,
    **dict.fromkeys((r"\downarrow", r"\searrow", "^{+}", "+"), 1),
    **dict.fromkeys((r"\uparrow", r"\nearrow", "^{-}", "-"), -1),
}


def binder(parser: Parser, lower: Tokens, upper: Tokens) -> nodes.Binder:
    offset = lower[0].offset if lower else parser.next.offset
    if not lower:
        raise UnreadableError("the index or variable below this sign is missing", offset)
    head, *conditions = split(lower, ":", r"\mid")
    head, *others = cut(head, separating_commas(head))
    bound = _bound(parser, head, upper)
    if bound is None:
        if upper:
            raise UnreadableError("write the limits as i = 1 below and N above", offset)
        return _implied(parser, lower, offset)
    for other in others:
        more = _bound(parser, other, ()) if find(other, (r"\in",)) else None
        bound += more or []
        conditions += [] if more else [other]
    return nodes.Binder(tuple(bound), tuple(map(parser.parse_statement, conditions)), offset=offset)


def _names(tokens: Tokens) -> list[str] | None:
    if texts(tokens[:1]) == (r"\Delta",) and len(tokens) == 2 and tokens[1].is_name:
        return [run_name(tokens)]
    if len(tokens) == 2 and set(texts(tokens)) < set("ijkl") and tokens[0] != tokens[1]:
        return list(texts(tokens))
    items = [as_name(item) for item in split(tokens[1:-1] if is_enclosed(tokens) else tokens, ",")]
    if not all(item and is_label(item.upper) for item in items):
        return None
    return [item.name for item in items if item]


def _bound(parser: Parser, head: Tokens, upper: Tokens) -> list[nodes.Bound] | None:
    chain, offset = as_chain(head), head[0].offset if head else 0
    signs, names = texts(chain.signs), _names(chain.sides[0])
    domain: Node | None = None
    if ranges := as_ranges(head):
        domain = _range(parser, ranges[0].first, ranges[0].last)
    elif signs == (r"\le", r"\le") and not upper:
        names = _names(chain.sides[1])
        domain = replace(_range(parser, chain.sides[0], chain.sides[2]), is_between=True)
    elif signs == ("=",) and upper:
        domain, upper = _range(parser, chain.sides[1], upper), ()
    elif signs == (r"\in",):
        domain = relations.number_set(parser, chain.sides[1])
    elif signs:
        return None
    elif upper:
        domain, upper = _range(parser, (Token("1"),), upper), ()
    if upper or not names:
        return None
    return [nodes.Bound(name, domain, offset=offset) for name in names]


def _range(parser: Parser, first: Tokens, last: Tokens) -> nodes.Range:
    return nodes.Range(parser.parse(first), parser.parse(last), offset=parser.next.offset)


def _implied(parser: Parser, lower: Tokens, offset: int) -> nodes.Binder:
    """A bare condition: `j \\ne i`, `1 \\le i < j \\le N` or `\\|w\\| = 1`."""
    chain = as_chain(lower)
    signs = texts(chain.signs)
    domain = None
    if len(signs) == 3 and signs[0] == signs[2] == r"\le":
        domain = _range(parser, chain.sides[0], chain.sides[3])
        lower = (*chain.sides[1], chain.signs[1], *chain.sides[2])
    condition = parser.parse_statement(lower)
    free = free_names(condition)
    names = dict.fromkeys(name for name in map(name_of, condition.walk()) if name in free)
    bound = tuple(nodes.Bound(name, domain, offset=offset) for name in names)
    return nodes.Binder(bound, (condition,), is_implied=domain is None, offset=offset)


def unwritten(body: Node, parser: Parser, ends: tuple[Tokens, Tokens], offset: int) -> nodes.Binder:
    """A sum sign with no index runs over a subscript that follows it."""
    domain = _range(parser, *ends) if all(ends) else None
    letters = free_names(body, only_indices=True) - parser.vocabulary.names
    bound = tuple(nodes.Bound(letter, domain, offset=offset) for letter in sorted(letters))
    return nodes.Binder(bound, is_implied=True, offset=offset)


def without_outcome_set(lower: Tokens, parser: Parser) -> Tokens:
    """The sum over x in an undeclared set X is over all outcomes of the distributions."""
    name, *sets = split(lower, r"\in")
    is_open = len(sets) == len(sets[0]) == 1 and sets[0][0].is_name if sets else False
    is_set = is_open and sets[0][0].text.startswith(r"\mathcal")
    is_of_outcomes = is_set and not parser.vocabulary.knows(sets[0][0].text)
    return name if is_of_outcomes and parser.vocabulary.distributions else lower


def weight_below(lower: Tokens, parser: Parser) -> Node | None:
    """The p(x) of E_{x ~ p}, if p is a distribution."""
    found = texts(lower)
    is_plain = len(found) == 3 or found[3:] == ("(", *found[:1], ")")
    if not (is_plain and found[1] == r"\sim" and found[2] in parser.vocabulary.distributions):
        return None
    return parser.parse((lower[2], Token("("), lower[0], Token(")")))


def refuse_outcome_as_number(binder: nodes.Binder, body: Node, parser: Parser) -> None:
    """An outcome is read as the number of an entry, so it may not stand as a number itself."""
    if not parser.vocabulary.distributions:
        return
    entries = [
        each
        for each in body.walk()
        if isinstance(each, nodes.Index) and name_of(each.base) in parser.vocabulary.distributions
    ]
    for name in {each.name for each in binder.bound if each.domain is None}:
        within, everywhere = (
            sum(part == nodes.Name(name) for root in roots for part in root.walk())
            for roots in (entries, [body])
        )
        if 0 < within < everywhere:
            message = f"{name} may stand only in a distribution here: give it a range"
            raise UnreadableError(message, binder.offset)


def set_of(parser: Parser, inside: Tokens, offset: int) -> Node:
    """Some indices, as in \\{i : x_i > 0\\}, or an event, as in \\{X > 0\\}."""
    bars = find(inside, (":", r"\mid")) or find(inside, ("|",))
    bound = _bound(parser, inside[: bars[0]], ()) if bars and bars[0] else None
    if not bound or bound[1:]:
        return nodes.Event(parser.parse_event(inside), offset=offset)
    holds = nodes.Indicator(parser.parse_event(inside[bars[0] + 1 :]), offset=offset)
    return nodes.Selection(nodes.Binder(tuple(bound), offset=offset), holds, offset=offset)


def limit(parser: Parser, below: Tokens, body: Node, offset: int) -> nodes.Limit:
    """`x \\to 0^+` or `x \\downarrow 0`."""
    arrows = find(below, lambda token: token.text in _SIDES and token.is_relation)
    names = _names(below[: arrows[0]]) if len(arrows) == 1 else None
    if not names or names[1:]:
        raise UnreadableError(r"write the variable of a limit and its point as x \to a", offset)
    point, side = below[arrows[0] + 1 :], _SIDES[below[arrows[0]].text]
    last = spell(point[-1:])
    if point[1:] and last in _SIDES and not side:
        point, side = point[:-1], _SIDES[last]
    variable = nodes.Binder((nodes.Bound(names[0], offset=offset),), offset=offset)
    return nodes.Limit(variable, body, parser.parse(point), side, offset=offset)


def random_variables(parser: Parser, lower: Tokens) -> tuple[nodes.Random, ...]:
    """`x, y`, `(x, y) \\sim P` or `x \\sim \\mathcal{N}(0, 1)`."""
    variables, law_name = [], ""
    names, *law = split(lower, r"\sim")
    if len(law) == 1 and is_unnamed_law(law[0]) and not parser.vocabulary.knows(law[0][0].text):
        lower, law_name = names[1:-1] if is_enclosed(names) else names, spell(law[0])
    for item in split(lower, ","):
        subject, *law = split(item, r"\sim")
        name = as_name(subject)
        if not name or len(law) > 1:
            message = "only random variables can stand here; define a name such as E_{in} with :="
            raise UnreadableError(message, lower[0].offset)
        own = relations.law(parser, law[0]) if law else None
        variables.append(nodes.Random(name.name, own, law_name, offset=item[0].offset))
    return tuple(variables)
