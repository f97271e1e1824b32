"""Puts a page together: the HTML of its prose, with each placeholder filled in."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from itertools import count, takewhile

from stepcheck.cache import Cache
from stepcheck.check.model import CheckedPage
from stepcheck.frozen import Frozen
from stepcheck.pages.model import PLACEHOLDER, Directive, Formula, Givens, Snippet, placeholder
from stepcheck.render.exercises import Exercise, with_step_numbers, without_ticks
from stepcheck.render.formulas import Formulas
from stepcheck.render.marks import Marks, NumberedStep
from stepcheck.render.markup import below_title, list_items
from stepcheck.render.mathml import Typesetter
from stepcheck.render.plain_maths import plain
from stepcheck.render.programs import Programs
from stepcheck.render.prose import Box, boxes, is_block, lifted, restored
from stepcheck.render.snippets import Snippets, option_html
from stepcheck.render.words import words_for
from stepcheck.run.model import PageRun

_HEADING = re.compile(r"<h[1-6]\b.*")
_WITH_STOP = re.compile(r"([(\[「（]?)" + PLACEHOLDER.pattern + r"([,.;:!?)\]，。；：！？、）」]*)")
_TAG_WITH_PLACEHOLDER = re.compile("<[a-zA-Z][^<>\ue000]*+\ue000[^<>]*+>")
_LINK_OR_TAG = re.compile(
    "<a (?:[^<\ue000]|<(?!/?a[ >]))*+\ue000(?:[^<]|<(?!/?a[ >]))*+</a>|"
    + _TAG_WITH_PLACEHOLDER.pattern
)


class Result(Frozen):
    """A result as the formula sheet shows it: without marks, and with what it rests on."""

    anchor: str
    title: str
    body: str
    givens: tuple[str, ...]
    provided: tuple[str, ...]


class PageRenderer:
    """`steps` are by the number of their formula. `content` fills `results` and the frames."""

    def __init__(
        self, checked: CheckedPage, run: PageRun, language: str, url: str, cache: Cache
    ) -> None:
        self.page, self.language, self._run = checked.page, language, run
        self.words = words_for(language)
        typesetter = Typesetter(
            self.page, run.values, self.words["decimal"] == ",", self.words["rank"]
        )
        self.marks = Marks(typesetter, self.words, Programs(checked.all_steps()))
        self.snippets = Snippets(typesetter, run, self.words, url, cache)
        self.results: list[Result] = []
        numbers = count(1)
        self.steps = {
            number: [
                NumberedStep(
                    s, next(numbers), typesetter.excerpt(s.latex, part.values), part.values
                )
                for s in checked.steps.get(number, ())
            ]
            for number, part in enumerate(self.page.parts)
            if isinstance(part, Formula)
        }
        self._formulas = Formulas(self.marks)
        self._reasons: dict[int, list[str]] = {}
        self._stuck: set[int] = set()
        self._cells: Mapping[int, str] = {}
        # Set by `practice`: what it adds to a part's HTML, and the live figures as SVG
        self.with_practice: Callable[[int, str], str] = lambda _number, html: html
        self.stills: Mapping[int, str] = {}

    @property
    def givens(self) -> list[str]:
        """Those of the front matter."""
        first = self.page.parts[0] if self.page.parts else None
        if not isinstance(first, Givens) or placeholder(0) in self.page.markdown:
            return []
        return [line.text for line in first.lines]

    def content(self, prose: str, cells: Mapping[int, str]) -> str:
        """`prose` is the page after Markdown. `cells` has the HTML of a notebook's snippets."""
        self._cells, self.results = cells, []
        prose = restored(prose)
        html = _LINK_OR_TAG.sub(lambda found: self._with_marks_after(found[0], prose), prose)
        html, self._stuck = lifted(html, self.page)
        html = self._replace(html, "reasons", self._take_reasons)
        html = self._replace(html, "result", self._result)
        html = self._replace(html, "exercise", self._exercise)
        html = self._filled(html, marked=True)
        givens = self._givens_above()
        return below_title(html, self.marks.folded(givens, "page givens")) if givens else html

    def heading(self, text: str) -> str:
        """For the table of contents and the navigation: typeset, without marks."""
        return PLACEHOLDER.sub(lambda found: self._math(int(found[1])), restored(text))

    def text(self, text: str) -> str:
        """For where no markup may stand."""
        return PLACEHOLDER.sub(lambda found: plain(self._math(int(found[1]))), restored(text))

    def searchable(self, prose: str) -> str:
        """The words of the page, with its titles and captions. Only headings keep their maths."""

        def words(found: re.Match[str]) -> str:
            part = self.page.parts[int(found[1])]
            if isinstance(part, Directive | Snippet):
                named = part.options.get("title") or part.options.get("caption", "")
                return PLACEHOLDER.sub("…", option_html(named))
            return "" if is_block(part) else "…"

        prose = _HEADING.sub(lambda heading: self.text(heading[0]), without_ticks(prose))
        return PLACEHOLDER.sub(words, restored(prose))

    def _givens_above(self) -> list[str]:
        """All that the front matter gives, and of the site's and folders' what a step rests on."""
        page = self.page
        above = takewhile(lambda n: n not in page.spans, range(len(page.parts)))
        blocks = [part.lines for n in above if isinstance(part := page.parts[n], Givens)]
        lines = [(line.text, line.places[0].file) for block in blocks for line in block]
        if len(blocks) < 2 and all(file in (page.file, *page.included) for _, file in lines):
            return self.givens
        used = {given for steps in self.steps.values() for s in steps for given in s.step.givens}
        return [text for text, file in lines if text in used or file == page.file]

    def _math(self, number: int) -> str:
        part = self.page.parts[number]
        return self._formulas.math(part) if isinstance(part, Formula) else ""

    def _with_marks_after(self, element: str, prose: str) -> str:
        """No mark can stand in a link or an attribute. A [TOC] only repeats its formulas."""
        own = (m for m in PLACEHOLDER.finditer(element) if prose.count(m[0]) == element.count(m[0]))
        steps = [step for found in own for step in self.steps.get(int(found[1]), [])]
        element = self.heading(_TAG_WITH_PLACEHOLDER.sub(lambda tag: self.text(tag[0]), element))
        return element + self._formulas.apart(steps)

    def _replace(self, html: str, name: str, render: Callable[[Box, int, str], str]) -> str:
        pieces, position = [], 0
        for ordinal, box in enumerate(boxes(html, self.page, name), 1):
            before = html[position : box.start]
            pieces += [before, render(box, ordinal, before)]
            position = box.end
        return "".join(pieces) + html[position:]

    def _take_reasons(self, box: Box, _ordinal: int, before: str) -> str:
        if formula := PLACEHOLDER.match(before, max(0, before.rfind("\ue000"))):
            self._reasons[int(formula[1])] = list_items(box.stages["reasons"])
        return ""

    def _directive(self, box: Box) -> Directive:
        directive = self.page.parts[box.number]
        assert isinstance(directive, Directive)
        return directive

    def _steps_in(self, html: str) -> list[list[NumberedStep]]:
        return [self.steps.get(int(number), []) for number in PLACEHOLDER.findall(html)]

    def _result(self, box: Box, ordinal: int, _before: str) -> str:
        title = option_html(self._directive(box).options.get("title", "")) or self.words["result"]
        anchor, body = f"result-{ordinal}", box.stages["result"]
        steps = [numbered.step for formula in self._steps_in(body) for numbered in formula]
        givens = tuple(dict.fromkeys(line for step in steps for line in step.givens))
        own = {"".join(step.latex.split()) for step in steps}
        givens = tuple(line for line in givens if "".join(line.split()) not in own)
        provided = tuple(dict.fromkeys(line for step in steps for line in step.provided))
        unmarked = self._filled(body, marked=False)
        self.results.append(Result(anchor, self.heading(title), unmarked, givens, provided))
        return f'<div class="sc-result" id="{anchor}"><p class="sc-title">{title}</p>{body}</div>'

    def _exercise(self, box: Box, ordinal: int, _before: str) -> str:
        directive = self._directive(box)
        answer = self._run.values.get(directive.answer, "") if directive.answer else ""
        derivation = [
            numbered
            for formula in self._steps_in(box.stages["exercise"])
            if any(numbered.step.verdict == "refuted" for numbered in formula)
            for numbered in formula
        ]
        exercise = Exercise(
            self.page, ordinal, directive, box.stages, answer, derivation, self.words
        )
        if directive.options.get("kind") != "wrong-step":
            return self.with_practice(box.number, exercise.html())
        return with_step_numbers(self._filled(exercise.html(), marked=True), derivation)

    def _filled(self, html: str, marked: bool) -> str:
        formulas = Formulas(self.marks, marked)
        with_practice = self.with_practice if marked else lambda _number, html: html

        def fill(found: re.Match[str]) -> str:
            start, number, stop = found[1], int(found[2]), found[3]
            part = self.page.parts[number]
            steps = self.steps.get(number, [])
            if isinstance(part, Formula) and not part.display:
                return with_practice(number, formulas.inline(part, steps, start, stop))
            # Reasons and captions hold placeholders in their turn.
            block = with_practice(number, self._block(number, formulas))
            return start + self._filled(block, marked) + stop

        return _WITH_STOP.sub(fill, html)

    def _block(self, number: int, formulas: Formulas) -> str:
        part = self.page.parts[number]
        if isinstance(part, Formula):
            tag = "span" if number in self._stuck else "div"
            return formulas.display(part, self.steps[number], self._reasons.get(number, []), tag)
        if isinstance(part, Givens):
            return self.marks.givens(line.text for line in part.lines)
        if isinstance(part, Snippet) and formulas.marked:
            if number in self._cells:
                return self._cells[number]
            return self.snippets.snippet(number, part, self._run.outputs.get(number))
        return summary_slot(part.name) if isinstance(part, Directive) else ""


def summary_slot(name: str) -> str:
    """Where the formula sheet or the verification will go, once all pages are rendered."""
    return f"<!--stepcheck:{name}-->" if name in ("formula-sheet", "verification") else ""
