"""Which givens are in force at each point of a page."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

from stepcheck import cache
from stepcheck.check.passages import Passage, passages
from stepcheck.check.records import Record
from stepcheck.frozen import Frozen
from stepcheck.pages.model import Directive, Heading, Page

Block = tuple[str, ...]

# A definition, or a declaration that only says what kind of thing a name is
_ONLY_NAMES = re.compile(
    r":=|=:|\\coloneq|\\to\b|random (?:variable|vector)s?(?: in)? *\}|events *\}"
    r"|\\in *\\mathbb *\{? *[RNZ](?:\}|\b) *(?:$|\\quad|\^ *\{? *[\w(])"
)
_SPECIAL_CASE = re.compile(
    "special case|sonderf[aä]ll|spezialf[aä]ll|特例|特殊[情狀]", re.IGNORECASE
)
_LAW = re.compile(r"\\sim(?![a-z])|∼")
# A law or a set of values, which says more than a shape
_DESCRIBES = re.compile(rf"{_LAW.pattern}|(?:\\in|∈) *(?:\\left)?(?:[(\[]|\\\{{)")
_UNUSED = 8  # a declaration further back is no part of the sentence
_PASSAGE_LEVEL = 7  # below that of any heading


class InForce(Frozen):
    blocks: tuple[Block, ...] = ()
    key: str = ""  # names `blocks` in the cache
    equation: tuple[Block, int] = ((), 0)  # the last one, and how many blocks it had
    open: Block = ()  # the page's last relation, in force or not, unless it has been solved
    ended: Block = ()  # the equations among the givens of earlier sections
    unused: Block = ()  # what formulas have declared lately, of which a definition may follow

    def plus(self, block: Block) -> InForce:
        if not block:
            return self
        return replace(self, blocks=(*self.blocks, block), key=cache.key(self.key, block))


class _Section(NamedTuple):
    level: int
    before: InForce
    passage: Passage | None = None


class Scopes:
    """Givens hold to the end of their section, exercise or passage."""

    def __init__(self, page: Page) -> None:
        self.current = InForce()
        self._sections: list[_Section] = []
        self._directives: list[str] = []
        self._before_exercise = (self._sections, self.current)
        self._spans, self._markdown = page.spans, page.markdown
        self._before_case = self.current
        self._at, self._has_claim = 0, False
        self._passages = list(passages(page.markdown))[::-1]
        headings = [part for part in page.parts if isinstance(part, Heading)]
        has_title = [each for each in headings if each.level == 1] == headings[:1]
        self._title = headings[0] if headings and has_title else None

    def add(self, block: Block) -> None:
        self.current = self.current.plus(block)

    def state(self, record: Record) -> None:
        """What a formula leaves to those after it."""
        adds, equation = tuple(record["adds"]), tuple(record["equation"])
        has_claim = record["has_claim"]
        if equation or record["open"]:
            self.current = replace(self.current, open=tuple(record["open"]))
        self._has_claim |= has_claim
        kept = (e for e in self.current.unused[-_UNUSED:] if not has_claim or _DESCRIBES.search(e))
        self.current = replace(self.current.plus(adds), unused=(*kept, *adds))
        if equation:
            self.current = replace(self.current, equation=(equation, len(self.current.blocks)))

    def move_to(self, part: int) -> None:
        """Leave the passages that end before it, and enter those that hold it."""
        at, _ = self._spans.get(part, (-1, -1))
        if self._has_claim and self._markdown.find("\n\n", self._at, max(at, 0)) >= 0:
            self._keep_only_laws()
        self._at = max(at, 0)
        while any(each.passage and each.passage.end <= at for each in self._sections):
            self._leave_passage()
        while self._passages and self._passages[-1].start <= at:
            if (passage := self._passages.pop()).end > at:
                self._sections.append(_Section(_PASSAGE_LEVEL, self.current, passage))

    def _leave_passage(self) -> None:
        passage, own = self._sections[-1].passage, self._leave()
        for block in own if passage and passage.kind == "statement" else ():
            self.add(tuple(filter(_ONLY_NAMES.search, block)))

    def _leave(self) -> tuple[Block, ...]:
        """Returns the givens that end."""
        inside, before = self.current, self._sections.pop().before
        own = inside.blocks[len(before.blocks) :]
        ended = (given for block in own for given in block if "=" in given or "eq" in given)
        self.current = replace(before, open=inside.open, ended=(*inside.ended, *ended))
        return own

    def enter_section(self, heading: Heading) -> None:
        if heading is self._title:
            return
        while self._sections and self._sections[-1].passage:
            self._leave_passage()
        while self._sections and self._sections[-1].level >= heading.level:
            self._leave()
        self._keep_only_laws()
        self._sections.append(_Section(heading.level, self.current))

    def _keep_only_laws(self) -> None:
        """A set describes a name that its own paragraph defines, and a law one defined later."""
        laws = tuple(filter(_LAW.search, self.current.unused))
        self.current, self._has_claim = replace(self.current, unused=laws), False

    def _is_in_example(self) -> bool:
        return any(each.passage and each.passage.kind == "example" for each in self._sections)

    def follow(self, directive: Directive) -> None:
        # A result is shown on the formula sheet, far from the example above it.
        while directive.name == "result" and self._is_in_example():
            self._leave_passage()
        if directive.name in ("exercise", "result", "reasons"):
            self._directives.append(directive.name)
        if directive.name == "result" and _SPECIAL_CASE.search(directive.options.get("title", "")):
            self._directives[-1] = "case"
            self._before_case = self.current
        elif directive.name == "end" and self._directives[-1:] == ["case"]:
            self._directives.pop()
            self.current = self._before_case
        elif directive.name == "exercise":
            self._before_exercise = (self._sections, self.current)
            self._sections, self.current = [], replace(self.current, unused=())
        elif directive.name == "end" and self._directives.pop() == "exercise":
            self._sections, self.current = self._before_exercise
