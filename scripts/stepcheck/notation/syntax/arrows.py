"""What a chain before an arrow claims: in f'(x) = 2x = 0 ⇒ x = 0, only the last link is assumed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from stepcheck.notation.syntax import spellings
from stepcheck.notation.syntax.chains import (
    Chain,
    as_chain,
    as_ranges,
    has_sign,
    is_comparison,
    separating_commas,
)
from stepcheck.notation.syntax.links import Link, links
from stepcheck.notation.syntax.names import as_name, is_plain
from stepcheck.notation.syntax.tokens import (
    Token,
    Tokens,
    cut,
    everywhere,
    find,
    is_enclosed,
    spell,
    split,
    texts,
)

IsDefined = Callable[[Tokens], bool]
_MOMENTS = ("Var", "Cov", "SD")


def claims_in_premises(chain: Chain, is_defined: IsDefined) -> Iterator[Link]:
    """Before arrows and after "if". A side to which an arrow leads is claimed as a whole."""
    for qualifier in (each for each in chain.qualifiers if each[0].text == r"\if"):
        yield from _claims(qualifier[1:], (), replace(chain, qualifiers=()), is_defined)
    arrows = [sign.text for sign in chain.signs]
    if arrows == [r"\lor"] * len(arrows):
        yield from _arithmetic(chain.sides)
    if not set(arrows) <= spellings.CONNECTIVES:
        return
    for number, side in enumerate(chain.sides):
        before, after = arrows[number - 1] if number else "", "".join(arrows[number : number + 1])
        is_led_to = before in (r"\Rightarrow", r"\iff") or after == r"\Leftarrow"
        others = (_states_function(e, is_defined) or _has_operator(e) for e in chain.sides[1:])
        is_stated = _states_function(side, is_defined) or states_result(side, is_defined)
        is_claim = _is_about_numbers(side) or _states_slope(side, is_defined)
        is_claim |= _is_specialised(side, chain.sides[1:], is_defined)
        if not number and (is_claim or is_stated and all(others)):
            yield from links(replace(as_chain(side), qualifiers=chain.qualifiers))
        is_condition = r"\iff" in (before, after) and _sets_derivative_to_zero(side)
        if not is_led_to or is_condition or only_spells_out(side, chain.sides):
            yield from _claims(side, (), chain, is_defined)
        elif (choices := split(side, r"\lor"))[1:]:
            yield from _arithmetic(choices)


def _arithmetic(choices: Sequence[Tokens]) -> Iterator[Link]:
    """The 4/2 = 2 in "x = 4/2 = 2 or ..." would only rule its choice out if it were false."""
    chains = (chain for chain in map(as_chain, choices) if chain.signs[1:])
    return (link for chain in chains for link in links(chain) if _is_about_numbers(link.tokens))


def supposed(first: Link, chain: Chain) -> tuple[Link, ...]:
    """The equations that a chain of arrows starts from, unless it solves them."""
    start, end = chain.sides[: 1 + (first.sign.text == r"\iff")], chain.sides[-1]
    if first.sign.text == r"\Leftarrow":
        start, end = chain.sides[-1:], first.left
    if first.sign.text not in spellings.CONNECTIVES or is_solution(as_chain(end)):
        return ()
    parts = (part for side in start for part in _conjuncts(side))
    chains = (replace(as_chain(part), qualifiers=chain.qualifiers) for part in parts)
    return tuple(links(e)[0] for e in chains if not e.signs[1:] and is_comparison(e.signs))


def is_solution(chain: Chain) -> bool:
    """As x = 1, x < y and x^T y = 0 are."""
    has_names = [any(token.is_name for token in everywhere(side)) for side in chain.sides]
    is_equation = set(texts(chain.signs)) <= {"=", r"\lor", r"\in"}
    return is_equation and not all(has_names) or all(map(is_plain, chain.sides))


def _conjuncts(side: Tokens) -> list[Tokens]:
    return cut(side, sorted(separating_commas(side) + find(side, (r"\land",))))


def _states_function(side: Tokens, is_defined: IsDefined) -> bool:
    """As f'(x) = 2x does, which a reader takes for an identity before "⇒ f''(x) = 2"."""
    left, *right = split(side, "=")
    has_argument = is_enclosed(left[-3:]) and len(right) == 1 and not has_sign(right[0])
    name = tuple(token for token in left[:-3] if token.text not in ("'", r"\nabla"))
    return has_argument and is_defined(name) and left[-2] in everywhere(right[0])


def states_result(side: Tokens, is_defined: IsDefined) -> bool:
    """As d/dx x^3 = 3x^2 and L'(w) = 2w do, and Var(m) = s^2/n if m has a definition or a law."""
    left, *right = split(side, "=")
    if len(right) != 1 or has_sign(right[0]) or _has_operator(right[0]):
        return False
    if is_plain(right[0]) and not _is_likely_result(left, right[0]):
        return False
    if not left or _is_moment(left[0]):
        return is_defined(left[2:-1]) or any(is_defined((token,)) for token in left[2:])
    is_primed = texts(left[1:2]) == ("'",) and is_defined(left[:1]) and is_enclosed(left[-3:])
    return is_primed or _has_operator(left[:1])


def _is_likely_result(left: Tokens, name: Tokens) -> bool:
    """As the σ of Var(X) = σ and the w of ∇_w f = w are. Other names set a value."""
    is_spread = bool(left) and spellings.OPERATORS.get(left[0].word) in ("Var", "SD")
    is_variable = texts(left[:2]) == (r"\nabla", "_") and left[1].arguments[0] == name
    return is_variable or is_spread and spell(name) in spellings.GREEK


def _states_slope(side: Tokens, is_defined: IsDefined) -> bool:
    """As ∇L(w) = 2w does for a defined L, whatever is said to follow."""
    left, *right = split(side, "=")
    names = [token for token in everywhere(left) if token.is_name and token.text != "d"]
    if not (states_result(side, is_defined) and _is_derivative(left) and names):
        return False
    return any(is_defined((name,)) for name in names) and names[-1] in everywhere(right[0])


def _is_specialised(side: Tokens, conclusions: Sequence[Tokens], is_defined: IsDefined) -> bool:
    """As f'(x) = 2 is in "⇒ f'(0) = 2". Only f'(x) = 0 would pick a point."""
    left, *right = split(side, "=")
    head = left[: texts(left).index("(") + 1] if "(" in texts(left) else ()
    is_slope = len(head) > 2 and is_defined(head[:1]) and head[1].text in ("'", "_")
    is_value = len(right) == 1 and texts(right[0]) != ("0",) and not has_sign(right[0])
    return is_slope and is_value and all(each[: len(head)] == head for each in conclusions)


def _names_slope(side: Tokens) -> bool:
    """As dz/dw = x does."""
    left, *right = split(side, "=")
    return len(right) == 1 and _is_derivative(left[:1]) and as_name(right[0]) is not None


def _is_moment(token: Token) -> bool:
    return token.text in (r"\mathbb{E}", "E") or spellings.OPERATORS.get(token.word) in _MOMENTS


def _has_operator(side: Tokens) -> bool:
    """A derivative, an integral, a limit or a moment, so that it is no solution for a name."""
    is_other = (_is_moment(t) or t.text == r"\int" or t.word == "lim" for t in everywhere(side))
    return _is_derivative(side) or any(is_other)


def _is_about_numbers(side: Tokens) -> bool:
    """An equation without a letter is no condition: it is true or false."""
    has_letter = any(t.is_computed or t.is_name and not t.word for t in everywhere(side))
    is_of_words = any(t.word and t.word not in spellings.OPERATORS for t in everywhere(side))
    return texts(as_chain(side).signs) == ("=",) and not has_letter and not is_of_words


def is_claimed(chain: Chain, sign: Token, is_defined: IsDefined) -> bool:
    """Whether that link must hold by itself if the chain is a premise."""
    if not chain.signs[1:]:
        return states_result(links(chain)[0].tokens, is_defined)
    return not any(link.sign is sign for link in _conditions(links(chain), is_defined))


def only_spells_out(side: Tokens, premises: Sequence[Tokens]) -> bool:
    """As f'(x) = 2x = 0 does after f'(x) = 0. The premise would make any middle term right."""
    sides = as_chain(side).sides
    return len(sides) > 2 and any(
        as_chain(each).sides == (sides[0], sides[-1]) for each in premises
    )


def _sets_derivative_to_zero(side: Tokens) -> bool:
    """By way of its formula, as f'(x) = 2x = 0 does."""
    sides = as_chain(side).sides
    return len(sides) > 2 and texts(sides[-1]) == ("0",) and _is_derivative(side)


def _is_derivative(side: Tokens) -> bool:
    """Whether the relation starts with one."""
    return bool(
        {"'", r"\nabla", r"\partial", "d"} & set(texts(tuple(everywhere(as_chain(side).sides[0]))))
    )


def _claims(
    side: Tokens, beside: tuple[Tokens, ...], outer: Chain, is_defined: IsDefined
) -> Iterator[Link]:
    """`beside` holds the other conditions of the premise, on which a claim may rest."""
    while is_enclosed(side) and has_sign(side[1:-1]):
        side = side[1:-1]
    if joints := find(side, (r"\lor", *spellings.CONNECTIVES)):
        for part in cut(side, joints):
            yield from _claims(part, beside, outer, is_defined)
    elif (parts := _conjuncts(side))[1:]:
        results = [part for part in parts if states_result(part, is_defined)]
        for part in parts:
            others = [p for p in parts if p is not part and len(as_chain(p).signs) == 1]
            if part in results or results and _names_slope(part):
                yield from links(replace(as_chain(part), qualifiers=outer.qualifiers))
            yield from _claims(part, (*beside, *others), outer, is_defined)
    elif len((chain := as_chain(side)).signs) > 1 and not as_ranges(side):
        found = links(replace(chain, qualifiers=outer.qualifiers))
        conditions = _conditions(found, is_defined)
        for link in (each for each in found if not any(each is other for other in conditions)):
            own = link.qualifiers
            yield replace(link, qualifiers=replace(own, conditions=(*own.conditions, *beside)))


def _conditions(found: list[Link], is_defined: IsDefined) -> list[Link]:
    """The link marked with !, or those that bound a term, or an end that sets it to a value."""

    def is_value(side: Tokens) -> bool:
        return is_plain(side) and not is_defined(side)

    marked = [link for link in found if link.sign.text == spellings.CONDITION]
    bounds = [
        link
        for link in found
        if link.sign.text not in ("=", r"\approx")
        and (is_plain(link.left) or is_plain(link.right))
        or link.sign.text == r"\in"
    ]
    first, last = found[0], found[-1]
    return marked or bounds or [last] * is_value(last.right) or [first] * is_value(first.left)
