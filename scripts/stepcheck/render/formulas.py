"""A formula with its marks: in a line of text, or as rows with a reason beside each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from html import escape

from stepcheck.frozen import Frozen
from stepcheck.pages.model import Formula
from stepcheck.render.cursor import TexError
from stepcheck.render.marks import Marks, NumberedStep
from stepcheck.render.mathml import Line


class Formulas(Frozen):
    """Without marks, a false step still shows its counterexample."""

    marks: Marks
    marked: bool = True

    def math(self, formula: Formula, linked: bool = False) -> str:
        """The formula alone, on one line. Bad TeX shows as code, which only a preview gets to."""
        try:
            return self.marks.typesetter.inline(formula, linked)
        except TexError:
            return _as_code(formula)

    def inline(self, formula: Formula, steps: Sequence[NumberedStep], start: str, stop: str) -> str:
        """`start` and `stop` are the punctuation round it, which must stay on its line."""
        start, stop = (text and f'<span class="sc-stop">{text}</span>' for text in (start, stop))
        inner = start + self.math(formula, linked=True) + "".join(map(self._mark, steps)) + stop
        beside = self._beside(steps)
        return f'<span class="sc-math" data-search-exclude="1">{inner}</span>{beside}'

    def apart(self, steps: Sequence[NumberedStep]) -> str:
        """Marks that stand after their formula's place."""
        marks = "".join(map(self._mark, steps))
        return marks and f'<span class="sc-math">{marks}</span>{self._beside(steps)}'

    def display(
        self, formula: Formula, steps: Sequence[NumberedStep], reasons: Sequence[str], tag: str
    ) -> str:
        """`tag` is "span" where no block may stand."""
        try:
            lines = self.marks.typesetter.lines(formula)
        except TexError:
            lines = [Line((_as_code(formula),))]
        # Lines inside a brace or a box are not cut apart, so their marks share the last row.
        last = len(lines) - 1
        marks, beside = [""] * len(lines), [""] * len(lines)
        for numbered in steps:
            marks[min(numbered.step.row, last)] += self._mark(numbered)
        for row, reason in zip(sorted({s.step.row for s in steps}), reasons, strict=False):
            beside[min(row, last)] = f"{beside[min(row, last)]} {reason}".strip()
        if not self.marked:  # a copy on another page, to which no reference leads
            lines = [replace(line, anchor="") for line in lines]
        rows = map(partial(_row, tag), lines, marks, beside)
        return (
            f'<{tag} class="sc-display{" sc-reasoned" * any(beside)}"'
            f' style="--cells:{len(lines[0].cells)}" tabindex="0" role="group"'
            f' aria-label="{self.marks.words["formula"]}" data-search-exclude="1">'
            f"{''.join(rows)}</{tag}>{self._beside(steps)}"
        )

    def _mark(self, numbered: NumberedStep) -> str:
        return self.marks.mark(numbered) if self.marked else ""

    def _beside(self, steps: Sequence[NumberedStep]) -> str:
        """What readers must see without opening a panel."""
        provided = self.marks.provided(steps) if self.marked else ""
        return provided + "".join(self.marks.refutation(numbered.step) for numbered in steps)


def _row(tag: str, line: Line, marks: str, reason: str) -> str:
    anchor = line.anchor and f' id="{line.anchor}"'
    return (
        (line.words_above and f'<span class="sc-between">{line.words_above}</span>')
        + f'<{tag} class="sc-row">'
        + "".join(f'<span class="sc-cell">{cell}</span>' for cell in line.cells)
        + (line.tag and f'<span class="sc-tag"{anchor}>{line.tag}</span>')
        + f'<span class="sc-marks">{marks}</span>'
        + (reason and f'<span class="sc-reason">{reason}</span>')
        + f"</{tag}>"
    )


def _as_code(formula: Formula) -> str:
    return f"<code>{escape(formula.source.text)}</code>"
