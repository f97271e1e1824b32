"""What all languages must have in common: everything but the words."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import field
from itertools import zip_longest

from stepcheck.frozen import Frozen
from stepcheck.pages.model import Directive, Fault, Formula, Givens, Page, Place, Snippet
from stepcheck.translations.sections import TRANSLATED_OPTIONS, Section, sections

_WORDS = re.compile(r"\\(?:text(?:rm|it|bf|sf)?|mbox)\s*\{[^{}]*\}")
_DECIMAL_COMMA = re.compile(r"(?<=\d)\{,\}(?=\d)")
_SPACING = re.compile(r"\\[,;:! ]|\s")
_IMAGE = re.compile(r"!\[[^\]\n]*\]\(")


class _Item(Frozen):
    """Items are equal if they would be in a faithful translation."""

    essence: Hashable
    name: str = field(compare=False)
    place: Place = field(compare=False)
    latex: str | None = field(default=None, compare=False)


def differences(original: Page, translation: Page, source: str, language: str) -> Iterator[Fault]:
    ours, theirs = sections(original), sections(translation)
    if faults := [*_bad_ids(ours), *_bad_ids(theirs)]:
        yield from faults
        return
    yield from _in_order(_headings(ours), _headings(theirs), translation, source, language)
    by_anchor = {section.anchor: section for section in theirs}
    for section in ours:
        if other := by_anchor.get(section.anchor):
            blocks = list(_blocks(original, section)), list(_blocks(translation, other))
            yield from _in_order(*blocks, translation, source, language, other.place)
            mine, yours = _maths(original, section), _maths(translation, other)
            for item in _with_steps(mine - yours):
                yield Fault(other.place, f"this section lacks {item.name}, which {source} has")
            for item in _with_steps(yours - mine):
                message = f"{language} has {item.name} in this section, and {source} does not"
                yield Fault(item.place, message)


def _bad_ids(found: list[Section]) -> Iterator[Fault]:
    seen = set()
    for section in found[1:]:
        if not section.anchor:
            yield Fault(section.place, "this heading needs an id for all languages: ## Title {#id}")
        elif section.anchor in seen:
            yield Fault(section.place, f"the id #{section.anchor} is used twice on this page")
        seen.add(section.anchor)


def _headings(found: list[Section]) -> list[_Item]:
    names = [(f"{'#' * s.heading.level} {{#{s.anchor}}}", s.place) for s in found if s.heading]
    return [_Item(name, f"the heading {name}", place) for name, place in names]


def _in_order(
    ours: list[_Item],
    theirs: list[_Item],
    translation: Page,
    source: str,
    language: str,
    end: Place | None = None,
) -> Iterator[Fault]:
    """Only the first difference, since all later ones may follow from it."""
    for our, their in zip_longest(ours, theirs):
        if our == their:
            continue
        if not their:
            place = end or Place(translation.file, 1)
            yield Fault(place, f"{language} lacks {our.name}, which {source} has{_at(our)}")
        elif not our:
            yield Fault(their.place, f"{language} has {their.name} here, and {source} does not")
        elif our.name == their.name:
            yield Fault(their.place, f"the code differs from that in {source}{_at(our)}")
        else:
            message = f"{language} has {their.name} where {source} has {our.name}{_at(our)}"
            yield Fault(their.place, message)
        return


def _at(item: _Item) -> str:
    return f" ({item.place.file.name}:{item.place.line})"


def _blocks(page: Page, section: Section) -> Iterator[_Item]:
    """Snippets, directives and images."""
    for number in section.numbers:
        part = page.parts[number]
        if isinstance(part, Snippet):
            name = f"a snippet{_options(part.options)}"
            yield _Item((name, part.source.text.strip()), name, part.place)
        elif isinstance(part, Directive):
            name = f"::: {part.name}{_options(part.options)}".removesuffix(" end")
            if part.name == "choices":
                name += " " + "".join(f"[{tick}]" for tick in page.ticks(number))
            yield _Item(name, name, part.place)
    for _ in _IMAGE.finditer(section.markdown):
        yield _Item("image", "an image", section.place)


def _options(options: Mapping[str, str]) -> str:
    shown = {k: "…" if k in TRANSLATED_OPTIONS and v else v for k, v in sorted(options.items())}
    return "".join(f' {name}="{value}"' for name, value in shown.items() if name != "exec")


def _maths(page: Page, section: Section) -> Counter[_Item]:
    """In any order, since a sentence's order is its language's, which may also repeat itself."""
    items: Counter[_Item] = Counter()
    for number in section.numbers:
        part = page.parts[number]
        if isinstance(part, Givens):
            for given in part.lines:
                essence = ("given", _neutral(given.text))
                items[_Item(essence, f"the given {given.text}", given.places[0])] = 1
        elif isinstance(part, Formula):
            item = _formula(part)
            items[item] = items[item] + 1 if part.display else max(items[item], 1)
    return items


def _formula(formula: Formula) -> _Item:
    latex = formula.source.text
    marks = frozenset(
        (mark.kind, mark.step, _neutral(mark.note) if mark.kind == "assuming" else "")
        for mark in formula.marks
    )
    name = f"the formula ${' '.join(latex.split())[:100]}$"
    name += "".join(f"{{{m.kind}{f' step={m.step}' if m.step else ''}}}" for m in formula.marks)
    # A value from a snippet must be in every language, with or without a relation sign.
    needs_steps = None if formula.values else latex
    return _Item((_neutral(latex), marks), name, formula.source.places[0], needs_steps)


def _neutral(latex: str) -> str:
    latex = _SPACING.sub("", _DECIMAL_COMMA.sub(".", _WORDS.sub(r"\\text{}", latex)))
    return latex.rstrip(".,;。，；")


def _with_steps(items: Counter[_Item]) -> list[_Item]:
    if not items:
        return []
    from stepcheck.notation.read import has_steps

    return [item for item in items if item.latex is None or has_steps(item.latex)]
