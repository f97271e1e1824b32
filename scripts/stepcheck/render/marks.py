"""A step's mark, the panel that it opens, and counterexamples."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from html import escape

from stepcheck.check.model import Step
from stepcheck.frozen import Frozen
from stepcheck.pages.model import Value
from stepcheck.refute.result import Shown
from stepcheck.render.mathml import Typesetter
from stepcheck.render.programs import Programs
from stepcheck.render.words import Words

_PHRASE = re.compile(r"\\text\{ (is [a-z ]+)\}")
_IMPLIED = r"\text{ is differentiable}"  # the one given that the checker words itself
# Only says what kind of thing a name is: a number, a vector, a matrix or an index.
_DECLARATION = re.compile(
    r"[^=<>]+\\in\s*(\\mathbb\s*\{?[RNZ]\}?(_0)?(\^(\{[^+>].*\}|\w))?|\\\{.*\\l?dots.*\\\})\s*"
)


class NumberedStep(Frozen):
    """Steps are numbered through their page, from 1. `claim` is the step as MathML."""

    step: Step
    number: int
    claim: str
    values: tuple[Value, ...]

    @property
    def anchor(self) -> str:
        return f"step-{self.number}"

    @property
    def kind(self) -> str:
        """The verdict, or "condition", which readers should tell from an assumption."""
        step = self.step
        marked = (step.mark and step.mark.kind == "condition") or "{!}" in step.latex
        return "condition" if step.verdict == "given" and marked else step.verdict


class Marks(Frozen):
    typesetter: Typesetter
    words: Words
    programs: Programs

    def mark(self, numbered: NumberedStep) -> str:
        words, anchor, verdict = self.words, numbered.anchor, numbered.step.verdict
        name = words[numbered.kind]
        return (
            f'<button type="button" class="sc-mark" id="{anchor}" data-verdict="{verdict}"'
            f' popovertarget="{anchor}-panel"'
            f' aria-label="{words["step"].format(numbered.number)} {name}"></button>'
            f'<span class="sc-panel" id="{anchor}-panel" popover data-verdict="{verdict}">'
            f'<span class="sc-verdict">{name}<button type="button" class="sc-close"'
            f' popovertarget="{anchor}-panel" aria-label="{words["close"]}"></button></span>'
            f'<span class="sc-claim">{numbered.claim}</span>'
            f'<span class="sc-note">{words[numbered.kind + ".note"]}</span>'
            f"{''.join(self._facts(numbered))}{self._counterexample(numbered.step)}"
            f"{self._sympy(numbered.step)}"
            f'<a class="sc-anchor" href="#{anchor}">{words["anchor"]}</a></span>'
        )

    def refutation(self, step: Step) -> str:
        """What a false step shows openly; nothing for any other step."""
        if not (counterexample := self._counterexample(step)):
            return ""
        title = self.words["counterexample" if step.counterexample else "misfit"]
        return (
            '<span class="sc-refutation" data-search-exclude="1">'
            f'<span class="sc-verdict">{title}</span>{counterexample}</span>'
        )

    def provided(self, steps: Iterable[NumberedStep]) -> str:
        """Where the left sides are defined; nothing if the givens see to that."""
        conditions = dict.fromkeys(line for each in steps for line in each.step.provided)
        if not conditions:
            return ""
        items = self.words["separator"].join(
            self.typesetter.excerpt(self._localised(c)) for c in conditions
        )
        label = f'<span class="sc-label">{self.words["provided"]}</span>'
        return f' <span class="sc-provided" data-search-exclude="1">{label} {items}</span>'

    def givens(self, lines: Iterable[str], label: str = "givens") -> str:
        """Assumptions stand in an open box, and plain declarations are folded."""
        lines = list(map(self._localised, lines) if label == "provided" else lines)
        plain = [line for line in lines if label == "givens" and _DECLARATION.fullmatch(line)]
        folded = self.folded(plain, "symbols") if plain else ""
        if not (items := self._items(line for line in lines if line not in plain)):
            return folded
        inner = f'<span class="sc-label">{self.words[label]}</span><ul>{items}</ul>{folded}'
        return f'<div class="sc-givens" data-search-exclude="1">{inner}</div>'

    def folded(self, lines: Iterable[str], label: str) -> str:
        return (
            '<details class="sc-givens" data-search-exclude="1">'
            f"<summary>{self.words[label]}</summary><ul>{self._items(lines)}</ul></details>"
        )

    def _localised(self, condition: str) -> str:
        """The checker words its conditions in English."""
        return _PHRASE.sub(lambda m: rf"\text{{ {self.words.get(m[1], m[1])}}}", condition)

    def _items(self, lines: Iterable[str]) -> str:
        return "".join(f"<li>{self.typesetter.excerpt(line)}</li>" for line in lines)

    def _facts(self, numbered: NumberedStep) -> Iterator[str]:
        step, words = numbered.step, self.words
        if step.verdict == "given":
            return
        for label, lines in (
            ("givens", [self._localised(e) if e.endswith(_IMPLIED) else e for e in step.givens]),
            ("provided", [*map(self._localised, step.provided)]),
        ):
            if lines:
                shown = (self.typesetter.excerpt(line, numbered.values) for line in lines)
                yield self._fact(label, "".join(shown))
        if step.verdict == "proved" and step.methods:
            methods = (words[f"method.{method}"] for method in step.methods)
            yield self._fact("by", words["separator"].join(methods))
        if step.instances and step.verdict != "refuted":
            tried = words["instance" if step.instances == 1 else "instances"].format(step.instances)
            yield self._fact("by" if step.verdict == "tested" else "second opinion", tried)
        if step.mark and step.mark.kind in ("cited", "stated"):
            note, _, assumed = escape(step.mark.note).partition(" | ")
            if assumed:
                yield self._fact("assumes", assumed)
            yield self._fact("source" if step.mark.kind == "cited" else "reason", note)

    def _sympy(self, step: Step) -> str:
        if not step.program:
            return ""
        outcome = self._fact("sympy", self.words[f"sympy.{step.program.kind}"])
        return outcome + self.programs.offer(step, self.words)

    def _counterexample(self, step: Step) -> str:
        excerpt = self.typesetter.excerpt
        if found := step.counterexample:
            values = "".join(excerpt(f"{name} = {shown.latex}") for name, shown in found.values)
            facts = (
                (self._fact("values", values) if values else "")
                + self._fact("left", self._side(found.left))
                + self._fact("right", self._side(found.right))
            )
        elif step.shapes:
            facts = self._fact("shapes", "".join(map(excerpt, step.shapes)))
        else:
            return ""
        return f'<span class="sc-counterexample">{facts}</span>'

    def _side(self, side: Shown) -> str:
        is_word = side.text in ("true", "false", "undefined")
        return self.words[side.text] if is_word else self.typesetter.excerpt(side.latex)

    def _fact(self, label: str, items: str) -> str:
        return (
            f'<span class="sc-fact"><span class="sc-label">{self.words[label]}</span>'
            f'<span class="sc-items">{items}</span></span>'
        )
