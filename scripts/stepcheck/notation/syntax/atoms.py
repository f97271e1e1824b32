"""The smallest factors: numbers, names, brackets, fractions and matrices."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from stepcheck.notation import limits
from stepcheck.notation.errors import AmbiguousError, UndeclaredError, UnreadableError
from stepcheck.notation.syntax import binders, nodes, scripts, spellings
from stepcheck.notation.syntax.chains import has_sign, joined
from stepcheck.notation.syntax.names import (
    Signature,
    Written,
    as_name,
    beside_family,
    is_label,
    is_plain,
    split_arguments,
)
from stepcheck.notation.syntax.nodes import Node
from stepcheck.notation.syntax.queries import free_names
from stepcheck.notation.syntax.tokens import (
    Token,
    Tokens,
    closing,
    cut,
    find,
    first_doubt,
    is_enclosed,
    spell,
    split,
    texts,
)

if TYPE_CHECKING:
    from stepcheck.notation.syntax.parser import Parser

_PLAIN = {
    r"\mathbb{1}": nodes.Ones,
    r"\mathbf{1}": nodes.Ones,
    r"\dots": nodes.Dots,
    r"\infty": nodes.Infinity,
    r"\emptyset": nodes.EmptySet,
}
_MATRICES = (
    "matrix",
    "pmatrix",
    "bmatrix",
    "Bmatrix",
    "smallmatrix",
    "psmallmatrix",
    "bsmallmatrix",
    "array",
    "vmatrix",
    "Vmatrix",
)


def atom(parser: Parser) -> Node:
    token = parser.next
    if token.is_digit or (token.text == "." and parser.ahead(1).is_digit):
        return _number(parser)
    if token.text in _PLAIN:
        return _PLAIN[token.text](offset=parser.take().offset)
    if token.is_name:
        return name(parser)
    if token.text == r"\neg":
        parser.take()
        return nodes.Complement(parser.factor(), offset=token.offset)
    if token.text == r"\{" and parser.ahead(1).text in (r"\begin{array}", r"\begin{matrix}"):
        parser.take()
        return _environment(parser, "cases")
    if token.text in ("|", r"\|", r"\lvert", r"\lVert"):
        return _bars(parser)
    if token.text in (*spellings.BRACKETS, r"\langle", r"\llbracket"):
        return _brackets(parser)
    if token.text in (r"\frac", r"\binom"):
        top, bottom = map(parser.parse, parser.take().arguments)
        kind = nodes.Quotient if token.text == r"\frac" else nodes.Binomial
        return kind(top, bottom, offset=token.offset)
    if token.text in (r"\sqrt", r"\root"):
        *degree, radicand = map(parser.parse, parser.take().arguments)
        return nodes.Root(radicand, *degree, offset=token.offset)
    if token.text.startswith(r"\begin{"):
        return _environment(parser, token.text.removeprefix(r"\begin{").removesuffix("}"))
    raise parser.unexpected()


def _number(parser: Parser) -> Node:
    offset, written = parser.next.offset, ""
    while True:
        token = parser.next
        is_thousands = token.spaced and [parser.ahead(n).is_digit for n in range(4)] == [1, 1, 1, 0]
        if token.is_digit and (not written or not token.spaced or is_thousands):
            written += parser.take().text
        elif token.text in (".", "{,}") and parser.ahead(1).is_digit:
            written += parser.take().text.strip("{}")
        else:
            limits.require_within(len(written), limits.DIGITS, "digits in a number", offset)
            return nodes.Number(_digits(written, offset), offset=offset)


def _digits(written: str, offset: int) -> str:
    """Where the page's language settles 1{,}000, the checker has respelled it before."""
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", written):
        whole, rest = written.split(",")
        message = rf"this comma may be a decimal comma or group digits: write {whole}.{rest} or "
        raise AmbiguousError(rf"{message}{whole}\,{rest}, or give the page's lang", offset)
    if re.fullmatch(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?", written):
        return written.replace(",", "")
    if written.count(",") + written.count(".") > 1:
        raise UnreadableError(r"a number has one decimal sign; group with \,", offset)
    return written.replace(",", ".")


def name(parser: Parser) -> Node:
    """A declared whole name beats an entry, a power or a product."""
    offset, start = parser.next.offset, parser.position
    written, parser.position = parser.vocabulary.name_at(parser.tokens, start)
    if parser.next.text == "(" and written.name in parser.vocabulary.distributions:
        if not as_name(inside := parser.bracketed()):
            raise UnreadableError(f"{written.name} takes the name of an outcome", offset)
        return scripts.indexed(parser, nodes.Name(written.name, offset=offset), inside)
    if parser.next.text == "(" and written.name not in parser.vocabulary.functions:
        end = closing(parser.tokens, parser.position) + 1
        if (value := spell(parser.tokens[start:end])) in parser.vocabulary.names:
            parser.position = end  # a random variable that is called f(x)
            return nodes.Name(value, offset=offset)
    if not written.lower and (apart := beside_family(written.base)) in parser.vocabulary.names:
        written = written if is_enclosed(written.upper) else replace(written, base=apart)
    if derivative := _derivative(parser, written, offset):
        return derivative
    for whole, rest in written.readings():
        if applied := _application(parser, whole.name, rest, offset):
            return applied
        if parser.vocabulary.knows(whole.name):
            break
    if rest.primes or texts(rest.upper[:1]) == ("*",) or any(t.word for t in rest.lower):
        meant = replace(written, upper=written.upper if is_label(written.upper) else ())
        if rest.primes and meant.base in parser.vocabulary.functions:
            return nodes.Primed(nodes.Name(meant.base, offset=offset), rest.primes, offset=offset)
        if rest.primes != 1 or rest.upper:
            raise undeclared(meant.name, offset)
        plain: Node = nodes.Name(whole.name, offset=offset)
        plain = scripts.indexed(parser, plain, rest.lower) if rest.lower else plain
        return nodes.Prime(plain, meant.name, offset=offset)
    _refuse_call(parser, whole.name, rest, offset)
    node = nodes.Name(whole.name, offset=offset)
    return (
        scripts.scripted(parser, node, rest.lower, rest.upper) if rest.lower + rest.upper else node
    )


def undeclared(symbol: str, offset: int | None) -> UndeclaredError:
    sets = [r"\mathbb{R}", r"\mathbb{R}^{d}"]
    if symbol in tuple("NnMmdKk"):
        sets = [r"\mathbb{N}", r"\mathbb{R}"]
    elif len(symbol) == 1 and symbol.isupper():
        sets = [r"\mathbb{R}", r"\mathbb{R}^{N \times d}"]
    examples = " or ".join(rf"{symbol} \in {each}" for each in sets)
    return UndeclaredError(
        f"{symbol} is not declared: add a given such as {examples}, "
        f"or define it with {symbol} := ...",
        offset,
    )


def _refuse_call(parser: Parser, symbol: str, rest: Written, offset: int) -> None:
    """Nobody writes a product as f(x), so that is a function which nothing defines."""
    if parser.next.text != "(" or rest.upper:
        return
    end = closing(parser.tokens, parser.position)
    inside = parser.tokens[parser.position + 1 : end]
    call = f"{Written(symbol, lower=rest.lower).name}({spell(inside)})"
    argument, after = as_name(inside), parser.tokens[end + 1 : end + 2]
    is_single = bool(argument and not argument.upper) or all(token.is_digit for token in inside)
    is_transposed = texts(after) == ("^",) and spell(after[0].arguments[0]) in ("T", r"\top")
    is_listed = bool(split_arguments(inside)[1] or has_sign(inside))
    is_known = symbol in parser.vocabulary.names or symbol in ("I", r"\pi") or bool(rest.lower)
    is_single &= texts(inside[:1]) != ("I",) or parser.vocabulary.knows("I")
    if is_transposed or (is_known and not is_single and not is_listed):
        return
    if is_known and not is_listed:
        message = rf"{call} may be a product or a function's value: write \cdot, or define {call}"
        raise AmbiguousError(message, offset)
    if is_listed or is_single:
        raise UndeclaredError(f"{call} is not defined: define it with {call} := ...", offset)


def _derivative(parser: Parser, written: Written, offset: int) -> Node | None:
    """f_{xy}(a, b), f^{(3)}(a) or \\dot f(a), unless that is a name of its own."""
    if parser.next.text != "(" or written.primes or parser.vocabulary.knows(written.name):
        return None
    inside = parser.tokens[parser.position + 1 : closing(parser.tokens, parser.position)]
    for signature in (each for own in parser.vocabulary.functions.values() for each in own):
        if (places := signature.differentiated(written)) and (found := signature.match(inside)):
            parser.bracketed()
            value = nodes.Apply(signature.key, tuple(map(parser.parse, found)), offset=offset)
            return nodes.Primed(value, len(places), places if found[1:] else (), offset=offset)
    return None


def _application(parser: Parser, function: str, rest: Written, offset: int) -> Node | None:
    signatures = parser.vocabulary.functions.get(function, ())
    is_variable = function in parser.vocabulary.names
    if not signatures or parser.next.text not in ("(", "[") or (is_variable and rest.upper):
        return None
    if is_enclosed(rest.upper) and not rest.lower and any(s.indices for s in signatures):
        rest = replace(rest, lower=rest.upper[1:-1], upper=())
    start = parser.position
    inside = parser.bracketed()
    fitting = [s for s in signatures if bool(s.indices) == bool(rest.lower)]
    matches = {s: found for s in fitting if (found := s.match(inside)) is not None}
    if not matches:
        parser.position = start
        return None
    signature = _choose(matches, offset)
    indices = scripts.subscripts(parser, rest.lower) if rest.lower else nodes.Subscripts()
    arguments = tuple(parser.parse(argument) for argument in matches[signature])
    value = nodes.Apply(signature.key, arguments, indices, offset=offset)
    is_inside = any(function in free_names(argument) for argument in arguments)
    if is_inside and not is_variable:
        message = (
            f"{function}(...) may be a value or a product here: give each {function} its argument"
        )
        raise AmbiguousError(message, offset)
    node = nodes.Primed(value, rest.primes, offset=offset) if rest.primes else value
    if rest.upper and spell(rest.upper) not in ("2", "T", r"\top"):
        message = f"{function}^{{{spell(rest.upper)}}}(x) may be a power of the value or another "
        raise AmbiguousError(message + "function: write the power after the bracket", offset)
    return scripts.raised(parser, node, rest.upper) if rest.upper else node


def _choose(matches: dict[Signature, list[Tokens]], offset: int) -> Signature:
    """In probability, p(x) and p(y) are two functions, told apart by their arguments' names."""
    fewest = min(len(signature.parameters) for signature in matches)
    named = {
        signature: tuple(each.name if (each := as_name(a)) else "" for a in arguments)
        for signature, arguments in matches.items()
        if len(signature.parameters) == fewest
    }
    exact = [signature for signature, names in named.items() if names == signature.parameters]
    signature, *others = exact or named
    pairs = zip(named[signature], signature.parameters, strict=True)
    is_swapped = any(given != own and given in signature.parameters for given, own in pairs)
    if others or (is_swapped and "|" in signature.separators):
        other = others[0].key if others else "a distribution that is not defined"
        raise AmbiguousError(f"this may be a value of {signature.key} or of {other}", offset)
    return signature


def _brackets(parser: Parser) -> Node:
    opener = parser.next
    inside = parser.bracketed()
    if opener.text == r"\llbracket" or (opener.text == "[" and has_sign(inside)):
        return nodes.Indicator(parser.parse_event(inside), offset=opener.offset)
    if opener.text == r"\{" and has_sign(inside):
        return binders.set_of(parser, inside, opener.offset)
    items = tuple(parser.parse(item) for item in split(inside, ","))
    if opener.text == r"\langle":
        if len(items) != 2:
            raise UnreadableError("an inner product has two arguments", opener.offset)
        return nodes.Inner(*items, offset=opener.offset)
    if len(items) == 1:
        is_idle = isinstance(items[0], nodes.Name) or is_plain(inside) and "." in spell(inside)
        if is_idle and opener.text != "(" and not parser.next.is_script:
            message = "these brackets group nothing, so they may be a floor or a set: drop them"
            raise AmbiguousError(message, opener.offset)
        return nodes.Group(items[0], offset=opener.offset)
    if opener.text == r"\{":
        raise UnreadableError(r"a set can stand only after \in", opener.offset)
    return nodes.Tuple(items, opener.text == "(", offset=opener.offset)


def _bars(parser: Parser) -> Node:
    opener = parser.next
    is_norm = opener.text in (r"\|", r"\lVert")
    if opener.text in spellings.OPENERS:
        inside = parser.bracketed()
    else:
        rest = parser.tokens[parser.position + 1 :]
        bars = find(rest, (opener.text,))
        is_norm |= opener.text == "|" and len(bars) > 2 and bars[:3] == [0, bars[1], bars[1] + 1]
        doubled = is_norm and opener.text == "|"
        end = bars[1] if doubled else _closing_bar(rest, bars, opener)
        inside = rest[doubled:end]
        parser.position += end + 2 + doubled
    content = parser.parse(inside)
    return _norm(parser, content) if is_norm else nodes.Bars(content, offset=opener.offset)


def _closing_bar(tokens: Tokens, bars: list[int], opener: Token) -> int:
    """A bar opens where a term must follow, and closes anywhere else."""
    depth, opened_at = 1, -1
    for bar in bars:
        follows_sign = tokens[bar - 1].text in spellings.SUM_SIGNS | spellings.PRODUCT_SIGNS
        if bar == opened_at + 1 or follows_sign:
            depth, opened_at = depth + 1, bar
        elif (depth := depth - 1) == 0:
            return bar
    raise UnreadableError(f"{opener.text} is never closed", opener.offset)


def _norm(parser: Parser, content: Node) -> Node:
    lower, upper = parser.scripts()
    node = nodes.Norm(content, spell(lower, bare_words=True), offset=content.offset)
    return scripts.raised(parser, node, upper) if upper else node


def _environment(parser: Parser, kind: str) -> Node:
    token = parser.take()
    rows = [[*map(_cell, split(row, "&"))] for row in split(token.arguments[0], r"\\") if row]
    if kind in ("cases", "dcases") and rows:
        return _cases(parser, rows, token.offset)
    if kind not in _MATRICES or not rows:
        raise UnreadableError(f"cannot read the environment {kind} here", token.offset)
    matrix = nodes.Matrix(tuple(_row(parser, row) for row in rows), offset=token.offset)
    if kind == "vmatrix":
        return nodes.Call("det", (matrix,), offset=token.offset)
    return _norm(parser, matrix) if kind == "Vmatrix" else matrix


def _cell(tokens: Tokens) -> Tokens:
    cell: Tokens = ()
    for run in cut(tokens, [at for at, token in enumerate(tokens) if token.text == r"\quad"]):
        cell = joined(cell, run, is_parted=True) if run else cell
    if doubt := first_doubt(cell):
        raise doubt
    return cell


def _row(parser: Parser, cells: list[Tokens]) -> nodes.Row | nodes.Dots:
    offset = parser.next.offset
    if all(texts(cell) in ((), (r"\dots",)) for cell in cells):
        return nodes.Dots(offset=offset)
    return nodes.Row(tuple(map(parser.parse, cells)), offset=offset)


def _cases(parser: Parser, rows: list[list[Tokens]], offset: int) -> Node:
    values, conditions = [], []
    for row in rows:
        value, *others = (_without(cell, (",", ".", ";")) for cell in row)
        condition = _without(tuple(token for cell in others for token in cell), (r"\if",))
        values.append(parser.parse(value))
        if row is not rows[-1] or texts(condition) != (r"\otherwise",):
            conditions.append(parser.parse_event(condition))
    return nodes.Cases(tuple(values), tuple(conditions), offset=offset)


def _without(tokens: Tokens, edges: tuple[str, ...]) -> Tokens:
    tokens = tokens[1:] if tokens and tokens[0].text in edges else tokens
    return tokens[:-1] if tokens and tokens[-1].text in edges else tokens
