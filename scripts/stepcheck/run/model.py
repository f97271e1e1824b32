"""What running a page's snippets gives."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import field
from pathlib import Path
from typing import Literal, NamedTuple

from stepcheck.frozen import Frozen
from stepcheck.pages.model import Fault, Place, Value


class Piece(NamedTuple):
    """Something that was printed or displayed. An image is a `data:` address."""

    kind: Literal["text", "latex", "markdown", "html", "image"]
    content: str


class Frame(Frozen):
    """One run of a snippet. Figures are SVG to inline, labelled in the page's language."""

    pieces: tuple[Piece, ...]
    figures: tuple[str, ...]
    setting: str = ""  # the slider's value, formatted
    shows_result: bool = False  # the value of the last expression is among the pieces
    is_random: bool = False  # it drew from a generator that earlier or later code may share

    @property
    def printed(self) -> str:
        return "".join(piece.content for piece in self.pieces if piece.kind == "text")


class Output(Frozen):
    """A snippet has one frame, or one for each setting of its slider."""

    frames: tuple[Frame, ...]
    start: int = 0  # the frame that shows first, and without JavaScript


class Need(Frozen):
    """A file that snippets read or imported. Several: one called a function of another."""

    file: str
    parts: tuple[int, ...]
    place: Place


class PageRun(Frozen):
    outputs: Mapping[int, Output]  # by the number of the part
    values: Mapping[Value, str]  # formatted, with a decimal point in every language
    read: tuple[Path, ...]  # local modules and data files that the snippets used
    faults: tuple[Fault, ...]
    cached: bool
    warnings: tuple[Fault, ...] = ()  # which do not stop the build
    needs: tuple[Need, ...] = ()
    reading_values: frozenset[Value] = frozenset()  # those that read a file by themselves
    # With their states; None if the same inputs may give another result.
    inputs: Mapping[str, str] | None = field(default_factory=dict, compare=False)


def has_prompts(code: str) -> bool:
    return re.search(r"^\s*>>>", code, re.MULTILINE) is not None
