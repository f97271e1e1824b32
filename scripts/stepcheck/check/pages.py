"""Checks pages. A formula that was judged before under the same givens is not even read again."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from stepcheck import cache
from stepcheck.check import records
from stepcheck.check.batch import Batch, Entry
from stepcheck.check.descriptions import Description, descriptions
from stepcheck.check.directive_rules import directive_faults
from stepcheck.check.edges import edge_faults
from stepcheck.check.fresh_starts import fresh_start_faults
from stepcheck.check.lengths import length_faults
from stepcheck.check.model import CheckedPage, Step, Tally
from stepcheck.check.printed_numbers import grouping_faults, in_language, with_values
from stepcheck.check.scope import Block, InForce, Scopes
from stepcheck.pages.model import Directive, Fault, Formula, Givens, Heading, Page, Value
from stepcheck.settings import Settings
from stepcheck.work import Progress

Values = Mapping[Path, Mapping[Value, str]]
"""The numbers that snippets have computed, as they are printed, by the file of their page."""


def check_pages(
    pages: Sequence[Page],
    settings: Settings,
    tally: Tally | None = None,
    progress: Progress | None = None,
    values: Callable[[], Values] = dict,
) -> list[CheckedPage]:
    """`progress(done, total)` is called as claims are examined; `total` may grow."""
    store = records.open_store(settings.cache_dir / "verdicts") if settings.cache_dir else None
    batch = Batch(store, settings.accept_tested)
    stored = [(store and store.get(_page_key(page))) or {} for page in pages]
    for known in stored:
        batch.remember(known)
    languages = [_language(page, settings) for page in pages]
    scopes: list[dict[int, tuple[Block, ...]]] = [{} for _ in pages]
    entered = [_enter(*each, batch) for each in zip(pages, languages, scopes, strict=True)]
    batch.settle(progress)
    # Only now is there a wait for the snippets, which have run meanwhile.
    numbered = [
        _enter_values(page, language, found, batch, values)
        for page, language, found in zip(pages, languages, entered, strict=True)
    ]
    described = [list(descriptions(*each, batch)) for each in zip(pages, entered, strict=True)]
    batch.settle(progress)
    plain = [{number: entry for number, (entry, _) in found.items()} for found in entered]
    entries = [first | second for first, second in zip(plain, numbered, strict=True)]

    by_page = zip(pages, plain, entries, described, stored, strict=True)
    for page, first, by_part, others, known in by_page:
        used = (*first.values(), *by_part.values(), *(each.as_claim for each in others))
        lasting = {entry.key: entry.record for entry in used if entry.lasting}
        if store and lasting.keys() != known.keys():
            store.put(_page_key(page), lasting)
        if tally:
            for entry in by_part.values():
                tally.fresh += len(entry.record["steps"]) * entry.fresh
                tally.cached += len(entry.record["steps"]) * (not entry.fresh)
    return [_checked(*each) for each in zip(pages, entries, described, scopes, strict=True)]


def _page_key(page: Page) -> str:
    """One file holds a page's formulas, so that a warm build opens few, and none piles up."""
    return cache.key("page", str(page.file))


def _enter(
    page: Page, language: str | None, in_force: dict[int, tuple[Block, ...]], batch: Batch
) -> dict[int, tuple[Entry, InForce]]:
    """Fills `in_force`."""
    scopes, entries = Scopes(page), {}
    for number, part in enumerate(page.parts):
        scopes.move_to(number)
        scope = scopes.current
        match part:
            case Heading():
                scopes.enter_section(part)
            case Directive():
                scopes.follow(part)
            case Givens(lines=lines) if lines:
                block = tuple(in_language(line.text, language) for line in lines)
                entries[number] = batch.enter_givens(block, scope), scope
                scopes.add(block)
            case Formula():
                entry = batch.enter_formula(_as_read(part, part.source.text, language), scope)
                entries[number] = entry, scope
                scopes.state(entry.record)
        in_force[number] = scopes.current.blocks
    return entries


def _enter_values(
    page: Page,
    language: str | None,
    entered: Mapping[int, tuple[Entry, InForce]],
    batch: Batch,
    values: Callable[[], Values],
) -> dict[int, Entry]:
    """The formulas that have both steps and a \\val, again with their numbers put in."""
    entries = {}
    for number, (entry, scope) in entered.items():
        part = page.parts[number]
        if isinstance(part, Formula) and part.values and entry.record["steps"]:
            computed = values().get(page.file, {})
            if all(value in computed for value in part.values):
                filled = _as_read(part, with_values(part, computed), language)
                entries[number] = batch.enter_formula(filled, scope)
    return entries


def _as_read(formula: Formula, latex: str, language: str | None) -> Formula:
    if not formula.marks and latex is formula.source.text and "{,}" not in latex:
        return formula
    marks = tuple(replace(m, note=in_language(m.note, language)) for m in formula.marks)
    source = replace(formula.source, text=in_language(latex, language))
    return replace(formula, source=source, marks=marks)


def _checked(
    page: Page,
    entries: dict[int, Entry],
    described: list[Description],
    scopes: Mapping[int, tuple[Block, ...]],
) -> CheckedPage:
    steps: dict[int, tuple[Step, ...]] = {}
    faults = list(page.faults)
    for number, entry in entries.items():
        part = page.parts[number]
        assert isinstance(part, Formula | Givens)
        places = (
            part.source.places
            if isinstance(part, Formula)
            else [line.places[0] for line in part.lines]
        )
        steps[number] = tuple(records.to_step(step, places) for step in entry.record["steps"])
        faults += (Fault(places[-1], message) for message in entry.record["complaints"])
    for find in (edge_faults, fresh_start_faults, length_faults, grouping_faults, directive_faults):
        faults += find(page, steps)
    if all(step.ok for own in steps.values() for step in own):  # or it would be said twice
        faults += (fault for each in described for fault in each.faults())
    return CheckedPage(page, steps, tuple(faults), scopes)


def _language(page: Page, settings: Settings) -> str | None:
    own = page.meta.get("lang")
    return own if isinstance(own, str) else settings.language_of(page.file)
