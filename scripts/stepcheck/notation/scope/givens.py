"""A given, and what its spelling shows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from stepcheck.frozen import Frozen, cached
from stepcheck.notation.errors import AmbiguousError, NotationError, UnreadableError
from stepcheck.notation.scope.sayings import (
    INDEPENDENT_NOTE,
    dotted_family,
    in_symbols,
)
from stepcheck.notation.syntax import spellings
from stepcheck.notation.syntax.chains import as_ranges
from stepcheck.notation.syntax.layout import lay_out
from stepcheck.notation.syntax.links import Link, doubt_about_remark, links
from stepcheck.notation.syntax.names import (
    Signature,
    Written,
    leading_name,
)
from stepcheck.notation.syntax.phrases import phrases
from stepcheck.notation.syntax.tokens import (
    Token,
    Tokens,
    everywhere,
    find,
    is_enclosed,
    spell,
    split,
    texts,
)

INDEX_LETTERS = frozenset("ijkln")
# The names under which conventions such as \|A\| := \|A\|_F are kept.
GRADIENT, MATRIX_NORM, MATRIX_BARS, PRIME = r"\nabla", r"\|", "|", "'"
UNWRITTEN = "!"  # marks a name that the reader makes up, so that it meets none of the author's
TIE = "tie"  # above the = of a given that is only a `ReadStep.tie`
_RANDOM = (spellings.RANDOM, spellings.RANDOM_VECTORS, spellings.EVENTS)
_INDICATORS = (r"\mathbb{1}", r"\mathbf{1}", r"\mathbb{I}", "I", r"\chi")


class Recursion(NamedTuple):
    """w_{t+1} := ... has the letter t and the shift 1. It starts from the name w_0."""

    letter: str
    shift: int
    start: str
    first: int


@dataclass(frozen=True, eq=False)
class Given:
    latex: str  # the whole line, which may hold several
    link: Link
    kind: Literal["declaration", "definition", "function", "law", "hypothesis", "range", "tie"] = (
        "hypothesis"
    )
    name: str = ""  # of what it introduces
    base: str = ""  # that name without its scripts
    indices: tuple[str, ...] = ()
    signature: Signature | None = None
    recursion: Recursion | None = None
    is_diagonal: bool = False  # as in h_{ii} := ...

    @property
    def parameters(self) -> tuple[str, ...]:
        return self.signature.parameters if self.signature else ()

    @property
    def is_implied(self) -> bool:
        """Whether it declares a size that its line only uses."""
        return self.link.sign.note == UNWRITTEN

    @cached
    def is_random(self) -> bool:
        is_said = self.kind == "declaration" and spell(self.link.right[:1]) in _RANDOM
        return is_said or self.kind == "law"

    @cached
    def may_count_from_zero(self) -> bool:
        is_name = self.kind == "definition"  # on the left, a_0 is no entry
        tokens = everywhere(self.link.right if is_name else self.link.tokens)
        scripts = [token.arguments[0] for token in tokens if token.text == "_"]
        scripts += [each.first for each in self.link.qualifiers.ranges]
        return any(re.search(r"(?<!\d)0(?!\d)", spell(script)) for script in scripts)

    @property
    def has_axes(self) -> bool:
        """Whether a declaration's set is one of vectors or matrices."""
        return bool(axes(self.link.left if self.kind == "function" else self.link.right))


class Surroundings(Frozen):
    """What tells an index from a label: x_i is one of many, and w_t beside w_{t+1} is a name."""

    known: Mapping[str, Given]
    ranged: frozenset[str]
    labels: frozenset[str]

    def is_array(self, base: str) -> bool:
        given = self.known.get(base)
        if given is None or stacks(given, base):
            capital = self.known.get(base.upper())
            return bool(capital and not stacks(capital, base) and may_be_array(capital))
        return may_be_array(given)


def stacks(given: Given, base: str) -> bool:
    """As Y := (y_1, ..., y_N)^T does the y_i, which are then no parts of it."""
    pairs = pairwise(everywhere(given.link.right))
    has_member = any(one.text == base and other.text in ("_", "^") for one, other in pairs)
    return given.kind == "definition" and not given.indices and has_member


def may_be_array(given: Given) -> bool:
    """Whether it may be a vector or a matrix, for all that its spelling shows."""
    is_open = solves(given.link) or texts(given.link.right[:1]) == (spellings.RANDOM_VECTORS,)
    return given.kind != "declaration" or given.has_axes or bool(given.indices) or is_open


def family_key(base: str) -> str:
    """Declared x_1, ..., x_N are kept apart from a plain x."""
    return f"{base}_"


def sequence_key(base: str) -> str:
    return f"{base}_+"


def says_independent(link: Link) -> bool:
    said = {each.name for each in phrases(link.sign, link.right)}
    return link.sign.text == r"\Perp" or bool(said & {"independent", "i.i.d."})


def axes(number_set: Tokens) -> list[Tokens]:
    uppers = [number_set[at].arguments[0] for at in find(number_set, ("^",))]
    return split(uppers[0], r"\times") if uppers and texts(uppers[0]) != ("+",) else []


def solves(link: Link) -> bool:
    return bool(link.right) and link.right[0].word.startswith("arg")


@lru_cache(maxsize=4096)
def links_of(latex: str) -> tuple[Link, ...]:
    try:
        found = [link for chain in lay_out(latex).chains for link in links(chain)]
        if not found:
            raise UnreadableError(r"a given needs a relation sign, such as \in, := or >", 0)
    except NotationError as error:
        return (Link((), Token("="), (), error=error),)
    found = [replace(link, error=link.error or doubt_about_remark(link)) for link in found]
    for at, (one, other) in enumerate(pairwise(found), start=1):
        if (one.sign.text, other.sign.text) == (":=", "=") and one.right is other.left:
            found[at] = after_definition(other)
    return tuple(each for link in found for said in in_symbols(link) for each in normalised(said))


def after_definition(link: Link) -> Link:
    message = "this looks like a claim: write it in a formula, or as a given of its own"
    return replace(link, error=AmbiguousError(message, link.sign.offset))


def normalised(link: Link) -> Iterator[Link]:
    """One subject for each link, on its left, with `x_1, \\dots, x_N` as x_i with a range."""
    sign = link.sign.text
    if sign == "=:":
        yield replace(link, left=link.right, sign=replace(link.sign, text=":="), right=link.left)
    elif sign == ":=":
        yield normalised_definition(link)
    elif as_ranges(link.tokens) and sign == "=":
        yield link
    elif sign in (r"\in", r"\sim", *spellings.INEQUALITIES) and not solves(link):
        left = split(link.left, r"\mid", "|")[0] if sign == r"\sim" else link.left
        if family := dotted_family(link, left):
            yield family
        elif sign in spellings.INEQUALITIES:
            yield link
        else:
            yield from (replace(link, left=item) for item in split(left, ","))
        if sign == r"\sim" and INDEPENDENT_NOTE.match(link.sign.note) and not family:
            yield Link(left, Token(r"\is", word="are independent"), ())
    else:
        yield link


def normalised_definition(link: Link) -> Link:
    """A name defined as an arg min is some solution of that problem."""
    return replace(link, sign=replace(link.sign, text=r"\in")) if solves(link) else link


def subject(link: Link) -> Written | None:
    """The left side of a link that may introduce a name, if it is no more than a name."""
    found = leading_name(link.left) if link.sign.text in (r"\in", r"\sim", ":=") else None
    if not found or found[1]:
        return None
    is_event = any(t.is_sign or t.text in (r"\cap", r"\cup") for t in everywhere(found[0].lower))
    return None if is_event and found[0].base in _INDICATORS else found[0]


def index_letters(written: Written) -> tuple[str, ...]:
    """The letters in x_i, A_{ij} or x^{(i)}, if its scripts are just that."""
    script = written.lower or (written.upper[1:-1] if is_enclosed(written.upper) else ())
    letters = tuple(token for token in script if token.text != ",")
    if all(token.is_letter for token in letters) and len(set(letters)) == len(letters) <= 2:
        return texts(letters)
    return ()


def without_indices(written: Written) -> Written:
    return replace(written, lower=()) if written.lower else replace(written, upper=())


def label_letters(link: Link) -> set[str]:
    """The t of a name such as w_{t+1}."""
    written = subject(link)
    script = (*written.lower, *written.upper) if written else ()
    is_shifted = any(token.text in ("+", "-") for token in script)
    return {token.text for token in script if token.is_letter and is_shifted}


def are_indices(letters: tuple[str, ...], link: Link, around: Surroundings) -> bool:
    usual = INDEX_LETTERS - around.labels if letters != ("i", "n") else frozenset()
    return bool(letters) and set(letters) <= usual | around.ranged | link.qualifiers.letters


def is_known_function(name: Tokens, known: Mapping[str, Given]) -> bool:
    """Whether it is built in, is defined, or is the derivative or inverse of one that is."""
    found = leading_name(name)
    if not found or found[1]:
        return False
    written = found[0]
    plain = replace(written, primes=0, upper=()).name if spell(written.upper) in ("", "-1") else ""
    kinds = {e.kind for e in known.values() if e.signature and e.signature.name == plain}
    is_derived = bool(kinds) and plain != written.name
    return name[0].word in spellings.OPERATORS or is_derived or "definition" in kinds


def derivative_of(written: Written, known: Mapping[str, Given], arguments: Tokens = ()) -> str:
    """The function f, if this is f', or a spelling such as f_x of which f is not made."""
    for given in known.values():
        if not (signature := given.signature):
            continue
        if written.primes and signature.name == replace(written, primes=0).name:
            return signature.name
        is_part = written.base in texts(tuple(everywhere(given.link.right)))
        is_part |= any(each.startswith(f"{written.base}^{{(1)}}") for each in known)
        if not is_part and signature.differentiated(written) and signature.match(arguments):
            return signature.name
    return ""
