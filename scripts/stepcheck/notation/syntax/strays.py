"""Finds the relation signs that no step accounts for."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from stepcheck.notation.errors import UnreadableError
from stepcheck.notation.syntax import spellings
from stepcheck.notation.syntax.names import is_plain
from stepcheck.notation.syntax.systems import is_piecewise
from stepcheck.notation.syntax.tokens import (
    Token,
    Tokens,
    closing,
    find,
    relation_signs,
    spell,
    split,
)

_BETWEEN_EVENTS = (",", ";", ":", "|", r"\mid", r"\land", r"\lor", r"\cap", r"\cup")


def stated_signs(tokens: Tokens, is_term: bool) -> Iterator[Token]:
    """All signs but those that state nothing: in a subscript, as below a sum; in the argument of
    a function such as P; and in the conditions of a case distinction. If the whole formula is a
    term, so are [y \\ne z] and \\{x : x > 0\\}."""
    quiet: list[bool] = []  # for each open bracket
    yield from _misplaced(tokens)
    yield from _divides(tokens) if is_term else ()
    for before, token in zip((Token(""), *tokens), tokens, strict=False):
        if token.text in spellings.OPENERS:
            is_function = before.is_name and before.word in ("", "Prob", *spellings.OPERATORS)
            is_argument = is_function or before.is_script or before.text in ("1", r"\mathbf{1}")
            is_set = is_term and token.text in ("[", r"\{") and not _is_identity(tokens[1:-1])
            quiet.append(is_argument or is_set or token.text == r"\llbracket")
        elif token.text in spellings.CLOSERS:
            quiet = quiet[:-1]
        elif token.text in (r"\\", r"\layout"):
            quiet = [False] * len(quiet)
        elif token.is_sign and not any(quiet) and token.text != r"\is":
            yield token
        for argument in _stating_arguments(token):
            yield from stated_signs(argument, is_term)


def _divides(tokens: Tokens) -> Iterator[Token]:
    """The bar of 3 | n states something, and that of Y | X does not."""
    match split(tokens, r"\mid"):
        case [(first, *_) as left, (_, *_) as right] if first.is_digit or spell(right).isdigit():
            doubt = "divisibility cannot be checked: write an equation, or mark it {stated}"
            yield replace(tokens[len(left)], doubt=doubt)


def _misplaced(tokens: Tokens) -> Iterator[Token]:
    """In P(X < 1 = 0.5) and Var(X = 2), the bracket has closed too late."""
    for at, (before, opener) in enumerate(pairwise(tokens), 1):
        if opener.text not in ("(", "[") or not before.is_name:
            continue
        with suppress(UnreadableError):
            parts = split(tokens[at + 1 : closing(tokens, at)], *_BETWEEN_EVENTS)
            takes_numbers = (
                before.text in ("E", r"\mathbb{E}") or before.word in spellings.OPERATORS
            )
            for part in parts:
                signs = [part[each] for each in relation_signs(part)]
                is_event = not takes_numbers or before.word in ("P", "Pr") or part is not parts[0]
                yield from (each for each in signs[is_event:] if each.text in ("=", r"\approx"))


def _stating_arguments(token: Token) -> list[Tokens]:
    if is_piecewise(token) and "matrix" not in token.text:
        rows = (split(row, "&") for row in split(token.arguments[0], r"\\"))
        return [cells[-1] if _is_heading(cells[0]) else cells[0] for cells in rows]
    return [] if token.text == "_" else list(token.arguments)


def _is_identity(tokens: Tokens) -> bool:
    """An indicator or a set has a plain side, as [h(x) = y] does."""
    sides = split(tokens, "=")
    return (
        len(sides) > 1 and not find(tokens, (":", r"\mid", "|")) and not any(map(is_plain, sides))
    )


def _is_heading(cell: Tokens) -> bool:
    return len(cell) == 1 and cell[0].word.endswith((":", ")"))
