"""What stands above or below a term or a sign: a limit, a reason, or a claim of its own."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import takewhile

from stepcheck.notation.syntax import groups, spellings, words
from stepcheck.notation.syntax.tokens import Token, Tokens, doubted, find, spell, split, texts

_REASON = re.compile(
    r"[(,（，]|-?[mM]atrix$|(?:by|since|because|as|from|due|da|weil|wegen|nach|laut)\b|因|由"
)
UNWRITTEN_SIGN = "unwritten"  # the note of the = between a term and what stands below its brace
WORDED = "worded"  # the same before a word, which claims something only if it is a name
_TAKES_LIMITS = {"min", "max", "argmin", "argmax", "lim", "E"}
_TAKES_LIMITS |= {r"\mathbb{E}", r"\sum", r"\prod", r"\int"}
_ON_EQUALS = {"!": spellings.CONDITION, "?": "=", r"\Delta": ":=", r"\triangle": ":="}


def noted(command: str, content: Tokens, note: Tokens) -> tuple[Tokens, Tokens]:
    """The tokens that stay in the formula, and those of the relation that the note claims."""
    term = groups.settled(content)
    is_brace = command.endswith("brace") or any(map(groups.is_mark, content[:1]))
    if len(term) == 1 and term[0].is_sign:
        return _on_sign(term[0], note)
    if not term or not note:
        return groups.marked(content), note if _has_sign(note) else ()
    operator = next((token for token in reversed(term) if not token.is_script), term[0])
    is_binder = command == r"\underset" and _has_sign(note) and not note[0].is_sign
    if not is_brace and (is_binder or (operator.word or operator.text) in _TAKES_LIMITS):
        script = "_" if command == r"\underset" else "^"
        return (*term, Token(script, (note,), offset=note[0].offset, span=term[-1].span)), ()
    if claim := _claim_about(term, note, is_brace):
        return groups.marked(content), claim
    if is_brace or words.are_words(note) or words.is_label(note):
        return groups.marked(content), ()
    doubt = f"{spell(note)} may be an accent of {spell(term)} or a remark: use \\hat or \\text"
    return doubted(term, doubt), ()


def _has_sign(note: Tokens) -> bool:
    return any(token.is_sign and token.text != r"\is" for token in note)


def _on_sign(sign: Token, note: Tokens) -> tuple[Tokens, Tokens]:
    said = spell(note, bare_words=True)
    if sign.text == "=" and said in _ON_EQUALS:
        return (replace(sign, text=_ON_EQUALS[said]),), ()
    if _has_sign(note):
        return (sign,), note
    is_prose = len(note) > 1 and all(t.is_letter or t.text in spellings.PUNCTUATION for t in note)
    is_reason = words.are_words(note) or is_prose or words.is_label(note) or said in ("", "!", "?")
    # One letter makes another relation, such as equality in distribution.
    if is_reason or not (len(note) == 1 and note[0].is_name):
        return (replace(sign, note=said),), ()
    return doubted((sign,), f"cannot read {sign.text} with {said} above or below it"), ()


def _claim_about(term: Tokens, note: Tokens, is_brace: bool) -> Tokens:
    """Under a brace, "> 0" compares the term, N × d is its shape, and other maths its value."""
    at = note[0].offset
    if note[0].is_sign and note[0].text != r"\hidden":
        return () if note[0].text == r"\is" else (*term, *note)
    if _has_sign(note):
        return note
    maths = [row for row in split(note, ",") if row and not words.are_words(row)]
    note = _without_reason(maths[0] if len(maths) == 1 else note)
    if len(note) == 1 and note[0].word.isdigit():
        note = tuple(Token(digit, offset=at) for digit in note[0].word)
    are_names = all(token.is_name for token in note if token.word)
    if is_brace and are_names and words.are_words(note[:1]):
        return (*term, Token("=", offset=at, note=WORDED), *note)
    if words.are_words(note) or words.is_label(note):
        return ()
    if note[0].text in (r"\mathbb{R}", r"\mathbb{S}"):
        return (*term, Token(r"\in", offset=at), *note)
    shape = note[1:-1] if note[0].text + note[-1].text in ("()", "[]") and note[1:-1] else note
    shape = note if find(note, (r"\times",)) else shape
    if len(sizes := split(shape, r"\times")) == 2 and all(sizes):
        return (*term, Token(r"\in", offset=at), Token(r"\mathbb{R}"), Token("^", (shape,)))
    parts = split(term, "+", r"\cdot", ",")
    is_count = (r"\dots",) in map(texts, parts) or (len(parts) > 1 and len(set(parts)) == 1)
    if is_count and len(note) == 1:
        note = doubted(
            note, r"this may count the terms or be their value: write = or \text{ times}"
        )
    return (*term, Token("=", offset=at, note=UNWRITTEN_SIGN), *note) if is_brace else ()


def _without_reason(note: Tokens) -> Tokens:
    """The value in "0 by symmetry" or "equals 0". In "n times", the words make it none, but no
    words change a 0 or a shape."""
    if note[1:] and note[0].word in ("equals", "gleich", "i.e."):
        note = note[1:]
    reasons = find(note, lambda token: token.text == r"\where" or bool(_REASON.match(token.word)))
    reasons += [
        at
        for at, token in enumerate(note)
        if token.text == "(" and words.are_words(note[at + 1 : at + 2])
    ]
    maths = tuple(takewhile(lambda token: not token.word, note))
    if note[len(maths) :] and (texts(maths) == ("0",) or len(split(maths, r"\times")) == 2):
        reasons.append(len(maths))
    if (end := min(reasons, default=0)) and note[end - 1].text == ",":
        end -= 1
    return note[:end] or note
