"""The stretches of a page, other than sections, with which givens end."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_ASIDE = (
    r"(?:example|question|exercise|case|beispiel|bsp\b|frage|aufgabe|übung|fall\b|#ex[mr]-"
    r"|例|問題|情況|情形|練習|習題)"
)
_THEOREM = r"(?:theorem|lemma|proposition|claim|satz|behauptung|#(?:thm|lem|prp)-|定理|引理|命題)"
_SEQUEL = r"(?:proof|corollary|solution|answer|beweis|korollar|folgerung|lösung|#cor-|證明|推論|解)"
_OTHER = r"(?:definition|remark|note|bemerkung|anmerkung|hinweis|#def-|定義|註|備註)"
_IS_ASIDE, _IS_THEOREM, _IS_SEQUEL = (re.compile(e, re.I) for e in (_ASIDE, _THEOREM, _SEQUEL))

# Its `title` is the line that opens it, with a first bold word or a summary.
_BOX = re.compile(
    r"^(?=(?P<indent> *)(?P<title>(?:===|!!!|\?\?\?|/// |:{3,} *\{|<details).*"
    r"(?:\n\s+\*\*\w+|\n *<summary.*)?))",
    re.MULTILINE,
)
_INDENTED = r".*(?:\n{0} +\S.*|\n *$)*"
_BODIES = {
    "/": r".*(?:\n(?!{0}///).*)*\n?.*",
    ":": r".*(?:\n(?!{0}:::+ *$).*)*\n?.*",
    "<": r".*(?:\n(?!.*</?details).*)*\n?.*",
}
# A paragraph that starts with its title, as in "**Theorem 2.** Let ..."
_RUN_IN = re.compile(
    rf"^(?P<quote>>?) ?[*_]{{1,3}}(?P<title>(?:special |sonder|spezial|範|特)?"
    rf"(?:{_ASIDE}|{_THEOREM}|{_SEQUEL}|{_OTHER}))",
    re.MULTILINE | re.IGNORECASE,
)
_QUOTE = re.compile(r".*(?:\n>.*)*")
_HEADING = re.compile(r"^#{1,6} |^.+\n(?:=+|-+) *$", re.MULTILINE)
_IS_CASE = re.compile(r"(?:case|fall|情況|情形)$", re.IGNORECASE)


class Passage(NamedTuple):
    start: int
    end: int
    keeps_names: bool  # only what it assumes ends with it


class _Titled(NamedTuple):
    start: int
    end: int | None  # a paragraph's title reaches to the next one
    title: str


def passages(markdown: str) -> Iterator[Passage]:
    """Each tab and example, and each theorem with its proof and corollaries. By their starts."""
    titled = sorted(_titled(markdown), key=lambda each: each.start)
    for number, each in enumerate(titled):
        is_aside = each.title.startswith("===") or _IS_ASIDE.search(each.title)
        if is_aside or _IS_THEOREM.search(each.title) and not _IS_SEQUEL.search(each.title):
            yield Passage(each.start, _end(titled, number, markdown), not is_aside)


def _titled(markdown: str) -> Iterator[_Titled]:
    for box in _BOX.finditer(markdown):
        body = _BODIES.get(box["title"][0], _INDENTED).format(box["indent"])
        yield _Titled(box.start(), _reach(re.compile(body, re.M), markdown, box), box["title"])
    yield from (_Titled(each.start(), each.end(), "") for each in _HEADING.finditer(markdown))
    for run_in in _RUN_IN.finditer(markdown):
        end = _reach(_QUOTE, markdown, run_in) if run_in["quote"] else None
        yield _Titled(run_in.start(), end, run_in["title"])


def _reach(body: re.Pattern[str], markdown: str, opening: re.Match[str]) -> int:
    found = body.match(markdown, opening.start())
    return found.end() if found else opening.end()


def _end(titled: list[_Titled], number: int, markdown: str) -> int:
    _, end, title = titled[number]
    for later in (titled[at] for at in range(number + 1, len(titled))):
        if end is not None and later.start < end:
            continue
        is_next = end is None or not markdown[end : later.start].strip()
        is_part = _IS_CASE.match(later.title) and not _IS_CASE.match(title)
        if not (is_next and (is_part or _IS_SEQUEL.search(later.title))):
            return later.start if end is None else end
        end = later.end
    return len(markdown) if end is None else end
