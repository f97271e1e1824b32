"""A set or a law that no claim uses may describe a name that the page defines elsewhere.

After "the Gram matrix G ∈ S", a reader does not expect a G := ... that lies outside S.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from stepcheck.check.batch import Batch, Entry
from stepcheck.check.scope import InForce
from stepcheck.pages.model import Fault, Formula, Page

_DESCRIPTION = re.compile(r"([^=,:]+?) *(?:\\in\b|\\sim\b|[∈∼]|(?::|\\colon).*(?:\\to|arrow))")
# With a letter on its right, for numbers alone only make an example.
_DEFINITION = re.compile(
    r"([^=(]+?) *(?:\(.*?\) *)?(?::?=|\\coloneqq?)(?=.*(?<![\\a-z{])[A-Za-z](?![a-z]{2}))"
)


class Description(NamedTuple):
    formula: Formula
    latex: str
    definition: str
    as_claim: Entry

    def faults(self) -> Iterator[Fault]:
        if any(step["verdict"] == "refuted" for step in self.as_claim.record["steps"]):
            yield Fault(
                self.formula.source.places[0],
                f"{self.latex} is false of {self.definition}: correct it, or mark it {{given}} if "
                "that is another thing of the same name",
            )


def descriptions(
    page: Page, entered: Mapping[int, tuple[Entry, InForce]], batch: Batch
) -> Iterator[Description]:
    """Each is put to the definitions that are nearest before and after it."""
    steps = [(n, step) for n, (entry, _) in entered.items() for step in entry.record["steps"]]
    used = {given for _, step in steps for given in step["givens"]}
    definitions: dict[str, list[tuple[int, str]]] = {}
    for number, (entry, _) in entered.items():
        for latex in entry.record["adds"]:
            if found := _DEFINITION.match(latex):
                definitions.setdefault(_name(found), []).append((number, latex))
    for number, step in steps:
        formula, latex = page.parts[number], step["latex"]
        is_idle = step["verdict"] == "given" and not step["mark"] and latex not in used
        if not (is_idle and isinstance(formula, Formula) and (found := _DESCRIPTION.match(latex))):
            continue
        own = definitions.get(_name(found), [])
        before, after = [e for e in own if e[0] < number], [e for e in own if e[0] > number]
        for place, definition in (*before[-1:], *after[:1]):
            entry, scope = entered[place]
            said = replace(formula, source=replace(formula.source, text=latex), marks=())
            defined = InForce(scope.blocks, scope.key).plus(tuple(entry.record["adds"]))
            yield Description(formula, latex, definition, batch.enter_formula(said, defined))


def _name(found: re.Match[str]) -> str:
    return re.sub(r"[\s{}]", "", found[1])
