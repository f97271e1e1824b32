"""The settings that reading, checking and running go by."""

from __future__ import annotations

import os
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stepcheck.errors import StepcheckError
from stepcheck.frozen import Frozen

if TYPE_CHECKING:
    from pathspec import PathSpec

CACHE_DIR = ".cache/stepcheck"
SNIPPET_SECONDS = 30

NumberedLines = tuple[tuple[str, int], ...]  # text, with its line in the configuration


class SettingsError(StepcheckError):
    """The site's configuration cannot be read."""


class Settings(Frozen):
    """Paths are absolute. `include` and `exclude` are .gitignore patterns below `docs_dir`."""

    root: Path
    docs_dir: Path
    include_paths: tuple[Path, ...] = ()
    cache_dir: Path | None = None
    accept_tested: bool = False
    sympy: bool = False
    include: tuple[str, ...] = ()  # none means every page
    exclude: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()  # folders of `docs_dir`; the first is the source
    snippet_seconds: float = SNIPPET_SECONDS
    tracks_runs: bool = True  # what they read and write; only our own code can do without
    language: str | None = None  # the theme's; notes outside any site have none
    config_name: str = "mkdocs.yml"
    macros: NumberedLines = ()
    givens: NumberedLines = ()

    extensions: tuple[str, ...] | None = None  # Markdown's; not known outside a site
    arithmatex: bool = False  # pymdownx.arithmatex reads the page after us
    snippets_extension: bool = False  # so does pymdownx.snippets, whose options follow
    dedent_sections: bool = False
    includes_beside_page: bool = False
    includes_anywhere: bool = False
    includes_urls: bool = False
    appended: tuple[str, ...] = ()

    meta_name: str | None = None  # of the files from which Material's meta plugin gives defaults
    post_dirs: tuple[Path, ...] = ()  # of Material's blogs, if they leave drafts out
    exec_languages: tuple[str, ...] = ()  # whose fences markdown-exec runs
    generates_pages: bool = False  # so the files on disk may not be all of them

    @property
    def config_file(self) -> Path:
        return self.root / self.config_name

    def language_of(self, file: Path) -> str | None:
        folders = (code for code in self.languages if file.is_relative_to(self.docs_dir / code))
        return next(folders, self.languages[0] if self.languages else self.language)

    def covers(self, file: Path) -> bool:
        """Whether the site has this page checked. A file outside `docs_dir` is never left out."""
        if not (self.include or self.exclude) or not file.is_relative_to(self.docs_dir):
            return True
        name = file.relative_to(self.docs_dir).as_posix()
        included, excluded = self._patterns
        return (not self.include or included.match_file(name)) and not excluded.match_file(name)

    def require_matches(self, pages: Collection[str]) -> None:
        """A misspelt pattern would leave its pages unchecked. `pages` are below `docs_dir`."""
        from pathspec import GitIgnoreSpec

        for pattern in self.include:
            matches = GitIgnoreSpec.from_lines([pattern]).match_file
            if not pattern.startswith("!") and not any(map(matches, pages)):
                raise SettingsError(
                    f"{os.path.relpath(self.config_file)}:{line_of(pattern, self.config_file)}: "
                    f'the pattern "{pattern}" under include matches no page '
                    f"below {os.path.relpath(self.docs_dir)}/"
                )

    def meta_files(self, page: Path) -> list[Path]:
        """Where the page's defaults may be, outermost first."""
        if not self.meta_name:
            return []
        folders = (folder for folder in page.parents if folder.is_relative_to(self.docs_dir))
        return [folder / self.meta_name for folder in folders][::-1]

    @cached_property
    def _patterns(self) -> tuple[PathSpec[Any], PathSpec[Any]]:
        from pathspec import GitIgnoreSpec

        return GitIgnoreSpec.from_lines(self.include), GitIgnoreSpec.from_lines(self.exclude)


def loose_settings(folder: Path, *others: Path) -> Settings:
    """For notes outside any site: includes are looked up in the folders, and nothing is cached."""
    paths = (path for base in (folder, *others) for path in (base / "snippets", base))
    return Settings(root=folder, docs_dir=folder, include_paths=tuple(dict.fromkeys(paths)))


def absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def line_of(text: str, config_file: Path) -> int:
    """The first line that has the text outside a comment; 1 if it is inherited or folded."""
    try:
        lines = config_file.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, ValueError):
        return 1
    spellings = (text, text.replace("'", "''"), text.replace("\\", "\\\\"))
    numbers = (
        number
        for number, line in enumerate(lines, 1)
        if not line.lstrip().startswith("#") and any(spelling in line for spelling in spellings)
    )
    return next(numbers, 1)
