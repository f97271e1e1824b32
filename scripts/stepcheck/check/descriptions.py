"""A set or a law that no claim uses may describe a name that the page defines elsewhere.

After "the Gram matrix G ∈ S", a reader does not expect a G := ... that lies outside S. Nor is
an X^+ or an f^{-1} expected to be anything but the pseudo-inverse or the inverse.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from stepcheck.check.batch import Batch, Entry
from stepcheck.check.scope import InForce
from stepcheck.pages.model import Fault, Formula, Givens, Page, Place

_DESCRIPTION = re.compile(r"([^=,:]+?) *(?:\\in\b|\\sim\b|[∈∼]|(?::|\\colon).*(?:\\to|arrow))")
_WHERE = r"\b(?:where|with|wobei|mit)\b|其中"
# With a letter on its right, for numbers alone only make an example.
_DEFINITION = re.compile(
    r"([^=(]+?) *(?:\(.*?\) *)?(?::?=|\\coloneqq?)(?=.*(?<![\\a-z])[A-Za-z](?![a-z]{2}))"
)


_PSEUDO_INVERSE = re.compile(
    r"(\\[A-Z]\w+|[A-Z]|\\\w+ *\{?[A-Z]\}?)\^\{?(?:\+|\\dagger)\}? *:=.*\^"
)
_INVERSE = re.compile(r"(\\?[a-zA-Z]+)\^\{-1\} *\(\\?[a-zA-Z]+\) *:?=")


class Description(NamedTuple):
    place: Place
    latex: str
    definition: str
    as_claim: Entry
    guesses_shapes: bool = False

    def faults(self) -> Iterator[Fault]:
        refuted = (step for step in self.as_claim.record["steps"] if step["verdict"] == "refuted")
        if any(not (self.guesses_shapes and step["shapes"]) for step in refuted):
            yield Fault(
                self.place,
                f"{self.latex} is false of {self.definition}: correct it, or mark it {{given}} if "
                "that is another thing of the same name",
            )


def descriptions(
    page: Page, entered: Mapping[int, tuple[Entry, InForce]], batch: Batch
) -> Iterator[Description]:
    yield from _of_names(page, entered, batch)
    yield from _of_inverses(page, entered, batch)


def _of_inverses(
    page: Page, entered: Mapping[int, tuple[Entry, InForce]], batch: Batch
) -> Iterator[Description]:
    for number, (entry, scope) in entered.items():
        part = page.parts[number]
        if isinstance(part, Givens):
            lines = [(line, line.text) for line in part.lines]
        elif isinstance(part, Formula) and not part.marks:
            lines = [(part.source, latex) for latex in entry.record["adds"]]
        else:
            continue
        for source, latex in lines:
            if found := _PSEUDO_INVERSE.match(latex):
                law = f"{latex.partition(':=')[0].strip()} = ({found[1]})^+"
            elif found := _INVERSE.match(latex):  # which also holds for one branch
                law = r"{0}({0}^{{-1}}({0}(\xi))) = {0}(\xi)".format(found[1])
            else:
                continue
            defined = InForce(scope.blocks, scope.key).plus(tuple(text for _, text in lines))
            said = Formula(replace(source, text=law), display=False)
            as_claim = batch.enter_formula(said, defined.plus((r"\xi \in \mathbb{R}",)))
            yield Description(source.places[0], law, latex, as_claim, found.re is _INVERSE)


def _of_names(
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
        is_unmarked = step["verdict"] == "given" and not step["mark"]
        found = _DESCRIPTION.match(latex) if is_unmarked else None
        if not (found and isinstance(formula, Formula)):
            continue
        own = definitions.get(_name(found), [])
        before, after = [e for e in own if e[0] < number], [e for e in own if e[0] > number]
        explaining = [e for e in own if _explains(page, number, e[0])]
        for place, definition in explaining or (*before[-1:], *after[:1]) * (latex not in used):
            entry, scope = entered[place]
            said = replace(formula, source=replace(formula.source, text=latex), marks=())
            adds = [each for each in entry.record["adds"] if each != latex]
            if explaining:
                adds[adds.index(definition)] = re.sub(":?=", ":=", definition, count=1)
            defined = InForce(scope.blocks, scope.key).plus(tuple(adds))
            as_claim = batch.enter_formula(said, defined)
            yield Description(formula.source.places[0], latex, definition, as_claim)


def _explains(page: Page, description: int, definition: int) -> bool:
    """Whether the definition follows a "where" in the same paragraph."""
    part = page.parts[definition]
    if definition < description or not isinstance(part, Formula):
        return False
    if definition == description:
        return bool(re.search(_WHERE, part.source.text))
    between = page.markdown[page.spans[description][1] : page.spans[definition][0]]
    return bool(re.search(rf"(?:{_WHERE})\s*$", between)) and not re.search(
        r"[.。]\s*\n\n", between
    )


def _name(found: re.Match[str]) -> str:
    return re.sub(r"[\s{}]", "", found[1])
