"""The HTML of one build's pages, and the files that go with them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from urllib.parse import quote

from stepcheck.cache import Cache
from stepcheck.check.model import CheckedPage
from stepcheck.frozen import Frozen
from stepcheck.pages.model import Fault, Page
from stepcheck.practice.page import Practice
from stepcheck.publish.checking import NO_RUN, CheckedSite, SiteChecker
from stepcheck.render import bundle, ipynb, labs, search, summaries
from stepcheck.render.download import document
from stepcheck.render.download.carried import Carried, carried_by
from stepcheck.render.markup import below_title, relative_url
from stepcheck.render.page import PageRenderer, summary_slot
from stepcheck.render.prose import markdown_for, restored, unrendered
from stepcheck.run.model import PageRun
from stepcheck.settings import Settings

_ANCHOR = re.compile(r' id="((?:step|result|exercise)-\d+|eq-[^"]+)"')
_SHEET, _VERIFICATION = summary_slot("formula-sheet"), summary_slot("verification")


class Rendered(Frozen):
    renderer: PageRenderer
    content: str
    words: str  # the prose, for a search
    files: Mapping[str, bytes]
    faults: Sequence[Fault]

    @cached_property
    def anchors(self) -> list[str]:
        return _ANCHOR.findall(self.content)

    @cached_property
    def slots(self) -> list[str]:
        return [slot for slot in (_SHEET, _VERIFICATION) if slot in self.content]


class Listed(Frozen):
    """A page as the navigation has it. `path` is below the docs, and `url` below the site."""

    path: str
    url: str
    title: str


class SiteRenderer:
    def __init__(self, checker: SiteChecker, site: CheckedSite, cache: Cache) -> None:
        self.site, self.languages = site, checker.languages
        self._root, self.cache, self.memo = checker.settings.root.resolve(), cache, checker.memo
        self._settings = checker.settings
        self._docs = checker.settings.docs_dir.resolve()
        self._rendered: dict[str, Rendered] = {}
        self.searchable: dict[str, str] = {}  # HTML, also of pages that are not checked

    def markdown(self, path: str, jupyter: str | None = None) -> str:
        """What MkDocs is to convert. `jupyter` is what mkdocs-jupyter made of a notebook."""
        page = self.site.checked[path].page
        if page.cells:
            outline = partial(ipynb.outline, page, jupyter)
            return self.memo.get(("outline", path), (page, jupyter), outline)
        return self.memo.get(("placeholders", path), page, partial(markdown_for, page))

    def render(self, path: str, url: str, prose: str, jupyter: str | None) -> Rendered:
        """`prose` is the page after Markdown, and `jupyter` what mkdocs-jupyter made of it."""
        checked, run = self.site.checked[path], self.site.runs.get(path, NO_RUN)
        carried, files = None, self.site.carried.get(path, ())
        if checked.page.has_download:
            carried = carried_by(checked.page, run, files, self._root, self._docs)
        inputs = (checked, run.outputs, run.values, run.needs, url, prose, jupyter, carried)
        compute = partial(self._render, path, url, prose, jupyter, carried)
        self._rendered[path] = rendered = self.memo.get(("page", path), inputs, compute)
        self.site.faults.extend(rendered.faults)
        self.searchable[path] = rendered.words
        return rendered

    def preparations(self, urls: Mapping[str, str]) -> list[Callable[[], object]]:
        """The slow part of rendering each of these pages, in a form that another process can do."""
        pages = {path: self.site.checked[path] for path in urls if path in self.site.checked}
        return [self._preparation(p, urls[p], each, each.page) for p, each in pages.items()]

    def _preparation(
        self, path: str, url: str, checked: CheckedPage, shown: Page
    ) -> Callable[[], tuple[PageRenderer, Practice, dict[int, str]]]:
        run, language = self.site.runs.get(path, NO_RUN), self.languages.of(path)
        return partial(_prepare, checked, shown, run, language, url, self._settings, self.cache)

    def _render(
        self, path: str, url: str, prose: str, jupyter: str | None, carried: Carried | None
    ) -> Rendered:
        checked, run = self.site.checked[path], self.site.runs.get(path, NO_RUN)
        page, files = checked.page, {}
        shown, cells, faults = page, dict[int, str](), list[Fault]()
        if jupyter:
            checked, shown, prose, cells, faults = ipynb.notebook_page(checked, jupyter, prose)
        renderer, practice, lab_cells = self._preparation(path, url, checked, shown)()
        words, faults = renderer.searchable(prose), faults + unrendered(restored(prose), shown)
        if carried:
            name = posixpath.splitext(self.languages.served(path))[0] + ".ipynb"
            files[name] = document.notebook(renderer, run, carried).encode()
            link = relative_url(quote(name), url)
            prose = below_title(prose, document.download_link(link, renderer.words["download"]))
        content = renderer.content(prose, lab_cells or cells)
        faults += renderer.snippets.faults + practice.faults
        files |= renderer.snippets.files | practice.files
        return Rendered(renderer, content, words, files, faults)

    def with_summaries(self, page: Listed, content: str, pages: Sequence[Listed]) -> str:
        """`pages` are those of the page's language, in the order of the navigation."""
        rendered = self._rendered.get(page.path)
        if not rendered or not rendered.slots:
            return content
        lessons, words = self._lessons(page, pages), rendered.renderer.words
        makers = {
            _SHEET: partial(summaries.formula_sheet, lessons, page.url),
            _VERIFICATION: partial(summaries.verification, lessons, page.url, words),
        }

        def fill() -> str:
            filled = content
            for slot in rendered.slots:
                filled = filled.replace(slot, makers[slot]())
            return filled

        return self.memo.get(("summaries", page.path), (content, lessons, page.url, words), fill)

    def _lessons(self, page: Listed, pages: Sequence[Listed]) -> list[summaries.Lesson]:
        """Pages outside the languages' folders, such as a manual, are no part of the course."""
        language = self.languages.split(page.path)[0]
        placed = ((other, *self.languages.split(other.path)) for other in pages)
        return [
            summaries.Lesson(name, other.url, other.title, self._rendered[other.path].renderer)
            for other, folder, name in placed
            if other.path in self._rendered and folder == language
        ]

    def files(self) -> dict[str, bytes]:
        """By their path in the site."""
        files = bundle.asset_files()
        for rendered in self._rendered.values():
            files |= {**rendered.files, **rendered.renderer.marks.programs.files}
        return files

    def search_index(self, language: str, pages: Sequence[Listed]) -> bytes:
        def entries(page: Listed) -> list[search.Entry]:
            prose = self.searchable[page.path]
            compute = partial(search.entries, prose, page.url, page.title)
            return self.memo.get(("search", page.path), (page, prose), compute)

        found = [entry for page in pages for entry in entries(page)]
        return self.memo.get(("index", language), found, lambda: search.index(found).encode())


def _prepare(
    checked: CheckedPage,
    shown: Page,
    run: PageRun,
    language: str,
    url: str,
    settings: Settings,
    cache: Cache,
) -> tuple[PageRenderer, Practice, dict[int, str]]:
    """With the cells of a lab."""
    page, renderer = checked.page, PageRenderer(checked, run, language, url, cache)
    practice = Practice(checked, shown, renderer, settings, cache)
    is_lab = labs.is_lab(page) and not labs.lab_faults(page)
    cells = labs.lab_cells(page, run, renderer.snippets, cache) if is_lab else {}
    return renderer, practice, cells
