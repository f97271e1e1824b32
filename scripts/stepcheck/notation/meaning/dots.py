"""Dots, as in x_1 + \\dots + x_N: the terms around them give a pattern, which each must fit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from stepcheck.frozen import Frozen
from stepcheck.notation.errors import AmbiguousError, UnreadableError
from stepcheck.notation.scope.givens import UNWRITTEN
from stepcheck.notation.sizes import Size
from stepcheck.notation.syntax import nodes
from stepcheck.notation.syntax.nodes import Node
from stepcheck.notation.syntax.queries import free_names, ungrouped, unsigned
from stepcheck.notation.tree import Reduction

Pairs = list[tuple[Size, Size]]


class Run(Frozen):
    """The values of `pattern` as `letter` runs through `bounds`; none if all are equal."""

    pattern: Node
    letter: str
    bounds: nodes.Range | None


def _linear(node: Node) -> Size | None:
    match ungrouped(node):
        case nodes.Number(digits) if "." not in digits:
            return Size(int(digits))
        case nodes.Name(name):
            return Size(0, ((name, 1),))
        case nodes.Negative(operand):
            return (size := _linear(operand)) and size.times(-1)
        case nodes.Add(terms):
            sizes = [size for term in terms if (size := _linear(term))]
            return sum(sizes, Size(0)) if len(sizes) == len(terms) else None
    return None


def _node(size: Size, offset: int) -> Node:
    def signed(term: Node, count: int) -> Node:
        return term if count >= 0 else nodes.Negative(term)

    names = [(nodes.Name(name, offset=offset), count) for name, count in size.terms]
    terms = [signed(name, count) for name, count in names for _ in range(abs(count))]
    constant = nodes.Number(str(abs(size.constant)), offset=offset)
    terms += [signed(constant, size.constant)] if size.constant or not terms else []
    return terms[0] if len(terms) == 1 else nodes.Add(tuple(terms), offset=offset)


def _generalise(one: Node, other: Node, letter: str, pairs: Pairs) -> Node | None:
    """The pattern of two terms. `pairs` collects the whole numbers in which they differ."""
    if one == other:
        return one
    first, second = _linear(one), _linear(other)
    if first and second:
        pairs.append((first, second))
        shift = Size(0, ((letter, 1),)) + first - pairs[0][0]
        return _node(shift, one.offset) if first - second == pairs[0][0] - pairs[0][1] else None
    for plain, raised in ((one, other), (other, one)):
        if isinstance(raised, nodes.Power) and plain in (raised.base, nodes.Number("1")):
            spelt = replace(raised, exponent=nodes.Number(str(int(plain == raised.base))))
            one, other = (spelt, other) if plain is one else (one, spelt)
            return _generalise(one, other, letter, pairs)
    if isinstance(one, nodes.Subscripts) and isinstance(other, nodes.Subscripts):
        one, other = replace(one, is_joined=False), replace(other, is_joined=False)
    if len(one.children) != len(other.children) or one.with_children(other.children) != other:
        return None
    both = zip(one.children, other.children, strict=True)
    children = [_generalise(left, right, letter, pairs) for left, right in both]
    return one.with_children([child for child in children if child]) if all(children) else None


def _distance(shown: Node, anchor: Node, pattern: Node, letter: str) -> Size | None:
    """By how much the index of a shown term lies above that of the anchor, if it fits."""
    pairs: Pairs = []
    found = _generalise(anchor, shown, letter, pairs)
    if found and not pairs:
        return Size(0)
    return pairs[0][1] - pairs[0][0] if found == pattern else None


def runs(items: Sequence[Node]) -> list[Node | Run]:
    """The items with each stretch around dots replaced by a run."""
    at = next((n for n, item in enumerate(items) if unsigned(item) == nodes.Dots()), None)
    if at is None:
        return list(items)
    offset = unsigned(items[at]).offset
    if at in (0, len(items) - 1):
        raise UnreadableError("dots need a term before them and one after", offset)
    letter = f"k{UNWRITTEN}{offset}"
    pairs: Pairs = []
    before, after = items[at - 1], items[at + 1]
    pattern = _generalise(before, after, letter, pairs)
    is_signed = isinstance(items[at], nodes.Negative)
    if not pattern or (is_signed and not isinstance(before, nodes.Negative)):
        raise UnreadableError("the terms around these dots show no pattern", offset)
    if counts := (free_names(pattern) - free_names(before)) & set("kmnN"):
        message = f"these dots may run up to {min(counts)} or over its powers: write 1 as a power"
        raise AmbiguousError(message, offset)
    first, last = pairs[0] if pairs else (Size(0), Size(0))
    growth = [count for _, count in (last - first).terms] or [(last - first).constant]
    step = 0 if not pairs else 1 if max(growth) > 0 else -1
    start = at - 1 - _fitting(items[: at - 1][::-1], before, pattern, letter, -step, Size(0))
    end = at + 1 + _fitting(items[at + 2 :], before, pattern, letter, step, last - first)
    first, last = first - Size(step * (at - 1 - start)), last + Size(step * (end - at - 1))
    if step < 0:
        # Count up all the same, so that the order of the terms is kept.
        down = nodes.Add((_node(first + Size(1), offset), _node(Size(0, ((letter, -1),)), offset)))
        pattern, first, last = _replaced(pattern, letter, down), Size(1), first - last + Size(1)
    bounds = nodes.Range(_node(first, offset), _node(last, offset), offset=offset)
    run = Run(pattern, letter, bounds if pairs else None)
    return [*items[:start], run, *runs(items[end + 1 :])]


def _fitting(
    shown: Sequence[Node], anchor: Node, pattern: Node, letter: str, step: int, start: Size
) -> int:
    """How many of the shown terms carry the pattern on. None may fit it at another place."""
    for count, term in enumerate(shown):
        distance = _distance(term, anchor, pattern, letter)
        if distance == start + Size(step * (count + 1)):
            continue
        alike = _distance(unsigned(term), unsigned(anchor), unsigned(pattern), letter)
        if alike is not None and step and (not isinstance(term, nodes.Number) or _linear(anchor)):
            message = "the terms around these dots may go up by one or in another way: write a sum"
            raise AmbiguousError(message, term.offset)
        return count
    return len(shown)


def _replaced(node: Node, letter: str, value: Node) -> Node:
    if node == nodes.Name(letter):
        return value
    return node.with_children([_replaced(each, letter, value) for each in node.children])


def reduced(items: Sequence[Node], operation: Reduction) -> list[Node]:
    found = []
    for item in runs(items):
        if isinstance(item, Run):
            if item.bounds is None:
                raise UnreadableError("nothing shows how many terms these dots stand for")
            binder = nodes.Binder((nodes.Bound(item.letter, item.bounds),))
            item = nodes.Reduce(binder, item.pattern, operation, offset=item.bounds.offset)
        found.append(item)
    return found


def _endless(shown: list[Node], offset: int) -> list[Node]:
    """The last terms of a series show its pattern. Plain numbers take three, or 1/1 + 1/2 might
    go on with 1/4."""
    letter, (*earlier, before, last) = f"k{UNWRITTEN}{offset}", shown
    pairs: Pairs = []
    pattern = _generalise(before, last, letter, pairs)
    if not pattern or not pairs or pairs[0][1] - pairs[0][0] != Size(1):
        raise UnreadableError("the terms before these dots show no pattern: write a sum", offset)
    more = _fitting(earlier[::-1], before, pattern, letter, -1, Size(0))
    if not more and not any(isinstance(e, nodes.Power | nodes.Factorial) for e in last.walk()):
        raise AmbiguousError("two terms do not show how these dots go on: add one", offset)
    bounds = nodes.Range(_node(pairs[0][0] - Size(more), offset), nodes.Infinity(), offset=offset)
    series = nodes.Reduce(nodes.Binder((nodes.Bound(letter, bounds),)), pattern, "sum")
    return [*earlier[: len(earlier) - more], replace(series, offset=offset)]


def _apart(term: Node) -> list[Node]:
    """In a_1 + ... a_n, the last plus sign is left out."""
    match term:
        case nodes.Product((nodes.Dots() as dots, *rest)):
            return [dots, replace(term, factors=tuple(rest)) if rest[1:] else rest[0]]
    return [term]


def in_sum(written: Sequence[Node]) -> list[Node]:
    terms = [each for term in written for each in _apart(term)]
    if len(terms) > 2 and terms[-1] == nodes.Dots() and nodes.Dots() not in terms[:-1]:
        return _endless(terms[:-1], terms[-1].offset)
    for dots, after in zip(terms, terms[1:], strict=False):
        if isinstance(dots, nodes.Dots) and isinstance(after, nodes.Negative):
            raise UnreadableError("the signs around these dots differ", dots.offset)
    return reduced(terms, "sum")


def in_product(factors: Sequence[Node]) -> list[Node]:
    if any(nodes.Dots() in factor.children for factor in factors):
        runs_of = (e.factors if isinstance(e, nodes.Product) else (e,) for e in factors)
        factors = [factor for run in runs_of for factor in run]
    return reduced(factors, "product")
