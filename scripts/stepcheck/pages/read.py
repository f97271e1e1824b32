"""Reads a Markdown page or a notebook. Checking and rendering both start here."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from stepcheck.pages import markdown_exec
from stepcheck.pages.blocks import scan
from stepcheck.pages.code import USUAL_EXTENSIONS
from stepcheck.pages.directives import Directives
from stepcheck.pages.files import read_text, split_lines
from stepcheck.pages.front_matter import FrontMatter, split_front_matter
from stepcheck.pages.includes import Includes
from stepcheck.pages.inherited import inherited, learn_site_macros
from stepcheck.pages.inline import scan_option
from stepcheck.pages.model import (
    PLACEHOLDER,
    Fault,
    Formula,
    Givens,
    Heading,
    Line,
    Page,
    PageError,
    Snippet,
    Source,
)
from stepcheck.pages.notebook import Cell, parse_notebook
from stepcheck.pages.parts import Parts
from stepcheck.settings import Settings

TITLE = "title with placeholders"  # in a page's `meta`, if the front matter's title has maths

_RESERVED = re.compile("[\ue000\ue001]")


class AmendedPage(Page):
    """A page as other plugins and extensions have left it."""

    written: Page | None = None


def as_written(page: Page) -> Page:
    """Translations go by this, so that the build and the command agree about them."""
    return page.written if isinstance(page, AmendedPage) and page.written else page


def amended(page: Page, written: Page) -> AmendedPage:
    values = {field.name: getattr(page, field.name) for field in fields(Page)}
    return AmendedPage(**values, written=as_written(written))


def read_page(file: Path, settings: Settings, text: str | None = None) -> Page:
    """`text` stands for the whole file, front matter included. Bad content gives faults."""
    try:
        text = read_text(file) if text is None else text.removeprefix("\ufeff")
        if file.suffix == ".ipynb":
            notebook = parse_notebook(text, file)
            front = FrontMatter(notebook.meta, notebook.givens)
            return Reading(file, settings, front, notebook.cells).page()
        reading = Reading(file, settings, split_front_matter(split_lines(text, file)))
    except PageError as error:
        return unreadable(file, error)
    page = reading.page()
    return amended(reading.page(), page) if reading.append_shared() else page


def unreadable(file: Path, error: PageError) -> Page:
    return Page(file, {}, "", (), (), (error.fault,), readable=False)


class Reading:
    """A page that has been read, and to which other plugins may still add.

    Its first parts are givens without a placeholder: those of the site, those of each folder, and
    its own. Each is a block of its own, so that a later one can declare a letter anew.
    """

    def __init__(
        self, file: Path, settings: Settings, front: FrontMatter, cells: list[Cell] | None = None
    ) -> None:
        self._file, self._settings = file, settings
        # pymdownx.arithmatex would take two prices for a formula.
        self._parts = parts = Parts(dollar="&#36;" if settings.arithmatex else "$")
        self._includes = Includes(settings, parts.faults, file.parent)
        self._directives = Directives(parts)
        self._extensions = USUAL_EXTENSIONS if settings.extensions is None else settings.extensions
        self._meta: dict[str, Any] = {}
        self._texts: list[str] = []

        learn_site_macros(settings, self._includes, parts)
        self._givens: list[list[Line]] = []
        for layer in (*inherited(file, settings, parts), front):
            self._meta |= layer.meta
            self._reserve_givens(self._includes.expand(layer.givens))
        self._has_own_givens = bool(front.givens)
        if front.title and PLACEHOLDER.search(title := scan_option(*front.title, parts)):
            self._meta[TITLE] = title
        for cell in [Cell("markdown", front.body)] if cells is None else cells:
            self._add(cell)

    def append_shared(self) -> bool:
        """Add what pymdownx.snippets would append to every page. Returns whether it would."""
        if self._settings.appended:
            self._add(Cell("markdown", self._includes.appended()))
        return bool(self._settings.appended)

    def insert(self, lines: Sequence[Line]) -> str | None:
        """Markdown that a plugin converts by itself, such as a docstring, with placeholders; or
        None if nothing in it is ours. It is a section of its own, whose definitions end with it."""
        parts = self._parts
        start, faults = len(parts.items), len(parts.faults)
        parts.add(Heading(2, "", None, lines[0].place))
        self._add(Cell("markdown", list(lines)))
        has_parts = any(not isinstance(part, Heading) for part in parts.items[start:])
        if has_parts or len(parts.faults) > faults:
            return self._texts[-1]
        del parts.items[start:], self._texts[-1]
        return None

    def page(self) -> Page:
        parts = self._parts
        self._directives.finish()
        parts.macros.rewind()
        # A page of words alone has no use for the site's givens.
        is_used = self._has_own_givens or any(isinstance(part, Formula) for part in parts.items)
        for number, lines in enumerate(self._givens if is_used else ()):
            parts.items[number] = parts.givens(lines)
        return Page(
            file=self._file,
            meta=self._meta,
            markdown="\n\n".join(self._texts),
            parts=tuple(parts.items),
            included=tuple(self._includes.files),
            faults=tuple(dict.fromkeys(parts.faults)),
            cells=tuple(self._texts) if self._file.suffix == ".ipynb" else (),
        )

    def _reserve_givens(self, lines: list[Line]) -> None:
        """They are read last, since they may use macros that the text defines."""
        if lines:
            self._givens.append(lines)
            self._parts.add(Givens(()))
            Parts(self._parts.macros).givens(lines)  # only to learn the macros that they define

    def _add(self, cell: Cell) -> None:
        parts, text = self._parts, ""
        if cell.kind == "markdown":
            lines = [_without_reserved(line, parts) for line in self._includes.expand(cell.lines)]
            lines = markdown_exec.hide(lines, self._settings.exec_languages, self._meta)
            text = markdown_exec.reveal(scan(lines, parts, self._directives, self._extensions))
        elif cell.kind == "code" and cell.lines:
            text = parts.add(Snippet(Source.of(cell.lines), {}, cell.lines[0].place))
        self._texts.append(text)


def _without_reserved(line: Line, parts: Parts) -> Line:
    if not _RESERVED.search(line.text):
        return line
    parts.faults.append(Fault(line.place, "the characters U+E000 and U+E001 are reserved"))
    return Line(_RESERVED.sub("", line.text), line.place)
