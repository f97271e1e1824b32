"""Judges one formula: its steps, its marks and its chains."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

from stepcheck.check import verdicts
from stepcheck.check.causes import Cause, Kind
from stepcheck.check.chains import check_chains
from stepcheck.check.consistency import contradicted, contradicts
from stepcheck.check.findings import Finding, Proof, Question
from stepcheck.check.judging import Judged, Judging, anonymous_place
from stepcheck.check.marks import assumptions, complaints, mark_of
from stepcheck.check.model import Step
from stepcheck.check.suppositions import after_suppositions
from stepcheck.notation.errors import UndeclaredError, UnreadableError
from stepcheck.notation.model import Block, Earlier, Reading, ReadStep, Scope
from stepcheck.notation.read import read_formula, read_givens
from stepcheck.pages.model import Formula, Mark

_NOT_PROVED = ("cited", "stated")


class FormulaJudge:
    """Reads at once, because the rest of the page needs `adds`, and judges later."""

    def __init__(
        self,
        formula: Formula,
        scope: Scope,
        earlier: Earlier,
        accept_tested: bool,
    ) -> None:

        self._latex, self._marks = formula.source.text, formula.marks
        self._scope, self._earlier = scope, earlier
        self._accept_tested = accept_tested
        self._reading = self._read(assumptions(self._marks, None))
        kinds = [_kind(mark_of(self._marks, n + 1)) for n in range(len(self._reading.steps))]
        self.adds: Block = () if set(kinds) <= {"condition"} else self._reading.adds
        marked = zip(self._reading.steps, kinds, strict=True)
        self.adds += tuple(
            s.tie for s, kind in marked if s.tie and kind in ("condition", *_NOT_PROVED)
        )
        self.has_claim = any(step.kind != "given" for step in self._reading.steps)
        # An inequality in passing, such as "since N > 0", is not what the next formula follows.
        is_aside = not formula.display and not {"condition", "follows"} & set(kinds)
        equation = self._reading.equation
        self.equation = () if is_aside and not any("=" in e for e in equation) else equation
        self.open = () if any(mark.kind == "follows" for mark in self._marks) else equation

    def _read(self, assuming: Block, supposed: frozenset[int] = frozenset()) -> Reading:
        # A formula has fewer steps than characters, and how many is not known yet.
        numbers = range(len(self._latex) if any(m.kind == "given" for m in self._marks) else 0)
        assumed = frozenset(n for n in numbers if _kind(mark_of(self._marks, n + 1)) == "given")
        scope = (*self._scope, assuming) if assuming else self._scope
        return read_formula(self._latex, scope, assumed | supposed, self._earlier)

    def judge(self) -> Judging:
        read = list(self._reading.steps)
        apart = {m.step - 1 for m in self._marks if m.kind == "assuming" and m.step}
        for number in sorted(apart & set(range(len(read)))):
            assuming = assumptions(self._marks, None) + assumptions(self._marks, number + 1)
            read[number] = self._read(assuming).steps[number]

        steps = yield from self._judge_steps(self._with_conditions_as_givens(read))
        breaks = apart | {n for n, step in enumerate(steps) if _breaks_chain(step)}
        steps += yield from check_chains(self._reading, steps, breaks)
        steps = self._apply_marks(steps)

        assumed = [n for n, step in enumerate(steps) if _kind(step.mark) == "given" and step.ok]
        if assumed and (yield from contradicts(self.adds, self._scope)):
            steps[assumed[-1]] = contradicted(steps[assumed[-1]])
        return Judged(tuple(steps), (*complaints(self._marks, len(read)), *self._bad_assumptions()))

    def _with_conditions_as_givens(self, read: list[ReadStep]) -> list[ReadStep]:
        """A condition may say what only a given can: "if c > 0" of a new name, or y ≈ f(x)."""
        supposed = frozenset(
            number
            for number, step in enumerate(read)
            if isinstance(step.error, UndeclaredError | UnreadableError)
            and _kind(mark_of(self._marks, number + 1)) == "condition"
        )
        again = self._read(assumptions(self._marks, None), supposed).steps if supposed else ()
        return [again[n] if n in supposed else step for n, step in enumerate(read)]

    def _judge_steps(
        self, read: Sequence[ReadStep]
    ) -> Generator[list[Question], list[Finding], list[Step]]:
        steps, questions = [], {}
        for number, written in enumerate(read):
            step = Step(
                place=anonymous_place(self._latex.count("\n", 0, written.offset)),
                latex=written.latex,
                verdict="computed" if written.kind in ("computed", "pending") else "given",
                ok=True,
                row=written.row,
                mark=mark_of(self._marks, number + 1),
                cause=Cause(Kind.PENDING) if written.kind == "pending" else None,
                givens=written.givens,
            )
            if written.error:
                step = verdicts.after_error(step, written.error)
            elif written.claim and _kind(step.mark) != "condition":
                questions[number] = Question(
                    written.claim, _proof_for(step.mark), restricted=written.restricted
                )
                step = replace(step, claim=questions[number].packed)
            steps.append(step)
        findings = yield list(questions.values())
        for (number, question), finding in zip(questions.items(), findings, strict=True):
            has_symbols = bool(question.claim.symbols)
            steps[number] = verdicts.after_finding(steps[number], finding, has_symbols)
        scope = (*self._scope, assumptions(self._marks, None), self.adds)
        steps = [replace(s, scope=scope) if s.verdict == "refuted" else s for s in steps]
        for number, step in enumerate(steps):
            if step.verdict == "refuted" and (doubt := read[number].doubt):
                others = yield [Question(doubt.claim, "no")] if doubt.claim else []
                steps[number] = verdicts.after_doubt(step, doubt.advice, next(iter(others), None))
            elif step.ok or step.verdict == "tested":
                steps[number] = yield from after_suppositions(step, read[number], scope)
        return steps

    def _apply_marks(self, steps: list[Step]) -> list[Step]:
        """A `mistake` with no `step=` is for the steps that are refuted, or else for the last."""
        somewhere = Mark("mistake")
        if somewhere in self._marks:
            open_ = [n for n, step in enumerate(steps) if step.mark in (somewhere, None)]
            wrong = [n for n in open_ if steps[n].verdict == "refuted"] or open_[-1:]
            others = [mark for mark in self._marks if mark != somewhere]
            for number in open_:
                mark = somewhere if number in wrong else mark_of(others, number + 1)
                steps[number] = replace(steps[number], mark=mark)
        return [verdicts.after_mark(step, self._accept_tested) for step in steps]

    def _bad_assumptions(self) -> Iterator[str]:
        steps = dict.fromkeys(mark.step for mark in self._marks if mark.kind == "assuming")
        block = tuple(given for step in steps for given in assumptions(self._marks, step))
        errors = read_givens(block, self._scope).errors if block else ()
        for given, error in zip(block, errors, strict=True):
            if error:
                yield f"cannot assume {given}: {error.message}"


def _kind(mark: Mark | None) -> str | None:
    return mark.kind if mark else None


def _proof_for(mark: Mark | None) -> Proof:
    """A mistake is published with its counterexample, so that needs the second opinion too."""
    if _kind(mark) == "mistake":
        return "always"
    return "no" if _kind(mark) in _NOT_PROVED else "if open"


def _breaks_chain(step: Step) -> bool:
    """Only steps that may hold are joined; any other is reported or marked already."""
    may_hold = step.verdict in ("proved", "tested") or step.cause == Cause(Kind.PENDING)
    return not may_hold or _kind(step.mark) in (*_NOT_PROVED, "mistake", "condition")
