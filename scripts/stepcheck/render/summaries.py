"""The generated pages: the formula sheet, and the list of all steps with their verdicts."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import get_args

from stepcheck.check.model import Verdict
from stepcheck.frozen import Frozen
from stepcheck.programs.model import Kind
from stepcheck.render.marks import NumberedStep
from stepcheck.render.markup import moved, relative_url
from stepcheck.render.page import PageRenderer, Result
from stepcheck.render.words import Words


class Lesson(Frozen):
    """A rendered page. `name` is the same in all languages, and `title` is HTML."""

    name: str
    url: str
    title: str
    renderer: PageRenderer

    @property
    def anchor(self) -> str:
        return "sheet-" + re.sub(r"[^\w]+", "-", self.name.removesuffix(".md"))

    @property
    def steps(self) -> list[NumberedStep]:
        return [step for formula in self.renderer.steps.values() for step in formula]


def formula_sheet(lessons: Sequence[Lesson], url: str) -> str:
    return "".join(_sheet(lesson, url) for lesson in lessons if lesson.renderer.results)


def _sheet(lesson: Lesson, url: str) -> str:
    """The page's givens that its results use stand once; any others stand with their result."""
    renderer, address = lesson.renderer, relative_url(lesson.url, url)
    used = {line for result in renderer.results for line in result.givens}
    shared = [line for line in renderer.givens if line in used]

    def boxed(result: Result) -> str:
        return (
            '<div class="sc-result">'
            f'<p class="sc-title"><a href="{address}#{result.anchor}">{result.title}</a></p>'
            + moved(result.body, lesson.url, url)
            + renderer.marks.givens(line for line in result.givens if line not in shared)
            + renderer.marks.givens(result.provided, "provided")
            + "</div>"
        )

    return (
        '<div class="sc-sheet">'
        f'<h2 id="{lesson.anchor}"><a href="{address}">{lesson.title}</a></h2>'
        f"{renderer.marks.givens(shared)}{''.join(map(boxed, renderer.results))}</div>"
    )


def verification(lessons: Sequence[Lesson], url: str, words: Words) -> str:
    steps = [step for lesson in lessons for step in lesson.steps]
    counts = [*_counts(steps, words), (words["total"], len(steps))]
    tables = _table("verdict", counts, words)
    if kinds := Counter(each.step.program.kind for each in steps if each.step.program):
        # That none is undecided is worth a row too.
        shown = (kind for kind in get_args(Kind) if kinds[kind] or kind == "undecided")
        tables += _table("sympy", [(words[f"sympy.{k}.count"], kinds[k]) for k in shown], words)
    return tables + "".join(_ledger(lesson, url, words) for lesson in lessons if lesson.steps)


def _table(title: str, counts: Sequence[tuple[str, int]], words: Words) -> str:
    rows = "".join(f'<tr><th scope="row">{name}</th><td>{n}</td></tr>' for name, n in counts)
    head = f"<tr><th>{words[title]}</th><th>{words['steps']}</th></tr>"
    return f'<table class="sc-counts"><thead>{head}</thead><tbody>{rows}</tbody></table>'


def _counts(steps: Sequence[NumberedStep], words: Words) -> list[tuple[str, int]]:
    counts = Counter(numbered.step.verdict for numbered in steps)
    found = (verdict for verdict in get_args(Verdict) if counts[verdict])
    return [(words.get(f"{name}.count", words[name]), counts[name]) for name in found]


def _ledger(lesson: Lesson, url: str, words: Words) -> str:
    address, steps = relative_url(lesson.url, url), lesson.steps
    tally = " · ".join(f"{name} {n}" for name, n in _counts(steps, words))
    items = "".join(
        f'<li data-verdict="{numbered.step.verdict}">'
        f'<a href="{address}#{numbered.anchor}">{words[numbered.kind]}</a> '
        f'<span class="sc-claim">{numbered.claim}</span></li>'
        for numbered in steps
    )
    return (
        '<details class="sc-ledger" data-search-exclude="1">'
        f'<summary>{lesson.title} <span class="sc-tally">{tally}</span></summary>'
        f"<ol>{items}</ol></details>"
    )
