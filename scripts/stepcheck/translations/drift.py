"""Which sections of the source have changed since they were translated.

The record, a file to commit beside mkdocs.yml, holds for each translated section a hash of the
source section that it was made from. If the author has accepted the section, that is all, and only
accepting it again renews it. For any other section the build writes "source/translation", two
hashes, and renews them whenever the translation is edited.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from pathlib import Path

from stepcheck import cache
from stepcheck.frozen import Frozen
from stepcheck.pages.model import PLACEHOLDER, Directive, Formula, Page, PageError, Place, Snippet
from stepcheck.translations.sections import TRANSLATED_OPTIONS, Section, sections

RECORD_NAME = "translations.json"
Record = Mapping[str, str]


class Translated(Frozen):
    path: str  # below the docs
    anchor: str
    file: Path
    place: Place  # of its heading, which may be in an included file
    source_hash: str
    own_hash: str

    @property
    def name(self) -> str:
        return f"{self.path}#{self.anchor}" if self.anchor else self.path

    def is_behind(self, record: Record) -> bool:
        return self.entry(record).partition("/")[0] != self.source_hash

    def entry(self, record: Record) -> str:
        """What the record is to hold for it."""
        old = record.get(self.name)
        if old and ("/" not in old or old.endswith(f"/{self.own_hash}")):
            return old
        return f"{self.source_hash}/{self.own_hash}"

    def __str__(self) -> str:
        return f"{self.name}: its source has changed since it was translated"


def outdated(translated: Sequence[Translated], root: Path) -> list[Translated]:
    """Raises PageError if the record is damaged."""
    record = read_record(root) if translated else {}
    return [each for each in translated if each.is_behind(record)]


def accept(translated: Iterable[Translated], chosen: Set[Translated], root: Path) -> int:
    """Record the chosen sections as up to date, and return how many were not."""
    old, new = read_record(root), {}
    for each in translated:
        if each in chosen or each.name in old:
            new[each.name] = each.source_hash if each in chosen else old[each.name]
    _write_record(new, root)
    return len(new.items() - old.items())


def follow(translated: Iterable[Translated], root: Path) -> bool:
    """Record the sections that nobody has accepted. Returns whether anything was written."""
    old = read_record(root)
    new = old | {each.name: each.entry(old) for each in translated}
    if new != old:
        _write_record(new, root)
    return new != old


def read_record(root: Path) -> dict[str, str]:
    file = root / RECORD_NAME
    try:
        record = json.loads(file.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        place = Place(file, getattr(error, "lineno", 1))
        raise PageError(place, f"the record of translations cannot be read: {error}") from error
    if not isinstance(record, dict) or not all(isinstance(v, str) for v in record.values()):
        raise PageError(Place(file, 1), "the record of translations must map sections to hashes")
    return record


def _write_record(record: Record, root: Path) -> None:
    draft = root / f".{RECORD_NAME}.{os.urandom(6).hex()}"  # another build may be writing too
    text = json.dumps(record, indent=2, sort_keys=True, ensure_ascii=False)
    draft.write_text(text + "\n", encoding="utf-8")
    draft.replace(root / RECORD_NAME)


def translated_sections(original: Page, translation: Page, path: str) -> list[Translated]:
    sources = {each.anchor: _hash(original, each) for each in sections(original)}
    return [
        Translated(path, s.anchor, translation.file, s.place, source, _hash(translation, s))
        for s in sections(translation)
        if (source := sources.get(s.anchor))
    ]


def _hash(page: Page, section: Section) -> str:
    """Of what a translator reads. Line breaks, code and displayed formulas need no translation."""

    def words(match: re.Match[str]) -> str:
        part = page.parts[int(match[1])]
        if isinstance(part, Formula) and not part.display:
            return f"${part.source.text}$"
        if isinstance(part, Snippet | Directive):
            prose = (part.options.get(name, "") for name in TRANSLATED_OPTIONS)
            return PLACEHOLDER.sub(words, " ".join(prose))
        return ""

    return cache.key("".join(PLACEHOLDER.sub(words, section.markdown).split()))[:12]
