"""Steps and findings as JSON values for the cache, and the keys that they are stored under."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache as once
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from stepcheck import cache
from stepcheck.check.causes import Cause, Kind
from stepcheck.check.findings import Finding, Question
from stepcheck.check.model import Step
from stepcheck.pages.model import Mark, Place
from stepcheck.refute.result import Counterexample, Shown

Record = dict[str, Any]


@once
def checker_key() -> str:
    """Names the checker that this process has loaded: its own source, and its libraries."""
    package = Path(cache.__file__).parent
    parts = ("frozen.py", "latex.py", "mutants.py", "notation", "prove", "refute", "check")
    source = cache.source_key(*(package / name for name in parts))
    libraries = {"sympy": "sympy", "flint": "python_flint"}
    return cache.key(source, sys.version, [_version(*names) for names in libraries.items()])


def _version(module: str, distribution: str) -> list[str]:
    """The name of a library's dist-info folder holds its version, and costs no import."""
    spec = find_spec(module)
    folder = Path(spec.origin).parent.parent if spec and spec.origin else Path()
    return sorted(path.name for path in folder.glob(f"{distribution}-*-info"))


def open_store(folder: Path) -> cache.Cache:
    """Each version of the checker has a folder of its own. The first use clears out the others."""
    own = folder / checker_key()
    if not own.exists():
        for other in folder.glob("[0-9a-f]" * len(own.name)):
            shutil.rmtree(other, ignore_errors=True)
    return cache.Cache(own)


def question_key(question: Question) -> str:
    return cache.key(question.packed, question.proof, question.is_quick, question.restricted)


def from_step(step: Step) -> Record:
    """`step` has an anonymous place."""
    cause = step.cause and [step.cause.kind.name, step.cause.details, step.cause.obstacles]
    return asdict(step) | {"place": step.place.line, "cause": cause}


def to_step(record: Record, places: Sequence[Place]) -> Step:
    mark = record["mark"] and Mark(**record["mark"])
    cause = record["cause"] and Cause(Kind[record["cause"][0]], *map(tuple, record["cause"][1:]))
    located: Record = {"place": places[record["place"]], "mark": mark, "cause": cause}
    located["scope"] = tuple(map(tuple, record["scope"]))
    return Step(**_restored(record) | located)


def from_finding(finding: Finding) -> Record:
    return asdict(finding)


def to_finding(record: Record) -> Finding:
    return Finding(**_restored(record))


def _restored(record: Record) -> Record:
    fields = {name: tuple(v) if isinstance(v, list) else v for name, v in record.items()}
    if example := record["counterexample"]:
        values = tuple((name, Shown(**shown)) for name, shown in example["values"])
        sides = Shown(**example["left"]), Shown(**example["right"])
        fields["counterexample"] = Counterexample(values, *sides)
    return fields
