"""Tries an equation under each of its readings, and says which one holds."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from stepcheck.frozen import Frozen
from stepcheck.review.evaluation import Budget
from stepcheck.review.habits import Habits
from stepcheck.review.letter_kinds import Declared, Letters, infer
from stepcheck.review.model import Example
from stepcheck.review.numeric_trials import Equation, Trial
from stepcheck.review.readings import Reading, Record, Stated
from stepcheck.review.shapes import Misfit
from stepcheck.review.terms import BOLD, CONSTANTS, ONE, Term, family, size, unknowns, walk


class Attempt(Frozen):
    reading: Reading
    trial: Trial | None  # None if no shapes fit

    @property
    def holds(self) -> bool:
        """A side that is only copied shows nothing."""
        return bool(self.trial and not self.is_copy and self.trial.holds)

    @property
    def confirms(self) -> bool:
        """Nor does 0 = 0, if it is only other equations that make both sides vanish."""
        if not (self.holds and self.trial):
            return False
        says_zero = any(side.label == "0" for side in self.trial.equation)
        return not self.reading.used or says_zero or not self.trial.vanishes

    @property
    def example(self) -> Example | None:
        return self.trial.counterexample() if self.trial and self.trial.fails else None

    @property
    def is_copy(self) -> bool:
        if not self.trial:
            return False
        left, right = self.trial.equation
        premise = self.reading.premise
        if premise:
            return {left, right} == set(premise.equation)
        is_whole = any(each.right in (left, right) for each in self.reading.used)
        return left == right and is_whole


class StepContext(Frozen):
    """All that is known at one step."""

    habits: Habits
    letters: Letters
    record: Record
    above: Stated | None
    budget: Budget

    def attempts(self, equation: Equation) -> Iterator[Attempt]:
        for reading in self.record.readings(equation, self.above):
            yield self.attempt(equation, reading)

    def attempt(self, equation: Equation, reading: Reading, lenient: bool = False) -> Attempt:
        """With `lenient`, each square matrix that may be symmetric is."""
        sides = reading(equation[0]), reading(equation[1])
        self.budget.spend(size(*sides))
        for letters in self._letters(sides):
            letters = replace(letters, symmetric=letters.perhaps_symmetric) if lenient else letters
            with suppress(Misfit):
                trial = Trial(sides, letters, self.budget, reading.premise, reading.size)
                return Attempt(reading, trial)
        return Attempt(reading, None)

    def _letters(self, sides: Equation) -> Iterator[Letters]:
        """A long page may use a letter for two things, and then only the step's own use counts."""
        yield self.letters
        if any(term.op == "transpose" for term in walk(*sides)):
            declared = Declared(sizes=dict(self.letters.sizes))
            yield replace(self.letters, arrays=infer([sides], declared, "").arrays)


def in_words(attempt: Attempt, letters: Letters) -> str:
    assert attempt.trial
    trial, reading = attempt.trial, attempt.reading
    names = dict.fromkeys(unknowns(*trial.equation))
    has_means = any(term.op == "mean" for term in walk(*trial.equation))
    arrays = {n: shape for n, shape in trial.arrays.items() if n[0] not in "01I"}
    groups = {
        "vectors": [name for name, shape in arrays.items() if shape[1] == ONE],
        "symmetric": sorted(trial.symmetric & arrays.keys()),
        "square": [n for n, (r, c) in arrays.items() if r == c and n not in trial.symmetric],
        "matrices": [n for n, (r, c) in arrays.items() if c not in (ONE, r)],
        "random": [*{n.label: 0 for n in names if has_means and n.label in letters.random}],
        "positive": [*{family(n): 0 for n in names if family(n) in letters.positive}],
    }
    parts = [f"{kind}: {', '.join(found)}" for kind, found in groups.items() if found]
    parts.insert(0, "letters are numbers where both sides are defined")
    if any(term.op == "derivative" for term in walk(*trial.equation)):
        parts.append("other letters are constant in a derivative")
    parts += [f"sizes are {reading.size.label}"] if reading.size else []
    parts += (f"using line {e.place.line}" if e.place else e.note for e in reading.used)
    if reading.unknown:
        parts[-1] += ", whose other factors are not 0"
    return "; ".join(dict.fromkeys(parts)).replace(BOLD, "")


def lonely(attempt: Attempt) -> list[Term]:
    """The unknowns that stand only once, so that nothing can cancel them."""
    assert attempt.trial
    premise = attempt.reading.premise
    used = unknowns(*attempt.trial.equation, *(premise.equation if premise else ()))
    labels = [(term.label, tuple(p for p in term.parts if p.op == "tag")) for term in used]
    once = (term for term, label in zip(used, labels, strict=True) if labels.count(label) == 1)
    own = set(walk(*attempt.trial.equation))
    return [term for term in once if term.label not in CONSTANTS and term in own]
