"""Code cells as mkdocs-jupyter renders them, without its half megabyte of styles and scripts."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from html import unescape
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from stepcheck.cache import Cache, key
from stepcheck.frozen import Frozen
from stepcheck.pages import gaps
from stepcheck.pages.model import Fault, Page, Place, Snippet
from stepcheck.render.cursor import TexError
from stepcheck.render.listings import code_block
from stepcheck.render.markup import elements, inert
from stepcheck.render.mathml import Typesetter
from stepcheck.render.notebook_json import code_cell, notebook_json
from stepcheck.render.outputs import with_maths
from stepcheck.render.snippets import ANNOTATION, Snippets
from stepcheck.run.model import Output, PageRun, has_prompts

_CODE = re.compile(r'class="highlight-ipynb[^"]*"><pre>(?:<span></span>)?(.*?)</pre>', re.DOTALL)


class CodeCell(Frozen):
    highlighted: str
    outputs: str

    @staticmethod
    def of(html: str, typesetter: Typesetter) -> CodeCell:
        code = _CODE.search(html)
        outputs = (_output(*o, typesetter) for o in elements(html, "div", "jp-OutputArea-output"))
        return CodeCell(code[1] if code else "", "".join(outputs))

    def html(self, needs: str = "", figure: str = "") -> str:
        code = self.highlighted and code_block(self.highlighted)
        shown = inert(code) + needs + inert(self.outputs) + figure
        return f'<div class="sc-snippet sc-notebook">{shown}</div>'


def is_lab(page: Page) -> bool:
    return page.meta.get("notebook") is True and not page.cells


def lab_faults(page: Page) -> list[Fault]:
    asked = page.meta.get("notebook")  # any other value may be for another plugin
    if (
        asked != "download"
        and isinstance(asked, str)
        and get_close_matches(asked, ["download", "true"])
    ):
        return [Fault(Place(page.file, 1), "notebook takes true, for a lab, or download")]
    if not is_lab(page) or find_spec("mkdocs_jupyter"):
        return []
    message = "notebook: true needs mkdocs-jupyter: install mkdocs-stepcheck[notebooks]"
    return [Fault(Place(page.file, 1), message)]


def lab_cells(page: Page, run: PageRun, snippets: Snippets, cache: Cache) -> dict[int, str]:
    """The lab's snippets as executed cells. Figures join them afterwards, as inline SVG.

    One that a cell cannot show, such as folded code or a table, looks as on any page.
    """
    found = {n: s for n, s in snippets.names.snippets.items() if _fits(s, run.outputs.get(n))}
    parted = {number: _parted(run.outputs.get(number)) for number in found}
    notebook = notebook_json([code_cell(found[n].source.text, parted[n][0]) for n in found])
    versions = [version(package) for package in ("mkdocs-jupyter", "nbconvert", "pygments")]
    whole = cache.computed(key("notebook", notebook, versions), lambda: _converted(notebook))
    converted = elements(whole, "div", "jp-CodeCell")
    cells = (CodeCell.of(html, Typesetter(page)) for _, html in converted)
    return {
        number: cell.html(
            snippets.needs(number), snippets.figure(number, found[number], parted[number][1])
        )
        for number, cell in zip(found, cells, strict=True)
    }


def _fits(snippet: Snippet, output: Output | None) -> bool:
    code, frames = snippet.source.text, output.frames if output else ()
    return not (
        snippet.is_hidden
        or snippet.is_folded
        or snippet.options.keys() & {"title", "linenums", "hl_lines", "slider"}
        or has_prompts(code)
        or gaps.has_gaps(code)
        or ANNOTATION.search(code)
        or any(piece.kind != "text" for frame in frames for piece in frame.pieces)
    )


def _parted(output: Output | None) -> tuple[str, Output | None]:
    """What was printed, and the rest."""
    if not output:
        return "", output
    return output.frames[0].printed, Output((replace(output.frames[0], pieces=()),))


def _converted(notebook: str) -> str:
    from mkdocs_jupyter.convert import nb2html

    with TemporaryDirectory() as folder:
        file = Path(folder, "lab.ipynb")
        file.write_text(notebook, encoding="utf-8")
        whole: str = nb2html(str(file))
    return whole[whole.index('<div class="jupyter-wrapper">') :]


def _output(tag: str, content: str, typesetter: Typesetter) -> str:
    content = content.strip()
    if "jp-RenderedText" in tag:
        return content.replace("<pre>", '<pre class="sc-output" tabindex="0">', 1)
    if "jp-RenderedLatex" in tag:
        content = typesetter.excerpt(unescape(content).strip("$"))
    elif "jp-RenderedMarkdown" in tag:
        with suppress(TexError):  # it stays TeX, as mkdocs-jupyter gives it
            content = with_maths(content, typesetter)
    return f'<div class="sc-frame">{content}</div>'
