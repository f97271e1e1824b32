"""The formulas of a file of any format that can be reviewed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from stepcheck.frozen import Frozen
from stepcheck.pages.files import read_text, split_lines
from stepcheck.pages.model import Formula, Givens, Mark, PageError, Part, Place, Source
from stepcheck.pages.read import read_page
from stepcheck.pages.text import Text
from stepcheck.review.project_macros import Definitions, definitions_in, expanded, with_environments
from stepcheck.settings import Settings

SUFFIXES = (".qmd", ".rmd", ".myst", ".tex")  # besides those that can be checked

_DISMISSAL = re.compile(r"(?:%|<!--)\s*stepcheck:\s*ignore\b")
_OPENS_ONLY = re.compile(r"""[\s">]*(?:\$\$|\\+\[|\\+(?:begin|label)\{[^{}]*\}|\\n|[\s",])*""")
_BOOKDOWN_LABEL = re.compile(r"\(\\#eq:[^()\n]*\)")
_ENVIRONMENTS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|dmath"
_NOT_SHOWN = re.compile(
    r"""\\[\\%] | (?P<hidden>%[^\n]*+ | \\verb(?P<bar>[^\w\s])[^\n]*?(?P=bar)
    | \\begin\{(?P<name>[vV]erbatim|lstlisting|minted|comment)\}.*?(?:\\end\{(?P=name)\}|\Z))""",
    re.VERBOSE | re.DOTALL,
)
_IN_TEX = re.compile(
    rf"""\\[\\$]
    | \\begin\{{(?P<name>(?:{_ENVIRONMENTS})\*?)\}}(?:\{{\d\}})? | \$\$? | \\[(\[]""",
    re.VERBOSE,
)
_CLOSERS = {"$": r"(?<!\\)\$", "$$": r"\$\$", r"\(": r"\\\)", r"\[": r"\\\]"}


class Notes(Frozen):
    formulas: tuple[Formula, ...]
    prose: str

    def dismisses(self, formula: Formula, *places: Place) -> bool:
        """By a comment on one of these lines, or on the line before the formula."""
        first = formula.source.places[0]
        lines = read_text(first.file).split("\n")
        above = (line for line in lines[: first.line - 1][::-1] if not _OPENS_ONLY.fullmatch(line))
        before = next(above, "").strip(' \t">')
        own = (line for place in places for line in lines[place.line - 1 : place.line])
        return bool(_DISMISSAL.match(before)) or any(map(_DISMISSAL.search, own))


def read_notes(file: Path, settings: Settings, shared: Definitions) -> Notes:
    """Raises `PageError` if the file cannot be read. A formula that is broken is left out."""
    text = read_text(file)
    definitions = shared | (definitions_in(text, file) if file.suffix != ".ipynb" else {})
    if file.suffix.lower() == ".tex":
        shown = with_environments(_NOT_SHOWN.sub(_blank, text), definitions)
        formulas = list(_tex_formulas(Text(split_lines(shown, file))))
    else:
        page = read_page(file, settings, text)
        if not page.readable:
            raise PageError(page.faults[0].place, page.faults[0].message)
        formulas = [formula for part in page.parts for formula in _formulas(part)]
        text = "\n".join(page.cells) or text
        definitions |= definitions_in(text, file) if page.cells else {}
    return Notes(tuple(map(_unlabelled, expanded(formulas, definitions))), text)


def _formulas(part: Part) -> list[Formula]:
    if isinstance(part, Givens):
        return [Formula(line, False, (Mark("given"),)) for line in part.lines]
    return [part] if isinstance(part, Formula) else []


def _unlabelled(formula: Formula) -> Formula:
    text = _BOOKDOWN_LABEL.sub("", formula.source.text)
    return replace(formula, source=replace(formula.source, text=text))


def _blank(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n") if found["hidden"] else found[0]


def _tex_formulas(text: Text) -> Iterator[Formula]:
    at = max(0, text.string.find(r"\begin{document}"))
    while opener := _IN_TEX.search(text.string, at):
        at, name = opener.end(), opener["name"]
        pattern = re.escape(rf"\end{{{name}}}") if name else _CLOSERS.get(opener[0])
        if pattern and (closer := text.search(pattern, at)):
            source = Source.of(text.lines(at, closer.start()))
            if not re.search(r"\n\s*\n", source.text) or opener[0][0] != "$":
                yield Formula(source, opener[0] not in ("$", r"\("))
                at = closer.end()
