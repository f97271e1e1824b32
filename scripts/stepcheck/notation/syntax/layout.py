"""A formula's rows and columns to its chains of relations."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import accumulate, takewhile

from stepcheck.frozen import Frozen
from stepcheck.notation.errors import AmbiguousError, NotationError, UnreadableError
from stepcheck.notation.syntax import spellings, systems, words
from stepcheck.notation.syntax.arrows import states_result
from stepcheck.notation.syntax.chains import (
    Chain,
    as_chain,
    as_ranges,
    doubt_about_commas,
    has_sign,
    is_comparison,
    joined,
    separating_commas,
)
from stepcheck.notation.syntax.names import is_plain
from stepcheck.notation.syntax.scanner import COMPUTED, scan
from stepcheck.notation.syntax.spellings import GAPS, PUNCTUATION
from stepcheck.notation.syntax.strays import stated_signs
from stepcheck.notation.syntax.tokens import (
    Token,
    Tokens,
    cut,
    everywhere,
    find,
    is_enclosed,
    outside_brackets,
    spell,
    texts,
)

_QUALIFYING = (r"\if", r"\forall")
_THEN = ("then", "dann", "gilt", "則")
_LEADING_WORDS = frozenset({*_QUALIFYING, r"\where", r"\subjectto"})
_JOINING = spellings.SUM_SIGNS | spellings.PRODUCT_SIGNS | spellings.CONNECTIVES | {r"\lor"}


class Layout(Frozen):
    chains: tuple[Chain, ...]
    notes: tuple[Chain, ...]  # what stands above or below a term or a sign
    row_ends: tuple[int, ...]  # offsets

    def row_of(self, offset: int) -> int:
        return sum(end < offset for end in self.row_ends)


@dataclass
class _Piece:
    tokens: Tokens
    gap: tuple[str, ...]  # the layout tokens before it
    is_late: bool = False  # its row has had the sign that later rows align with

    @property
    def width(self) -> int:
        return self.gap.count(r"\quad")


def lay_out(latex: str) -> Layout:
    """Each sign that states something belongs to a chain, if only to one that reports it."""
    scanned = scan(latex)
    tokens = systems.opened(_as_before_limit(tuple(map(_end_mark_as_stop, scanned.tokens))))
    notes = tuple(chain for note in scanned.notes for chain in _chains(note, is_note=True))
    row_ends = tuple(token.offset for token in tokens if token.text == r"\\")
    chains = (replace(chain, row_ends=row_ends) for chain in _chains(tokens, is_note=False))
    return Layout(tuple(chains), notes, row_ends)


def _end_mark_as_stop(token: Token) -> Token:
    return replace(token, text=".") if token.text in spellings.END_MARKS else token


def _as_before_limit(tokens: Tokens) -> Tokens:
    """The "as" of "as n → ∞" leads a condition. Elsewhere it gives a reason."""
    return tuple(
        replace(token, text=r"\if")
        if token.word == "as" and texts(tokens[at + 2 : at + 3]) == (r"\to",)
        else token
        for at, token in enumerate(tokens)
    )


def _chains(tokens: Tokens, is_note: bool) -> list[Chain]:
    chains: list[Chain] = []
    waiting: tuple[Tokens, ...] = ()  # "for all" before its relation
    rows_lead = False  # once one row starts with "for all", others that do are alike
    for piece in _join(_pieces(tokens)):
        for part, doubt in _statements(piece.tokens, is_beside=bool(chains) or is_note):
            starts_row = r"\\" in piece.gap and part[0] is piece.tokens[0]
            is_whole = not find(piece.tokens, (":",))
            if part[0].text == r"\forall" and (not chains or rows_lead and starts_row and is_whole):
                waiting, rows_lead = (*waiting, part), True
                continue
            count = len(chains)
            _add(chains, part, piece, doubt)
            if waiting and chains[count:]:
                chains[-1], waiting = replace(chains[-1], qualifiers=waiting), ()
    chains += [as_chain(part) for part in waiting if has_sign(part)]
    return chains + _reports(tokens, chains)


def _reports(tokens: Tokens, chains: list[Chain]) -> list[Chain]:
    """For signs where no step can stand, and for doubtful words that no step holds."""
    read = [run for chain in chains for run in (*chain.sides, chain.signs)]
    read += [run for chain in chains for run in chain.qualifiers if has_sign(run)]
    offsets = {token.offset for run in read for token in everywhere(run)}
    strays = [*{sign.offset: sign for sign in stated_signs(tokens, is_term=not chains)}.values()]
    strays += [token for token in tokens if chains and token.doubt and token.text == r"\text"]
    message = "a relation sign cannot stand here: give the relation a row or a formula of its own"
    return [
        Chain(((), ()), (sign,), error=UnreadableError(sign.doubt or message, sign.offset))
        for sign in strays
        if sign.offset not in offsets
    ]


def source(latex: str, tokens: Tokens) -> str:
    """The tokens as the author wrote them, less the layout between them."""
    runs: list[list[int]] = []
    for token in tokens:
        start, end = token.span
        between = latex[runs[-1][1] : start] if runs else "&"
        if any(gap in between for gap in ("&", r"\\", "%")) or start < runs[-1][0]:
            runs.append([start, end])
        runs[-1][1] = max(runs[-1][1], end)
    written = " ".join(" ".join(latex[start:end] for start, end in runs).split())
    # A font's braces may reach across a sign, and then no slice of the source will do.
    is_whole = written.count("{") - written.count(r"\{") == written.count("}") - written.count(
        r"\}"
    )
    same = is_whole and tuple(t for t in scan(written).tokens if t.text not in GAPS) == tokens
    return written.replace(COMPUTED, "") if same else spell(tokens, fonts=True)


def _pieces(tokens: Tokens) -> list[_Piece]:
    """The runs between gaps. The first `&` of a row only aligns; a second one starts a column."""
    pieces: list[_Piece] = []
    outside = set(outside_brackets(tokens))
    gap: list[str] = []
    ampersands, is_parted, is_late = 0, False, False
    for position, token in enumerate(tokens):
        if token.text in GAPS:
            ampersands = 0 if token.text == r"\\" else ampersands + (token.text == "&")
            if position in outside:
                gap.append("&&" if token.text == "&" and ampersands % 2 == 0 else token.text)
            is_parted |= position not in outside and token.text in (r"\\", r"\quad")
            continue
        if pieces and set(gap) <= {"&", r"\layout"}:
            pieces[-1].tokens = joined(pieces[-1].tokens, (token,), is_parted)
        else:
            leading = [each for each in gap if pieces or each == "&"]
            is_late &= r"\\" not in gap
            pieces.append(_Piece((token,), tuple(leading), is_late))
        is_late |= "&" in gap and token.is_relation
        gap, is_parted = [], False
    return pieces


def _join(pieces: list[_Piece]) -> list[_Piece]:
    """Put together the pieces of one chain. Asides then follow the whole chain."""
    found: list[_Piece] = pieces[:1]
    current = main = pieces[0] if pieces else _Piece((), ())
    rows = list(accumulate(r"\\" in piece.gap for piece in pieces))
    at_arrow = {r: p.width for r, p in zip(rows, pieces, strict=True) if _connectives(p.tokens[:1])}
    implied = {
        row: n
        for n, (row, p) in enumerate(zip(rows, pieces, strict=True))
        if _connectives(p.tokens)
    }
    beside: _Piece | None = None  # a chain in a second column, which a later row may go on with
    for number, piece in enumerate(pieces[1:], start=1):
        if beside and beside is not current and "&&" in piece.gap and piece.tokens[0].is_relation:
            current = beside
        elif not _continues(
            current, piece, implied.get(rows[number], -1) >= number, at_arrow.get(rows[number], 0)
        ):
            is_resumed = current is not main and r"\\" in piece.gap and _carries_on(main, piece)
            if not is_resumed:
                found.append(current := piece)
                beside = piece if "&&" in piece.gap and has_sign(piece.tokens) else beside
                main = main if _is_aside(piece) else piece
                continue
            current = main
        start = _trimmed(current.tokens) if _joins(piece.tokens[0]) else current.tokens
        current.tokens = joined(start, piece.tokens, is_parted=True)
    return found


def _joins(token: Token) -> bool:
    return token.text in _JOINING or (token.is_relation and not token.word)


def _is_aside(piece: _Piece) -> bool:
    """Whether the piece is a remark or a second column, beside the row of a chain."""
    if r"\\" in piece.gap:
        return all(token.text in (r"\text", r"\hidden") for token in piece.tokens)
    first = piece.tokens[0]
    is_worded = bool(first.word) and not first.is_name
    is_remark = is_worded or is_enclosed(_trimmed(piece.tokens)) or not has_sign(piece.tokens)
    return "&&" in piece.gap or (r"\quad" in piece.gap and (is_remark or piece.is_late))


def _carries_on(previous: _Piece, piece: _Piece) -> bool:
    first = piece.tokens[0]
    is_signed = (
        first.text == "-" or first.text in spellings.SUM_SIGNS and previous.tokens[-1].text == ","
    )
    if is_signed and has_sign(piece.tokens):
        return "&" in piece.gap and "&" not in previous.gap
    return _joins(first) or first.text == r"\land" and bool(_connectives(previous.tokens))


def _continues(previous: _Piece, piece: _Piece, precedes_arrow: bool, gap_at_arrow: int) -> bool:
    last = previous.tokens[-1]
    is_quantified = last.text == ":" and previous.tokens[0].text in _QUALIFYING
    if last.text in _LEADING_WORDS or last.text == r"\land" or _joins(last) or is_quantified:
        return True
    is_unfinished = not has_sign(previous.tokens) and not _is_remark(previous.tokens, previous)
    if r"\\" in piece.gap:
        if is_unfinished and last.text not in (*PUNCTUATION, ":") and not piece.tokens[0].word:
            return not _is_aside(previous)
        return not _is_aside(previous) and _carries_on(previous, piece)
    if "&&" in piece.gap and piece.tokens[0].text in spellings.SUM_SIGNS | spellings.PRODUCT_SIGNS:
        return False
    if _carries_on(previous, piece) or (is_unfinished and last.text != ":"):
        return True
    # In "a > 0, \quad b > 0 \Rightarrow ..." the gap stands inside the premise.
    outer = _trimmed((previous if precedes_arrow else piece).tokens)
    is_apart = piece.width > gap_at_arrow and _stands_alone(outer, piece.width)
    is_listed = last.text == "," and not is_apart or piece.tokens[0].text == r"\land"
    is_in_implication = bool(_connectives(previous.tokens)) != precedes_arrow
    return is_listed and is_in_implication and not as_ranges(_trimmed(piece.tokens))


def _stands_alone(relation: Tokens, gap: int) -> bool:
    """Whether it reads as a law of its own beside an implication. One on a name does not, nor
    one with a number, unless the gap is wide."""
    chain = as_chain(cut(relation, separating_commas(relation))[-1])
    if not is_comparison(chain.signs) or relation[0].text in _LEADING_WORDS:
        return False
    if states_result(relation, is_defined=lambda _: False):  # it is claimed there anyway
        return False
    plain = [side for side in chain.sides if is_plain(side)]
    return not plain or gap > 1 and not any(token.is_name for side in plain for token in side)


def _connectives(tokens: Tokens) -> list[int]:
    return find(tokens, spellings.CONNECTIVES)


def _trimmed(tokens: Tokens) -> Tokens:
    end = len(tokens)
    while end and tokens[end - 1].text in PUNCTUATION:
        end -= 1
    return tokens[:end]


def _statements(tokens: Tokens, is_beside: bool) -> list[tuple[Tokens, NotationError | None]]:
    """Split a piece at words, commas and "and". A part keeps the word that leads it."""
    starts = find(tokens, lambda t: t.text in _LEADING_WORDS or t.word.startswith("("))
    statements: list[tuple[Tokens, NotationError | None]] = []
    for start, end in zip([0, *starts], [*starts, len(tokens)], strict=True):
        part = _trimmed(tokens[start:end])
        brackets = spellings.BRACKETS if is_beside else ("(",)
        if any(is_enclosed(part, each) for each in brackets) and has_sign(part[1:-1]):
            part = part[1:-1]
        if not part:
            continue
        ends = find(part, lambda token: token.text == ":" or token.word.strip(", ") in _THEN)
        if part[0].text in _QUALIFYING and len(ends) == 1:
            statements += [(_trimmed(half), None) for half in reversed(cut(part, ends)) if half]
            continue
        if part[0].text in _QUALIFYING or _connectives(part) or find(part, (r"\lor",)):
            statements.append((part, None))
            continue
        part = _and_as_comma(part)
        commas = separating_commas(part)
        doubt = doubt_about_commas(part, commas)
        parts = cut(part, sorted(commas + find(part, (r"\land",))))
        statements += [(_trimmed(each), doubt) for each in parts if _trimmed(each)]
    return statements


def _and_as_comma(tokens: Tokens) -> Tokens:
    """In "A and B are symmetric", the word joins two subjects."""
    found, start = list(tokens), 0
    for at in find(tokens, (r"\land",)):
        if has_sign(tokens[start:at]) or not _trimmed(tokens[start:at]):
            start = at + 1
        elif has_sign(tokens[at + 1 :]):
            found[at] = replace(tokens[at], text=",", word="")
    return tuple(
        e for at, e in enumerate(found) if not (at and found[at - 1].text == e.text == ",")
    )


def _add(chains: list[Chain], part: Tokens, piece: _Piece, doubt: NotationError | None) -> None:
    """Make the part a chain, or attach it to the chain that it speaks of."""
    first = part[0]
    is_range = bool(as_ranges(part))
    if chains and first.text == r"\text" and first.doubt:
        _spoil(chains, AmbiguousError(first.doubt, first.offset))
    is_limit = bool(chains) and texts((*chains[-1].signs[-1:], *part[1:2])) == (r"\to", r"\to")
    if chains and (first.text in _QUALIFYING or is_range or is_limit):
        chains[-1] = replace(chains[-1], qualifiers=(*chains[-1].qualifiers, part))
    elif has_sign(part) and (first.text != r"\is" or part[1:] or words.is_predicate(first)):
        if first.text == r"\subjectto" and chains:
            _spoil(chains, UnreadableError("write the constraint below min or max", first.offset))
        is_led = first.text in (r"\text", r"\where", r"\subjectto", r"\if")
        chain = as_chain(part[1:] if is_led else part)
        if first.text == r"\text" and chain.sides[0] and not words.leads_on(first.word):
            message = f'"{first.word}" may be a remark or a part of this side: end it with a colon'
            doubt = doubt or AmbiguousError(message, first.offset)
        chains.append(replace(chain, error=doubt))
    elif chains and words.qualifies(part, chains[-1].signs[-1]):
        message = rf'"{first.word}" may change what the formula says: write a relation after "for"'
        _spoil(chains, AmbiguousError(message, first.offset))
    elif chains and _is_remark(part, piece):
        chains[-1] = replace(chains[-1], remark=chains[-1].remark + part)
    elif chains:
        message = (
            f"{spell(part)} may belong to the side before it or be a remark: "
            r"join it with an operator, or start the remark with \text{...}"
        )
        _spoil(chains, AmbiguousError(message, first.offset))


def _is_remark(part: Tokens, piece: _Piece) -> bool:
    """Words, a label such as (3), an operation such as "| : 2", or a column of its own."""
    is_bracketed = len(part) > 2 and (is_enclosed(part) or is_enclosed(part, "["))
    inner = part[1:-1] if is_bracketed else part
    first, operators = inner[0], spellings.SUM_SIGNS | spellings.PRODUCT_SIGNS
    if first.word and first.word not in spellings.OPERATORS:
        return len(inner) == 1 or inner[1].text not in operators
    letters = len(list(takewhile(lambda token: token.is_letter, inner)))
    is_prose = any(token.spaced for token in inner[3 : letters + 1]) and r"\\" in piece.gap
    is_operation = first.text == r"\mid" or (first.text == "|" and len(find(inner, ("|",))) == 1)
    if is_prose or words.is_label(part) or is_operation or first.text in (r"\dots", r"\forall"):
        return True
    return "&&" in piece.gap and first.text not in operators


def _spoil(chains: list[Chain], error: NotationError) -> None:
    chains[-1] = replace(chains[-1], error=error)
