"""Names such as `\\hat{w}`, `E_{in}` and `p(y \\mid x)`, each with one normal spelling."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from stepcheck.frozen import Frozen
from stepcheck.notation.syntax import spellings
from stepcheck.notation.syntax.tokens import (
    Token,
    Tokens,
    cut,
    find,
    is_enclosed,
    spell,
    split,
    texts,
)

LONGEST_RUN = 24  # letters in a name that is written without \text


class Written(Frozen):
    """A base with its scripts, each of which may or may not belong to the name."""

    base: str
    primes: int = 0
    lower: Tokens = ()
    upper: Tokens = ()

    @property
    def name(self) -> str:
        return self.base + "'" * self.primes + _script("_", self.lower) + _script("^", self.upper)

    def readings(self) -> Iterator[tuple[Written, Written]]:
        """Each way to split it into a name and the scripts left over, longest name first."""
        for length in dict.fromkeys((len(self.upper), _label_length(self.upper), 0)):
            for primes in dict.fromkeys((self.primes, 0)):
                for lower in dict.fromkeys((self.lower, ())):
                    rest = () if lower else self.lower
                    yield (
                        Written(self.base, primes, lower, self.upper[:length]),
                        Written("", self.primes - primes, rest, self.upper[length:]),
                    )


def _script(sign: str, tokens: Tokens) -> str:
    text = spell(tokens, bare_words=True)
    return "" if not text else f"{sign}{text}" if len(text) == 1 else f"{sign}{{{text}}}"


def _label_length(upper: Tokens) -> int:
    """How much of a superscript such as `*T` or `(t)2` may be a label."""
    found = texts(upper)
    if found[:1] == ("(",) and ")" in found:
        return found.index(")") + 1
    return int(bool(upper) and (found[0] in ("*", "+", "-") or bool(upper[0].word)))


def beside_family(base: str) -> str:
    """X := X_1 + ... + X_n is kept apart from the X_i that have a law."""
    return f"{{{base}}}"


def run_name(tokens: Tokens) -> str:
    """The name that several letters spell together, as in `noise` or `\\Delta w`."""
    if len(tokens) > 1 and all(token.is_letter for token in tokens):
        return rf"\mathrm{{{spell(tokens)}}}"
    return spell(tokens)


def with_scripts(base: str, tokens: Tokens, start: int) -> tuple[Written, int]:
    """Take the primes, one subscript and one superscript from `start` on."""
    written = Written(base)
    for position in range(start, len(tokens)):
        token = tokens[position]
        if token.text == "'":
            written = replace(written, primes=written.primes + 1)
        elif token.text == "_" and not written.lower and token.arguments[0]:
            written = replace(written, lower=token.arguments[0])
        elif token.text == "^" and not written.upper and token.arguments[0]:
            written = replace(written, upper=token.arguments[0])
        else:
            return written, position
    return written, len(tokens)


def leading_name(tokens: Tokens) -> tuple[Written, Tokens] | None:
    """The name with which the tokens start, taken as long as can be, and what follows it."""
    length = next((at for at, token in enumerate(tokens) if not token.is_name), len(tokens))
    if not 0 < length <= LONGEST_RUN or (length > 1 and any(t.word for t in tokens[:length])):
        return None
    written, end = with_scripts(run_name(tokens[:length]), tokens, length)
    return written, tokens[end:]


def as_name(tokens: Tokens) -> Written | None:
    """The tokens as a single symbol with scripts, if they are no more than that."""
    found = leading_name(tokens)
    if not found or found[1] or (len(tokens) > 1 and tokens[1].is_name):
        return None
    return found[0]


def is_plain(side: Tokens) -> bool:
    """Whether it is only names or only a number, as a bound or a value that is set would be."""
    items = (as_name(item) for item in split(side, ","))
    are_names = all(item and is_label(item.upper) for item in items)
    is_number = all(t.is_digit or t.text in ("-", ".", "{,}") for t in side)
    return are_names or is_number


def is_unnamed_law(tokens: Tokens) -> bool:
    """Whether it is a capital such as the P of x ~ P, other than the normal law's."""
    has_word = texts(tokens[1:]) == ("_",) and any(t.word for t in tokens[1].arguments[0])
    is_single = len(tokens) == 1 or has_word
    return is_single and bool(re.fullmatch(r"(\\math\w+\{)?[A-MO-Z]\}?", tokens[0].text))


def is_label(upper: Tokens) -> bool:
    """Whether a superscript names something, as opposed to a power or a transpose."""
    is_word = len(upper) > 1 and all(token.is_letter for token in upper)
    return is_word or is_enclosed(upper, "[") or _label_length(upper) == len(upper)


def split_arguments(tokens: Tokens) -> tuple[list[Tokens], str]:
    """A function's arguments, and the separators between them: `,` or `|` or `‖`."""
    positions = find(tokens, (",", ";", r"\mid", r"\parallel"))
    for bar in ("|", r"\|"):
        found = find(tokens, (bar,))
        is_doubled = bar == "|" and len(found) == 2 and found[1] == found[0] + 1
        if is_doubled:
            first = found[0]
            return split_arguments((*tokens[:first], Token(r"\|"), *tokens[first + 2 :]))
        positions += found if len(found) == 1 else []
    positions.sort()
    kinds = {",": ",", ";": ",", r"\mid": "|", "|": "|"}
    return cut(tokens, positions), "".join(kinds.get(tokens[at].text, "‖") for at in positions)


class Signature(Frozen):
    """The left side of a function's definition. Each slot is fixed tokens, then a parameter or
    none: `P(Y = 1 \\mid x)` has the slots (`Y = 1`, none) and (nothing, x)."""

    name: str
    slots: tuple[tuple[Tokens, str], ...]
    separators: str
    indices: tuple[str, ...] = ()

    @property
    def parameters(self) -> tuple[str, ...]:
        return tuple(parameter for _, parameter in self.slots if parameter)

    @property
    def key(self) -> str:
        return self.applied(self.parameters, self.indices)

    @property
    def form(self) -> str:
        """What two definitions have in common if one replaces the other."""
        return self.applied(("",) * len(self.parameters), ("",) * len(self.indices))

    def applied(self, arguments: tuple[str, ...], indices: tuple[str, ...]) -> str:
        values = iter(arguments)
        signs = ({",": ", ", "|": r" \mid ", "‖": r" \| "}[sign] for sign in self.separators)
        inside = "".join(
            spell(fixed) + (next(values) if parameter else "") + next(signs, "")
            for fixed, parameter in self.slots
        )
        subscript = f"_{{{','.join(indices)}}}" if indices else ""
        return f"{self.name}{subscript}({inside})"

    def differentiated(self, written: Written) -> tuple[int, ...]:
        """By which of its arguments, if this is f'', f^{(3)}, f_{xy} or \\dot f."""
        names = [each[0] if len(each) == 2 else each for each in self.parameters]  # x! is x
        dots = {rf"\dot{{{self.name}}}": 1, rf"\ddot{{{self.name}}}": 2}.get(written.name, 0)
        if self.indices or "|" in self.separators:
            return ()
        if names[1:]:
            is_partial = replace(written, lower=()).name == self.name
            letters = texts(written.lower)
            return tuple(map(names.index, letters)) if is_partial and {*letters} <= {*names} else ()
        is_own = replace(written, upper=()).name == self.name
        if is_own and spell(written.upper) in ("(2)", "(3)", "(4)"):
            return (0,) * int(written.upper[1].text)
        return (0,) * (written.primes if replace(written, primes=0).name == self.name else dots)

    def match(self, tokens: Tokens) -> list[Tokens] | None:
        """The argument for each parameter, if the tokens have this form."""
        arguments, separators = split_arguments(tokens)
        if separators != self.separators:
            return None
        matched = []
        for argument, (fixed, parameter) in zip(arguments, self.slots, strict=True):
            rest = argument[len(fixed) :]
            if argument[: len(fixed)] != fixed or bool(rest) != bool(parameter):
                return None
            if texts(rest[1:2]) == ("=",) and rest[0].text == parameter:
                rest = rest[2:]
            if find(rest, spellings.RELATIONS):
                return None
            matched += [rest] if parameter else []
        return matched


def signature_of(name: str, inside: Tokens) -> Signature:
    arguments, separators = split_arguments(inside)
    slots = []
    dots = [at for at, argument in enumerate(arguments) if texts(argument) == (r"\dots",)]
    for at, argument in enumerate(arguments):
        if any(abs(at - each) == 1 for each in dots):  # x_1, ..., x_n is a part of the name
            slots.append((argument, ""))
            continue
        fixed = argument[:2] if texts(argument[1:2]) == ("=",) else ()
        parameter = as_name(argument[len(fixed) :])
        is_parameter = parameter is not None and is_label(parameter.upper)
        slots.append((fixed, parameter.name) if parameter and is_parameter else (argument, ""))
    return Signature(name, tuple(slots), separators)


class Vocabulary(Frozen):
    """All that the parser knows of the givens."""

    names: frozenset[str]
    functions: Mapping[str, tuple[Signature, ...]]
    runs: frozenset[str]  # the bases of all names, of which some span several tokens
    randoms: frozenset[str]
    distributions: frozenset[str]  # vectors of probabilities, whose entries are written p(x)

    def knows(self, name: str) -> bool:
        return name in self.names or name in self.functions

    def name_at(self, tokens: Tokens, start: int) -> tuple[Written, int]:
        """The name that starts there, with its scripts, and where these end."""
        first = tokens[start].text
        may_run = any(
            run != first and run.removeprefix(r"\mathrm{").startswith(first) for run in self.runs
        )
        ahead = tokens[start : start + (LONGEST_RUN if may_run else 1)]
        length = next((at for at, token in enumerate(ahead) if not token.is_name), len(ahead))
        runs = ((run_name(ahead[:count]), count) for count in range(length, 1, -1))
        base, length = next((run for run in runs if run[0] in self.runs), (ahead[0].text, 1))
        return with_scripts(base, tokens, start + length)

    def with_names(self, names: tuple[str, ...]) -> Vocabulary:
        return replace(self, names=self.names.union(names)) if names else self

    def reads(self, written: Written) -> bool:
        return any(self.knows(whole.name) for whole, _ in written.readings())
