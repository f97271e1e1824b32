"""MyST's directives, such as ```{note}. To Markdown they are code, but they are meant as prose."""

from __future__ import annotations

import re
from functools import cache
from itertools import takewhile

from stepcheck.pages.model import Line, Place
from stepcheck.pages.parts import Parts

DIRECTIVE = re.compile(r"[ \t]*+\{(?P<name>[A-Za-z][\w:-]*+)\}")
END = "\t \t "  # in place of the closing fence: to Markdown, an empty line
_OPTION = re.compile(r"\s*+:?(?P<name>[\w-]++):(?:\s++(?P<value>.*))?")
_HOLDING_CODE = {"code", "code-block", "code-cell", "sourcecode", "literalinclude", "raw"}
_HOLDING_CODE |= {"mermaid", "ojs", "tikz", "doctest", "testcode", "jupyter-execute"}


def holds_code(name: str) -> bool:
    """Quarto and R Markdown put a language's name in the braces."""
    return name in _HOLDING_CODE or name.lower() in _languages()


@cache
def _languages() -> set[str]:
    from pygments.lexers import get_all_lexers

    return {alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases}


def caption(name: str) -> str:
    """What stands in place of the line that opens a directive.

    >>> caption("prf:theorem")
    '**Theorem**'
    """
    return f"**{name.rpartition(':')[2].capitalize()}**"


def read_math(argument: str, place: Place, lines: list[Line], parts: Parts) -> str:
    """`{math}` has options first, and an empty line parts two equations."""
    options = _options(lines)
    body = [Line(argument, place), Line("", place), *lines[len(options) :]]
    has_environment = any(r"\begin" in line.text for line in body)
    equations: list[list[Line]] = [[]]
    for line in body:
        if line.text.strip() or has_environment:
            equations[-1].append(line)
        elif equations[-1]:
            equations.append([])
    for text, at in options:
        option = _OPTION.fullmatch(text.rstrip())
        if option and option["name"] in ("label", "name") and option["value"]:
            equations[0].append(Line(rf"\label{{{option['value']}}}", at))
    found = (parts.add_formula([*each, Line("", place)], True, ()) for each in equations)
    return " ".join(filter(None, found))


def _options(lines: list[Line]) -> list[Line]:
    """Lines such as `:label: a`, or `label: a` between two lines `---`."""
    texts = [line.text.strip() for line in lines]
    if texts[:1] == ["---"] and "---" in texts[1:]:
        return lines[: texts.index("---", 1) + 1]
    count = len(list(takewhile(lambda text: text[:1] == ":" and _OPTION.fullmatch(text), texts)))
    return lines[:count]
