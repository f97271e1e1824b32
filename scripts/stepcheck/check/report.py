"""Failures as terminal text, as GitHub annotations or as JSON."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

from stepcheck.check.causes import Kind
from stepcheck.check.model import CheckedPage, Step, Verdict
from stepcheck.frozen import Frozen
from stepcheck.pages.files import read_text
from stepcheck.pages.model import Fault, PageError, Place

_WIDTH = 160
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_RED, _BOLD, _DIM, _RESET = "\033[1;31m", "\033[1m", "\033[2m", "\033[0m"
_SHARED = (Kind.READING, Kind.NO_INSTANCE)
_TESTED_HELP = "add a step in between, or accept it without proof with the mark {tested}"


class Failure(Frozen):
    place: Place
    kind: str  # a verdict, or "error" for a fault
    message: str
    details: tuple[tuple[str, str], ...] = ()  # label and text


def failures(pages: Iterable[CheckedPage], faults: Iterable[Fault] = ()) -> list[Failure]:
    """In the order of files and lines. What several pages include is reported once."""
    found = [Failure(fault.place, "error", fault.message) for fault in faults]
    steps: list[Step] = []
    for page in pages:
        found += (Failure(fault.place, "error", fault.message) for fault in page.faults)
        steps += (step for step in page.all_steps() if not step.ok)
    corrected = _corrections(steps)
    found += (_of_step(first, others, corrected.get(first)) for first, *others in _by_cause(steps))
    return sorted(dict.fromkeys(found), key=lambda f: (f.place.file, f.place.line))


def _corrections(failed: list[Step]) -> Mapping[Step, str | None]:
    if not failed:  # so that a build that passes does not import the reader
        return {}
    from stepcheck.check.suggestions import corrections

    return corrections(failed)


def _by_cause(steps: list[Step]) -> Iterable[list[Step]]:
    """Steps of one file that one edit may mend, such as all that use an undeclared symbol."""
    groups: dict[object, list[Step]] = {}
    for step in steps:
        is_shared = step.verdict == "unchecked" and step.cause and step.cause.kind in _SHARED
        reason = re.sub(r"^in the given .*?: ", "", step.reason or "")
        groups.setdefault((step.place.file, reason) if is_shared else step, []).append(step)
    return groups.values()


def _of_step(step: Step, alike: list[Step], correction: str | None) -> Failure:
    details = [("step", " ".join(step.latex.split()))]
    if example := step.counterexample:
        values = {name: shown.text for name, shown in example.values}
        details += example_details(values, example.left.text, example.right.text)
    if step.givens:
        details.append(("given", "; ".join(step.givens)))
    if step.verdict == "tested" and not (step.mark and step.mark.kind == "mistake"):
        details.append(("help", _TESTED_HELP))
    if correction:
        details.append(("did you mean", correction))
    if lines := sorted({each.place.line for each in alike} - {step.place.line}):
        details.append(("also at line" + "s" * (len(lines) > 1), ", ".join(map(str, lines))))
    return Failure(step.place, step.verdict, step.reason or "", tuple(details))


def example_details(values: Mapping[str, str], left: str, right: str) -> list[tuple[str, str]]:
    shown = ", ".join(f"{name} = {value}" for name, value in values.items())
    sides = [("left side", left), ("right side", right)]
    return [("counterexample", shown), *sides] if shown else sides


def relative(file: Path) -> str:
    return Path(os.path.relpath(file)).as_posix()


def where(place: Place) -> str:
    return f"{printable(relative(place.file))}:{place.line}"


def listing(pages: Iterable[CheckedPage]) -> str:
    """One line for each step that is ok."""
    lines = []
    for step in (step for page in pages for step in page.all_steps() if step.ok):
        provided = f"  (provided {'; '.join(step.provided)})" if step.provided else ""
        latex = " ".join(step.latex.split())
        lines.append(f"{where(step.place)}: {step.verdict}: {printable(latex + provided)}")
    return "\n".join(lines)


def terminal(
    pages: Iterable[CheckedPage], faults: Iterable[Fault] = (), colour: bool = False
) -> str:
    return as_text(failures(pages, faults), colour)


def as_text(found: Iterable[Failure], colour: bool = False) -> str:
    red, bold, dim, reset = (_RED, _BOLD, _DIM, _RESET) if colour else ("",) * 4
    sources: dict[Path, list[str]] = {}
    blocks = []
    for failure in found:
        file, number = failure.place.file, failure.place.line
        if file not in sources:
            sources[file] = _source_lines(file)
        start = f"{bold}{where(failure.place)}:{reset}"
        lines = [f"{start} {red}{failure.kind}:{reset} {printable(failure.message)}"]
        for text in sources[file][number - 1 : number]:
            lines.append(f"  {dim}{number:>4} |{reset} {_clipped(text, _WIDTH)}".rstrip())
        lines += (f"  {label}: {_clipped(text, 5 * _WIDTH)}" for label, text in failure.details)
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def _source_lines(file: Path) -> list[str]:
    try:
        return read_text(file).split("\n")
    except PageError:
        return []


def printable(text: str) -> str:
    """A page's text must not be able to steer the terminal."""
    return _CONTROL.sub("\ufffd", text)


def _clipped(text: str, width: int) -> str:
    return printable(text if len(text) <= width else text[: width - 1] + "…")


def github(found: Iterable[Failure]) -> str:
    """Workflow commands, which GitHub shows at the lines of a pull request."""
    lines = []
    for failure in found:
        file = _escaped(relative(failure.place.file), "%\r\n:,")
        text = "\n".join([failure.message, *(": ".join(detail) for detail in failure.details)])
        properties = f"file={file},line={failure.place.line},title=stepcheck {failure.kind}"
        lines.append(f"::error {properties}::" + printable(_escaped(text, "%\r\n")))
    return "\n".join(lines)


def _escaped(text: str, special: str) -> str:
    return text.translate({ord(character): f"%{ord(character):02X}" for character in special})


def as_json(pages: Sequence[CheckedPage], faults: Iterable[Fault] = ()) -> dict[str, Any]:
    every_fault = dict.fromkeys([*(fault for page in pages for fault in page.faults), *faults])
    steps = [(step, page) for page in pages for step in page.all_steps()]
    corrected = _corrections([step for step, _ in steps if not step.ok])
    return {
        "steps": [_step_json(step, page, corrected.get(step)) for step, page in steps],
        "faults": [place_json(fault.place) | {"message": fault.message} for fault in every_fault],
    }


def place_json(place: Place) -> dict[str, Any]:
    return {"file": relative(place.file), "line": place.line}


def _step_json(step: Step, page: CheckedPage, correction: str | None) -> dict[str, Any]:
    example = step.counterexample
    optional = {
        "reason": step.reason,
        "did_you_mean": correction,
        "counterexample": example
        and {
            "values": {name: shown.text for name, shown in example.values},
            "left": example.left.text,
            "right": example.right.text,
        },
        "shapes": step.shapes,
        "provided": step.provided,
        "givens": step.givens,
        "mark": step.mark and step.mark.kind,
        "methods": step.methods,
        "instances": step.instances,
        "sympy": step.program and asdict(step.program),
    }
    always = {"latex": step.latex, "verdict": step.verdict, "ok": step.ok}
    always["page"] = relative(page.page.file)
    return place_json(step.place) | always | {k: v for k, v in optional.items() if v}


def summary(pages: Sequence[CheckedPage], faults: Iterable[Fault] = ()) -> str:
    """Such as "2 pages, 9 steps: 6 proved, 3 given; all ok"."""
    counts = Counter(step.verdict for page in pages for step in page.all_steps())
    verdicts = ", ".join(f"{counts[name]} {name}" for name in get_args(Verdict) if counts[name])
    failed = len(failures(pages, faults))
    total = f"{counted(len(pages), 'page')}, {counted(counts.total(), 'step')}"
    outcome = counted(failed, "failure") if failed else "all ok"
    return f"{total}: {verdicts}; {outcome}" if verdicts else f"{total}; {outcome}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
