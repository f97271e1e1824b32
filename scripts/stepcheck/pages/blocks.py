"""Finds a page's formulas, fences, headings and directives, and puts placeholders for them."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, count

from stepcheck.pages import fences, inline, myst
from stepcheck.pages.code import USUAL_EXTENSIONS, code_in, likely_code
from stepcheck.pages.directives import Directives, Nesting
from stepcheck.pages.finds import Find, faulty, in_code, replaced
from stepcheck.pages.model import Fault, Heading, Line, Place, placeholder
from stepcheck.pages.parts import Parts
from stepcheck.pages.text import Text

MAX_ROUNDS = 12

_OPENER = re.compile(
    rf"""(?=[{inline.FIRST_CHARACTERS}`~\#=-])(?:
      (?P<fence>```++ | ~~~++ | :::++(?=[ ]?\{{math\}}))
    | ^(?P<directive>:::)
    | ^(?P<hashes>\#{{1,6}})
    | ^(?P<underline>=++|-++)[ \t]*+$
    | {inline.OPENERS})""",
    re.VERBOSE | re.MULTILINE,
)
_MARGIN = re.compile(r"(?:[ \t>]|(?:[-*+:]|\d{1,9}[.)])[ \t]){0,200}+")
_TITLE = re.compile(r"(?![ \t><#\n]|```|~~~|:::)")
_ATTRIBUTES = re.compile(r"\{(?::|[ ]*+(?=[#.]|[\w-]+=))([^{}]*+)\}$")
_MATHS = r"\$|\\[(\[]|\\begin|\{math\}|:math:|math::|(?:```|~~~)math"


def scan(
    lines: Sequence[Line],
    parts: Parts,
    directives: Directives,
    extensions: Collection[str] = USUAL_EXTENSIONS,
) -> str:
    """The Markdown of `lines`, with a placeholder for each part. `extensions` are Markdown's."""
    if not lines:
        return ""
    text = Text(lines)
    scanner = _Scanner(text, directives, likely_code(text.string))
    wrong = _misjudged(scanner, extensions)
    if wrong:
        # Start again from what Markdown makes of the page with nothing taken out.
        untouched = _Scanner(text, directives, lambda _: True)
        prose = {find.start for find in _misjudged(untouched, extensions)}
        # Taking a formula out can change what is code after it, so ask until nothing changes.
        for _ in range(MAX_ROUNDS):
            scanner = _Scanner(text, directives, lambda offset: offset not in prose)
            if not (wrong := _misjudged(scanner, extensions)):
                break
            prose.symmetric_difference_update(find.start for find in wrong)
    if wrong:
        message = "it is not clear whether this is code: close the backticks and fences round it"
        parts.faults.append(Fault(text.place(wrong[0].start), message))
    directives.nesting = scanner.nesting
    return _read(text.string, scanner.finds, parts)


def _misjudged(scanner: _Scanner, extensions: Collection[str]) -> list[Find]:
    """What the scanner takes for code and Markdown for prose, or the other way round."""
    finds, numbers = scanner.finds, count()
    if not finds:
        return []
    draft = replaced(scanner.string, finds, lambda f: f.shape.format(placeholder(next(numbers))))
    code = code_in("".join(draft), extensions)
    return [find for n, find in enumerate(finds) if (find.kind == "code") != (n in code)]


def _read(text: str, finds: list[Find], parts: Parts) -> str:
    first = len(parts.items)
    pieces = replaced(text, finds, lambda find: find.read(parts))
    markdown = "".join(pieces)
    # A heading's title holds placeholders, so it is known only now.
    starts = list(accumulate(map(len, pieces)))[::2]
    titles = (start for start, find in zip(starts, finds, strict=False) if find.kind == "heading")
    for number, part in enumerate(parts.items[first:], first):
        if isinstance(part, Heading):
            start = next(titles)
            end = markdown.find("\n", start)
            parts.items[number] = _titled(part, markdown[start : end if end >= 0 else None])
    return markdown


def _titled(heading: Heading, line: str) -> Heading:
    title = line.strip().strip("#").strip()
    attributes = _ATTRIBUTES.search(title)
    anchor = re.search(r"(?:^|\s)#(\S+)", attributes[1]) if attributes else None
    title = title[: attributes.start()].strip() if attributes else title
    return replace(heading, text=title, anchor=anchor[1] if anchor else None)


class _Scanner:
    def __init__(self, text: Text, directives: Directives, is_code: Callable[[int], bool]) -> None:
        self._text = text
        self._directives = directives
        self._is_code = is_code
        self._inline = inline.Inline(text)
        self._myst_closers: set[int] = set()
        self.string = text.string
        self.nesting = Nesting(directives.nesting.open)
        self.finds = self._all()

    def _all(self) -> list[Find]:
        finds: list[Find] = []
        position = 0
        while opener := _OPENER.search(self._text.string, position):
            position = opener.end()
            if opener.lastgroup == "underline":
                self._insert_underlined(opener, finds)
            elif find := self._find(opener):
                finds.append(find)
                position = max(position, find.end)
        return finds

    def _find(self, opener: re.Match[str]) -> Find | None:
        start = opener.start()
        match opener.lastgroup:
            case "skipped":
                return None
            case "hashes":
                return self._heading(len(opener[0]), opener.end())
            case "fence":
                return self._fence(opener[0], start)
            case _ if self._is_code(start):
                return in_code(start)
            case "directive":
                return self._directive(start)
        return self._inline.find(opener)

    def _heading(self, level: int, title: int) -> Find:
        def read(parts: Parts) -> str:
            parts.add(Heading(level, "", None, self._text.place(title)))
            return ""

        return in_code(title) if self._is_code(title) else Find(title, title, read, "heading")

    def _insert_underlined(self, underline: re.Match[str], finds: list[Find]) -> None:
        """A heading comes before its own formulas, which belong to the section that it opens."""
        text, string = self._text, self._text.string
        title = text.line_start(max(0, underline.start() - 1))
        above = string[text.line_start(max(0, title - 1)) : title]
        starts_block = not above.strip() or above.startswith(("#", ":::"))
        index = len(finds)
        while index and finds[index - 1].start >= title:
            index -= 1
        is_free = not index or finds[index - 1].end <= title
        if title < underline.start() and starts_block and is_free and _TITLE.match(string, title):
            finds.insert(index, self._heading(1 if "=" in underline[0] else 2, title))

    def _directive(self, start: int) -> Find | None:
        end, place = self._text.line_end(start), self._text.place(start)
        line = self._text.string[start:end].rstrip()
        if not self.nesting.is_ours(line):
            return None
        return Find(start, end, lambda _: self._directives.read(line, place), shape="\n{}\n")

    def _fence(self, fence: str, start: int) -> Find | None:
        """Only for a fence that means something to us. All others are Markdown's to pair."""
        text, after = self._text, start + len(fence)
        if start in self._myst_closers:
            return Find(start, after, lambda _: myst.END, shape="")
        margin = _MARGIN.match(text.string, text.line_start(start))
        if not margin or margin.end() != start:
            return None
        info = text.string[after : text.line_end(start)]
        directive = myst.DIRECTIVE.match(info)
        if fence in info or not (directive or fences.is_ours(info)):
            return None
        if self._is_code(start):
            return in_code(start)
        prefix, place = re.sub(r"[^\t>]", " ", margin[0]), text.place(start)
        pattern = rf"^[ \t>]{{0,{len(prefix)}}}({fence}{fence[0]}*+)[ \t]*+$"
        if not (closer := text.search(pattern, after)):
            return faulty(start, place, f"this fence is never closed by {fence}")
        if directive and directive["name"] != "math":
            return self._myst(fence, start, directive, closer)
        lines = text.lines(after, closer.start())[1:-1]
        if prefix:
            indentation = re.compile(_indentation(prefix))
            lines = [Line(indentation.sub("", line, count=1), at) for line, at in lines]
        return Find(start, closer.end(), _reader(info, directive, place, lines))

    def _myst(
        self, fence: str, start: int, directive: re.Match[str], closer: re.Match[str]
    ) -> Find | None:
        """Markdown takes no line with an argument for a fence, and would pair the rest wrongly."""
        name, argument = directive["name"], directive.string[directive.end() :].strip()
        line_end = self._text.line_end(start)
        if myst.holds_code(name):
            code = fence + self._text.string[line_end : closer.start(1)] + fence
            return Find(start, closer.end(), lambda _: code) if argument else None
        if not argument and self._text.find(_MATHS, line_end) >= closer.start():
            return None
        if name == "eval-rst" and self._text.find(r"math::", line_end) < closer.start():
            message = "reStructuredText's math directive is not read; write $$...$$ instead"
            return faulty(start, self._text.place(start), message)
        self._myst_closers.add(closer.start(1))
        return Find(start, start + len(fence) + directive.end(), lambda _: myst.caption(name))


def _reader(
    info: str, math: re.Match[str] | None, place: Place, lines: list[Line]
) -> Callable[[Parts], str]:
    if math:
        return partial(myst.read_math, info[math.end() :], place, lines)
    return partial(fences.read_fence, info, place, lines)


def _indentation(prefix: str) -> str:
    """A pattern for the prefix of a fence's lines. In a quotation, an empty one may lack spaces."""
    quotes, sign, spaces = prefix.rpartition(">")
    return rf"(?:[ \t]*>){{0,{(quotes + sign).count('>')}}}[ \t]{{0,{len(spaces)}}}"
