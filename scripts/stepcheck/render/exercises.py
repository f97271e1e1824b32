"""An exercise: its question, the form that takes the answer, its hint and its solution."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from html import escape
from string import ascii_lowercase

from stepcheck.cache import digest
from stepcheck.frozen import Frozen
from stepcheck.pages.model import CHOICE, PLACEHOLDER, Directive, Formula, Page, Snippet
from stepcheck.render.marks import NumberedStep
from stepcheck.render.markup import list_items, text_of
from stepcheck.render.snippets import option_html
from stepcheck.render.words import Words

# They stand for [x] and [ ] while Markdown runs, since an extension may claim those.
_RIGHT, _WRONG = "\ue002", "\ue003"


def protect_ticks(choices: str) -> str:
    signs = {" ": _WRONG, "x": _RIGHT, "X": _RIGHT}
    return CHOICE.sub(lambda choice: choice[1] + signs.get(choice[2], ""), choices)


def without_ticks(html: str) -> str:
    return html.replace(_RIGHT, "").replace(_WRONG, "")


def with_step_numbers(html: str, derivation: Sequence[NumberedStep]) -> str:
    """Beside the marks, which are hidden until the wrong step is found."""
    for n, step in enumerate(derivation, 1):
        mark = f'(?=<button [^<>]*id="{step.anchor}")'
        html = re.sub(mark, f'<span class="sc-step-number">{n}</span>', html, count=1)
    return html


class Exercise(Frozen):
    page: Page
    number: int
    directive: Directive
    stages: Mapping[str, str]  # HTML, by the name of the directive that opens it
    answer: str
    derivation: Sequence[NumberedStep]  # the steps among which one is wrong
    words: Words

    def html(self) -> str:
        words, kind = self.words, self._kind()
        data = {"kind": kind, "parts": " ".join(self._fingerprints())}
        if kind == "numeric":
            digits = self.directive.options["digits"]
            data |= {"answer": self.answer, "digits": digits, "decimal": words["decimal"]}
        attributes = "".join(f' data-{name}="{escape(value)}"' for name, value in data.items())
        title = words["exercise"].format(self.number)
        if "title" in self.directive.options:
            title += " · " + option_html(self.directive.options["title"])
        folded = "".join(
            f'<details class="sc-{stage}"><summary>{words[stage]}</summary>{content}</details>'
            for stage in ("hint", "solution")
            if (content := self.stages.get(stage))
        )
        return (
            f'<div class="sc-exercise" id="{self._name}"{attributes}>'
            f'<p class="sc-title">{title}</p>'
            f'<div class="sc-question">{self.stages["exercise"]}</div>'
            f"{self._form(kind)}{folded}</div>"
        )

    @property
    def _name(self) -> str:
        return f"exercise-{self.number}"

    def _kind(self) -> str:
        if self.directive.answer:
            return "numeric"
        return self.directive.options.get("kind", "choice" if "choices" in self.stages else "open")

    def _fingerprints(self) -> list[str]:
        """By these, a reader's stored answer finds its exercise after the page is edited."""
        parts = [*self.stages.values(), escape(self.directive.options.get("answer", ""))]
        return [self._fingerprint(part) for part in parts if part]

    def _fingerprint(self, html: str) -> str:
        """Readers have these stored (assets/answers.js), so they must never change."""

        def source(found: re.Match[str]) -> str:
            part = self.page.parts[int(found[1])]
            return part.source.text if isinstance(part, Formula | Snippet) else ""

        text = PLACEHOLDER.sub(source, text_of(without_ticks(html)))
        return digest("".join(text.split()).encode())[:6]

    def _form(self, kind: str) -> str:
        if kind == "open":
            return ""
        fields = self._number_field() if kind == "numeric" else self._choices(kind)
        return (
            f'<form class="sc-answer" autocomplete="off">{fields}'
            f'<button type="submit" class="sc-button">{self.words["check"]}</button>'
            '<output class="sc-feedback" aria-live="polite"></output></form>'
        )

    def _number_field(self) -> str:
        digits = self.directive.options["digits"]
        label = self.words.get(f"answer.{digits}", self.words["answer"].format(digits))
        return f'<label>{label} <input type="text" autocomplete="off"></label>'

    def _choices(self, kind: str) -> str:
        if kind == "choice":
            items = list_items(self.stages["choices"])
            choices = [(without_ticks(item).strip(), _RIGHT in item) for item in items]
            parts = list(map(self._fingerprint, items))
        else:
            choices = [
                (f"{self.words['step'].format(n)} {step.claim}", step.step.verdict == "refuted")
                for n, step in enumerate(self.derivation, 1)
            ]
            parts = [self._fingerprint(escape(each.step.latex)) for each in self.derivation]
        control = "checkbox" if sum(right for _, right in choices) > 1 else "radio"
        listed = "".join(
            f'<li><label><input type="{control}" name="{self._name}" value="{n}"'
            f' data-part="{parts[n - 1]}"'
            f"{' data-right' * right}>{_letter(n) * (kind == 'choice')}"
            f"<span>{text}</span></label></li>"
            for n, (text, right) in enumerate(choices, 1)
        )
        return f'<ul class="sc-choices">{listed}</ul>'


def _letter(number: int) -> str:
    """It also names a choice that is only a formula, for screen readers."""
    letter = ascii_lowercase[number - 1] if number <= len(ascii_lowercase) else number
    return f'<b class="sc-letter">{letter}</b>'
