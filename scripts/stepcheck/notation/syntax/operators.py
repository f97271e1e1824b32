"""Operators that stand before their operand: functions, sums, derivatives, expectations."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from stepcheck.notation.errors import AmbiguousError, UnreadableError
from stepcheck.notation.syntax import binders, nodes, scripts, spellings
from stepcheck.notation.syntax.chains import has_sign
from stepcheck.notation.syntax.names import (
    as_name,
    is_plain,
    run_name,
    split_arguments,
    with_scripts,
)
from stepcheck.notation.syntax.nodes import Node
from stepcheck.notation.syntax.tokens import Token, Tokens, closing, cut, find, spell, split, texts
from stepcheck.notation.tree import Direction, Reduction

if TYPE_CHECKING:
    from stepcheck.notation.syntax.parser import Parser

_BIG: dict[str, Reduction] = {r"\sum": "sum", r"\prod": "product"}
_LIKE_BIG = {r"\Sigma": r"\sum", r"\Pi": r"\prod"}  # above i = 1
_INDICATORS = (r"\mathbb{1}", r"\mathbb{I}", r"\mathbf{1}", "1", "I", r"\chi")
_STATISTICS = {r"\mathbb{E}": "E", "E": "E", r"\mathbb{V}": "Var", "V": "Var"}
_STATISTICS |= {r"\mathbb{P}": "Pr", "P": "Pr"}
_EXTREMES: dict[str, Direction] = {"min": "min", "max": "max", "argmin": "min", "argmax": "max"}


def operator(parser: Parser) -> Node | None:
    """The operator that comes next, with its operand; None if something else comes."""
    token = parser.next
    if (
        token.text in _LIKE_BIG
        and parser.ahead(1).text == "_"
        and has_sign(parser.ahead(1).arguments[0])
    ):
        token = replace(token, text=_LIKE_BIG[token.text])
    if token.text in _BIG:
        parser.take()
        written = parser.scripts()
        has_index = any(written) and not (written[1] and spell(written[0]).isdigit())
        written = binders.without_outcome_set(written[0], parser), written[1]
        binder = binders.binder(parser, *written) if has_index else None
        body = parser.signed(parser.operand)
        binder = binder or binders.unwritten(body, parser, written, token.offset)
        binders.refuse_outcome_as_number(binder, body, parser)
        return nodes.Reduce(binder, body, _BIG[token.text], offset=token.offset)
    if token.text in (r"\bigcup", r"\bigcap"):
        parser.take()
        binder = binders.binder(parser, *parser.scripts())
        is_union = token.text == r"\bigcup"
        return nodes.BigSetOperation(binder, parser.factor(), is_union, offset=token.offset)
    if token.text == r"\int":
        return _integral(parser)
    if token.text == r"\left.":
        return evaluation(parser, parser.parse(parser.bracketed()), is_delimited=True)
    if node := _derivative(parser) or _indicator(parser) or _density(parser) or _eigenvalue(parser):
        return node
    word, length = _operator_word(parser)
    if not word:
        return None
    parser.position += length
    if word in ("E", "Var", "Cov", "Corr", "SD", "Pr"):
        return _statistic(parser, word, token.offset)
    if word == "lim":
        below = parser.script("_")
        if texts(below[:1]) == (r"\Delta",):  # which makes one name with the next letter
            runs = parser.vocabulary.runs | {run_name(below[:2])}
            parser.vocabulary = replace(parser.vocabulary, runs=runs)
        return binders.limit(parser, below, parser.signed(parser.operand), token.offset)
    if word in _EXTREMES and parser.next.text == "_":
        binder = binders.binder(parser, *parser.scripts())
        # Where nothing is called b, the b_0 below the sign is a whole name.
        names = (each.name for each in binder.bound if not binder.is_implied and "_" in each.name)
        new = (name for name in names if name.partition("_")[0] not in parser.vocabulary.runs)
        parser.vocabulary = parser.vocabulary.with_names(tuple(new))
        if word.startswith("arg"):
            return nodes.Solutions(binder, parser.sum(), _EXTREMES[word], offset=token.offset)
        body = parser.signed(parser.operand)
        return nodes.Extreme(binder, body, _EXTREMES[word], offset=token.offset)
    return _function(parser, word, token.offset)


def _operator_word(parser: Parser) -> tuple[str, int]:
    """The built-in function whose name comes next, unless a given has taken that name."""
    token, vocabulary = parser.next, parser.vocabulary
    if not token.is_name:
        return "", 0
    written, end = vocabulary.name_at(parser.tokens, parser.position)
    base = written.base
    following = parser.ahead(end - parser.position).text
    if vocabulary.reads(written):
        is_event = base == "P" and base not in vocabulary.names and following in ("(", "[")
        is_event &= not (written.lower and written.name in vocabulary.functions)
        inside = parser.tokens[end + 1 : closing(parser.tokens, end)] if is_event else ()
        if inside and all(s.match(inside) is None for s in vocabulary.functions.get(base, ())):
            return "Pr", 1
        if not token.is_letter or base != token.text:
            return "", 0
    elif token.text in _STATISTICS and (not token.is_letter or following in spellings.BRACKETS):
        return _STATISTICS[token.text], 1
    elif written.name == "p" and following == "(" and _lists_randoms(parser, end):
        return "Pr", 1
    elif base == "E" and following in vocabulary.names and following.isupper():
        return "E", 1
    elif token.text == r"\Gamma" and parser.ahead(1).text == "(":
        return "Gamma", 1
    letters = ""
    while len(letters) < 9 and (letter := parser.ahead(len(letters))).is_letter:
        if letter.offset != token.offset + len(letters):
            break
        letters += letter.text
    is_product = all(letter in vocabulary.names for letter in letters)
    if letters in spellings.OPERATORS and not is_product:
        return spellings.OPERATORS[letters], len(letters)
    return spellings.OPERATORS.get(token.word, ""), 1


def _lists_randoms(parser: Parser, opening: int) -> bool:
    inside = parser.tokens[opening + 1 : closing(parser.tokens, opening)]
    names = {token.text for token in inside if token.is_name}
    return bool(names) and names <= parser.vocabulary.randoms


def _ends_argument(parser: Parser, word: str) -> bool:
    """log p log q is a product of logarithms, but log c exp(x) may be a logarithm of a product."""
    following = _operator_word(parser)[0]
    if word in ("log", "exp") and following != word:
        return _at_derivative(parser)
    return bool(following) or parser.next.text in (*_BIG, r"\int") or _at_derivative(parser)


def _function(parser: Parser, word: str, offset: int) -> Node:
    lower, upper = parser.scripts()
    if spell(upper) == "-1" and word in ("sin", "cos", "tan"):
        word, upper = f"arc{word}", ()
    is_power = re.fullmatch(r"\d*|[kmn]", spell(upper))
    if word in ("argmin", "argmax") or (lower and word != "log") or not is_power:
        raise UnreadableError(f"cannot read {word} with these scripts", offset)
    if parser.next.text in spellings.BRACKETS:
        inside = parser.bracketed()
        arguments = tuple(parser.parse(item) for item in split(inside, ","))
        _refuse_outer_script(parser, word, inside)
        if word == "log" and not arguments[1:] and (power := parser.script("^")):
            arguments = (scripts.raised(parser, nodes.Group(arguments[0]), power),)
    else:
        arguments = (_bare_argument(parser, word),)
    node: Node = nodes.Call(word, arguments, offset=offset)
    if lower:
        base = nodes.Call(word, (parser.parse(lower),), offset=offset)
        node = nodes.Quotient(node, base, offset=offset)
    return scripts.raised(parser, node, upper) if upper else node


def _refuse_outer_script(parser: Parser, word: str, inside: Tokens) -> None:
    """In log(x)^2 or E(x - m)(y - n), the brackets may only group the start of the argument."""
    following = parser.next
    script = "(...)" if following.text == "(" else spell((following,))
    is_transpose = script in ("^{T}", r"^{\top}")
    is_power = following.text in ("^", "!") and not is_transpose
    if word == "log" and is_power and len(inside) > 1 and not as_name(inside):
        # Nobody writes log(1 - p)^{n - k} for a power of the logarithm.
        is_power = bool(re.fullmatch(r"!|\^\{-?\w\}", script))
    is_matrix_factor = is_transpose or script in ("^{-1}", "(...)")
    if (is_matrix_factor and word in ("trace", "E")) or (
        is_power and word in ("log", "E", "sin", "cos")
    ):
        readings = f"({word}({spell(inside)})){script} or {word}(({spell(inside)}){script})"
        raise AmbiguousError(f"this may be {readings}: add brackets", following.offset)


def _bare_argument(parser: Parser, word: str) -> Node:
    """Without brackets a function takes one factor, or a number and its symbols: log 2 pi."""
    start = parser.position
    factors = [parser.factor()]
    if isinstance(factors[0], nodes.Number) or word in ("trace", "E"):
        while parser.next.is_name and not parser.next.spaced and not _operator_word(parser)[0]:
            factors.append(parser.factor())
    argument = spell(parser.tokens[start : parser.position])
    slash = "/" if parser.next.text == "/" and parser.take() else ""
    if (slash or parser.at_factor()) and not _ends_argument(parser, word):
        offset, rest = parser.next.offset, slash + spell(parser.span_of(parser.factor))
        message = (
            f"this may be {word}({argument}) {rest} or {word}({argument} {rest}): add brackets"
        )
        raise AmbiguousError(message, offset)
    parser.position -= len(slash)
    return nodes.Product(tuple(factors), offset=factors[0].offset) if factors[1:] else factors[0]


def _statistic(parser: Parser, word: str, offset: int) -> Node:
    lower, upper = parser.scripts()
    if word == "E" and not upper and (weight := binders.weight_below(lower, parser)):
        body = nodes.Product((weight, nodes.Group(parser.parse(parser.bracketed()))), offset=offset)
        binder = binders.binder(parser, lower[:1], ())
        binders.refuse_outcome_as_number(binder, body, parser)
        return nodes.Reduce(binder, body, "sum", offset=offset)
    over = binders.random_variables(parser, lower) if lower else ()
    conditions: tuple[Node, ...] = ()
    if parser.next.text in spellings.BRACKETS:
        is_round = parser.next.text == "("
        inside = parser.bracketed()
        is_power_of_sum = parser.next.text == "^" and any(find(inside, ("+", "-")))
        is_square = parser.next.text == "^" and spell(parser.next.arguments[0]) == "2"
        is_clear = is_square and as_name(inside)  # nobody writes E(X)^2 for E(X^2)
        if word == "E" and not is_clear and (is_round or (is_power_of_sum and is_square)):
            _refuse_outer_script(parser, word, inside)
        items, separators = split_arguments(inside)
        count = (separators + "|").index("|") + 1
        parts = tuple(
            parser.parse_event(item) if has_sign(item) else parser.parse(_as_sets(item, word))
            for item in items
        )
        arguments, conditions = parts[:count], parts[count:]
    else:
        arguments = (_bare_argument(parser, word),)
    node = nodes.Statistic(word, over, conditions, arguments, offset=offset)
    return scripts.raised(parser, node, upper) if upper else node


def _as_sets(tokens: Tokens, word: str) -> Tokens:
    """P(A and B) is P(A ∩ B)."""
    signs = {r"\land": r"\cap", r"\lor": r"\cup", "-": r"\setminus"}
    if word != "Pr" or any(token.is_sign for token in tokens):
        return tokens
    return tuple(replace(t, text=signs[t.text], word="") if t.text in signs else t for t in tokens)


def _indicator(parser: Parser) -> Node | None:
    token, following = parser.next, parser.ahead(1)
    if token.text not in _INDICATORS:
        return None
    if following.text == "_":
        inside, end = following.arguments[0], parser.position + 1
        inside = inside[1:-1] if inside and inside[0].text in ("[", r"\{") else inside
    elif following.text in spellings.BRACKETS:
        end = closing(parser.tokens, parser.position + 1)
        inside = parser.tokens[parser.position + 2 : end]
    else:
        return None
    if not has_sign(inside):
        return None
    parser.position = end + 1
    return nodes.Indicator(parser.parse_event(inside), offset=token.offset)


def _density(parser: Parser) -> Node | None:
    token = parser.next
    if token.text == "N" and parser.ahead(1).text == "(" and "N" not in parser.vocabulary.functions:
        inside = parser.tokens[parser.position + 2 : closing(parser.tokens, parser.position + 1)]
        if len(split_arguments(inside)[0]) != 3 or not find(inside, (";", "|", r"\mid")):
            return None
    elif token.text != r"\mathcal{N}" or parser.vocabulary.knows(token.text):
        return None
    parser.take()
    items = split_arguments(parser.bracketed())[0] if parser.next.text == "(" else []
    if len(items) != 3:
        message = r"write a density as \mathcal{N}(x \mid \mu, \sigma^2), and a law after \sim"
        raise UnreadableError(message, token.offset)
    return nodes.Density(*map(parser.parse, items), offset=token.offset)


def _eigenvalue(parser: Parser) -> Node | None:
    """`\\lambda_{\\max}(A)`, unless the givens make it a product or a function of their own."""
    token, script, vocabulary = parser.next, parser.ahead(1), parser.vocabulary
    if (token.text, script.text, parser.ahead(2).text) != (r"\lambda", "_", "("):
        return None
    written, lower = vocabulary.name_at(parser.tokens, parser.position)[0], script.arguments[0]
    end = _EXTREMES.get(spell(lower, bare_words=True))
    is_of_name = as_name(
        parser.tokens[parser.position + 3 : closing(parser.tokens, parser.position + 2)]
    )
    is_taken = vocabulary.knows(written.name) if end else vocabulary.reads(written)
    if written.name in vocabulary.functions or (is_taken and not (end and is_of_name)):
        return None
    if not end and not (len(lower) == 1 and lower[0].is_letter):
        message = (
            r"eigenvalues may be counted from either end: write \lambda_{\max} or \lambda_{\min}"
        )
        raise AmbiguousError(message, token.offset)
    parser.position += 2
    matrix = parser.parse(parser.bracketed())
    return nodes.Eigenvalue(matrix, end or parser.parse(lower), offset=token.offset)


def _is_differential(tokens: Tokens) -> bool:
    if texts(tokens[:2]) == (r"\partial", "("):
        return True
    return len(tokens) > 1 and tokens[0].text in ("d", r"\partial") and tokens[1].is_name


def _at_derivative(parser: Parser) -> bool:
    token = parser.next
    if token.text != r"\frac":
        return token.text in (r"\nabla", r"\partial")
    top, bottom = token.arguments
    if not _is_differential(bottom) or texts(top[:1]) != texts(bottom[:1]):
        return False
    return not find(top, spellings.SUM_SIGNS) or top[0].text == r"\partial"


def _derivative(parser: Parser) -> nodes.Derivative | None:
    signs = (parser.next, *(each[0] for each in parser.next.arguments if each))
    node = _any_derivative(parser)
    return node and replace(node, is_partial=r"\partial" in texts(signs))


def _any_derivative(parser: Parser) -> nodes.Derivative | None:
    token = parser.next
    if (
        token.text == "d"
        and "d" not in parser.vocabulary.names
        and _is_differential(parser.tokens[parser.position :])
    ):
        return _slashed(parser)
    if not _at_derivative(parser):
        return None
    if token.text == r"\frac":
        top, bottom = parser.take().arguments
        order, operand = _order(top[1:])
        variables = _variables(parser, bottom, order)
        if operand:
            operand += _arguments_after(parser, operand)
            return nodes.Derivative(parser.parse(operand), variables, offset=token.offset)
    elif token.text == r"\partial" and parser.ahead(1).text != "_":
        return _slashed(parser)
    else:
        parser.take()
        lower, upper = parser.scripts()
        if spell(upper) not in ("", "2"):
            raise UnreadableError(f"cannot read {token.text} with this superscript", token.offset)
        variables = (parser.parse(lower) if lower else nodes.Unsaid(),) * (2 if upper else 1)
    body = parser.signed(lambda: parser.operand(stop=lambda: _at_derivative(parser)))
    return nodes.Derivative(body, variables, True, token.text == r"\nabla", offset=token.offset)


def _arguments_after(parser: Parser, function: Tokens) -> Tokens:
    """The (a) of df/dx (a), which is where the derivative is taken."""
    name = as_name(function)
    if parser.next.text != "(" or not name:
        return ()
    items = split(parser.tokens[parser.position + 1 : closing(parser.tokens, parser.position)], ",")
    if name.name not in parser.vocabulary.functions:
        if not is_plain(items[0]):
            return ()
        message = r"this may be a product or a derivative's value: write \cdot or \big|_{x = a}"
        raise AmbiguousError(message, parser.next.offset)
    if not items[1:] and not is_plain(items[0]):
        message = (
            rf"this may be a product or a derivative's value: write \cdot or {name.name}'(...)"
        )
        raise AmbiguousError(message, parser.next.offset)
    return parser.span_of(parser.bracketed)


def _order(tokens: Tokens) -> tuple[int, Tokens]:
    digits = tokens[0].arguments[0] if texts(tokens[:1]) == ("^",) else ()
    if len(digits) == 1 and digits[0].text in ("1", "2", "3", "4"):
        return int(digits[0].text), tokens[1:]
    return 1, tokens


def _variables(parser: Parser, bottom: Tokens, order: int) -> tuple[Node, ...]:
    variables: list[Node] = []
    for item in cut(bottom, find(bottom, (bottom[0].text,)))[1:]:
        times, rest = _order(item[-1:]) if order > 1 else (1, item)
        variables += [parser.parse(item if rest else item[:-1])] * times
    if len(variables) != order:
        message = "the orders above and below the line of this derivative differ"
        raise UnreadableError(message, bottom[0].offset)
    return tuple(variables)


def _slashed(parser: Parser) -> nodes.Derivative | None:
    """`\\partial L / \\partial w`."""
    sign, rest = parser.next, parser.tokens[parser.position + 1 :]
    slash = next(iter(find(rest, ("/", "+", "-"))), len(rest))
    if texts(rest[slash : slash + 2]) != ("/", sign.text):
        if sign.text == "d":
            return None
        raise UnreadableError(r"write a derivative as \partial f / \partial x", sign.offset)
    order, operand = _order(rest[:slash])
    end = slash + 1
    while _is_differential(rest[end:]) and (end == slash + 1 or order > 1):
        end = with_scripts("", rest, end + 2)[1]
    if end == slash + 1:
        raise UnreadableError("a derivative needs a variable", sign.offset)
    parser.position += end + 1
    variables = _variables(parser, rest[slash + 1 : end], order)
    return nodes.Derivative(parser.parse(operand), variables, offset=sign.offset)


def evaluation(parser: Parser, body: Node, is_delimited: bool) -> Node:
    """`f \\big|_{x = a}` or `f \\big|_a^b`, after its bar."""
    offset = parser.next.offset
    lower, upper = parser.scripts()
    if lower and upper:
        return scripts.between(parser, body, lower, upper, is_delimited)
    settings = [split(item, "=") for item in split(lower, ",")]
    if not all(len(sides) == 2 and as_name(sides[0]) for sides in settings):
        raise UnreadableError("write the point below the bar as x = a", offset)
    names, values = (tuple(map(parser.parse, sides)) for sides in zip(*settings, strict=True))
    return nodes.At(body, names, values, is_delimited, offset=offset)


def _ends_again(tokens: Tokens) -> bool:
    """Whether a differential comes before the next integral sign."""
    marks = find(tokens, (r"\int", "d"))
    return bool(marks) and _is_differential(tokens[marks[0] :])


def _differential_last(tokens: Tokens, at: int) -> Tokens:
    """With a fraction such as dx/x, which ends an integrand, written as 1/x dx."""
    if texts(tokens[at : at + 1]) != (r"\frac",) or _ends_again(tokens[at:]):
        return tokens
    top, bottom = tokens[at].arguments
    if not _is_differential(top[-2:]) or _is_differential(bottom):
        return tokens
    fraction = replace(tokens[at], arguments=(top[:-2] or (Token("1"),), bottom))
    return (*tokens[:at], fraction, *top[-2:], *tokens[at + 1 :])


def _integral(parser: Parser) -> Node:
    offset = parser.take().offset
    lower, upper = parser.scripts()
    bounds: tuple[Node, Node] | None = None
    if texts(lower) == (r"\mathbb{R}",) and not upper:
        bounds = (nodes.Negative(nodes.Infinity()), nodes.Infinity())
    elif lower and upper:
        bounds = (parser.parse(lower), parser.parse(upper))
    elif lower or upper:
        raise UnreadableError("an integral needs both of its limits", offset)
    parser.tokens = _differential_last(parser.tokens, parser.position)
    rest = parser.tokens[parser.position :]
    unclosed = 1
    for at in find(rest, (r"\int", "d")):
        unclosed += (rest[at].text == r"\int") - _is_differential(rest[at : at + 2])
        if not unclosed:
            if "d" in parser.vocabulary.names and _ends_again(rest[at + 2 :]):
                message = "the first d may be a factor or end the integral: move the factor d"
                raise AmbiguousError(message, rest[at].offset)
            variable, end = with_scripts(rest[at + 1].text, rest, at + 2)
            parser.position += end
            body = parser.parse(rest[:at]) if at else nodes.Number("1")
            if not bounds:
                return nodes.Antiderivative(variable.name, body, offset=offset)
            return nodes.Integral(variable.name, *bounds, body, offset=offset)
    raise UnreadableError("an integral ends in its variable, such as dx", offset)
