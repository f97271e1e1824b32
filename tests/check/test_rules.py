"""What a formula means: pages that would get a false tick if the reader guessed."""

from pathlib import Path

import pytest
import yaml


def rows():
    givens = []
    tables = (Path(__file__).with_name(name) for name in ("rules.txt", "notation.txt"))
    for line in "".join(each.read_text(encoding="utf-8") for each in tables).splitlines():
        if line.startswith("given "):
            givens = line.removeprefix("given ").split(" ; ")
        elif line and not line.startswith("#"):
            verdicts, text, words = [*line.split(" | "), ""][:3]
            yield pytest.param(givens, text.replace("⏎", "\n"), verdicts, words, id=text[:70])


@pytest.mark.parametrize(("givens", "text", "verdicts", "words"), list(rows()))
def test_page(check, givens, text, verdicts, words):
    checked = check(f"---\n{yaml.safe_dump({'given': givens}, width=1000)}---\n{text}")
    steps = [step for step in checked.all_steps() if step.verdict != "given"]
    found = [(step.verdict, step.reason or "") for step in steps]
    found += [("fault", fault.message) for fault in checked.faults]
    assert " ".join(verdict for verdict, _ in found) == verdicts
    assert words in " ".join(reason for _, reason in found)


@pytest.mark.parametrize(
    ("language", "front", "value"),
    [("en", "", "1250"), ("zh-TW", "", "1250"), ("de", "", "5/4"), ("en", "lang: de", "5/4")],
)
def test_a_comma_follows_the_language_of_the_page(check, language, front, value):
    text = f"---\ntitle: T\n{front}\n---\n$1{{,}}250 = {value}$"
    assert [step.verdict for step in check(text, language=language).all_steps()] == ["proved"]


def test_a_step_says_that_a_family_is_independent(check):
    law = r"x_i \sim \mathcal{N}(0, 1), \quad i = 1, \dots, 3"
    *_, step = check(rf"${law}$ $\operatorname{{Var}}(x_1 + x_2) = 2$").all_steps()
    assert step.verdict == "proved"
    assert r"x_i \overset{\text{i.i.d.}}{\sim}" in step.givens[0]


def test_a_point_may_group_digits_in_german(check):
    (fault,) = check("---\nlang: de\n---\n$1.000 \\cdot 2 = 2$").faults
    assert "may group digits" in fault.message


@pytest.mark.parametrize(
    ("given", "text", "name"),
    [
        (r"a > 0", r"For every $a \ge 0$, we have $a^2 > 0$.", "a"),
        (r"a > 0", r"Für alle reellen Zahlen $a \ne 0$ gilt $|a| = a$.", "a"),
        (r"a > 0", r"當 $a \ge 0$ 時，$a^2 > 0$。", "a"),
        (r"a > 0", r"$$a^2 > 0 \qquad (a \ge 0)$$", "a"),
        (r"a > 0", r"For every $a > 0$, we have $a^2 > 0$.", None),
        (r"a > 0", "For\u00a0every\n$a \\ge 0$, we have $a^2 > 0$.", "a"),
        (r"a > 0", r"Since $a \ge 0$, we have $|a| = a$.", None),
        (r"a > 0", r"For every $a \ge 0${given}, we have $|a| = a$.", None),
        (r"p \in (0, 1)", r"For all $0 \le p \le 1$ we have $p^2 < p$.", "p"),
        (r"p \in (0, 1)", r"For all $|p| < 1$ we have $p^2 < p$.", "p"),
        (r"p \in (0, 1)", r"For all $0 < p < 1$ we have $p^2 < p$.", None),
        (r"p \in (0, 1)", r"For all $p > 0$ and $p < 1$ we have $p^2 < p$.", None),
        (r"p \in (0, 1)", r"If $p > 0$, then $p^2 < p$.", None),
        (r"a, b > 1", r"For all $a > 1$ and $b > 0$, we have $ab > 1$.", "b"),
        (r"m := 1", r"For all $m \in \mathbb{N}$, we have $m^2 = m$.", "m"),
        (r"n \ge 2", r"For all $n \in \mathbb{N}$, we have $n^2 > n$.", "n"),
        (r"A^T = A", r"For all $n > 0$, we have $n^2 \ge n$.", None),
        (r"A^T = A", r"For all $n \ge 0$, we have $n > 0$.", "n"),
        (r"A^T = A", r"For all $A \in \mathbb{R}^{n \times n}$, we have $A^T = A$.", "A"),
        (r"A^T = A", r"Let $A \in \mathbb{R}^{n \times n}$ be arbitrary. Then $A^T = A$.", "A"),
        (r"A^T = A", r"Let $A \in \mathbb{R}^{n \times n}$ be as above. Then $A^T = A$.", None),
        (r"A \succ 0", r"For every $A \succeq 0$, we have $\det A > 0$.", "A"),
        (r"a > 0", r"For all $A \in \mathbb{R}^{n \times n}$, we have $aA = Aa$.", None),
    ],
)
def test_prose_cannot_widen_a_given_unnoticed(check, given, text, name):
    front = yaml.safe_dump({"given": [r"A \in \mathbb{R}^{n \times n}", given]})
    checked = check(f"---\n{front}---\n{text}")
    assert all(step.ok for step in checked.all_steps())
    messages = [fault.message.partition(" than")[0] for fault in checked.faults]
    assert messages == [f"the givens allow fewer values of {name}"] * bool(name)


@pytest.mark.parametrize(("word", "count"), [("where", 1), ("Next, let", 0)])
def test_a_definition_after_where_cannot_lose_to_an_older_one(check, word, count):
    text = "\n\n".join([r"$x \in \mathbb{R}$, $u := x^2$.", r"$$u \ge 0$$", word + " $u := x^3$."])
    assert len(check(text).faults) == count
