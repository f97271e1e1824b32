"""LaTeX as MathML Core, by math-core."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import field
from functools import cache, cached_property, lru_cache
from html import escape

from math_core import LatexError, LatexToMathML

from stepcheck.frozen import Frozen
from stepcheck.latex import VALUE, fill_values, lex, value_latex
from stepcheck.pages.model import Fault, Formula, Givens, Page, Source, Value
from stepcheck.render.cursor import Cursor, TexError
from stepcheck.render.markup import inert
from stepcheck.render.numbering import Number, Numbering
from stepcheck.render.respelling import BACKGROUND, MACROS, respelled
from stepcheck.render.tex_rows import Cell, Row, Tag, layout, words_of

# math-core recurses at commands and brackets, and would overflow its stack.
MAX_OPENERS = 1500
_NO_OPENER = re.compile(r"[\w\s.,&)}\]+=-]+")
_REFERENCE = re.compile("\ue001([0-9]+)\ue001")  # pages cannot hold this character
_ONLY_TEXT = re.compile(r"<math><mtext>((?:(?!<mtext>).)*)</mtext></math>")
_BACKGROUND = re.compile(rf'color:#(\w{{6}});"><mrow style="color:#{BACKGROUND};')
_DEFINE_IT = (
    r" Only LaTeX, amsmath, amssymb and most of mathtools are built in;"
    r" define other commands with \newcommand."
)
_DECIMAL_POINT = re.compile(r"(?<=<mn>)([^<.]+)\.(?=[^<.]+</mn>)")
_PRIME = re.compile(r"<mo((?: [^>]*)?>[′″‴])")
_BIG_BASE = re.compile(r"(<ms(?:up|ub|ubsup)>)(<mo [^>]*minsize[^>]*>[^<]</mo>)")


class Line(Frozen):
    """A row of a display: a <math> for each cell, and the equation's number, if it has one."""

    cells: tuple[str, ...]
    tag: str = ""
    anchor: str = ""
    words_above: str = ""


class Typesetter(Frozen):
    """For one page: it knows the page's computed values and its equations' labels."""

    page: Page
    values: Mapping[Value, str] = field(default_factory=dict)
    decimal_comma: bool = False
    rank: str = "rank"  # the operator's name in the page's language
    _excerpts: dict[str, str] = field(default_factory=dict, init=False)

    def lines(self, formula: Formula) -> list[Line]:
        latex = self.filled(formula)
        rows = layout(latex).rows
        columns = max(len(row.cells) for row in rows)
        return [
            Line(
                tuple(self._cells(row, columns, latex)),
                self._words(str(row.tag or number.tag)) if number else "",
                number.anchor if number else "",
                " ".join(_as_text(self._words(word)) for word in words_of(row.words_above)),
            )
            for row, number in zip(rows, self._numbering.of(formula), strict=True)
        ]

    def inline(self, formula: Formula, linked: bool = True) -> str:
        """A reference alone is no maths, and is set like the words round it."""
        latex = self.filled(formula)
        math = self._one_line(latex, linked, tagged=not formula.display)
        is_reference = latex.startswith((r"\ref", r"\eqref"))
        return _as_text(math) if is_reference else math

    def _one_line(self, latex: str, linked: bool, tagged: bool = False) -> str:
        lines = [_joined(row, tagged) for row in layout(latex).rows]
        if len(lines) > 1:
            lines = [r"\begin{gathered}" + r"\\{}".join(lines) + r"\end{gathered}"]
        return self._math(lines[0], False, linked)

    def excerpt(self, latex: str, values: tuple[Value, ...] = ()) -> str:
        """LaTeX that the checker reports, such as a step cut out of a formula with `values`."""
        if values:
            shown = {(v.expression, v.format): self._value(v) for v in values}
            latex = VALUE.sub(lambda m: shown.get((m[1].strip(), m[2].strip()), "?"), latex)
        if latex not in self._excerpts:  # the same givens recur in most panels
            try:
                self._excerpts[latex] = self._one_line(latex, linked=False)
            except TexError:
                self._excerpts[latex] = f"<code>{escape(latex)}</code>"
        return self._excerpts[latex]

    def filled(self, formula: Formula) -> str:
        """Its LaTeX, with the computed numbers."""
        latex = formula.source.text
        return fill_values(latex, map(self._value, formula.values)) if formula.values else latex

    def _value(self, value: Value) -> str:
        return value_latex(self.values.get(value, "?"), r"\," if self.decimal_comma else "{,}")

    def _cells(self, row: Row, columns: int, latex: str) -> Iterator[str]:
        cells = [*row.cells, *[Cell("", 0)] * (columns - len(row.cells))]
        for column, (text, offset) in enumerate(cells):
            # The empty group stands for the neighbouring cell, so that a sign keeps its spacing.
            joined = text if columns == 1 else "{}" + text if column % 2 else text + " {}"
            try:
                yield self._math(joined, True) if text.strip() else ""
            except TexError as error:
                raise TexError(str(error), error.line + latex.count("\n", 0, offset)) from error

    @cached_property
    def _numbering(self) -> Numbering:
        return Numbering(self.page)

    def _words(self, text: str) -> str:
        return self._math(rf"\text{{{text}}}", False)

    def _math(self, latex: str, display: bool, linked: bool = True) -> str:
        latex, references = self._with_references_marked(latex) if "ref" in latex else (latex, {})
        math = _convert(latex, display).replace("<mi>rank</mi>", f"<mi>{self.rank}</mi>")
        math = _DECIMAL_POINT.sub(r"\1,", math) if self.decimal_comma else math
        if not references:
            return math
        shown = {mark: self._reference(number, linked) for mark, number in references.items()}
        return _REFERENCE.sub(lambda mark: shown.get(mark[0], mark[0]), math)

    def _with_references_marked(self, latex: str) -> tuple[str, dict[str, Number]]:
        """math-core sees one formula at a time, so it cannot know the page's labels."""
        cursor, pieces = Cursor.over(latex), []
        references: dict[str, Number] = {}
        while cursor:
            text = cursor.take().text
            if text in (r"\ref", r"\eqref"):
                try:
                    tag, anchor = self._numbering.named(str(cursor.argument()).strip())
                except TexError as error:
                    raise cursor.error(str(error)) from error
                if re.search(r"\\(?:eq)?ref", tag.text):
                    raise cursor.error("The tag of this equation is itself a reference.")
                mark = f"\ue001{len(references)}\ue001"
                references[mark] = Number(Tag(tag.text, has_brackets=text == r"\eqref"), anchor)
                text = rf"\text{{{mark}}}"
            pieces.append(text)
        return "".join(pieces), references

    def _reference(self, number: Number, linked: bool) -> str:
        shown = _as_text(self._words(str(number.tag)))
        return f'<a class="sc-ref" href="#{number.anchor}">{shown}</a>' if linked else shown


def _as_text(math: str) -> str:
    return text[1] if (text := _ONLY_TEXT.fullmatch(math)) else math


def _joined(row: Row, tagged: bool) -> str:
    """Every second & parts two columns, and the others only align."""
    cells = (r"\qquad " * (n > 0 and n % 2 == 0) + cell.latex for n, cell in enumerate(row.cells))
    above = row.words_above and rf"\text{{{row.words_above}}}\quad "
    return above + " ".join(cells) + (rf"\quad\text{{{row.tag}}}" if tagged and row.tag else "")


def tex_faults(page: Page) -> list[Fault]:
    """A fault for each formula or given of the page that cannot be typeset."""
    typesetter, faults = Typesetter(page), []
    for formula in _formulas(page):
        try:
            (typesetter.lines if formula.display else typesetter.inline)(formula)
        except TexError as error:
            places = formula.source.places
            faults.append(Fault(places[min(error.line, len(places) - 1)], f"bad TeX: {error}"))
    return faults


def _formulas(page: Page) -> Iterator[Formula]:
    for part in page.parts:
        if isinstance(part, Givens):
            yield from (Formula(line, False) for line in part.lines)
        elif isinstance(part, Formula):
            yield part
            for mark in part.marks:
                if mark.kind == "assuming":
                    yield Formula(Source(mark.note, part.source.places[-1:]), False)


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(macros=dict(MACROS), fancy_error=False, allow_unreliable_rendering=True)


@lru_cache(maxsize=20_000)
def _convert(latex: str, display: bool) -> str:
    latex = respelled(latex)
    if len(latex) > MAX_OPENERS and _count_openers(latex) > MAX_OPENERS:
        raise TexError(f"A row has more than {MAX_OPENERS:,} commands and brackets.")
    try:
        math = _converter().convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        column, _, message = str(error).partition(": ")
        message += _DEFINE_IT if message.startswith("Unknown command") else ""
        raise TexError(message, latex.count("\n", 0, int(column))) from error
    # A cell stays inline, so that the cells of a row share their baseline.
    math = math.replace('<math display="block">', '<math displaystyle="true">', 1)
    math = _PRIME.sub(r'<mo class="sc-prime"\1', math)
    # Chromium stretches a \big bracket that bears a script only if it has a neighbour.
    math = _BIG_BASE.sub(r"\1<mrow>\2<mi></mi></mrow>", math)
    math = _BACKGROUND.sub(_background, math)
    return inert(math.replace("&ApplyFunction;", "\u2061"))


def _count_openers(latex: str) -> int:
    return sum(not _NO_OPENER.fullmatch(lexeme.text) for lexeme in lex(latex))


def _background(match: re.Match[str]) -> str:
    """The ink is chosen to be read on it, in the dark theme too."""
    red, green, blue = bytes.fromhex(match[1])
    ink = "#000" if 0.3 * red + 0.59 * green + 0.11 * blue > 110 else "#fff"
    return f'background:#{match[1]};padding:0.2em;"><mrow style="color:{ink};'
