"""The cells of a Jupyter notebook, with lines counted as in its JSON."""

from __future__ import annotations

import json
import json.scanner
import re
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import field
from pathlib import Path
from typing import Any

from stepcheck.frozen import Frozen
from stepcheck.pages.model import Line, PageError, Place


class Cell(Frozen):
    kind: str
    lines: list[Line]
    id: str = ""
    tags: tuple[str, ...] = ()
    attachments: Mapping[str, Any] = field(default_factory=dict)
    errors: tuple[str, ...] = ()  # among its saved outputs
    is_removed: bool = False  # Markdown that its own metadata keeps out of any export


class Notebook(Frozen):
    meta: dict[str, Any]
    givens: list[Line]
    cells: list[Cell]


class _Text(str):
    """A JSON string that knows where it stood."""

    place: Place


def parse_notebook(text: str, file: Path) -> Notebook:
    try:
        notebook = _decode(text, file)
        meta = dict(notebook.get("metadata", {}))
        given = meta.get("given", [])
        items: Any = [given] if isinstance(given, str) else given
        return Notebook(
            meta=json.loads(json.dumps(meta)),
            givens=[line for item in items for line in _lines(item)],
            cells=list(map(_cell, notebook["cells"])),
        )
    except json.JSONDecodeError as error:
        message = f"the notebook is not valid JSON: {error.msg}"
        raise PageError(Place(file, error.lineno), message) from error
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError) as error:
        message = "the file is not a notebook of format 4, with cells and givens that are text"
        raise PageError(Place(file, 1), message) from error


def _cell(cell: dict[str, Any]) -> Cell:
    kind, metadata = str(cell["cell_type"]), cell.get("metadata") or {}
    errors = (each for each in cell.get("outputs") or () if each.get("output_type") == "error")
    return Cell(
        kind=kind,
        lines=_lines(cell["source"]),
        id=str(cell.get("id", "")),
        tags=tuple(map(str, metadata.get("tags") or ())),
        attachments={
            name: {mime: "".join(content) for mime, content in forms.items()}
            for name, forms in (cell.get("attachments") or {}).items()
        },
        errors=tuple(f"{each.get('ename')}: {each.get('evalue')}" for each in errors),
        is_removed=kind != "code" and bool(metadata.get("transient", {}).get("remove_source")),
    )


def _decode(text: str, file: Path) -> Any:
    breaks = [match.start() for match in re.finditer("\n", text)]
    decoder: Any = json.JSONDecoder()
    parse_string = decoder.parse_string

    def parse_with_place(document: str, start: int, strict: bool) -> tuple[_Text, int]:
        value, end = parse_string(document, start, strict)
        located = _Text(value)
        located.place = Place(file, bisect_left(breaks, start) + 1)
        return located, end

    # Only the scanner written in Python asks the decoder how to parse a string.
    decoder.parse_string = parse_with_place
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    return decoder.decode(text)


def _lines(source: _Text | list[_Text]) -> list[Line]:
    """A source is one string or a list of them, which need not end where its lines do."""
    lines: list[Line] = []
    continues = False
    for piece in [source] if isinstance(source, str) else source:
        piece.encode()  # refuses half of a surrogate pair, which JSON can spell
        texts = piece.replace("\r\n", "\n").removesuffix("\n").split("\n")
        if continues:
            lines[-1] = Line(lines[-1].text + texts.pop(0), lines[-1].place)
        lines.extend(Line(text, piece.place) for text in texts)
        continues = not piece.endswith("\n")
    return lines
