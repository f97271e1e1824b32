"""The stretches of a page, other than sections, with which givens end."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from stepcheck.pages import myst
from stepcheck.pages.model import PLACEHOLDER

_CASE = r"cases?\b|(?<!zu)f[aä]lle?\b|情況|情形|狀況|情境"
_IS_ASIDE = re.compile(
    rf"{_CASE}|example|question|exercise|quiz|illustration|instance|homework|#ex[mr]-"
    r"|\b(?:ex\.?|q|problem|task) ?\d|^ex\.|beispiel|bsp\b|frage|aufg|übung"
    r"|(?<!比)例|(?<![化歸類])問題|練習|習題|題目|思考題|第.+題"
    r"|^===|^/// tab\b|\{tab-item\}|^Tab-item",
    re.IGNORECASE,
)
_IS_THEOREM = re.compile(
    r"theorem|\bthm\b|lemma|\bprop\b|proposition|claim|#(?:lem|prp)-|\bfact\b|property"
    r"|observation|remark|(?<!an)(?<!daten)satz|behauptung|eigenschaft\b|beobachtung|bemerkung"
    r"|anmerkung|\b(?:rem|bem|anm)\.|^(?:Admonition|Dropdown)$|定理|引理|命題|性質|觀察|註"
    r"|^(?!assum|def|annahme|voraussetz|model|假設|定義|模型)[^\W\d]+ ?\d[\d.]*\W*$",  # as "Rule 2"
    re.IGNORECASE,
)
_COROLLARY = r"corollary|#cor-|\b[ck]or\.|korollar|folgerung|推論|系理|\b系\b"
_PROOF = "proof|beweis|證明"
_STATEMENTS = (
    "theorem",
    "lemma",
    "proposition",
    "satz",
    "定理",
    "引理",
    "命題",
)  # that a proof names
_IS_DERIVED = re.compile(f"{_COROLLARY}|{_PROOF}", re.IGNORECASE)
_IS_COROLLARY = re.compile(f"^(?!.*(?:{_PROOF})).*(?:{_COROLLARY})", re.IGNORECASE | re.DOTALL)
_IS_SEQUEL = re.compile(
    rf"^(?!general|allgemein|一般).*(?:{_COROLLARY}|{_PROOF}|solution|answer|lösung|antwort|(?<!析)解(?![釋析題]))",
    re.IGNORECASE | re.DOTALL,
)
# As "(a)" and "Step 2" are, which go on with what is open
_IS_PART = re.compile(
    r"\W*(?:(?:[a-h]|[ivx]+|\d+)\W*$|(?:[\d.]+ *)?(?:step|part|schritt|teil)\b|步驟|第.步"
    r"|(?:hint|check|given|result|tipp|probe|gegeben|gesucht|ergebnis|提示|驗算|已知|答)\W*$)",
    re.IGNORECASE,
)
_IS_CASE = re.compile(rf"[\d. ]*(?:{_CASE})", re.IGNORECASE)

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
    keeps_names: bool  # only what it assumes ends with it


class _Titled(NamedTuple):
    start: int
    end: int | None  # a paragraph's title reaches to the next one
    title: str


def passages(markdown: str) -> Iterator[Passage]:
    """Each tab and example, and each theorem with its proof and corollaries. By their starts."""
    yield from sorted((*_html_sections(markdown), *_of_titles(markdown)), key=lambda e: e.start)


def _html_sections(markdown: str) -> Iterator[Passage]:
    ends = dict.fromkeys("123456", len(markdown))
    for heading in reversed(list(_HTML_HEADING.finditer(markdown))):
        if heading[1] != "1":
            yield Passage(heading.start(), ends[heading[1]], keeps_names=False)
        ends |= {level: heading.start() for level in ends if level >= heading[1]}


def _of_titles(markdown: str) -> Iterator[Passage]:
    titled = sorted(_titled(markdown), key=lambda each: each.start)
    for number, each in enumerate(titled):
        is_aside = _IS_ASIDE.search(each.title)
        is_theorem = _IS_THEOREM.search(each.title) and not _IS_SEQUEL.search(each.title)
        if is_aside or is_theorem or _IS_DERIVED.search(each.title):
            yield Passage(each.start, _end(titled, number, markdown), not is_aside)


def _titled(markdown: str) -> Iterator[_Titled]:
    for box in _BOX.finditer(markdown):
        body = _BODIES.get(box["title"][0], _INDENTED).format(box["indent"])
        yield _Titled(box.start(), _reach(re.compile(body, re.M), markdown, box), box["title"])
    yield from (_Titled(each.start(), each.end(), "") for each in _BOUNDARY.finditer(markdown))
    for run_in in filter(_is_title, _RUN_IN.finditer(markdown)):
        end = _reach(_QUOTE, markdown, run_in) if run_in["quote"] else None
        yield _Titled(run_in.start(), end, run_in["title"])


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
    is_named = _IS_ASIDE.search(words) or _IS_THEOREM.search(words) and not _IS_PART.match(words)
    return bool(is_named) or not (run_in["item"] or _IS_PART.match(words))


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
        proved = _IS_DERIVED.search(later.title) and _IS_THEOREM.search(later.title)
        is_of_other = (
            proved and proved[0].lower() in _STATEMENTS and proved[0].lower() not in title.lower()
        )
        is_fresh = is_of_other or _IS_DERIVED.search(title) and _IS_COROLLARY.match(later.title)
        if is_fresh or not (is_next and (is_part or _IS_SEQUEL.search(later.title))):
            return later.start if end is None else end
        end = later.end
    return len(markdown) if end is None else end
