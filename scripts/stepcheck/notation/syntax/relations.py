"""Statements, and the sets and distributions that stand in them."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from stepcheck.notation.errors import AmbiguousError, UnreadableError
from stepcheck.notation.syntax import nodes, spellings
from stepcheck.notation.syntax.chains import (
    as_chain,
    as_ranges,
    dotted_bounds,
    doubt_about_commas,
    doubt_about_decimals,
    has_sign,
    separating_commas,
)
from stepcheck.notation.syntax.names import as_name, is_plain
from stepcheck.notation.syntax.nodes import Node
from stepcheck.notation.syntax.phrases import phrases
from stepcheck.notation.syntax.tokens import (
    Token,
    Tokens,
    cut,
    everywhere,
    find,
    is_enclosed,
    outside_brackets,
    rewritten,
    spell,
    split,
    texts,
)

if TYPE_CHECKING:
    from stepcheck.notation.syntax.parser import Parser

_NUMBER_SETS = {
    r"\mathbb{R}": nodes.Numbers("real"),
    r"\mathbb{Z}": nodes.Numbers("integer"),
    r"\mathbb{N}": nodes.Numbers("natural"),
}
UNPAIRED = "unpaired"  # the note of an arrow whose sides each choose their own sign for ±
_HALF_LINES = {"+": r"\ge", r"\ge0": r"\ge", "0": r"\ge", "++": ">", ">0": ">", "<0": "<"}


def statement(parser: Parser) -> nodes.Statement:
    tokens, offset = parser.tokens, parser.next.offset
    if is_enclosed(tokens) and any(token.is_sign for token in tokens):
        return parser.parse_statement(tokens[1:-1])
    if connectives := find(tokens, spellings.CONNECTIVES):
        if len(connectives) > 1:
            raise AmbiguousError("A ⇒ B ⇒ C may group to the left or right: add brackets", offset)
        if not all(cut(tokens, connectives)):
            message = "an implication needs both of its statements in one formula"
            raise UnreadableError(message, tokens[connectives[0]].offset)
        is_paired = r"\mp" in texts(tokens) or tokens[connectives[0]].note != UNPAIRED
        if is_paired and all(map(has_both_signs, cut(tokens, connectives))):
            return nodes.And(tuple(map(parser.parse_statement, _each_sign(tokens))), offset=offset)
        left, right = map(parser.parse_statement, cut(tokens, connectives))
        return nodes.Connective(left, tokens[connectives[0]].text, right, offset=offset)
    commas = separating_commas(tokens)
    if doubt := doubt_about_commas(tokens, commas):
        raise doubt
    ands, ors = sorted(commas + find(tokens, (r"\land",))), find(tokens, (r"\lor",))
    if ands and ors:
        message = '"A and B or C" may be "(A and B) or C" or "A and (B or C)": add brackets'
        raise AmbiguousError(message, offset)
    if ands or ors:
        parts = tuple(parser.parse_statement(part) for part in cut(tokens, ands or ors) if part)
        return (nodes.And if ands else nodes.Or)(parts, offset=offset)
    chain = as_chain(tokens)
    if counted := re.fullmatch(r"[a-z]=([01]),(?:\d,)+\\dots", spell(tokens)):
        whole = nodes.Numbers("integer", r"\ge" if counted[1] == "0" else ">")
        return nodes.Member((parser.parse(tokens[:1]),), whole, offset=offset)
    if not chain.signs:
        raise UnreadableError(f"a relation is missing: {spell(tokens)}", offset)
    if ranges := as_ranges(tokens):
        bounds = nodes.Range(parser.parse(ranges[0].first), parser.parse(ranges[0].last))
        return nodes.Member(_items(parser, chain.sides[0]), bounds, offset=offset)
    if set(texts(chain.signs)) == {"="} and any(map(has_both_signs, chain.sides[1:-1])):
        return nodes.Or(tuple(map(parser.parse_statement, _each_sign(tokens))), offset=offset)
    links = zip(chain.sides, chain.signs, chain.sides[1:], strict=False)
    parts = tuple(relation(parser, *link) for link in links)
    return parts[0] if len(parts) == 1 else nodes.And(parts, offset=offset)


def relation(
    parser: Parser, left: Tokens, sign: Token, right: Tokens, is_whole: bool = False
) -> nodes.Statement:
    """`is_whole` says that it is a step by itself, and no part of an implication or a condition."""
    text, offset = sign.text, sign.offset
    if left and (said := phrases(sign, right)):
        if any(each.is_only_given for each in said):
            raise UnreadableError(f'"{sign.word}" cannot be checked: mark it {{given}}', offset)
        items = _items(parser, left)
        found = [
            nodes.Property(e.name, items, *map(parser.parse, e.maths), offset=offset) for e in said
        ]
        return found[0] if len(found) == 1 else nodes.And(tuple(found), offset=offset)
    if text == r"\is":
        message = f'"{sign.word}" cannot be checked: write a relation, or put the whole remark'
        raise UnreadableError(rf"{message} inside \text{{...}}", offset)
    if text not in spellings.RELATIONS:
        raise UnreadableError(f"the relation {spell((sign,))} cannot be checked", offset)
    if not left or not right:
        raise UnreadableError(f"{text} has nothing on its {'right' if left else 'left'}", offset)
    if text in (r"\in", r"\notin"):
        items, domain = _items(parser, left), number_set(parser, right)
        return nodes.Member(items, domain, text == r"\notin", offset=offset)
    if text == r"\sim" and not sign.note:
        subject, *known = split(left, r"\mid", "|") if len(find(left, ("|",))) < 2 else [left]
        after = tuple(item for each in known for item in _items(parser, each))
        return nodes.Distributed(parser.parse(subject), law(parser, right), after, offset=offset)
    if text == r"\leftarrow" and not is_whole:
        message = "an update is no statement: give it a formula of its own, and go on with ="
        raise UnreadableError(message, offset)
    if text in (":=", "=:", r"\sim"):
        raise UnreadableError(f"{text} cannot stand inside another statement", offset)
    if text == r"\Perp":
        subjects = (*_items(parser, left), *_items(parser, right))
        if len(subjects) > 2:
            raise UnreadableError(r"write u, v, w \text{ are independent}", offset)
        return nodes.Property("independent", subjects, offset=offset)
    if has_both_signs(left + right):
        pairs = zip(_each_sign(left), _each_sign(right), strict=True)
        parts = tuple(relation(parser, one, sign, other) for one, other in pairs)
        is_choice = _is_choice(left, sign, right, is_whole)
        return (nodes.Or if is_choice else nodes.And)(parts, offset=offset)
    is_list = text != "=" and find(left, (",",))
    subjects = _items(parser, left) if is_list else (parser.parse(left),)
    parts = tuple(
        nodes.Compare(each, text, parser.parse(right), offset=offset) for each in subjects
    )
    return parts[0] if len(parts) == 1 else nodes.And(parts, offset=offset)


def has_both_signs(tokens: Tokens) -> bool:
    return any(token.text in (r"\pm", r"\mp") for token in everywhere(tokens))


def _each_sign(tokens: Tokens) -> tuple[Tokens, Tokens]:
    def choose(signs: dict[str, str]) -> Tokens:
        return rewritten(tokens, lambda t: replace(t, text=signs.get(t.text, t.text)))

    return choose({r"\pm": "+", r"\mp": "-"}), choose({r"\pm": "-", r"\mp": "+"})


def _is_choice(left: Tokens, sign: Token, right: Tokens, is_whole: bool) -> bool:
    """x = 1 ± 2 and |x| = ±x hold for one of the signs, and (x ± y)² = ... for each."""
    doubled, other = (left, right) if has_both_signs(left) else (right, left)
    if has_both_signs(other):
        return False
    is_leading = doubled[0].text in (r"\pm", r"\mp") and not has_both_signs(doubled[1:])
    is_name = is_plain(other) and other[0].is_name
    is_outside = has_both_signs(tuple(doubled[at] for at in outside_brackets(doubled)))
    if is_leading and is_whole and not any(t.is_name and not t.word for t in everywhere(other)):
        raise AmbiguousError(r"this side has one value: choose a sign for \pm", sign.offset)
    if sign.text == "=" and (is_name or is_leading or (is_outside and not is_whole)):
        return True
    if sign.text == "=" and is_whole:
        return False
    raise AmbiguousError(r"\pm may mean both signs or one of them: write it out", sign.offset)


def _items(parser: Parser, tokens: Tokens) -> tuple[Node, ...]:
    if doubt := doubt_about_decimals(tokens, find(tokens, (",",))):
        raise doubt
    return tuple(map(parser.parse, split(tokens, ",")))


def number_set(parser: Parser, tokens: Tokens) -> Node:
    """A set of numbers, vectors or matrices, or the solutions of a problem."""
    parser = parser.inner(tokens)
    offset = parser.next.offset
    if parser.next.word.startswith("arg"):
        return parser.whole()
    if (kind := parser.next.text) in (spellings.RANDOM, spellings.RANDOM_VECTORS, spellings.EVENTS):
        values = number_set(parser, tokens[1:]) if tokens[1:] else None
        return nodes.Chance(kind, values, offset=offset)
    if kind == spellings.SUBSETS:
        if not isinstance(whole := number_set(parser, tokens[1:]), nodes.Range):
            raise UnreadableError(r"an index set is a subset of \{1, \dots, N\}", offset)
        return nodes.Subsets(whole, offset=offset)
    if kind == r"\partial" and isinstance(value := parser.parse(tokens[1:]), nodes.Apply):
        return nodes.Subgradients(value, offset=offset)
    if _is_index_set(parser, tokens):
        return parser.whole()
    if unions := find(tokens, (r"\cup",)):
        if find(tokens, (r"\setminus",)):
            raise AmbiguousError(
                r"\cup or \setminus may come first: write only one of them", offset
            )
        return nodes.Union(tuple(number_set(parser, e) for e in cut(tokens, unions)), offset=offset)
    if removed := find(tokens, (r"\setminus",))[-1:]:
        kept, others = (number_set(parser, part) for part in cut(tokens, removed))
        return nodes.Without(kept, others, offset=offset)
    end = next((at for at in find(tokens, ("_", "^"))), len(tokens))
    parser.position = end
    lower, upper = parser.scripts()
    if parser.next is not parser.end:
        raise parser.unexpected()
    restriction = spell(lower)
    if texts(tokens[:end]) == (r"\mathbb{S}",) and upper and restriction in ("", "+", "++"):
        return nodes.Symmetric(parser.parse(upper), len(restriction), offset=offset)
    node = _plain_set(parser, tokens[:end])
    if texts(upper) == ("+",):
        restriction, upper = restriction or ">0", ()
    if restriction:
        if not isinstance(node, nodes.Numbers) or restriction not in _HALF_LINES:
            raise UnreadableError(f"cannot read the set {spell(tokens)}", offset)
        is_positive = restriction == "+" and node.kind != "real"
        if is_positive and node.kind == "integer":
            raise AmbiguousError(r"this may be \mathbb{N} or \mathbb{N}_0", offset)
        half = ">" if is_positive else _HALF_LINES[restriction]
        node = nodes.Numbers("real" if node.kind == "real" else "integer", half, offset=offset)
    if not upper:
        return node
    sizes = tuple(parser.parse(size) for size in split(upper, r"\times"))
    if len(sizes) > 2:
        raise UnreadableError("an array has at most two axes", offset)
    return nodes.Arrays(node, sizes, offset=offset)


def _is_index_set(parser: Parser, tokens: Tokens) -> bool:
    """Whether it starts with a name from the givens, or selects by a condition."""
    if tokens and tokens[0].is_name and tokens[0].text not in _NUMBER_SETS:
        return parser.vocabulary.reads(parser.vocabulary.name_at(tokens, 0)[0])
    return is_enclosed(tokens, r"\{") and has_sign(tokens[1:-1])


def maps(parser: Parser, domain: Tokens, codomain: Tokens) -> nodes.Maps:
    domains = tuple(number_set(parser, each) for each in split(domain, r"\times"))
    return nodes.Maps(domains, number_set(parser, codomain), offset=parser.next.offset)


def _plain_set(parser: Parser, tokens: Tokens) -> Node:
    offset, found = tokens[0].offset if tokens else parser.next.offset, texts(tokens)
    if len(found) == 1 and found[0] in _NUMBER_SETS:
        return replace(_NUMBER_SETS[found[0]], offset=offset)
    if found == (r"\emptyset",):
        return nodes.Union((), offset=offset)
    inside = tokens[1:-1]
    if is_enclosed(tokens, r"\{") and not has_sign(inside):
        if start := re.fullmatch(r"(0,1,(?:2,(?:3,)?)?|1,2,(?:3,)?)\\dots", spell(inside)):
            return nodes.Numbers("integer", ">" if start[1][0] == "1" else r"\ge", offset=offset)
        if bounds := dotted_bounds(inside):
            return nodes.Range(parser.parse(bounds[0]), parser.parse(bounds[1]), offset=offset)
        items = [
            each
            for item in split(inside, ",", ";")
            for each in (_each_sign(item) if has_both_signs(item) else (item,))
        ]
        return nodes.Finite(tuple(map(parser.parse, items)), offset=offset)
    ends = split(inside, ",", ";")
    if len(ends) == 1 and is_enclosed(tokens, "[") and as_name(inside):
        return nodes.Range(nodes.Number("1"), parser.parse(inside), offset=offset)
    if len(ends) == 2 and found[0] in ("(", "[", "]") and found[-1] in (")", "]", "["):
        closed = ("[" if found[0] == "[" else "(") + ("]" if found[-1] == "]" else ")")
        return nodes.Interval(parser.parse(ends[0]), parser.parse(ends[1]), closed, offset=offset)
    raise UnreadableError(f"cannot read the set {spell(tokens)}", offset)


def law(parser: Parser, tokens: Tokens) -> nodes.Law:
    offset = tokens[0].offset if tokens else parser.next.offset
    if texts(tokens[:1]) == (r"\chi",) and len(below := find(tokens, ("_",))) == 1:
        freedom = tokens[below[0]].arguments[0]
        tokens = (*tokens[: below[0]], *tokens[below[0] + 1 :], Token("("), *freedom, Token(")"))
    start = next((at for at, token in enumerate(tokens) if token.text in spellings.BRACKETS), 0)
    if texts(tokens[:start]) in (("N", "_"), (r"\mathcal{N}", "_")):
        plain = law(parser, (tokens[0], *tokens[start:]))
        return replace(plain, size=parser.parse(tokens[1].arguments[0]))
    name = spell(tokens[:start], bare_words=True)
    values = tokens[start + 1 : -1] if is_enclosed(tokens[start:]) else tokens[start:]
    if spellings.LAWS.get(name) == "uniform" and is_enclosed(values, r"\{"):
        if not isinstance(whole := number_set(parser, values), nodes.Range):
            raise UnreadableError(r"write the values of this law as \{1, \dots, N\}", offset)
        return nodes.Law("uniform", (whole,), offset=offset)
    if name not in spellings.LAWS and spell(tokens[:start]) in parser.vocabulary.functions:
        return nodes.Law("density", (parser.parse(tokens),), offset=offset)
    if name not in spellings.LAWS or not is_enclosed(tokens[start:], tokens[start].text):
        known = ", ".join(dict.fromkeys(spellings.LAWS.values()))
        raise UnreadableError(f"{spell(tokens)} is none of the known laws: {known}", offset)
    parameters = tuple(parser.parse(item) for item in split(tokens[start + 1 : -1], ",", ";"))
    if spellings.LAWS[name] == "chi-squared" and len(parameters) == 1:
        halves = (nodes.Quotient(e, nodes.Number("2")) for e in (*parameters, nodes.Number("1")))
        return nodes.Law("gamma", tuple(halves), offset=offset)
    return nodes.Law(spellings.LAWS[name], parameters, offset=offset)
