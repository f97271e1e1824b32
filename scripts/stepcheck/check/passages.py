"""The stretches of a page, other than sections, with which givens end."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from stepcheck.check import titles
from stepcheck.pages import myst
from stepcheck.pages.model import PLACEHOLDER

# Its `title` is the line that opens it, with a first bold word or a summary.
_BOX = re.compile(
    r"^(?=(?P<indent> *)(?P<title>(?:===|!!!|\?\?\?|/// |:{3,} *[{\w]|<details|<div|> *\[!).*"
    r"(?:\n\s+\*\*\w+|\n *<summary.*|\n *<p class.*)?))",
    re.MULTILINE,
)
_INDENTED = r".*(?:\n{0} +\S.*|\n *$)*"
_BODIES = {
    "/": r".*(?:\n(?!{0}///).*)*\n?.*",
    ":": r".*(?:\n(?!{0}:::+ *$).*)*\n?.*",
    "<": r".*(?:\n(?!.*</?(?:details|div)).*)*\n?.*",
    ">": r".*(?:\n{0}>.*)*",
}
# A line or an item that starts with its title, as in "**Theorem 2.** Let ..."
_RUN_IN = re.compile(
    r"^(?P<quote>>?) ?(?P<item>(?:[-+*]|\d+\.) +)?"
    r"(?:</?(?:a|span|font)\b[^<>\n]*>){,3}"
    r"(?:[\u2190-\u2bff\U0001f300-\U0001faff]\ufe0f? *|:\w+(?:-\w+)*: *)?"  # an emoji
    r"(?:[*_]{1,3}|<(?:b|strong|em|i|u)>|[【〔])(?P<title>[^\s*_][^\n*_]{0,199}?)(?:[*_】〕]|</)",
    re.MULTILINE,
)
_QUOTE = re.compile(r".*(?:\n>.*)*")
_HTML_HEADING = re.compile(r"^<h([1-6])\b", re.MULTILINE)
_BOUNDARY = re.compile(
    r"^#{1,6} |^.+\n(?:=+|-+) *$|^(?::::+|///|</div>|</details>) *$"
    rf"|^{myst.END}$(?!\s*\*\*(?:Proof|Corollary|Solution))",
    re.MULTILINE,
)


class Passage(NamedTuple):
    start: int
    end: int
    kind: Literal["section", "example", "statement"]  # the last leaves its names behind


class _Titled(NamedTuple):
    start: int
    end: int | None  # a paragraph's title reaches to the next one
    title: str
    is_item: bool = False


def passages(markdown: str) -> Iterator[Passage]:
    """Each tab and example, and each theorem with its proof and corollaries. By their starts."""
    yield from sorted((*_html_sections(markdown), *_of_titles(markdown)), key=lambda e: e.start)


def _html_sections(markdown: str) -> Iterator[Passage]:
    ends = dict.fromkeys("123456", len(markdown))
    for heading in reversed(list(_HTML_HEADING.finditer(markdown))):
        if heading[1] != "1":
            yield Passage(heading.start(), ends[heading[1]], "section")
        ends |= {level: heading.start() for level in ends if level >= heading[1]}


def _of_titles(markdown: str) -> Iterator[Passage]:
    titled = sorted(_titled(markdown), key=lambda each: each.start)
    for number, each in enumerate(titled):
        if titles.is_example(each.title):
            yield Passage(each.start, _end(titled, number, markdown), "example")
        elif titles.is_statement(each.title):
            yield Passage(each.start, _end(titled, number, markdown), "statement")


def _titled(markdown: str) -> Iterator[_Titled]:
    for box in _BOX.finditer(markdown):
        body = _BODIES.get(box["title"][0], _INDENTED).format(box["indent"])
        yield _Titled(box.start(), _reach(re.compile(body, re.M), markdown, box), box["title"])
    yield from (_Titled(each.start(), each.end(), "") for each in _BOUNDARY.finditer(markdown))
    for run_in in filter(_is_title, _RUN_IN.finditer(markdown)):
        end = _reach(_QUOTE, markdown, run_in) if run_in["quote"] else None
        yield _Titled(run_in.start(), end, run_in["title"], bool(run_in["item"]))


def _is_title(run_in: re.Match[str]) -> bool:
    """A stressed word is not, nor what goes on with an open passage."""
    words, text, start = run_in["title"], run_in.string, run_in.start()
    above = text[text.rfind("\n", 0, max(start - 1, 0)) + 1 : start].strip()
    starts_paragraph = (
        not above or above.startswith(("#", "---", "===")) or PLACEHOLDER.fullmatch(above)
    )
    if not (
        starts_paragraph or run_in["item"] or run_in["quote"] or words[-1] in ".:。：123456789"
    ):
        return False
    return titles.is_named(words) or not titles.is_part(words)


def _reach(body: re.Pattern[str], markdown: str, opening: re.Match[str]) -> int:
    found = body.match(markdown, opening.start())
    return found.end() if found else opening.end()


def _end(titled: list[_Titled], number: int, markdown: str) -> int:
    _, end, title, is_item = titled[number]
    for later in (titled[at] for at in range(number + 1, len(titled))):
        is_in_list = later.is_item and not (is_item or titles.is_named(later.title))
        if is_in_list or end is not None and later.start < end:
            continue
        is_next = end is None or not markdown[end : later.start].strip()
        if not (is_next and titles.goes_on(later.title, title)):
            return later.start if end is None else end
        end = later.end
    return len(markdown) if end is None else end
