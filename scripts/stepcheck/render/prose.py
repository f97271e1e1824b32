"""Carries a page's placeholders through Markdown: what goes in, and what must come out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from html import unescape

from stepcheck.frozen import Frozen
from stepcheck.pages.files import read_text, split_lines
from stepcheck.pages.inline import formulas_in
from stepcheck.pages.model import (
    PLACEHOLDER,
    Directive,
    Fault,
    Formula,
    Givens,
    Heading,
    Page,
    PageError,
    Part,
    Place,
    placeholder,
)
from stepcheck.pages.visible import prose_of
from stepcheck.render.exercises import protect_ticks

# A heading's id is made from its letters and digits. So there a placeholder carries the formula's
# letters, and its number, which changes with every formula above it, is in private-use digits.
_HIDE_DIGITS = str.maketrans("0123456789", "".join(map(chr, range(0xE010, 0xE01A))))
_SHOW_DIGITS = {hidden: digit for digit, hidden in _HIDE_DIGITS.items()}
_IN_HEADING = re.compile("\ue000([\ue010-\ue019]+)[A-Za-z0-9]*\ue001")
_PARAGRAPH = re.compile(r"<p( [^<>]*)?>((?:[^<]++|<(?!/?p[ >]))*+)</p>")
_INLINE_TAG = re.compile(r"<(/?)(?!br|img|input|wbr)[a-z]")
_CODE = re.compile(r"<code\b.*?</code>", re.DOTALL)
_EDGES = re.compile(r"^(?:\s|<br ?/?>)+|(?:\s|<br ?/?>)++$")
_SCRIPT_FOR_MATHJAX = re.compile(
    r'<script type="math/tex[^"]*+">((?:[^<]|<(?!/?script))*+)</script>'
)
_DOLLAR_ENTITY = re.compile("&(?:#0*36|#x0*24|dollar);")
_TAKEN_FOR_CODE = (
    "it looks like code, but Markdown shows it as text: check the fence round it, "
    "and that mkdocs.yml has pymdownx.superfences"
)
_ADDED_LATER = (
    "it is not in this file, so a plugin, a hook or an extension such as auto_append adds it: "
    "write it in the page, or include it with --8<--"
)


class Box(Frozen):
    """A directive with all that it holds: the HTML of each stage, by its directive's name."""

    number: int
    start: int
    end: int
    stages: dict[str, str]


def markdown_for(page: Page) -> str:
    """The page's Markdown, with each directive in a paragraph of its own."""
    headed = {
        int(number)
        for part in page.parts
        if isinstance(part, Heading)
        for number in PLACEHOLDER.findall(part.text)
    }
    pieces = PLACEHOLDER.split(page.markdown)
    in_choices = False
    for index in range(1, len(pieces), 2):
        number = int(pieces[index])
        part = page.parts[number]
        pieces[index] = placeholder(number)
        if isinstance(part, Directive):
            pieces[index] = f"\n{pieces[index]}\n"
            in_choices = part.name == "choices"
        elif number in headed and isinstance(part, Formula):
            letters = re.sub("[^A-Za-z0-9]", "", part.source.text)
            pieces[index] = f"\ue000{str(number).translate(_HIDE_DIGITS)}{letters}\ue001"
        if in_choices:
            pieces[index + 1] = protect_ticks(pieces[index + 1] + " ")[:-1]
    return "".join(pieces)


def restored(html: str) -> str:
    """With ordinary placeholders in the headings again."""
    return _IN_HEADING.sub(lambda match: placeholder(int(match[1].translate(_SHOW_DIGITS))), html)


def is_block(part: Part) -> bool:
    return not isinstance(part, Formula) or part.display


def lifted(html: str, page: Page) -> tuple[str, set[int]]:
    """With the blocks outside paragraphs; and those that cannot leave one, such as in bold text."""
    stuck = set()

    def lift(paragraph: re.Match[str]) -> str:
        text, pieces, start, depth, seen = paragraph[2], [], 0, 0, 0
        for found in PLACEHOLDER.finditer(text):
            if not is_block(page.parts[int(found[1])]):
                continue
            depth += sum(-1 if t[1] else 1 for t in _INLINE_TAG.finditer(text, seen, found.start()))
            seen = found.end()
            if depth:
                stuck.add(int(found[1]))
                continue
            pieces += [_paragraph(text[start : found.start()]), found[0]]
            start = found.end()
        if not pieces:
            return paragraph[0]
        blocks = "\n".join(filter(None, [*pieces, _paragraph(text[start:])]))
        return f"<div{paragraph[1]}>{blocks}</div>" if paragraph[1] else blocks

    return _PARAGRAPH.sub(lift, html), stuck


def _paragraph(text: str) -> str:
    text = _EDGES.sub("", text)
    return text and f"<p>{text}</p>"


def boxes(text: str, page: Page, name: str) -> Iterator[Box]:
    """The directives of this name, in a page's HTML. Reasons inside another stay as they are."""
    opening: re.Match[str] | None = None
    stages: dict[str, str] = {}
    stage, start, nested = name, 0, False
    for found in PLACEHOLDER.finditer(text):
        part = page.parts[int(found[1])]
        if not isinstance(part, Directive):
            continue
        if part.name == name:
            opening, stages, stage, start, nested = found, {}, name, found.end(), False
        elif nested or part.name == "reasons":
            nested = not nested
        elif opening:
            stages[stage] = text[start : found.start()].strip()
            stage, start = part.name, found.end()
            if stage == "end":
                yield Box(int(opening[1]), opening.start(), found.end(), stages)
                opening = None


def unrendered(html: str, page: Page) -> list[Fault]:
    """What Markdown dropped or took for code, and maths that reached it without being read."""
    shown = set(PLACEHOLDER.findall(_CODE.sub("", html)))
    message = (
        "Markdown drops this or takes it for code: check the indentation, a table's columns, "
        "and that mkdocs.yml has the extension for the block around it"
    )
    faults = [
        Fault(_place(page.parts[int(number)]), message)
        for number in PLACEHOLDER.findall(page.markdown)
        if number not in shown
    ]
    return faults + [_unread_fault(maths, page) for maths in unread_maths(html)]


def unread_maths(html: str) -> list[str]:
    r"""The formulas that stand in some HTML as TeX, with their delimiters.

    >>> unread_maths(r"<p>$5 or $6, &#36;a&#36;, <code>$b$</code> and \(c &lt; d\)</p>")
    ['\\(c < d\\)']
    """
    html = _SCRIPT_FOR_MATHJAX.sub(r"\\(\1\\)", html)
    if "$" not in html and "\\" not in html:
        return []
    # An entity is how the scanner, or an author, says that a dollar sign is only that.
    prose = unescape(_DOLLAR_ENTITY.sub("¤", prose_of(html)))
    return formulas_in(PLACEHOLDER.sub("\n\n", prose))  # none reaches across one that was read


def _unread_fault(maths: str, page: Page) -> Fault:
    """At the line that holds the formula, if the page or an include has it."""
    start = maths.strip().partition("\n")[0]
    needle = " ".join(maths.split())[:60]
    message = f"this maths reached the page without being read: {needle}; "
    for file in (page.file, *page.included) if start in page.markdown else ():
        with suppress(PageError):
            for text, place in split_lines(read_text(file), file):
                if start in text:
                    return Fault(place, message + _TAKEN_FOR_CODE)
    return Fault(Place(page.file, 1), message + _ADDED_LATER)


def _place(part: Part) -> Place:
    if isinstance(part, Formula):
        return part.source.places[0]
    return part.lines[0].places[0] if isinstance(part, Givens) else part.place
