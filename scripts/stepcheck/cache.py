"""Results by content: JSON values in files that are named by a hash of what they depend on."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable, Container, Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from stepcheck.frozen import Frozen

T = TypeVar("T")

_MARKER, _MARKER_TEXT = ".gitignore", b"# A cache of stepcheck\n*\n"


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def key(*parts: object) -> str:
    """A name for `parts`, which must be JSON values.

    >>> key("a", "b") == key("a", "b") != key("ab")
    True
    """
    return digest(json.dumps(parts, sort_keys=True).encode())


def source_key(*paths: Path) -> str:
    """A name for the content of these files, and of the Python files in these folders."""
    files = [file for path in paths for file in _sources(path)]
    return key(*(digest(file.read_bytes()) for file in files))


def _sources(path: Path) -> list[Path]:
    return sorted(path.rglob("*.py")) if path.is_dir() else [path]


def is_cache(folder: Path) -> bool:
    try:
        return (folder / _MARKER).read_bytes() == _MARKER_TEXT
    except OSError:
        return False


class Cache(Frozen):
    """Safe to share between processes.

    An entry counts as missing if it is damaged, or was not written in this very folder: one that
    came with a checkout or an archive could claim anything.
    """

    folder: Path

    def get(self, key: str) -> Any:
        """The value that was put, with lists for tuples, or None."""
        try:
            seal, _, body = (self.folder / key).read_bytes().partition(b"\n")
            return json.loads(body) if seal == self._seal(key, body) else None
        except OSError:
            return None

    def put(self, key: str, value: object) -> None:
        """A folder that cannot be written, such as on a full disk, only costs time."""
        body = json.dumps(value, separators=(",", ":")).encode()
        draft = self.folder / f"{key}.{os.urandom(6).hex()}.tmp"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError), (self.folder / _MARKER).open("xb") as marker:
                marker.write(_MARKER_TEXT)
            draft.write_bytes(self._seal(key, body) + b"\n" + body)
            draft.replace(self.folder / key)
        except OSError:
            with suppress(OSError):
                draft.unlink()

    def computed(self, key: str, compute: Callable[[], T]) -> T:
        """The value under the key, which is computed and put there if it is missing."""
        if (value := self.get(key)) is None:
            self.put(key, value := compute())
        return cast(T, value)

    def latest(self, slot: object, inputs: object, compute: Callable[[], T]) -> T:
        """Like `Memo.get`, for JSON values."""
        name, wanted = key(slot), key(inputs)
        if not (kept := self.get(name)) or kept[0] != wanted:
            self.put(name, kept := [wanted, compute()])
        return cast(T, kept[1])

    def trim(self, in_use: Container[str], spare_bytes: int) -> None:
        """Of the entries that are not in use, keep only the newest."""
        with suppress(OSError):  # another build may be trimming too
            entries = (file for file in self.folder.iterdir() if file.name != _MARKER)
            unused = {file: file.stat() for file in entries if file.name not in in_use}
            for file in sorted(unused, key=lambda file: unused[file].st_mtime, reverse=True):
                spare_bytes -= unused[file].st_size
                if spare_bytes < 0:
                    file.unlink()

    def _seal(self, key: str, body: bytes) -> bytes:
        """The system gives the marker its number and its ctime, and no copy can choose them.

        The seal covers the key, so that a whole entry under another's name is damage too.
        """
        marker = (self.folder / _MARKER).lstat()
        return digest(f"{marker.st_ino} {marker.st_ctime_ns} {key}".encode() + body).encode()


class Memo:
    """What a server remembers from one build to the next. A slot holds only its latest value."""

    def __init__(self) -> None:
        self._slots: dict[Hashable, tuple[object, Any]] = {}

    def get(self, slot: Hashable, inputs: object, compute: Callable[[], T]) -> T:
        """`inputs` must hold all that the value depends on."""
        if slot not in self._slots or self._slots[slot][0] != inputs:
            self._slots[slot] = (inputs, compute())
        return cast(T, self._slots[slot][1])
