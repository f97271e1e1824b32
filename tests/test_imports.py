"""Imports go one way, and no text of a formula can reach Python's or SymPy's evaluators."""

import ast
from functools import cache
from pathlib import Path

import pytest
import stepcheck

PACKAGE = Path(stepcheck.__file__).parent
BASE = {"errors", "frozen", "latex", "mutants", "stamps"}  # which any part may import
READING = {"settings", "pages"}
CHECKING = READING | {"cache", "work", "notation", "prove", "refute", "programs", "check"}
MAY_IMPORT = {
    "__init__": set(),
    "errors": set(),
    "frozen": set(),
    "latex": set(),
    "mutants": set(),
    "stamps": set(),
    "cache": set(),
    "work": set(),
    "settings": set(),
    "pages": {"settings"},
    "sites": READING,
    "notation": set(),
    "prove": {"notation"},
    "refute": {"notation"},
    "programs": {"notation"},
    "check": CHECKING,
    "crosscheck": CHECKING | {"run"},
    "review": CHECKING,
    "patches": {"cache", "publish"},
    "run": READING | {"cache", "work", "patches"},
    "translations": READING | {"cache", "notation"},
    "render": CHECKING | {"run"},
    "practice": CHECKING | {"crosscheck", "run", "render"},
    "publish": CHECKING | {"crosscheck", "practice", "run", "translations", "render"},
    "plugin": CHECKING | {"run", "translations", "render", "publish", "patches"},
    "cli": CHECKING | {"crosscheck", "review", "sites", "translations", "render"},
}
ONLY_FOR = {
    "mkdocs": {"plugin", "patches"},
    "material": {"plugin"},
    "sympy": {"programs", "run"},
}
EVALUATORS = {"eval", "exec", "sympify", "parse_expr", "parse_latex", "lambdify"}


def part_of(file):
    return file.relative_to(PACKAGE).parts[0].removesuffix(".py")


@cache
def nodes(part):
    files = (file for file in sorted(PACKAGE.rglob("*.py")) if part_of(file) == part)
    return [
        (file, node)
        for file in files
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Import | ast.ImportFrom | ast.Call)
    ]


def imports(part):
    for file, node in nodes(part):
        if isinstance(node, ast.Import):
            yield from ((file, alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{file} has a relative import"
            yield from ((file, [*node.module.split("."), alias.name]) for alias in node.names)


def test_every_part_has_its_place():
    assert {part_of(file) for file in PACKAGE.rglob("*.py")} == MAY_IMPORT.keys()


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_imports_go_one_way(part):
    for file, (top, *rest) in imports(part):
        if top == "stepcheck" and rest:
            assert rest[0] in MAY_IMPORT[part] | BASE | {part}, file
        assert part in ONLY_FOR.get(top, {part}), file


@pytest.mark.parametrize("part", ["pages", "notation", "prove", "refute", "check", "review"])
def test_nothing_evaluates_text(part):
    for file, node in nodes(part):
        if isinstance(node, ast.Call):
            called = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            assert called not in EVALUATORS, f"{file}:{node.lineno}"
    assert EVALUATORS.isdisjoint(names[-1] for _, names in imports(part))
