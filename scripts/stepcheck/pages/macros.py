"""A page's own macros, and `%` comments. Every token stays on the line where it was written."""

from __future__ import annotations

import re
from typing import NamedTuple

from stepcheck.frozen import Frozen
from stepcheck.latex import lex
from stepcheck.pages.model import Line, PageError, Place, Source

MAX_TOKENS = 100_000  # that the macros of one formula may produce
MAX_PAGE_TOKENS = 2_000_000

_DEFINERS = "(?:new|renew|provide)command|DeclareMathOperator|DeclarePairedDelimiter|def|require"
DEFINER = rf"\\(?:{_DEFINERS})(?![A-Za-z])"
_DEFINER = re.compile(DEFINER)
_WORD = re.compile(r"\\[A-Za-z]+")
# After these, a macro is one argument however many tokens it stands for.
_TAKES_ONE = re.compile(r"[_^]|\\(?:(?:wide)?(?:hat|tilde)|bar|overline|vec|sqrt)")


class Token(NamedTuple):
    text: str
    place: Place


class Macro(Frozen):
    body: tuple[str, ...]
    arguments: int = 0
    default: tuple[str, ...] | None = None  # of the first argument, which is then optional
    is_paired: bool = False  # mathtools' brackets, whose call may choose their size


class Macros:
    def __init__(self) -> None:
        self._current: dict[str, Macro] = {}
        self._first: dict[str, Macro] = {}
        self._room = MAX_PAGE_TOKENS

    def rewind(self) -> None:
        """Go back to each macro's first meaning: the front matter may use what the body defines."""
        self._current = dict(self._first)

    def expand(self, source: Source) -> Source:
        """Learn the definitions in `source`, and return the rest with macros replaced."""
        text = source.text
        uses_macro = self._current and not self._current.keys().isdisjoint(_WORD.findall(text))
        if not (uses_macro or "%" in text or _DEFINER.search(text)):
            return source
        pending = _tokens(source)[::-1]
        done: list[Token] = []
        floor = max(0, self._room - MAX_TOKENS)
        while pending:
            token = pending.pop()
            if _DEFINER.fullmatch(token.text):
                self._define(token, pending)
            elif token.text in self._current:
                grouped = bool(done and _TAKES_ONE.fullmatch(done[-1].text))
                pending += reversed(self._replace(token, pending, grouped, floor))
            else:
                done.append(token)
        return _joined(done, source.places[0])

    def _replace(self, call: Token, pending: list[Token], grouped: bool, floor: int) -> list[Token]:
        macro = self._current[call.text]
        if macro.is_paired and not _skip(pending, "*"):
            _optional(call, pending)  # a size such as [\big]; ours always fit what they hold
        arguments = []
        if macro.default is not None:
            given = _optional(call, pending)
            arguments.append(
                [Token(t, call.place) for t in macro.default] if given is None else given
            )
        arguments += [_argument(call, pending) for _ in range(macro.arguments - len(arguments))]
        by_name = {f"#{number}": tokens for number, tokens in enumerate(arguments, 1)}
        result: list[Token] = []
        for text in ("{", *macro.body, "}") if grouped else macro.body:
            tokens = by_name.get(text, [Token(text, call.place)])
            self._room -= max(1, len(tokens))
            if self._room < floor:
                message = f"the macro {call.text} uses itself, or macros produce too much text"
                raise PageError(call.place, message)
            result += tokens
        return result

    def _define(self, definer: Token, pending: list[Token]) -> None:
        starred = _skip(pending, "*")
        name = "".join(_texts(_argument(definer, pending))).strip()
        if definer.text == r"\require":
            return  # MathJax's way to load a package: ours are built in or missing
        if not _WORD.fullmatch(name):
            raise PageError(definer.place, rf"{definer.text} needs a name such as \R")
        if definer.text == r"\DeclarePairedDelimiter":
            left, right = _texts(_argument(definer, pending)), _texts(_argument(definer, pending))
            self._learn(name, Macro((r"\left", *left, "#1", r"\right", *right), 1, is_paired=True))
            return
        count, default = 0, None
        if definer.text == r"\def":
            while _skip(pending, f"#{count + 1}"):
                count += 1
        elif (written := _optional(definer, pending)) is not None:
            digit = "".join(_texts(written)).strip()
            if not re.fullmatch("[0-9]", digit):
                raise PageError(definer.place, f"{name} can take from 0 to 9 arguments")
            count, default = int(digit), _optional(definer, pending)
        body = _texts(_argument(definer, pending))
        if definer.text == r"\DeclareMathOperator":
            body = (r"\operatorname", *("*" if starred else ""), "{", *body, "}")
        if definer.text != r"\providecommand" or name not in self._current:
            self._learn(name, Macro(body, count, None if default is None else _texts(default)))

    def _learn(self, name: str, macro: Macro) -> None:
        self._current[name] = macro
        self._first.setdefault(name, macro)


def ends_in_comment(text: str) -> bool:
    return "%" in text and lex(text)[-1].kind == "comment"


def _tokens(source: Source) -> list[Token]:
    tokens, line = [], 0
    for kind, text, _ in lex(source.text):
        for piece in text if kind == "space" else (text,):  # each line keeps its indentation
            if kind != "comment":
                tokens.append(Token(piece.replace("\n", " "), source.places[line]))
            line += piece.count("\n")
    return tokens


def _texts(tokens: list[Token]) -> tuple[str, ...]:
    return tuple(token.text for token in tokens)


def _skip(pending: list[Token], text: str) -> bool:
    """Drop spaces, then `text` if it comes next."""
    while pending and pending[-1].text.isspace():
        pending.pop()
    return bool(pending and pending[-1].text == text and pending.pop())


def _argument(owner: Token, pending: list[Token]) -> list[Token]:
    if _skip(pending, "{"):
        return _until("}", owner, pending)
    if not pending or pending[-1].text == "}":
        raise PageError(owner.place, f"{owner.text} lacks an argument")
    return [pending.pop()]


def _optional(owner: Token, pending: list[Token]) -> list[Token] | None:
    return _until("]", owner, pending) if _skip(pending, "[") else None


def _until(closer: str, owner: Token, pending: list[Token]) -> list[Token]:
    tokens: list[Token] = []
    depth = 0
    while pending:
        token = pending.pop()
        if token.text == closer and depth == 0:
            return tokens
        depth += (token.text == "{") - (token.text == "}")
        tokens.append(token)
    raise PageError(owner.place, f"an argument of {owner.text} lacks its {closer}")


def _joined(tokens: list[Token], first: Place) -> Source:
    rows: list[tuple[list[str], Place]] = [([], tokens[0].place if tokens else first)]
    for text, place in tokens:
        if place != rows[-1][1]:
            rows.append(([], place))
        row = rows[-1][0]
        if row and text.isalpha() and _WORD.fullmatch(row[-1]):
            row.append(" ")
        row.append(text)
    return Source.of([Line("".join(row), place) for row, place in rows])
