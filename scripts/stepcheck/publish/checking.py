"""Everything that can stop a build: reads, checks, runs and compares all pages."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from stepcheck.cache import Memo
from stepcheck.check import report
from stepcheck.check.model import CheckedPage, Tally
from stepcheck.check.pages import Values, check_pages
from stepcheck.crosscheck import with_programs
from stepcheck.frozen import Frozen
from stepcheck.pages.model import Directive, Fault, Formula, Page, PageError, Snippet
from stepcheck.publish.languages import Languages
from stepcheck.publish.reading import PageReader
from stepcheck.publish.watch import snippets_running
from stepcheck.render.download.carried import files_to_carry, lost_with_hidden_code
from stepcheck.render.labs import lab_faults
from stepcheck.render.mathml import tex_faults
from stepcheck.run.model import PageRun
from stepcheck.run.runner import Runner
from stepcheck.settings import Settings
from stepcheck.translations.comparison import compare_languages
from stepcheck.translations.drift import RECORD_NAME, Translated, outdated

NO_RUN = PageRun({}, {}, (), (), cached=True)
PROGRESS_SECONDS = 2.0
_MOST_REREADINGS = 3


class Log(NamedTuple):
    note: Callable[[str], None]  # about the site
    progress: Callable[[str], None]


class CheckedSite(Frozen):
    """Pages are by their path below the docs."""

    checked: Mapping[str, CheckedPage]
    runs: Mapping[str, PageRun]
    faults: list[Fault]  # beyond those of the checked pages
    translated: Sequence[Translated]
    outdated: Sequence[Translated]  # those whose source has changed since
    inputs: frozenset[Path]  # beyond those of the runs
    tally: Tally
    carried: Mapping[str, set[Path]]  # the files in each page's download
    written: frozenset[str]  # all that its snippets may have written

    def failures(self) -> str:
        return report.terminal(self.checked.values(), self.faults)

    def run_inputs(self) -> dict[str, str] | None:
        """Those of all runs, if each would give the same again and they agree."""
        runs = self.runs.values()
        states = {state for run in runs for state in (run.inputs or {}).items()}
        is_repeatable = all(run.inputs is not None for run in runs)
        return dict(states) if is_repeatable and len(dict(states)) == len(states) else None

    def counts(self, is_repeated: bool = False) -> str:
        ran = 0 if is_repeated else sum(not run.cached for run in self.runs.values())
        return (
            f"{report.summary(list(self.checked.values()), self.faults)}"
            f" ({0 if is_repeated else self.tally.fresh} steps checked anew;"
            f" snippets ran for {ran} of {len(self.runs)} pages)"
        )


class SiteChecker:
    """Serves for as long as the settings stay the same."""

    def __init__(self, settings: Settings, languages: Languages, runner: Runner, log: Log) -> None:
        self.settings, self.languages, self.memo = settings, languages, Memo()
        self._reader, self._runner, self._log = PageReader(settings), runner, log
        self._checked: dict[str, CheckedPage] = {}
        self._values: Values = {}  # with which those were checked
        self._carried: Mapping[str, set[Path]] = {}

    def check(self, sources: Mapping[str, Page | str | None]) -> CheckedSite:
        """`sources` are the pages' paths, with the text of any that has no file."""
        pages, tally = self._reader.read(sources), Tally()
        self._runner.written.clear()
        checked, runs = self._check_and_run(pages, tally)
        for _ in range(_MOST_REREADINGS):  # a page may include what a snippet has just written
            if not self._runner.written or (again := self._reader.read(sources)) == pages:
                break
            checked, runs = self._check_and_run(pages := again, tally)
        faults, translated = compare_languages(pages, self.languages.codes, self.memo)
        try:
            behind = outdated(translated, self.settings.root)
        except PageError as error:
            faults, behind = [*faults, error.fault], []
        warnings = [warning for run in runs.values() for warning in run.warnings]
        inputs, carried = {self.settings.root / RECORD_NAME}, dict[str, set[Path]]()
        root = self.settings.root.resolve()
        for path, page in pages.items():
            faults += self.memo.get(("faults", path), page, partial(tex_faults, page))
            faults += lab_faults(page)
            if page.has_download:
                chosen = files_to_carry(page, runs.get(path, NO_RUN), root)
                faults += chosen.faults
                warnings += lost_with_hidden_code(page, runs.get(path, NO_RUN))
                inputs.update(chosen.listed, chosen.carried)
                carried |= {path: chosen.carried} if chosen.carried else {}
            inputs.update(self.memo.get(("inputs", path), page, partial(self._reader.inputs, page)))
        faults += (fault for run in runs.values() for fault in run.faults)
        self._name_public_files(carried)
        for warning in dict.fromkeys(warnings):
            self._log.note(f"{report.where(warning.place)}: {warning.message}")
        written = frozenset(self._runner.written)
        return CheckedSite(
            checked, runs, faults, translated, behind, frozenset(inputs), tally, carried, written
        )

    def check_alone(self, path: str, page: Page) -> CheckedSite:
        language = Languages((), self.languages.of(path))  # so that no translation is missed
        return SiteChecker(self.settings, language, self._runner, self._log).check({path: page})

    def _check_and_run(
        self, pages: Mapping[str, Page], tally: Tally
    ) -> tuple[dict[str, CheckedPage], dict[str, PageRun]]:
        """Snippets run in processes of their own, while the formulas are checked."""
        jobs = {p: (page, self.languages.of(p)) for p, page in pages.items() if _needs_run(page)}
        progress = _Progress(self._log, "finished {} of {} runs of snippets")
        known = {
            path: checked
            for path, checked in self._checked.items()
            if checked.page is pages.get(path) and checked.ok
        }
        with snippets_running() as written:
            running = self._runner.start(list(jobs.values()), self.settings, progress)

            def values() -> Values:
                done = zip(jobs.values(), running.result(), strict=True)
                return {page.file: run.values for (page, _), run in done}

            found = self._check({p: pages[p] for p in pages if p not in known}, tally, values)
            revalued = {file for file, now in values().items() if now != self._values.get(file)}
            again = {path: pages[path] for path in known if pages[path].file in revalued}
            known |= found | self._check(again, tally, values)
            runs = dict(zip(jobs, running.result(), strict=True))
            written.update(self._runner.surely_written)
            self._runner.surely_written.clear()
        self._checked, self._values = {path: known[path] for path in pages}, values()
        return self._checked, runs

    def _name_public_files(self, carried: Mapping[str, set[Path]]) -> None:
        """While serving, only when they change."""
        if carried and carried != self._carried:
            root, (page, *others) = self.settings.root.resolve(), carried
            files = sorted(file.relative_to(root) for file in set().union(*carried.values()))
            whose = f"the download of {report.relative(self.settings.docs_dir / page)} publishes"
            whose = f"the downloads of {len(carried)} pages publish" if others else whose
            self._log.note(f"{whose} {', '.join(file.as_posix() for file in files)}")
        self._carried = carried

    def _check(
        self, pages: Mapping[str, Page], tally: Tally, values: Callable[[], Values]
    ) -> dict[str, CheckedPage]:
        progress = _Progress(self._log, "checked {} of {} claims")
        found = check_pages(list(pages.values()), self.settings, tally, progress, values=values)
        if self.settings.sympy:
            progress = _Progress(self._log, "finished {} of {} runs of SymPy")
            found = with_programs(found, self.settings, self._runner, progress)
        return dict(zip(pages, found, strict=True))


def _needs_run(page: Page) -> bool:
    """An .ipynb has its own outputs, and runs only if its text asks for a value."""
    return any(
        (isinstance(part, Snippet) and "exec" in part.options)
        or (isinstance(part, Formula) and part.values)
        or (isinstance(part, Directive) and (part.answer or part.data))
        for part in page.parts
    )


class _Progress:
    """Silent while the work is short."""

    def __init__(self, log: Log, message: str) -> None:
        self._log, self._message, self._last = log, message, time.monotonic()

    def __call__(self, done: int, total: int) -> None:
        if time.monotonic() - self._last > PROGRESS_SECONDS:
            self._last = time.monotonic()
            self._log.progress(self._message.format(done, total))
