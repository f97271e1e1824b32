"""LaTeX to tokens. Every lexeme becomes a token or a part of one, unless `spellings` lists it as
typography. Braces that take no argument are that too: a reader cannot see them, so
`\\mathbf{y-X}w` is y - Xw.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from stepcheck.latex import Lexeme, lex
from stepcheck.notation import limits
from stepcheck.notation.syntax import groups, notes, spellings, words
from stepcheck.notation.syntax.tokens import (
    Token,
    Tokens,
    doubted,
    everywhere,
    rewritten,
    spell,
    texts,
)

COMPUTED = r"\computed"  # holds the number that a snippet gave for a \val

_LIGATURES = {
    ("[", r"\!", "["): r"\llbracket",
    ("]", r"\!", "]"): r"\rrbracket",
    (":", "="): ":=",
    ("=", ":"): "=:",
    ("&", "l", "t", ";"): "&lt;",
    ("&", "g", "t", ";"): "&gt;",
    (">", "="): r"\ge",
    ("<", "="): r"\le",
    (".", ".", "."): r"\dots",
    ("{", ",", "}"): "{,}",
    (r"\perp", r"\!", r"\!", r"\!", r"\perp"): r"\Perp",
    (r"\perp", r"\!", r"\!", r"\perp"): r"\Perp",
} | {(command, "*"): command for command in (r"\operatorname", r"\tag", r"\hspace")}
_LIGATURE_STARTS = {parts[0] for parts in _LIGATURES}
_ARITY = {"^": 1, "_": 1, r"\frac": 2, r"\binom": 2, r"\substack": 1}
_LAYOUTS = re.compile(
    r"align(?:ed)?(?:at)?|flalign|[lr]?gather(?:ed)?|split|equation|multlined?"
    r"|eqnarray|displaymath|subequations"
)
_OPTION = re.compile(r"\[(?:[tbclr0-4]|tb|lr|HTML|RGB|rgb|gray)\]")
_SIDED = {"|": (r"\lvert", r"\rvert"), r"\|": (r"\lVert", r"\rVert")}
_FALLING = re.compile(r"\s*\{?\s*\\underline")
_SPACES_IN_A_GAP = 3
_NARROW = re.compile(r"\s*(?:-.*|0?\.[0-5]\d*\s*e[mx]|[0-5](?:\.\d*)?\s*(?:pt|mu)|[01]\s*mm)\s*")


class Scanned(NamedTuple):
    tokens: Tokens
    notes: tuple[Tokens, ...]  # the relations that stand above or below a term or a sign


@lru_cache(maxsize=4096)
def scan(latex: str) -> Scanned:
    """Raises only past a limit. Whatever else is wrong stays in the tokens, for the parser."""
    if len(latex) > limits.LENGTH:  # the Python in a \val is not read here
        length = sum(1 if each.kind == "value" else len(each.text) for each in lex(latex))
        limits.require_within(length, limits.LENGTH, "characters in a formula", 0)
    scanner = _Scanner(latex)
    tokens = _lone_bars_as_given(groups.settled(scanner.sequence(until=None)))
    return Scanned(tokens, tuple(scanner.notes))


def _lone_bars_as_given(tokens: Tokens) -> Tokens:
    """The \\lvert of p(y \\lvert x) opens nothing."""
    found, opened = list(tokens), list[int]()
    for at, token in enumerate(tokens):
        if token.arguments:
            found[at] = replace(token, arguments=tuple(map(_lone_bars_as_given, token.arguments)))
        elif token.text in spellings.OPENERS:
            opened.append(at)
        elif token.text in spellings.CLOSERS and opened:
            inner = opened.pop()
            if tokens[inner].text == r"\lvert" and token.text in (")", "]") and opened:
                found[inner] = replace(tokens[inner], text=r"\mid")
                opened.pop()
    return tuple(found)


def _symbols(latex: str) -> Iterator[tuple[str, int, int]]:
    """Each symbol in its normal spelling, with its start and end."""
    lexemes = [each for each in lex(latex) if each.kind not in ("space", "comment")]
    position = 0
    while position < len(lexemes):
        first = lexemes[position]
        text, length = {"row": r"\\", "value": r"\val"}.get(first.kind, first.text), 1
        if text in _LIGATURE_STARTS:
            text, length = _ligature(lexemes[position : position + 5], latex)
        position += length
        yield spellings.ALIASES.get(text, text), first.start, lexemes[position - 1].end


def _ligature(ahead: list[Lexeme], latex: str) -> tuple[str, int]:
    written, start = tuple(lexeme.text for lexeme in ahead), ahead[0].start
    for parts, text in _LIGATURES.items():
        if written[: len(parts)] == parts:
            is_in_number = re.fullmatch(r"\d\{,\}\d", latex[max(start - 1, 0) : start + 4])
            if text != "{,}" or is_in_number:
                return text, len(parts)
    return written[0], 1


def _in_font(tokens: Tokens, font: str) -> Tokens:
    if font == r"\boldsymbol" and texts(tokens) == ("1",):
        return (replace(tokens[0], text=r"\mathbf{1}"),)
    return tuple(replace(token, font=font) if token.is_name else token for token in tokens)


class _Scanner:
    def __init__(self, latex: str) -> None:
        self.latex = latex
        self.pending = list(_symbols(latex))[::-1]
        self.start = self.position = 0  # of the symbol that was taken last, and after it
        self.depth = 0
        self.notes: list[Tokens] = []

    def peek(self) -> str:
        return self.pending[-1][0] if self.pending else ""

    def take(self) -> str:
        if not self.pending:
            return ""
        symbol, self.start, self.position = self.pending.pop()
        return symbol

    def raw_argument(self) -> str:
        if self.take() != "{":
            return self.latex[self.start : self.position]
        begin, depth = self.position, 1
        while depth and (symbol := self.take()):
            depth += (symbol == "{") - (symbol == "}")
        return self.latex[begin : self.position if depth else self.start]

    def skip_option(self) -> None:
        """One that only places or colours, such as the [t] of aligned."""
        ahead = "".join(symbol for symbol, *_ in self.pending[:-7:-1])
        if option := _OPTION.match(ahead):
            del self.pending[-option.end() :]

    def content(self) -> Tokens:
        """An argument that stays in its line, so that its groups depend on what stands round it."""
        return () if self.peek() in ("", "}") else self.item()

    def argument(self) -> Tokens:
        return groups.settled(self.content())

    def sequence(self, until: str | None) -> Tokens:
        tokens: list[Token] = []
        spaces = 0
        while (symbol := self.peek()) and symbol != until:
            if symbol in spellings.SPACES:
                spaces += bool(self.take())
                continue
            if symbol == r"\bf" and self.take():
                return (*tokens, *_in_font(self.sequence(until), spellings.FONTS[symbol]))
            if symbol == r"\cal" and self.take():
                letters = (
                    replace(t, text=rf"\mathcal{{{t.text}}}") if t.is_letter else t
                    for t in self.sequence(until)
                )
                return (*tokens, *letters)
            if spaces >= _SPACES_IN_A_GAP and tokens:
                tokens.append(Token(r"\quad", offset=self.start, span=(self.start, self.position)))
            for token in self.item():
                if tokens and tokens[-1].word == "arg" and token.word in ("min", "max"):
                    span = (tokens.pop().span[0], token.span[1])
                    token = replace(words.word(f"arg{token.word}"), offset=span[0], span=span)
                is_spaced = spaces and not groups.is_mark(token)
                tokens.append(replace(token, spaced=True) if is_spaced else token)
                spaces = 0
        if until and not self.take():
            tokens.append(Token("{", offset=self.position, span=(self.position, self.position)))
        for infix, command in ((r"\over", r"\frac"), (r"\choose", r"\binom")):
            if infix in (found := texts(tuple(tokens))):
                at, span = found.index(infix), (tokens[0].span[0], tokens[-1].span[1])
                halves = tuple(map(groups.settled, (tuple(tokens[:at]), tuple(tokens[at + 1 :]))))
                return (Token(command, halves, offset=span[0], span=span),)
        return tuple(tokens)

    def item(self) -> Tokens:
        """The tokens of the next command or group, spanning all of its source."""
        symbol = self.take()
        start = self.start
        self.depth += 1
        limits.require_within(self.depth, limits.NESTING, "levels of nesting", start)
        result = self.expand(symbol)
        self.depth -= 1
        if isinstance(result, Token):
            return (replace(result, offset=start, span=(start, self.position)),)
        tokens = list(result)
        if shown := [at for at, token in enumerate(tokens) if not groups.is_mark(token)]:
            first, last = shown[0], shown[-1]
            tokens[first] = replace(tokens[first], span=(start, tokens[first].span[1]))
            tokens[last] = replace(tokens[last], span=(tokens[last].span[0], self.position))
        return tuple(tokens)

    def expand(self, symbol: str) -> Token | Tokens:
        if symbol == "{":
            return self.sequence(until="}")
        if symbol in _ARITY:
            return self.command(symbol)
        if symbol in spellings.SUPERSCRIPTS or symbol in spellings.SUBSCRIPTS:
            return self.unicode_script(symbol)
        if self.latex.startswith(r"\qquad", self.start):
            return (Token(symbol, offset=self.start, span=(self.start, self.position)),) * 2
        if symbol == r"\odot" and self.latex.startswith((r"\circ", "∘"), self.start):
            return Token(symbol, note=spellings.RING)
        if not symbol.startswith("\\"):
            return Token(symbol)
        if symbol in spellings.WITH_OPTION:
            self.skip_option()
        if symbol in spellings.IGNORED or symbol in spellings.SPACES:
            return ()
        if symbol in spellings.IGNORED_WITH_ARGUMENT or symbol == r"\textcolor":
            self.raw_argument()
            return self.content() if symbol == r"\textcolor" else ()
        if symbol in spellings.WRAPPERS:
            return self.content()
        if spellings.SIZED.fullmatch(symbol):
            return self.sized_bracket(symbol)
        if symbol in spellings.NAMED_OPERATORS:
            return words.word(symbol[1:])
        if symbol in (r"\underbrace", r"\overbrace", r"\underset", r"\overset"):
            return self.annotated(symbol)
        for read in (self.worded, self.styled):
            if (found := read(symbol)) is not None:
                return found
        return self.structure(symbol)

    def command(self, symbol: str) -> Token | Tokens:
        is_falling = symbol == "^" and _FALLING.match(self.latex, self.position)
        arguments = tuple(self.argument() for _ in range(_ARITY[symbol]))
        if is_falling:
            return Token(
                symbol, arguments, doubt="a falling factorial is not read: write n!/(n-k)!"
            )
        if symbol == "^" and set(texts(arguments[0])) == {"'"}:
            return arguments[0]
        if symbol == r"\substack":
            return tuple(replace(t, text=",") if t.text == r"\\" else t for t in arguments[0])
        return Token(symbol, arguments)

    def unicode_script(self, symbol: str) -> Token:
        is_upper = symbol in spellings.SUPERSCRIPTS
        table = spellings.SUPERSCRIPTS if is_upper else spellings.SUBSCRIPTS
        script = [Token(table[symbol], offset=self.start)]
        while self.peek() in table:
            script.append(Token(table[self.take()], offset=self.start))
        return Token("^" if is_upper else "_", (tuple(script),))

    def sized_bracket(self, size: str) -> Token:
        if (bracket := self.take()) == "{":
            bracket, _ = self.take(), self.take() if self.peek() == "}" else ""
        opens, closes = size.endswith(("left", "l")), size.endswith(("right", "r"))
        if bracket == ".":
            return Token(r"\left." if opens else r"\right.")
        if bracket in _SIDED and (opens or closes):
            return Token(_SIDED[bracket][closes])
        return Token({"<": r"\langle", ">": r"\rangle"}.get(bracket, bracket))

    def worded(self, symbol: str) -> Token | Tokens | None:
        """A command whose argument is no maths."""
        if symbol in (r"\ref", r"\eqref"):
            return Token(r"\text", word=f"({self.raw_argument()})")
        if symbol == r"\hspace":
            return () if _NARROW.fullmatch(self.raw_argument()) else Token(r"\quad")
        if symbol == r"\tag":
            if words.holds_sign(tag := self.raw_argument()):
                self.notes.append((replace(words.hidden(tag), offset=self.start),))
            return ()
        if symbol not in spellings.TEXT:
            return None
        if not (content := self.raw_argument()).strip():
            return ()
        token = words.text(content)
        return replace(token, font=spellings.FONTS.get(symbol, "")) if token.is_letter else token

    def styled(self, symbol: str) -> Token | Tokens | None:
        """A font, an accent, a box or a stroke, with its argument."""
        if symbol in spellings.CANCELS or symbol == r"\boxed":
            content = self.content()
            if symbol != r"\boxed" and any(token.is_sign for token in content):
                return doubted(groups.settled(content), r"a sign is struck out: write \ne")
            return groups.marked(content)
        if symbol in spellings.FONTS or symbol in spellings.UPRIGHT:
            return self.in_font(symbol, self.content())
        if symbol not in spellings.ALPHABETS and symbol not in spellings.ACCENTS:
            return None
        content = self.argument()
        if any(token.is_sign for token in everywhere(content)):
            return Token(symbol, (content,), doubt=f"a relation sign cannot stand in {symbol}")
        # The hat in \hat{y_i} sits on y; the bar in \overline{x^2} does not sit on x alone.
        is_split = symbol in spellings.ACCENTS and texts(content[1:]) == ("_",)
        base = content[:1] if is_split else content
        token = Token(f"{symbol}{{{spell(base)}}}", font=base[0].font if base else "")
        return (replace(token, offset=self.start), *content[1:]) if is_split else token

    def in_font(self, symbol: str, content: Tokens) -> Token | Tokens:
        is_word = len(content) > 1 and all(token.is_letter or token.word for token in content)
        if symbol in spellings.UPRIGHT and is_word:
            return words.word(spell(content, bare_words=True))
        font = spellings.FONTS.get(symbol, "")
        if font == r"\vec" and sum(token.is_name for token in content) > 1:
            return doubted(groups.settled(content), "an arrow can stand above one letter only")
        content = _in_font(content, font) if font else content
        return groups.marked(content) if font == r"\underline" else content

    def annotated(self, symbol: str) -> Tokens:
        if symbol.endswith("brace"):
            content = self.content()
            has_note = self.peek() == ("_" if symbol == r"\underbrace" else "^")
            note = self.argument() if has_note and self.take() else ()
        else:
            note, content = self.argument(), self.content()
        tokens, claim = notes.noted(symbol, content, note)
        self.notes += [claim] if claim else []
        return tokens

    def structure(self, symbol: str) -> Token | Tokens:
        if symbol == r"\begin":
            return self.environment()
        if symbol == COMPUTED:
            return rewritten(self.argument(), lambda token: replace(token, is_computed=True))
        if symbol in spellings.LABELLED_ARROWS and self.peek() == "{":
            tokens, claim = notes.noted(r"\overset", (self.arrow(symbol),), self.argument())
            self.notes += [claim] if claim else []
            return tokens
        if symbol == r"\not":
            negated = self.take()
            return Token({"=": r"\ne", r"\in": r"\notin"}.get(negated, rf"\not {negated}"))
        if symbol == r"\sqrt":
            degree = self.sequence(until="]") if self.peek() == "[" and self.take() else ()
            radicand = self.argument()
            if degree:
                return Token(r"\root", (groups.settled(degree), radicand))
            return Token(symbol, (radicand,))
        return Token(symbol, is_computed=symbol == r"\val")

    def arrow(self, symbol: str) -> Token:
        span = (self.start, self.position)
        return Token(spellings.LABELLED_ARROWS[symbol], offset=self.start, span=span)

    def environment(self) -> Token | Tokens:
        name = self.raw_argument()
        if name.endswith(("ed", "edat", "array", "matrix*")):
            self.skip_option()
        name = name.removesuffix("*")
        if name in ("array", "alignat", "alignedat"):
            self.raw_argument()
        body = self.sequence(until=r"\end")
        self.raw_argument()
        if _LAYOUTS.fullmatch(name):
            return (Token(r"\layout", span=(0, 0)), *body, Token(r"\layout", span=(0, 0)))
        return Token(rf"\begin{{{name}}}", (groups.settled(body),))
