"""From a page to the tasks that a worker runs, and from their results back to the page."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from stepcheck.frozen import Frozen
from stepcheck.pages.model import Directive, Fault, Formula, Page, Place, Snippet, Value
from stepcheck.run.messages import Failure, Shown, Task, Use, Wording
from stepcheck.run.model import Frame, Need, Output, Piece


class PageTasks(Frozen):
    """`origins[n]` is what `tasks[n]` stands for: a snippet's part number, or equal values."""

    page: Page
    tasks: list[Task]
    origins: list[int | list[Value]]
    wording: Wording

    def outputs(self, shown: Sequence[Shown]) -> dict[int, Output]:
        frames: dict[int, list[Frame]] = {}
        for each in shown:
            if isinstance(part := self.origins[each["task"]], int):
                frames.setdefault(part, []).append(_frame(each))
        return {
            part: Output(tuple(found), _start(self._snippet(part), len(found)) or 0)
            for part, found in frames.items()
        }

    def values(self, shown: Sequence[Shown]) -> dict[Value, str]:
        return dict(self._values(shown))

    def placed(self, failure: Failure) -> Fault:
        return Fault(self._place(failure["task"], failure["line"]), failure["message"])

    def place_naming(self, text: str) -> Place:
        """The first line of code that holds the text, or else the first of all."""
        for number, task in enumerate(self.tasks):
            before, found, _ = task["code"].partition(text)
            if found:
                return self._place(number, before.count("\n") + 1)
        return self._place(0, 1)

    def needs(self, uses: Sequence[Use]) -> Iterator[Need]:
        """Without those of values."""
        for use in uses:
            origins = (self.origins[task] for task in use["tasks"])
            parts = tuple(origin for origin in origins if isinstance(origin, int))
            if len(parts) == len(use["tasks"]):
                yield Need(use["file"], parts, self._place(use["tasks"][0], use["line"]))

    def reading_values(self, uses: Sequence[Use]) -> Iterator[Value]:
        for use in uses:
            if isinstance(origin := self.origins[use["tasks"][0]], list):
                yield from origin

    def faults(
        self, shown: Sequence[Shown], failures: Sequence[Failure], is_translation: bool
    ) -> Iterator[Fault]:
        yield from map(self.placed, failures)
        if not _are_labels(self.page.meta.get("labels") or {}):
            message = "`labels` must map each label to its translation, both as text in quotes."
            yield Fault(Place(self.page.file, 1), message)
        elif is_translation:
            yield from self._untranslated(shown)
        final = self.values(shown)
        for value, text in self._values(shown):
            if text != final[value]:
                yield Fault(value.place, f"This is included twice, as {text} and {final[value]}.")
        for part, output in {} if failures else self.outputs(shown).items():
            snippet, count = self._snippet(part), len(output.frames)
            if _start(snippet, count) is None:
                yield Fault(snippet.place, f"`start` must be a frame from 0 to {count - 1}.")

    def _untranslated(self, shown: Sequence[Shown]) -> Iterator[Fault]:
        first = {label: each["task"] for each in shown[::-1] for label in each["untranslated"]}
        for label, task in sorted(first.items(), key=lambda item: item[::-1]):
            origin = self.origins[task]
            yield Fault(
                self._snippet(origin).place if isinstance(origin, int) else origin[0].place,
                f"The figure's label {label!r} has no translation. "
                "Add it to `labels` in the page's front matter.",
            )

    def _values(self, shown: Sequence[Shown]) -> Iterator[tuple[Value, str]]:
        for each in shown:
            if isinstance(origin := self.origins[each["task"]], list):
                yield from ((value, _frame(each).printed) for value in origin)

    def _snippet(self, part: int) -> Snippet:
        snippet = self.page.parts[part]
        assert isinstance(snippet, Snippet)
        return snippet

    def _place(self, task: int, line: int) -> Place:
        origin = self.origins[task]
        if isinstance(origin, list):
            return origin[0].place
        snippet = self._snippet(origin)
        places = snippet.source.places or (snippet.place,)
        return places[min(max(line, 1), len(places)) - 1]


def tasks_of(page: Page, language: str) -> PageTasks:
    tasks: list[Task] = []
    origins: list[int | list[Value]] = []
    values: dict[tuple[str, str], list[Value]] = {}

    def add_values() -> None:
        # Sorted, so that translations whose sentences run in another order share one run.
        for (expression, specification), equal in sorted(values.items()):
            tasks.append(Task(kind="value", code=expression, options={"format": specification}))
            origins.append(equal)
        values.clear()

    for number, part in enumerate(page.parts):
        if isinstance(part, Snippet):
            add_values()
            tasks.append(_task(part))
            origins.append(number)
        for value in _values_of(part):
            values.setdefault((value.expression, value.format), []).append(value)
    add_values()
    return PageTasks(page, tasks, origins, Wording(language=language, labels=labels_of(page)))


def labels_of(page: Page) -> dict[str, str]:
    labels = page.meta.get("labels")
    return dict(labels or {}) if _are_labels(labels) else {}


def _frame(shown: Shown) -> Frame:
    pieces, figures = tuple(map(Piece._make, shown["pieces"])), tuple(shown["figures"])
    return Frame(pieces, figures, shown["setting"], shown["shows_result"], shown["is_random"])


def _task(snippet: Snippet) -> Task:
    options = {name: text for name, text in snippet.options.items() if name in ("slider", "format")}
    is_cell = "exec" not in snippet.options
    return Task(kind="cell" if is_cell else "snippet", code=snippet.source.text, options=options)


def _values_of(part: object) -> tuple[Value, ...]:
    if isinstance(part, Formula):
        return part.values
    return tuple(filter(None, (part.answer, part.data))) if isinstance(part, Directive) else ()


def _are_labels(labels: object) -> bool:
    return isinstance(labels, Mapping) and all(
        isinstance(text, str) for pair in labels.items() for text in pair
    )


def _start(snippet: Snippet, frames: int) -> int | None:
    start = snippet.options.get("start", "0")
    return int(start) if start in map(str, range(frames)) else None
