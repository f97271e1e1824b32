"""The styles, scripts and font that come with the package, and the tags that load them."""

from __future__ import annotations

import json
import re
from html import escape
from pathlib import Path

from stepcheck.frozen import Frozen
from stepcheck.render import portable
from stepcheck.render.failures import with_panel

ASSETS = "assets/stepcheck"
STYLESHEET = f"{ASSETS}/stepcheck.css"

_FOLDER = Path(__file__).parent / "assets"
_ALTERNATE = re.compile(r'<link rel="alternate" href="[^"]*" hreflang="[^"]*">')
_SWITCHER_LINK = re.compile(r'<a href="([^"]*)" hreflang="([^"]*)"')
_LANGUAGE = re.compile(r'<html lang="([^"]*)"')


class Surroundings(Frozen):
    """What a page's tags depend on besides the page."""

    root: str  # leads from the page to the site's root
    search: str | None  # the language of our index, if the site has no other search
    has_languages: bool
    is_untranslated: bool
    is_portable: bool  # the site may be opened from files
    failures: str


def asset_files() -> dict[str, bytes]:
    """By their path in the site. The styles become one file."""
    styles = sorted(_FOLDER.rglob("*.css"))
    others = (file for file in sorted(_FOLDER.rglob("*")) if file.is_file() and file not in styles)
    files = {f"{ASSETS}/{f.relative_to(_FOLDER).as_posix()}": f.read_bytes() for f in others}
    return files | {STYLESHEET: b"\n".join(file.read_bytes() for file in styles)}


def portable_files(files: dict[str, bytes]) -> dict[str, bytes]:
    """What a site needs besides these files of ours if it may be opened without a server."""
    modules = {f.name: f.read_text(encoding="utf-8") for f in sorted(_FOLDER.glob("*.js"))}
    data = {f"{p}.js": portable.as_script(c) for p, c in files.items() if p.endswith(".json")}
    return data | {f"{ASSETS}/portable.js": portable.one_script(modules, "stepcheck.js").encode()}


def search_index_path(language: str) -> str:
    return f"{ASSETS}/search/{language}.json"


def finished(page: str, around: Surroundings) -> str:
    head, end, body = page.partition("</head>")
    if not end:
        return page
    tags = _head_tags(around, "<math" in body)
    if around.has_languages:
        head = _ALTERNATE.sub("", head)  # Material would ask each of them for a sitemap
        tags += _languages_tag(head, body)
    return head + tags + end + with_panel(body, around.failures)


def _head_tags(around: Surroundings, has_maths: bool) -> str:
    assets = around.root + ASSETS
    tags = [f'<script type="module" src="{assets}/stepcheck.js"></script>']
    if around.is_portable:
        tags = [f'<script defer src="{assets}/portable.js"></script>']
    elif has_maths:  # a browser refuses to preload a font from a file
        font = f"{assets}/fonts/stix-two-math.woff2"
        tags.append(f'<link rel="preload" href="{font}" as="font" type="font/woff2" crossorigin>')
    if around.search:
        index = around.root + search_index_path(around.search)
        tags.append(f'<meta name="stepcheck-search" content="{index}">')
    if around.is_untranslated:
        tags.append('<meta name="stepcheck-untranslated" content="">')
    return "".join(tags)


def _languages_tag(head: str, body: str) -> str:
    """Instant navigation brings the next page's <head> along, but not its language switcher."""
    language = _LANGUAGE.search(head)
    links = {code: link for link, code in _SWITCHER_LINK.findall(body.partition("</header>")[0])}
    content = json.dumps({"language": language and language[1], "links": links})
    return f'<meta name="stepcheck-languages" content="{escape(content)}">'
