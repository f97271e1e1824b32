"""What reading a page gives: its parts in order, each with the place where it was written."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from stepcheck.errors import StepcheckError
from stepcheck.frozen import Frozen


class Place(Frozen):
    """A line, counted from 1, of the page or of a file that it includes."""

    file: Path
    line: int


class Fault(Frozen):
    """Something that stops the build, other than a verdict."""

    place: Place
    message: str


class PageError(StepcheckError):
    """Raised inside `pages`, and handed out as a fault."""

    def __init__(self, place: Place, message: str) -> None:
        super().__init__(message)
        self.fault = Fault(place, message)


class Line(NamedTuple):
    text: str
    place: Place


class Source(Frozen):
    """Text with a place for each of its lines."""

    text: str
    places: tuple[Place, ...]

    @staticmethod
    def of(lines: Sequence[Line]) -> Source:
        return Source("\n".join(line.text for line in lines), tuple(line.place for line in lines))

    def lines(self) -> list[Line]:
        return list(map(Line, self.text.split("\n"), self.places))

    def place_at(self, offset: int) -> Place:
        return self.places[self.text.count("\n", 0, offset)]


class Mark(Frozen):
    """`note` is the source of `cited`, the reason of `stated` or the givens of `assuming`."""

    kind: Literal[
        "given", "condition", "cited", "mistake", "tested", "stated", "assuming", "follows"
    ]
    note: str = ""
    step: int | None = None  # counted from 1; None marks every step


class Value(Frozen):
    """A `\\val{expression}{format}`, or an exercise's answer: Python that a run evaluates."""

    expression: str
    format: str
    place: Place


class Formula(Frozen):
    """`source` is LaTeX with the page's macros expanded and no delimiters."""

    source: Source
    display: bool
    marks: tuple[Mark, ...] = ()
    values: tuple[Value, ...] = ()


class Givens(Frozen):
    """The givens of the front matter or of one `given` fence."""

    lines: tuple[Source, ...]


class Snippet(Frozen):
    """Formulas in `options` (a caption, a slider's label) are parts too, with placeholders."""

    source: Source
    options: Mapping[str, str]
    place: Place

    @property
    def is_hidden(self) -> bool:
        return self.options.get("source") == "hidden"

    @property
    def is_folded(self) -> bool:
        return self.options.get("source") == "folded"


class Heading(Frozen):
    """It stays in the Markdown, so it has no placeholder."""

    level: int
    text: str
    anchor: str | None
    place: Place


class Directive(Frozen):
    """A `::: name option="value"` line. A bare `:::` has the name "end"."""

    name: str
    options: Mapping[str, str]
    place: Place
    answer: Value | None = None
    data: Value | None = None  # the numbers of an exercise's variants, or of a live figure
    lines: tuple[Line, ...] = ()  # of a live figure, which is a fence


Part = Formula | Givens | Snippet | Heading | Directive


class Page(Frozen):
    """`markdown` has includes expanded, no front matter, and `placeholder(n)` for `parts[n]`.

    The front matter's givens, if there are any, are `parts[0]` and have no placeholder.
    """

    file: Path
    meta: Mapping[str, Any]
    markdown: str
    parts: tuple[Part, ...]
    included: tuple[Path, ...]
    faults: tuple[Fault, ...]
    cells: tuple[str, ...] = ()  # of a notebook: `markdown`, cell by cell
    readable: bool = True  # if not, the page is empty and its one fault says why

    @property
    def has_download(self) -> bool:
        """Whether it is offered as a notebook."""
        return self.meta.get("notebook") in (True, "download") and not self.cells

    @cached_property
    def spans(self) -> Mapping[int, tuple[int, int]]:
        """Where each placeholder stands in `markdown`, by the number of its part."""
        return {int(found[1]): found.span() for found in PLACEHOLDER.finditer(self.markdown)}

    def text_below(self, directive: int) -> str:
        """The Markdown from the directive with this number up to the next one."""
        later = range(directive + 1, len(self.parts))
        ends = (self.spans[n][0] for n in later if isinstance(self.parts[n], Directive))
        return self.markdown[self.spans[directive][1] : next(ends, None)]

    def ticks(self, choices: int) -> list[str]:
        """For each item below a `::: choices`: "x", " ", or "" if it has no box."""
        return [tick.lower() for _, tick in CHOICE.findall(self.text_below(choices))]


PLACEHOLDER = re.compile("\ue000([0-9]+)\ue001")
CHOICE = re.compile(r"^([-*+] +)(?:\[([ xX])\](?= ))?", re.MULTILINE)  # its bullet and its tick


def placeholder(number: int) -> str:
    """Text that Markdown leaves alone. The two marks are private-use characters."""
    return f"\ue000{number}\ue001"
