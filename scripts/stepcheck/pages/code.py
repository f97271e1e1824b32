"""Tells code from prose. Python-Markdown decides, and is asked unless the page is plain.

Both answers are about a *draft*: the page as Markdown will get it, with a numbered placeholder
for each thing that the scanner found. "Code" is all that no reader takes for prose, so comments
and the targets of links too.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator
from functools import cache
from typing import TYPE_CHECKING

from stepcheck.pages.model import PLACEHOLDER
from stepcheck.pages.text import Searcher
from stepcheck.pages.visible import prose_of

if TYPE_CHECKING:
    from markdown import Markdown

_ALWAYS_ON = ["fenced_code", "tables"]  # in MkDocs
_NESTED_FENCES = "pymdownx.superfences"
_CONTAINERS = {"admonition", "def_list", "footnotes", "pymdownx.details", "pymdownx.tabbed"}
USUAL_EXTENSIONS = frozenset({*_CONTAINERS, "md_in_html", _NESTED_FENCES})
# No other name is ever imported: checking a page must not run what a mkdocs.yml names.
_TRUSTED = USUAL_EXTENSIONS | {"sane_lists", "pymdownx.fancylists", "pymdownx.quotes"}
_BUNDLES = {"extra": {"def_list", "footnotes", "md_in_html"}}
_BUNDLES["pymdownx.extra"] = _BUNDLES["extra"] | {_NESTED_FENCES}

_MAX_MARGIN = 40
_CODE_START = re.compile(
    r"""``*+ | ~~~~*+ | <!-- | <(?:code|pre|script|style)(?=[\s>])
    | \]\((?=[^\s()$]*+\$[\w-]++[=/.)&])""",
    re.VERBOSE,
)
_CLOSERS = {"<!--": "-->", "](": r"[\s)]"}  # the second is a link's target with a $ in it
_CLOSERS |= {f"<{name}": f"</{name}>" for name in ("code", "pre", "script", "style")}
_PLAIN_CODE = re.compile(
    r"""(?<![^\n])(?P<fence>```++|~~~++)[\w#.+-]*+(?P<title>[ ]title="[^"\n]*+")?
      \n(?s:.*)(?<=\n)(?P=fence)
    | (?<!\\)`[^\n]*+
    | <!--(?:(?!```|~~~)[^\n])*+
    """,
    re.VERBOSE,
)
_NOT_PLAIN = re.compile(
    r"""` | ~~~ | <(?!br[ /]*+>)[A-Za-z!?/]
    | \]\((?![^\ue000()"']*+\)) | \[(?!\^)[^\[\]]*+\]:""",
    re.VERBOSE,
)
_DIV = re.compile(r"</?div[^<>\ue000]*+>")
_DEEP = re.compile(r"^(?:[ >*+:.0-9-]|\[\^[^\]\n]*+\])*?(?:    |\t)[^\ue000\n]*+\ue000", re.M)
_CONTAINER = re.compile(r'(?:[-*+]|\d+\.) \S.*|(?:!!!|\?\?\?\+?) \w+(?: ".*")?|=== ".*"')
_ONE_LEVEL_IN = re.compile(r"    (?:[-*+] |\d+\. )?[^\s>*+:\[-]")
_EXECUTED = re.compile(r"^([ \t>]*+(?:```++|~~~++))[^`\n]*? exec=[^`\n]*+$", re.MULTILINE)
_DESCRIPTION = re.compile(r'<img alt="([^"]*+)"')
_NO_TAG = re.compile(r"""<[A-Za-z][^<>"']*+>""")  # as the prose from "p<n" to "p>n" seems to be


def likely_code(text: str) -> Callable[[int], bool]:
    """A first guess at whether an offset is inside a fence, a code span or a comment."""
    edges = [edge for start, end in _spans(text) for edge in (start + 1, end)]
    return lambda offset: bisect_right(edges, offset) % 2 == 1


def code_in(draft: str, extensions: Collection[str] = USUAL_EXTENSIONS) -> set[int]:
    """The numbers of the placeholders that stand in code."""
    names = {name.removeprefix("markdown.extensions.") for name in extensions}
    own = _TRUSTED & names.union(*(_BUNDLES.get(name, ()) for name in names))
    if (plain := _code_in_plain_page(draft, _NESTED_FENCES in own)) is not None:
        return plain
    code = _asked(draft, own)
    if code and not own >= _CONTAINERS:
        # The body of an admonition is read even where the site lacks the extension and shows it
        # as code. The build then names the cause.
        code &= _asked(draft, own | _CONTAINERS)
    return code


def _spans(text: str) -> Iterator[tuple[int, int]]:
    searcher, position = Searcher(text), 0
    while opener := _CODE_START.search(text, position):
        position = _end_of_code(opener, searcher) or opener.end()
        if position > opener.end():
            yield opener.start(), position


def _end_of_code(opener: re.Match[str], searcher: Searcher) -> int | None:
    text, (start, after) = opener.string, opener.span()
    margin = text[max(0, start - _MAX_MARGIN) : start].rpartition("\n")[2]
    starts_line = len(opener[0]) >= 3 and not margin.strip(" \t>")
    limit = len(text)
    if opener[0] in _CLOSERS:
        closer = _CLOSERS[opener[0]]
    elif starts_line and searcher.find("`", after) >= searcher.find("$", after):
        closer = rf"^[ \t>]{{0,{len(margin)}}}{opener[0]}(?=[ \t]*+$)"
    elif opener[0].startswith("`"):
        closer, limit = f"(?<!`){opener[0]}(?!`)", searcher.find(r"\n[ \t>]*+$", after)
    else:
        return None
    found = searcher.search(closer, after)
    return found.end() if found and found.start() < limit else None


def _code_in_plain_page(draft: str, has_titles: bool) -> set[int] | None:
    """Most pages have only fences at the margin, and code spans and comments within one line."""
    code, prose, position = [], [], 0
    for start, end in _spans(draft):
        plain = _PLAIN_CODE.fullmatch(draft, start, end)
        if not plain or (plain["title"] and not has_titles):
            return None
        prose.append(draft[position:start])
        code.append(draft[start:end])
        position = end
    numbers, rest = _numbers("".join(code)), "x".join([*prose, draft[position:]])
    # A <div> hides nothing, but backticks in it may be mere text.
    is_plain = not _NOT_PLAIN.search(rest if numbers else _DIV.sub("x", rest))
    return numbers if is_plain and _is_plainly_indented(rest) else None


def _is_plainly_indented(prose: str) -> bool:
    """Whether each indented placeholder is in the body of a list item or the like at the margin."""
    if "    " not in prose and "\t" not in prose:
        return True
    inside, previous = False, ""
    for line in prose.split("\n"):
        if line[:4].strip():
            inside = (inside or not previous) and bool(_CONTAINER.fullmatch(line))
        if _DEEP.match(line) and not (inside and _ONE_LEVEL_IN.match(line)):
            return False
        previous = line
    return True


def _asked(draft: str, extensions: frozenset[str]) -> set[int]:
    converter = _converter(extensions)
    try:
        # A fence with exec= is one to markdown-exec, though not to the extensions here.
        html = converter.reset().convert(_EXECUTED.sub(r"\1", draft))
    except RecursionError:
        _converter.cache_clear()  # it is left in the middle of a page
        return set()
    raw_html = _numbers("".join(map(str, converter.htmlStash.rawHtmlBlocks)))
    descriptions = _numbers("".join(_DESCRIPTION.findall(html))) - raw_html
    targets = "".join(f"{name}{to}{title}" for name, (to, title) in converter.references.items())
    # What Markdown drops altogether, such as a cell too many, is read: the build reports it.
    swallowed = _numbers("".join(_NO_TAG.findall(html)))
    return _numbers(html + targets) - _numbers(prose_of(html)) - descriptions - swallowed


@cache
def _converter(extensions: frozenset[str]) -> Markdown:
    from markdown import Markdown

    options = {}
    if _NESTED_FENCES in extensions:
        from pymdownx.superfences import highlight_validator

        # The usual fences with their options, but not highlighted, which takes long.
        fence = {"name": "*", "class": "", "validator": highlight_validator}
        options[_NESTED_FENCES] = {"custom_fences": [fence]}
    return Markdown(extensions=[*_ALWAYS_ON, *sorted(extensions)], extension_configs=options)


def _numbers(text: str) -> set[int]:
    return set(map(int, PLACEHOLDER.findall(text)))
