"""What the title of a passage says of it, in the three languages."""

from __future__ import annotations

import re

_CASE = r"cases?\b|(?<!zu)f[aä]lle?\b|情況|情形|狀況|情境"
_IS_ASIDE = re.compile(
    rf"{_CASE}|example|question|exercise|quiz|illustration|instance|homework|#ex[mr]-"
    r"|\b(?:ex\.?|q|problem|task) ?\d|^ex\.|beispiel|bsp\b|frage|aufg|übung"
    r"|(?<!比)例|(?<![化歸類])問題|練習|習題|題目|思考題|第.+題"
    r"|^===|^/// tab\b|\{tab-item\}|^Tab-item",
    re.IGNORECASE,
)
_IS_THEOREM = re.compile(
    r"theorem|\bthm\b|lemma|\bprop\b|proposition|claim|#(?:lem|prp)-|\bfact\b|property"
    r"|observation|remark|(?<!an)(?<!daten)satz|behauptung|eigenschaft\b|beobachtung|bemerkung"
    r"|anmerkung|\b(?:rem|bem|anm)\.|^(?:Admonition|Dropdown)$|定理|引理|命題|性質|觀察|註"
    r"|^(?!assum|def|annahme|voraussetz|model|假設|定義|模型)[^\W\d]+ ?\d[\d.]*\W*$",  # as "Rule 2"
    re.IGNORECASE,
)
_COROLLARY = r"corollary|#cor-|\b[ck]or\.|korollar|folgerung|推論|系理|\b系\b"
_PROOF = "proof|beweis|證明"
_SOLUTION = "solution|answer|lösung|antwort|(?<!析)解(?![釋析題])"
_PROVED = re.compile("theorem|lemma|proposition|satz|定理|引理|命題")  # what a proof may name
_IS_DERIVED = re.compile(f"{_COROLLARY}|{_PROOF}", re.IGNORECASE)
_IS_COROLLARY = re.compile(f"^(?!.*(?:{_PROOF})).*(?:{_COROLLARY})", re.IGNORECASE | re.DOTALL)
_IS_SEQUEL = re.compile(
    rf"^(?!general|allgemein|一般).*(?:{_COROLLARY}|{_PROOF}|{_SOLUTION})",
    re.IGNORECASE | re.DOTALL,
)
# As "(a)" and "Step 2" are, which go on with what is open
_IS_PART = re.compile(
    r"\W*(?:(?:[a-h]|[ivx]+|\d+)\W*$|(?:[\d.]+ *)?(?:step|part|schritt|teil)\b|步驟|第.步"
    r"|(?:hint|check|given|result|tipp|probe|gegeben|gesucht|ergebnis|提示|驗算|已知|答)\W*$)",
    re.IGNORECASE,
)
_IS_CASE = re.compile(rf"[\d. ]*(?:{_CASE})", re.IGNORECASE)


def is_example(title: str) -> bool:
    """Or a question, a case or a tab. All that is given in it ends with it."""
    return bool(_IS_ASIDE.search(title))


def is_statement(title: str) -> bool:
    """Such as a theorem, a corollary or a proof. What it assumes ends with it."""
    is_theorem = _IS_THEOREM.search(title) and not _IS_SEQUEL.search(title)
    return bool(is_theorem or _IS_DERIVED.search(title))


def is_named(title: str) -> bool:
    return is_example(title) or bool(_IS_THEOREM.search(title)) and not is_part(title)


def is_part(title: str) -> bool:
    return bool(_IS_PART.match(title))


def goes_on(later: str, title: str) -> bool:
    """Whether the passage directly after one with this title belongs to it."""
    proved = _IS_DERIVED.search(later) and _PROVED.search(later.lower())
    if proved and proved[0] not in title.lower():
        return False
    if _IS_DERIVED.search(title) and _IS_COROLLARY.match(later):
        return False
    return bool(_IS_SEQUEL.search(later) or _IS_CASE.match(later) and not _IS_CASE.match(title))
