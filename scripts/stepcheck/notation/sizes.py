"""Symbolic sizes and shapes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from stepcheck.frozen import Frozen


class Size(Frozen, order=True):
    """A whole number plus whole multiples of integer symbols, such as d + 1. It is at least 1."""

    constant: int
    terms: tuple[tuple[str, int], ...] = ()

    def __add__(self, other: Size) -> Size:
        counts = Counter(dict(self.terms))
        counts.update(dict(other.terms))
        terms = tuple(sorted((name, count) for name, count in counts.items() if count))
        return Size(self.constant + other.constant, terms)

    def __sub__(self, other: Size) -> Size:
        return self + other.times(-1)

    def times(self, factor: int) -> Size:
        terms = tuple((name, count * factor) for name, count in self.terms if factor)
        return Size(self.constant * factor, terms)

    def value(self, values: Mapping[str, int]) -> int:
        return self.constant + sum(count * values[name] for name, count in self.terms)


class Shape(NamedTuple):
    """Everything is a matrix: a vector has one column, and a number is 1 by 1."""

    rows: Size
    columns: Size


ONE = Size(1)
SCALAR = Shape(ONE, ONE)


def size_latex(size: Size) -> str:
    terms = [
        {1: "", -1: "-"}.get(count, str(count)) + ("?" if name.startswith("?") else name)
        for name, count in sorted(size.terms, key=lambda term: -term[1])
    ]
    terms += [str(size.constant)] if size.constant or not terms else []
    return "+".join(terms).replace("+-", "-")


def shape_latex(shape: Shape) -> str:
    sides = [size_latex(size) for size in shape]
    return r" \times ".join(f"({side})" if re.search("[+-]", side) else side for side in sides)
