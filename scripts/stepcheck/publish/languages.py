"""Where each language's pages lie, and where they are served."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from stepcheck.frozen import Frozen


class Languages(Frozen):
    """Each code is a folder of the docs. The first is the source, and is served at the root."""

    codes: tuple[str, ...]
    default: str  # of a site with one language, and of pages outside those folders

    def split(self, path: str) -> tuple[str | None, str]:
        """A page's language, if it has a language's folder, and its path inside that."""
        folder, _, rest = path.partition("/")
        return (folder, rest) if rest and folder in self.codes else (None, path)

    def of(self, path: str) -> str:
        return self.split(path)[0] or self.default

    def served(self, path: str) -> str:
        language, rest = self.split(path)
        return rest if language == self.default else path

    def source_nav(self, nav: Any, paths: Mapping[str, object]) -> Any:
        """A `nav` of mkdocs.yml, with the source's folder before the pages that lie there."""
        if isinstance(nav, dict):
            return {title: self.source_nav(item, paths) for title, item in nav.items()}
        if isinstance(nav, list):
            return [self.source_nav(item, paths) for item in nav]
        return f"{self.default}/{nav}" if f"{self.default}/{nav}" in paths else nav


def nav_titles(nav: Any) -> Iterator[str]:
    if isinstance(nav, dict):
        yield from nav
        yield from nav_titles(list(nav.values()))
    elif isinstance(nav, list):
        for item in nav:
            yield from nav_titles(item)
