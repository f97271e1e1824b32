"""Cuts a display into rows and cells, and says which rows LaTeX would number."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from stepcheck.frozen import Frozen
from stepcheck.latex import Lexeme
from stepcheck.render.cursor import Cursor, TexError

NUMBERED_BY_ROW = ("align", "alignat", "flalign", "gather", "eqnarray")
NUMBERED_ONCE = ("equation", "multline")
_INNER = ("aligned", "alignedat", "gathered", "multlined")  # these take a position: [t]
_LINES = {*NUMBERED_BY_ROW, *NUMBERED_ONCE, *_INNER, "split", "displaymath", "subequations"}
_BETWEEN_ROWS = (r"\intertext", r"\shortintertext")
_NOTES = {r"\tag", r"\label", r"\nonumber", r"\notag", *_BETWEEN_ROWS}
_PUNCTUATION = {*".,;:，。；", r"\,", r"\;", "\\ "}
_MAY_HAVE_LAYOUT = re.compile(r"&|\\(?:\\|begin|cr|newline|tag|label|no[nt])")


class Cell(NamedTuple):
    latex: str
    offset: int  # in the formula


class Tag(NamedTuple):
    text: str  # LaTeX in text mode
    has_brackets: bool = True

    def __str__(self) -> str:
        return f"({self.text})" if self.has_brackets else self.text


@dataclass
class Row:
    """A row that `is_counted` takes the page's next number."""

    cells: list[Cell]
    is_counted: bool = False
    tag: Tag | None = None
    labels: list[str] = field(default_factory=list)
    words_above: str = ""  # LaTeX in text mode


class Layout(Frozen):
    """`subequations` has the labels of that environment, if it stands round the rows."""

    rows: list[Row]
    subequations: list[str] | None = None


class _Note(NamedTuple):
    command: str
    argument: str
    offset: int


@lru_cache(maxsize=5_000)
def layout(latex: str) -> Layout:
    r"""The lines of a display. A matrix or a case distinction stays whole.

    >>> [[cell.latex for cell in row.cells] for row in layout(r"a&=b\\&=c").rows]
    [['a', '=b'], ['', '=c']]
    """
    if not _MAY_HAVE_LAYOUT.search(latex):
        return Layout([Row([Cell(latex, 0)])])
    whole, notes = _without_notes(latex)
    names, body, punctuation = _unwrapped(whole)
    table = body.table()
    if len(table) > 1 and len(table[-1]) == 1 and not table[-1][0].peek():
        table.pop()
    rows = [Row([Cell(str(cell), cell.offset) for cell in cells]) for cells in table]
    last = rows[-1].cells.pop()
    rows[-1].cells.append(Cell(last.latex + punctuation, last.offset))
    if "eqnarray" in names or "eqnarray*" in names:
        rows = [Row(_joined(row.cells)) for row in rows]
    if "subequations" not in names:
        return Layout(_noted(rows, notes, names, latex))
    shared = [note for note in notes if note.command == r"\label" and note.offset < body.offset]
    rows = _noted(rows, notes[len(shared) :], names, latex)
    return Layout(rows, [note.argument for note in shared])


def words_of(text: str) -> list[str]:
    r"""Text in pieces between which a line may break, as it cannot in MathML.

    >>> words_of(r"so $a + b$ is \emph {not odd}")
    ['so', '$a + b$', 'is', '\\emph {not odd}']
    """
    cursor, cuts, in_maths = Cursor.over(text), [0], False
    for position in cursor.outermost():
        kind, written, start = cursor.lexemes[position]
        in_maths ^= written in ("$", r"\(", r"\)")
        if kind == "space" and not in_maths and cursor.lexemes[position - 1].kind != "word":
            cuts.append(start)
    return [text[start:end].strip() for start, end in pairwise([*cuts, len(text)]) if start < end]


def skip_position(name: str, body: Cursor) -> None:
    """Take what follows the start of an environment and is no part of the formula."""
    if name in (*_INNER, "array"):
        any(body.skip("[", letter, "]") for letter in "tbc")
    if name.removesuffix("*") in ("alignat", "alignedat") and not str(body.argument()).isdecimal():
        raise body.error(rf"\begin{{{name}}} takes its number of columns first, such as {{2}}.")


def _without_notes(latex: str) -> tuple[Cursor, list[_Note]]:
    """Spaces stand in their place, so that all offsets and lines stay."""
    whole, notes = Cursor.over(latex), []
    lexemes, characters = whole.lexemes, list(latex)
    for position in [n for n, each in enumerate(lexemes) if each.text in _NOTES]:
        kind, text, start = lexemes[position]
        if kind == "space" or (text in _BETWEEN_ROWS and not _starts_row(lexemes, position)):
            continue
        rest = whole.between(position + 1, whole.end)
        command = text + "*" * (text == r"\tag" and rest.skip("*"))
        argument = "" if text in (r"\nonumber", r"\notag") else str(rest.argument())
        notes.append(_Note(command, argument.strip(), start))
        characters[start : rest.offset] = re.sub(".", " ", latex[start : rest.offset])
        for blank in range(position, rest.position):
            lexemes[blank] = Lexeme("space", " ", lexemes[blank].start)
    whole.latex = "".join(characters)
    return whole, notes


def _starts_row(lexemes: list[Lexeme], position: int) -> bool:
    before = (lexemes[n].kind for n in reversed(range(position)) if lexemes[n].kind != "space")
    return next(before, "") == "row"


def _unwrapped(whole: Cursor) -> tuple[list[str], Cursor, str]:
    """The environments round all the lines, their body, and the punctuation after them."""
    names, body, punctuation = [], whole, ""
    while (rest := body.copy()).skip(r"\begin") or rest.skip(r"\displaystyle", r"\begin"):
        name, inside = rest.environment()
        if name.removesuffix("*") not in _LINES:
            break
        if name in (*NUMBERED_BY_ROW, *NUMBERED_ONCE) and rest.peek() == r"\begin":
            raise rest.error(f"Write one {name} in a formula, or one align with a row for each.")
        after = (rest.lexemes[position] for position in rest.outermost())
        if not all(each.kind == "space" or each.text in _PUNCTUATION for each in after):
            break
        skip_position(name, inside)
        names.append(name)
        body, punctuation = inside, str(rest) + punctuation
    return names, body, punctuation


def _joined(cells: list[Cell]) -> list[Cell]:
    """eqnarray gives the relation a column of its own."""
    rest = cells[1:]
    return [cells[0], Cell(" ".join(c.latex for c in rest), rest[0].offset)] if rest else cells


def _noted(rows: list[Row], notes: list[_Note], names: list[str], latex: str) -> list[Row]:
    outer = next((name for name in names if name != "subequations"), "")
    # The rows of a split are one equation, also in an align.
    is_one = outer in NUMBERED_ONCE or (outer in NUMBERED_BY_ROW and names[-1] != outer)
    for row in rows[-1:] if is_one else rows:
        row.is_counted = is_one or outer in NUMBERED_BY_ROW
    starts = [row.cells[0].offset for row in rows[1:]]
    for command, argument, offset in notes:
        own = rows[bisect_right(starts, offset)]
        row = rows[-1] if is_one else own
        if command in _BETWEEN_ROWS:
            own.words_above = f"{own.words_above} {argument}".strip()
        elif command == r"\label":
            row.labels.append(argument)
        elif command in (r"\tag", r"\tag*"):
            if row.tag:
                raise TexError(r"This equation has a \tag already.", latex.count("\n", 0, offset))
            row.tag, row.is_counted = Tag(argument, command == r"\tag"), False
        else:
            row.is_counted = False
    _number_labelled(rows, is_numbered=outer in NUMBERED_BY_ROW)
    return rows


def _number_labelled(rows: list[Row], is_numbered: bool) -> None:
    r"""A label on a row with \nonumber names the next one. Elsewhere it asks for a number."""
    for row, following in zip(rows, [*rows[1:], None], strict=True):
        if row.labels and not (row.tag or row.is_counted):
            if is_numbered and following:
                following.labels, row.labels = following.labels + row.labels, []
            else:
                row.is_counted = True
