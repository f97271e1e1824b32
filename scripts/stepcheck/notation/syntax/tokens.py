"""Tokens, and ways to look at a run of them."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterator
from dataclasses import field, replace

from stepcheck.frozen import Frozen
from stepcheck.notation.errors import AmbiguousError, UnreadableError
from stepcheck.notation.syntax import spellings


class Token(Frozen):
    """A symbol in its normal spelling, with the arguments that it takes in braces."""

    text: str
    arguments: tuple[Tokens, ...] = ()
    word: str = field(default="", compare=False)  # the letters of \text{...} and the like
    offset: int = field(default=0, compare=False)
    span: tuple[int, int] = field(default=(0, 0), compare=False)  # with its fonts and wrappers
    spaced: bool = field(default=False, compare=False)  # a space such as \, precedes it
    font: str = field(default="", compare=False)  # of a name
    note: str = field(default="", compare=False)  # the words above or below a relation sign
    is_computed: bool = field(default=False, compare=False)  # it comes from a \val
    doubt: str = field(default="", compare=False)  # why no step that holds it can be read

    @property
    def is_digit(self) -> bool:
        return len(self.text) == 1 and self.text in "0123456789"

    @property
    def is_letter(self) -> bool:
        return len(self.text) == 1 and self.text.isascii() and self.text.isalpha()

    @property
    def is_name(self) -> bool:
        command = self.text.partition("{")[0]
        is_decorated = command in spellings.ACCENTS or command in spellings.ALPHABETS
        is_styled = command in spellings.FONTS.values()  # a word, or a name that its font tells
        return self.is_letter or self.text in spellings.GREEK or is_decorated or is_styled

    @property
    def is_relation(self) -> bool:
        """Whether it is or may be a relation sign, supported or not."""
        if self.text in spellings.RELATIONS or self.text in (r"\is", r"\hidden"):
            return True
        is_other = spellings.OTHER_RELATIONS.fullmatch(self.text) is not None
        return is_other and self.text not in spellings.CONNECTIVES

    @property
    def is_sign(self) -> bool:
        """A relation sign or an arrow."""
        return self.is_relation or self.text in spellings.CONNECTIVES

    @property
    def is_script(self) -> bool:
        return self.text in ("^", "_", "'")


Tokens = tuple[Token, ...]


def texts(tokens: Tokens) -> tuple[str, ...]:
    return tuple(token.text for token in tokens)


def spell(tokens: Tokens, bare_words: bool = False, fonts: bool = False) -> str:
    """The tokens as LaTeX again."""
    latex = ""
    for token in tokens:
        piece = token.text
        if token.word and (bare_words or not token.is_name):
            piece = token.word if bare_words else rf"\text{{ {token.word} }}"
        elif piece == r"\root":
            piece = rf"\sqrt[{spell(token.arguments[0])}]{{{spell(token.arguments[1])}}}"
        elif environment := piece.partition(r"\begin")[2]:
            piece += rf"{spell(token.arguments[0])}\end{environment}"
        else:
            piece += "".join(f"{{{spell(each, bare_words, fonts)}}}" for each in token.arguments)
        if fonts and token.font:
            piece = f"{token.font}{{{piece}}}"
        needs_gap = piece[:1].isalpha() and re.search(r"\\[a-zA-Z]+$", latex[-30:])
        latex += f" {piece}" if needs_gap else piece
    return latex


def everywhere(tokens: Tokens) -> Iterator[Token]:
    """The tokens and all those in their arguments."""
    for token in tokens:
        yield token
        for argument in token.arguments:
            yield from everywhere(argument)


def rewritten(tokens: Tokens, change: Callable[[Token], Token]) -> Tokens:
    """With the change made to each token, also in the arguments."""
    return tuple(
        change(replace(t, arguments=tuple(rewritten(each, change) for each in t.arguments)))
        if t.arguments
        else change(t)
        for t in tokens
    )


def doubted(tokens: Tokens, doubt: str) -> Tokens:
    return tuple(replace(token, doubt=token.doubt or doubt) for token in tokens)


def first_doubt(tokens: Tokens) -> AmbiguousError | None:
    return next((AmbiguousError(t.doubt, t.offset) for t in everywhere(tokens) if t.doubt), None)


def outside_brackets(tokens: Tokens) -> list[int]:
    """The positions that no pair of brackets encloses. A bracket with no partner hides nothing."""
    positions: list[int] = []
    opened: list[int] = []
    for position, token in enumerate(tokens):
        if token.text in spellings.CLOSERS and opened:
            del positions[opened.pop() :]
            continue
        if token.text in spellings.OPENERS:
            opened.append(len(positions))
        positions.append(position)
    return positions


def find(tokens: Tokens, wanted: Container[str] | Callable[[Token], bool]) -> list[int]:
    """The positions of the wanted tokens outside brackets."""
    if callable(wanted):
        return [at for at in outside_brackets(tokens) if wanted(tokens[at])]
    return [at for at in outside_brackets(tokens) if tokens[at].text in wanted]


def cut(tokens: Tokens, positions: list[int]) -> list[Tokens]:
    """The runs between the tokens at `positions`."""
    bounds = zip([-1, *positions], [*positions, len(tokens)], strict=True)
    return [tokens[before + 1 : after] for before, after in bounds]


def split(tokens: Tokens, *separators: str) -> list[Tokens]:
    return cut(tokens, find(tokens, separators))


def relation_signs(tokens: Tokens) -> list[int]:
    return find(tokens, lambda token: token.is_relation)


def closing(tokens: Tokens, opening: int) -> int:
    """The position of the bracket that closes the one at `opening`."""
    depth = 0
    for position in range(opening, len(tokens)):
        text = tokens[position].text
        depth += (text in spellings.OPENERS) - (text in spellings.CLOSERS)
        if depth == 0:
            return position
    raise UnreadableError(f"{tokens[opening].text} is never closed", tokens[opening].offset)


def is_enclosed(tokens: Tokens, opener: str = "(") -> bool:
    """Whether one pair of brackets holds all the tokens."""
    if len(tokens) < 2 or tokens[0].text != opener or tokens[-1].text not in spellings.CLOSERS:
        return False
    inner = tokens[1:-1]
    return not find(inner, spellings.OPENERS | spellings.CLOSERS)
