"""Everything that waits for a verdict in one run, each formula and each claim once."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from stepcheck import cache
from stepcheck.check import records
from stepcheck.check.causes import Cause, Kind
from stepcheck.check.findings import Finding, Question, describe_crash
from stepcheck.check.judging import Judged, Judging, anonymous_place
from stepcheck.check.model import Step
from stepcheck.check.parallel import examine_all
from stepcheck.check.records import Record
from stepcheck.check.scope import Block, InForce
from stepcheck.pages.model import Formula
from stepcheck.work import Progress

_MAY_DECLARE = re.compile(r"\\(?:in|sim)(?![a-z])|[∈∼]")


@dataclass
class Entry:
    """`record` has `adds` at once, and `steps` and `complaints` when the batch is settled."""

    key: str
    record: Record
    fresh: bool = False  # the prover or the refuter ran for it
    lasting: bool = True  # no crash had a part in it


@dataclass
class _Case:
    entry: Entry
    latex: str
    judging: Judging


class Batch:
    def __init__(self, store: cache.Cache | None, accept_tested: bool) -> None:
        self._store = store
        self._accept_tested = accept_tested
        self._entries: dict[str, Entry] = {}
        self._open: list[_Case] = []
        self._findings: dict[str, Finding] = {}
        self._examined: set[str] = set()

    def remember(self, known: Mapping[str, Record]) -> None:
        self._entries |= {key: Entry(key, record) for key, record in known.items()}

    def enter_givens(self, block: Block, scope: InForce) -> Entry:
        key = cache.key(scope.key, block)
        if key not in self._entries:
            from stepcheck.check.consistency import judge_givens

            self._entries[key] = Entry(key, {"adds": block})
            self._open.append(
                _Case(self._entries[key], block[0], judge_givens(block, scope.blocks))
            )
        return self._entries[key]

    def enter_formula(self, formula: Formula, scope: InForce) -> Entry:
        latex, marks = formula.source.text, formula.marks
        before = scope.equation if any(mark.kind == "follows" for mark in marks) else None
        ended = (*scope.ended, *scope.equation[0]) if _MAY_DECLARE.search(latex) else ()
        earlier = before, ended, scope.unused, scope.open if before else ()
        key = cache.key(
            scope.key, latex, repr(marks), formula.display, earlier, self._accept_tested
        )
        if key not in self._entries:
            from stepcheck.check.formulas import FormulaJudge
            from stepcheck.notation.model import Earlier

            nothing = {"adds": (), "equation": (), "open": (), "has_claim": True}
            entry = self._entries[key] = Entry(key, nothing)
            try:
                judge = FormulaJudge(formula, scope.blocks, Earlier(*earlier), self._accept_tested)
            except Exception as error:
                _give_up(entry, latex, error)
            else:
                entry.record |= {
                    "adds": judge.adds,
                    "equation": judge.equation,
                    "open": judge.open,
                    "has_claim": judge.has_claim,
                }
                self._open.append(_Case(entry, latex, judge.judge()))
        return self._entries[key]

    def settle(self, progress: Progress | None) -> None:
        """Round by round, answer all open questions and let each judging go on."""
        waiting = [(case, asked) for case in self._open if (asked := _resume(case, None))]
        self._open = []
        while waiting:
            self._answer({key: q for _, asked in waiting for key, q in asked}, progress)
            answered, waiting = waiting, []
            for case, asked in answered:
                findings = [self._findings[key] for key, _ in asked]
                case.entry.fresh |= any(key in self._examined for key, _ in asked)
                case.entry.lasting &= not any(finding.crash for finding in findings)
                if further := _resume(case, findings):
                    waiting.append((case, further))

    def _answer(self, questions: Mapping[str, Question], progress: Progress | None) -> None:
        for key in questions.keys() - self._findings.keys():
            if record := self._store and self._store.get(key):
                self._findings[key] = records.to_finding(record)
        new = {key: q for key, q in questions.items() if key not in self._findings}
        total = len(self._examined) + len(new)
        findings = examine_all(list(new.values()))
        for key, finding in zip(new, findings, strict=True):
            self._findings[key] = finding
            self._examined.add(key)
            if self._store and not finding.crash:
                self._store.put(key, records.from_finding(finding))
            if progress:
                progress(len(self._examined), total)


def _resume(case: _Case, findings: list[Finding] | None) -> list[tuple[str, Question]]:
    """The next questions of a case with their keys, or none if that closes it."""
    try:
        questions = next(case.judging) if findings is None else case.judging.send(findings)
        while not questions:
            questions = case.judging.send([])
        return [(records.question_key(question), question) for question in questions]
    except StopIteration as stop:
        _close(case.entry, stop.value)
    except Exception as error:
        _give_up(case.entry, case.latex, error)
    return []


def _close(entry: Entry, judged: Judged) -> None:
    entry.record["steps"] = [records.from_step(step) for step in judged.steps]
    entry.record["complaints"] = judged.complaints


def _give_up(entry: Entry, latex: str, error: Exception) -> None:
    cause = Cause(Kind.CRASH, (describe_crash("reader", error),))
    _close(entry, Judged((Step(anonymous_place(0), latex, "unchecked", False, cause=cause),)))
    entry.lasting = False
