"""Proposes the givens and marks with which `check` accepts most of a page.

They are only printed. The author decides whether they say what the page means.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from stepcheck.check import report
from stepcheck.check.causes import Kind
from stepcheck.check.model import CheckedPage, Step
from stepcheck.check.pages import check_pages
from stepcheck.frozen import Frozen
from stepcheck.pages.model import Formula, Givens, Mark, Page, Part, Place, Source
from stepcheck.pages.read import read_page
from stepcheck.review import guessed_givens
from stepcheck.review.formats import read_notes
from stepcheck.review.relation_signs import Link
from stepcheck.review.reviewer import Review
from stepcheck.settings import Settings

MOST_TRIALS = 8  # of the page without one of its definitions

Marks = Mapping[int, tuple[Mark, ...]]  # by the number of the part


class Proposal(Frozen):
    givens: Sequence[str]
    marks: Marks
    checked: CheckedPage  # with both

    @property
    def failed(self) -> list[Step]:
        return [step for step in self.checked.all_steps() if not step.ok]


def propose(file: Path, settings: Settings) -> Proposal:
    review = Review(read_notes(file, settings, {}))
    with TemporaryDirectory() as folder:  # so that each claim is examined once
        adoption = _Adoption(
            review, read_page(file, settings), replace(settings, cache_dir=Path(folder))
        )
        return adoption.with_marks(adoption.with_conditions(adoption.with_definitions()))


class _Adoption:
    def __init__(self, review: Review, page: Page, settings: Settings) -> None:
        self._review, self._page, self._settings = review, page, settings
        self._definitions = guessed_givens.definitions(review)

    def with_definitions(self) -> Proposal:
        """All but those that do more harm than good, such as one that holds only in one case."""
        kept = list(self._definitions)
        best = self._defining(kept)
        blamed = {given for step in best.failed for given in step.givens}
        reasons = " ".join(step.reason or "" for step in best.failed)
        doubtful = [k for k, text in self._definitions.items() if text in blamed or text in reasons]
        for link in doubtful[:MOST_TRIALS]:
            fewer = [each for each in kept if each is not link]
            if len((trial := self._defining(fewer)).failed) < len(best.failed):
                kept, best = fewer, trial
        return best

    def with_conditions(self, proposal: Proposal) -> Proposal:
        """Those that the checker asks for, such as that a divisor is not 0."""
        causes = (step.cause for step in proposal.failed if step.cause)
        asked = (c.details[0] for c in causes if c.kind in (Kind.NEEDS_GIVEN, Kind.FOR_EACH_INDEX))
        conditions = dict.fromkeys(given for each in asked for given in each.split("; "))
        for given in list(conditions)[:MOST_TRIALS]:
            trial = self._checked([*proposal.givens, given], {})
            proposal = trial if len(trial.failed) < len(proposal.failed) else proposal
        return proposal

    def with_marks(self, proposal: Proposal) -> Proposal:
        """Each formula keeps its marks only if they help."""
        steps = proposal.checked.steps
        wanted = {n: marks for n in steps if (marks := self._marks(n, steps[n]))}
        after = self._checked(proposal.givens, wanted).checked.steps
        helpful = {
            n: marks for n, marks in wanted.items() if _failures(after[n]) < _failures(steps[n])
        }
        return self._checked(proposal.givens, helpful)

    def _marks(self, number: int, steps: Sequence[Step]) -> tuple[Mark, ...]:
        """A claim that merely fails gets none."""
        review = self._review
        part = self._page.parts[number - 1] if number else None
        if not isinstance(part, Formula) or part.marks or not _failures(steps):
            return ()
        links = [link for link in review.steps if link.formula.source == part.source]
        following = [e for e in links if e in review.readings and review.readings[e].above]
        marks = [Mark("follows")] if following else []
        for count, step in enumerate(steps, 1):
            written = (
                e for e in links if e.place == step.place and step.latex.startswith(e.left.latex)
            )
            link = next(written, None)
            only = count if len(steps) > 1 else None
            if link and not step.ok and link.sign.text == r"\sim":
                marks.append(Mark("stated", "An assumption of the model.", only))
            elif link and not step.ok and self._is_condition(link, count == 1 and bool(following)):
                marks.append(Mark("condition", step=only))
        return tuple(marks)

    def _is_condition(self, link: Link, is_start: bool) -> bool:
        """The equation that the rows below solve, a case, or a name's value in a sentence."""
        is_name = bool(link.left.term and link.left.term.op == "name" and not link.formula.display)
        is_unknown = self._review.steps[link].verdict == "skipped"
        return is_unknown and (is_start or is_name or link in self._definitions)

    def _defining(self, links: list[Link]) -> Proposal:
        declared = guessed_givens.declarations(self._review, links)
        return self._checked([*declared, *map(self._definitions.__getitem__, links)], {})

    def _checked(self, lines: Sequence[str], marks: Marks) -> Proposal:
        """The givens are the part 0, so the page's own parts are counted from 1."""
        page = self._page
        block = Givens(tuple(Source(line, (Place(page.file, 1),)) for line in lines))
        parts = (
            replace(part, marks=marks[n]) if n in marks and isinstance(part, Formula) else part
            for n, part in enumerate(page.parts, 1)
        )
        marked = replace(page, parts=(block, *parts), markdown="")
        return Proposal(lines, marks, check_pages([marked], self._settings)[0])


def _failures(steps: Sequence[Step]) -> int:
    return sum(not step.ok for step in steps)


def as_text(proposal: Proposal) -> str:
    """It is YAML throughout, so all of it can be pasted into the front matter."""
    lines = []
    if proposal.marks:
        lines.append("# Put these marks after the formulas that end at these lines:")
        lines += (_marks_line(proposal.checked.page.parts[n], m) for n, m in proposal.marks.items())
    if proposal.givens:
        lines.append("# These are guesses, and will be assumed. Read them, then paste them:")
        lines += ["given:", *("  - '{}'".format(g.replace("'", "''")) for g in proposal.givens)]
    steps = [step for number, each in proposal.checked.steps.items() if number for step in each]
    proved = sum(step.verdict == "proved" for step in steps)
    lines.append(
        f"# Then `stepcheck check` proves {proved} of {report.counted(len(steps), 'step')}."
    )
    if failing := sorted({step.place.line for step in proposal.failed}):
        lines.append(f"# It still stops at these lines: {', '.join(map(str, failing))}")
    return report.printable("\n".join(lines))


def _marks_line(formula: Part, marks: Sequence[Mark]) -> str:
    assert isinstance(formula, Formula)
    written = ""
    for mark in marks:
        note, step = (
            f'="{mark.note}"' if mark.note else "",
            f" step={mark.step}" if mark.step else "",
        )
        written += f"{{{mark.kind}{note}{step}}}"
    which = "" if formula.display else f" after ${' '.join(formula.source.text.split())}$"
    return f"#   {report.where(formula.source.places[-1])}: {written}{which}"
