"""The YAML at the top of a page, with the line of each given."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import field
from typing import Any

import yaml

from stepcheck.frozen import Frozen
from stepcheck.pages.model import Line, PageError

MAX_CHARACTERS = 100_000
MAX_NESTING = 1000
_QUOTE_HINT = "put LaTeX in single quotes, as in - 'x \\in \\mathbb{R}'"
_KEY = re.compile(r"[\w-]+:(\s|$)")


class FrontMatter(Frozen):
    meta: dict[str, Any] = field(default_factory=dict)
    givens: list[Line] = field(default_factory=list)
    body: list[Line] = field(default_factory=list)
    title: Line | None = None


def split_front_matter(lines: list[Line]) -> FrontMatter:
    absent = FrontMatter({}, [], lines)
    start = next((n for n, line in enumerate(lines) if line.text.strip()), 0)
    if lines[start].text.rstrip() != "---":
        return absent
    ends = (n for n in range(start + 1, len(lines)) if lines[n].text.rstrip() in ("---", "..."))
    end = next(ends, None)
    inside = lines[start + 1 : end]
    first = next((line.text for line in inside if line.text.strip()[:1] not in ("", "#")), "")
    if not _KEY.match(first.lstrip()):
        return absent  # a horizontal rule
    if end is None:
        raise PageError(lines[start].place, "the front matter is never closed by a line ---")
    node, meta = _load(inside)
    if not isinstance(meta, dict):
        return absent
    return FrontMatter(meta, list(_givens(node, inside)), lines[end + 1 :], _title(node, inside))


def read_defaults(lines: list[Line]) -> FrontMatter:
    """A file that is all front matter, such as Material's .meta.yml."""
    node, meta = _load(lines)
    if not isinstance(meta, dict):
        return FrontMatter()
    return FrontMatter(meta, list(_givens(node, lines)))


def _load(lines: list[Line]) -> tuple[Any, Any]:
    text = "\n".join(line.text for line in lines)
    if len(text) > MAX_CHARACTERS:
        message = f"the front matter is longer than {MAX_CHARACTERS:,} characters"
        raise PageError(lines[0].place, message)
    # The fast loader recurses in C, where nesting too deep is a crash and not an exception.
    shallow = sum(map(text.count, "[{-?:")) < MAX_NESTING
    try:
        loader = yaml.CSafeLoader(text) if shallow else yaml.SafeLoader(text)
        node = loader.get_single_node()
        return node, node and loader.construct_document(node)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "quoted" in (error.context or "") else error.problem_mark
        line = lines[min(mark.line if mark else 0, len(lines) - 1)]
        hint = f"; {_QUOTE_HINT}" if "\\" in line.text else ""
        message = f"the front matter is not valid YAML: {error.problem}{hint}"
        raise PageError(line.place, message) from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        message = f"the front matter is not valid YAML: {str(error).splitlines()[0]}"
        raise PageError(lines[0].place, message) from error


def _title(root: yaml.MappingNode, lines: list[Line]) -> Line | None:
    for key, value in root.value:
        if key.value == "title" and isinstance(value, yaml.ScalarNode):
            return Line(" ".join(value.value.split("\n")), _line_of(value, lines).place)
    return None


def _givens(root: yaml.MappingNode, lines: list[Line]) -> Iterator[Line]:
    seen = False
    for key, value in root.value:
        if key.value not in ("given", "givens", "Given"):
            continue
        if seen or key.value != "given":
            message = "the front matter takes its givens in one list, named given"
            raise PageError(_line_of(key, lines).place, message)
        seen = True
        for item in value.value if isinstance(value, yaml.SequenceNode) else [value]:
            yield from _item(item, lines)


def _item(node: yaml.Node, lines: list[Line]) -> Iterator[Line]:
    line = _line_of(node, lines)
    if not isinstance(node, yaml.ScalarNode):
        raise PageError(line.place, f"a given in the front matter must be text; {_QUOTE_HINT}")
    if node.style == '"' and re.search("[\0-\x1f\x85\u2028\u2029]", node.value):
        message = f"in double quotes, the front matter's YAML reads \\ as an escape; {_QUOTE_HINT}"
        raise PageError(line.place, message)
    if node.style == "|":
        for number, text in enumerate(node.value.splitlines(), 1):
            yield Line(text, _line_of(node, lines, number).place)
    else:
        yield Line(node.value.replace("\n", " "), line.place)


def _line_of(node: yaml.Node, lines: list[Line], further: int = 0) -> Line:
    return lines[min(node.start_mark.line + further, len(lines) - 1)]
