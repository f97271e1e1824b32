"""A chain of relations, such as a = b <= c, with what is said of it after its last side."""

from __future__ import annotations

from dataclasses import replace

from stepcheck.frozen import Frozen
from stepcheck.notation.errors import AmbiguousError, NotationError
from stepcheck.notation.syntax import spellings
from stepcheck.notation.syntax.tokens import (
    Token,
    Tokens,
    cut,
    find,
    is_enclosed,
    relation_signs,
    spell,
    split,
    texts,
)


class Range(Frozen):
    """`i = 1, \\dots, N`."""

    letter: str
    first: Tokens
    last: Tokens


class Chain(Frozen):
    sides: tuple[Tokens, ...]
    signs: Tokens
    qualifiers: tuple[Tokens, ...] = ()  # each follows "for", "if" or "for all", or is a range
    remark: Tokens = ()  # words beside it, which say nothing to the checker
    error: NotationError | None = None  # spoils its last step
    row_ends: tuple[int, ...] = ()  # offsets

    def row_of(self, token: Token) -> int:
        return sum(end < token.offset for end in self.row_ends)


def joined(start: Tokens, rest: Tokens, is_parted: bool) -> Tokens:
    """Two terms with a gap or the end of a row between them need not be a product."""
    if is_parted and _ends_term(start) and not _joins_term(rest[0]):
        doubt = r"the gap may part two terms or join two factors: write a comma or \cdot"
        rest = (replace(rest[0], doubt=rest[0].doubt or doubt), *rest[1:])
    return start + rest


def _ends_term(tokens: Tokens) -> bool:
    last = next((token for token in reversed(tokens) if not token.is_script), Token(""))
    is_named = last.is_name and last.word not in spellings.OPERATORS
    return is_named or last.is_digit or last.text in spellings.CLOSERS or bool(last.arguments)


def _joins_term(token: Token) -> bool:
    starts_term = token.is_name or token.is_digit or token.text in (*spellings.OPENERS, r"\frac")
    return not starts_term or token.text == "d"  # as in dx


def as_chain(tokens: Tokens) -> Chain:
    """Split at the implications if there are any, else at the relation signs."""
    positions = find(tokens, spellings.CONNECTIVES)
    if not positions and relation_signs(tokens):
        positions = find(tokens, (r"\lor",))[:1] or relation_signs(tokens)
    return Chain(tuple(cut(tokens, positions)), tuple(tokens[at] for at in positions))


def has_sign(tokens: Tokens) -> bool:
    return bool(find(tokens, lambda token: token.is_sign))


def is_comparison(signs: Tokens) -> bool:
    return bool(signs) and set(texts(signs)) <= {"=", "<", ">", r"\le", r"\ge"}


def dotted_bounds(tokens: Tokens) -> tuple[Tokens, Tokens] | None:
    """The ends of `1, \\dots, N` or `1, 2, \\dots, N`."""
    items = split(tokens, ",")
    if len(items) == 1 and len(ends := split(tokens, r"\dots")) == 2:
        return (ends[0], ends[1]) if all(ends) else None
    if len(items) < 3 or texts(items[-2]) != (r"\dots",):
        return None
    shown = [spell(item) for item in items[:-2]]
    if len(shown) > 1:
        if not (len(shown[0]) == 1 and items[0][0].is_digit):
            return None
        if shown != [str(int(shown[0]) + step) for step in range(len(shown))]:
            return None
    return items[0], items[-1]


def as_ranges(tokens: Tokens) -> tuple[Range, ...]:
    """`i, j = 1, \\dots, N` or `i \\in \\{1, \\dots, N\\}`; nothing if it is something else."""
    chain = as_chain(tokens)
    if texts(chain.signs) == (r"\in",) and is_enclosed(chain.sides[1], r"\{"):
        bounds = dotted_bounds(chain.sides[1][1:-1])
    else:
        bounds = dotted_bounds(chain.sides[1]) if texts(chain.signs) == ("=",) else None
    letters = split(chain.sides[0], ",")
    if not bounds or not all(len(letter) == 1 and letter[0].is_letter for letter in letters):
        return ()
    if not find(chain.sides[1], (",",)) and find(chain.sides[1], spellings.SUM_SIGNS):
        return ()
    return tuple(Range(letter[0].text, *bounds) for letter in letters)


def separating_commas(tokens: Tokens) -> list[int]:
    """The commas between two relations, as opposed to those in `a, b > 0` or `1, \\dots, N`."""
    commas = find(tokens, (",", ";"))
    items = cut(tokens, commas)
    signed = [bool(relation_signs(item)) for item in items]
    last_signed = max((number for number, is_so in enumerate(signed) if is_so), default=0)
    separating = []
    has_relation = False
    for number, comma in enumerate(commas[:last_signed]):
        has_relation |= signed[number]
        ahead = [texts(item) for item in items[number : number + 3]]
        is_listing = (r"\dots",) in ahead[:2] or (
            (r"\dots",) in ahead and all(token.is_digit for token in items[number + 1])
        )
        if has_relation and not is_listing:
            separating.append(comma)
            has_relation = False
    return separating


def doubt_about_decimals(tokens: Tokens, commas: list[int]) -> AmbiguousError | None:
    for comma in (at for at in commas if 0 < at < len(tokens) - 1 and tokens[at].text == ","):
        before, after = tokens[comma - 1], tokens[comma + 1]
        if before.is_digit and after.is_digit and after.offset - before.offset == 2:
            message = "this comma may be a decimal comma or end an item: write 1{,}5 or 1\\,000"
            return AmbiguousError(message, tokens[comma].offset)
    return None


def doubt_about_commas(tokens: Tokens, commas: list[int]) -> AmbiguousError | None:
    """Why the commas might not separate relations after all."""
    doubt = doubt_about_decimals(tokens, commas)
    return doubt or (_doubt_about_bounds(tokens, commas[0]) if commas else None)


def _doubt_about_bounds(tokens: Tokens, comma: int) -> AmbiguousError | None:
    """`0 < a, b < 1` may bound both names on both sides."""
    before, after = as_chain(tokens[:comma]), as_chain(tokens[comma + 1 :])
    if len(before.signs) != 1 or not after.signs:
        return None
    directions = {sign.text in ("<", r"\le") for sign in (before.signs[0], after.signs[0])}
    if {before.signs[0].text, after.signs[0].text} - {"<", r"\le", ">", r"\ge"}:
        return None
    inner = (before.sides[1], after.sides[0])
    if len(directions) == 2 or not all(side and _is_symbol(side) for side in inner):
        return None
    if any(token.is_name for token in before.sides[0]):
        return None
    return AmbiguousError(
        f"{spell(tokens)} may bound both names on both sides, or each on one side: "
        "write each relation in full",
        tokens[comma].offset,
    )


def _is_symbol(side: tuple[Token, ...]) -> bool:
    return side[0].is_name and texts(side[1:]) in ((), ("_",))
