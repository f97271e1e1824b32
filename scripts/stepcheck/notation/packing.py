"""A tree as short text and back, for the cache and for other processes."""

from __future__ import annotations

import json
from fractions import Fraction
from typing import Any

from stepcheck.notation import tree
from stepcheck.notation.sizes import Shape, Size
from stepcheck.notation.walk import parts


def packed(claim: tree.Claim) -> str:
    """A list with each distinct node once: its kind, and the numbers of its parts."""
    rows: dict[tuple[type, object], int] = {}  # with the class, or True would be 1
    numbers: dict[int, int] = {}

    def number(node: object) -> int:
        if id(node) not in numbers:
            numbers[id(node)] = rows.setdefault((type(node), row(node)), len(rows))
        return numbers[id(node)]

    def row(node: object) -> object:
        if type(node) is Fraction:
            return "Fraction", node.numerator, node.denominator
        if type(node) is Size:
            return "Size", node.constant, node.terms
        is_plain = node is None or isinstance(node, (str, int))
        return node if is_plain else (type(node).__name__, *map(number, parts(node)))

    number(claim)
    return json.dumps([each for _, each in rows], separators=(",", ":"))


def unpacked(text: str) -> tree.Claim:
    nodes: list[Any] = []
    for row in json.loads(text):
        match row:
            case ["Fraction", numerator, denominator]:
                nodes.append(Fraction(numerator, denominator))
            case ["Size", constant, terms]:
                nodes.append(Size(constant, tuple(map(tuple, terms))))
            case ["tuple", *inside]:
                nodes.append(tuple(nodes[each] for each in inside))
            case [name, *inside]:
                kind = Shape if name == "Shape" else getattr(tree, name)
                nodes.append(kind(*(nodes[each] for each in inside)))
            case _:
                nodes.append(row)
    claim: tree.Claim = nodes[-1]
    return claim
