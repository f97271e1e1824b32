"""Subscripts, superscripts and the other signs that follow a factor."""

from __future__ import annotations

from typing import TYPE_CHECKING

from stepcheck.notation.errors import AmbiguousError, UnreadableError
from stepcheck.notation.syntax import nodes
from stepcheck.notation.syntax.nodes import Node
from stepcheck.notation.syntax.queries import is_inverse
from stepcheck.notation.syntax.tokens import Tokens, is_enclosed, spell, split, texts

if TYPE_CHECKING:
    from stepcheck.notation.syntax.parser import Parser

_WHOLE_AXIS = (":", r"\cdot", "*")
_TRANSPOSES = ("T", r"\top")


def postfix(parser: Parser, base: Node) -> Node:
    sign = parser.take()
    if sign.text == "!":
        if isinstance(base, nodes.Factorial):
            raise AmbiguousError("n!! may be a double factorial or (n!)!", sign.offset)
        return nodes.Factorial(base, offset=sign.offset)
    if sign.text == r"\%":
        return nodes.Percent(base, offset=sign.offset)
    if sign.text == "'":
        return nodes.Prime(base, offset=sign.offset)
    is_set = isinstance(base, nodes.Group) and "=" in texts(sign.arguments[0])
    if sign.text == "_" and is_set and parser.next.text == "^":
        return between(parser, base, sign.arguments[0], parser.script("^"), is_delimited=True)
    if sign.text == "_":
        return indexed(parser, base, sign.arguments[0])
    is_power = isinstance(base, nodes.Power) and not is_inverse(base)
    if is_power and spell(sign.arguments[0]) not in _TRANSPOSES:
        raise AmbiguousError("a^b^c may be (a^b)^c or a^{(b^c)}: add brackets", sign.offset)
    return scripted(parser, base, parser.script("_"), sign.arguments[0])


def between(parser: Parser, body: Node, lower: Tokens, upper: Tokens, is_delimited: bool) -> Node:
    ends = [split(each, "=") for each in (lower, upper)]
    names = {spell(name) for *names, _ in ends for name in names}
    if len(names) > 1:
        raise UnreadableError("write these limits as x = a and b", lower[0].offset)
    first, last = (parser.parse(each[-1]) for each in ends)
    return nodes.Between(body, "".join(names), first, last, is_delimited, offset=body.offset)


def scripted(parser: Parser, base: Node, lower: Tokens, upper: Tokens) -> Node:
    """Apply both scripts. The subscript goes first, so that x_i^2 is the square of an entry."""
    label = texts(upper).index(")") + 1 if is_enclosed(upper[:3]) else len(upper)
    if isinstance(base, nodes.Name) and is_enclosed(upper[:label]):
        base = nodes.Upper(base, parser.parse(upper[1 : label - 1]), offset=base.offset)
        return scripted(parser, base, lower, upper[label:]) if lower or upper[label:] else base
    if not lower:
        return raised(parser, base, upper)
    entry = indexed(parser, base, lower)
    if not upper:
        return entry
    node = raised(parser, entry, upper)
    is_of_matrices = isinstance(node, nodes.Transpose | nodes.Pseudoinverse)
    if isinstance(entry, nodes.Index) and (is_of_matrices or texts(upper) == ("-", "1")):
        # Whether A^T_{ij} is an entry of A^T or of A is for the shapes to say.
        return nodes.Stacked(node, entry, offset=base.offset)
    return node


def raised(parser: Parser, base: Node, upper: Tokens) -> Node:
    found, offset = texts(upper), upper[0].offset if upper else base.offset
    if len(found) == 1 and found[0] in _TRANSPOSES:
        return nodes.Transpose(base, found[0] == "T", offset=offset)
    if found in (("+",), (r"\dagger",)):
        return nodes.Pseudoinverse(base, found == ("+",), offset=offset)
    if len(found) == 2 and found[1] in _TRANSPOSES:
        if found[0] in ("+", r"\dagger"):
            return raised(parser, raised(parser, base, upper[:1]), upper[1:])
        if found[0] == "-":
            return nodes.Transpose(base, found[1] == "T", is_inverted=True, offset=offset)
    if found == (r"\complement",):
        return nodes.Complement(base, offset=offset)
    if found == ("*",):
        raise UnreadableError("a star belongs to a name: declare or define that name", offset)
    if found == (r"\odot",) and isinstance(base, nodes.Number):
        return nodes.Degrees(base, offset=offset)
    if found[:1] == (r"\odot",):
        return nodes.Entrywise(base, parser.parse(upper[1:]), "^", offset=offset)
    return nodes.Power(base, parser.parse(upper), offset=offset)


def indexed(parser: Parser, base: Node, lower: Tokens) -> Node:
    if texts(lower) == ("+",) and isinstance(base, nodes.Group):
        return nodes.Call("max", (nodes.Number("0"), base), offset=base.offset)
    return nodes.Index(base, subscripts(parser, lower), offset=base.offset)


def is_rank(lower: Tokens) -> bool:
    """As the subscripts of X_{(n)} and x_{[1]} are."""
    return len(lower) == 3 and (is_enclosed(lower) or is_enclosed(lower, "["))


def subscripts(parser: Parser, lower: Tokens) -> nodes.Subscripts:
    if is_rank(lower):
        message = "this may be an order statistic or an entry: drop the brackets, or define it"
        raise AmbiguousError(message, lower[0].offset)
    items = split(lower, ",", r"\times")
    if texts(lower).count("x") == 1 and lower[0].text == "(":
        items = split(lower, "x")
    is_joined = len(items) == 1 and len(lower) == 2
    is_joined &= all(t.is_digit or t.is_name or t.text in _WHOLE_AXIS for t in lower)
    if is_joined:
        items = [lower[:1], lower[1:]]
    children = tuple(
        nodes.WholeAxis() if len(item) == 1 and item[0].text in _WHOLE_AXIS else parser.parse(item)
        for item in items
    )
    is_shape = len(split(lower, r"\times")) == 2
    return nodes.Subscripts(children, is_joined, is_shape, offset=parser.next.offset)
