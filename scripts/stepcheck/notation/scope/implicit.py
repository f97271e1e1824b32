"""Names that givens introduce without saying so. One first met as a size is a whole number, in an
inequality a real number, before "are independent" a random variable, and on the left of = it is
defined there.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise, takewhile

from stepcheck.notation.errors import AmbiguousError
from stepcheck.notation.scope.givens import (
    TIE,
    UNWRITTEN,
    Given,
    Surroundings,
    are_indices,
    derivative_of,
    family_key,
    index_letters,
    may_be_array,
    normalised,
    says_independent,
    sequence_key,
    subject,
    without_indices,
)
from stepcheck.notation.scope.sayings import as_random
from stepcheck.notation.syntax import spellings
from stepcheck.notation.syntax.chains import as_ranges, dotted_bounds, has_sign
from stepcheck.notation.syntax.links import Link
from stepcheck.notation.syntax.names import (
    Vocabulary,
    Written,
    as_name,
    is_label,
    is_plain,
    leading_name,
    split_arguments,
)
from stepcheck.notation.syntax.tokens import (
    Token,
    Tokens,
    closing,
    cut,
    everywhere,
    find,
    is_enclosed,
    spell,
    texts,
)

_SCALAR_WORDS = ("", "log", "ln", "exp")
_NOT_SCALAR = (r"\|", r"\lVert", r"\sum", r"\prod", r"\int", r"\top", r"\nabla", r"\langle")
_DEFINABLE = (
    "softmax",
    "softplus",
    "logit",
    "ReLU",
    "relu",
    "Corr",
    "corr",
    "SD",
    "sd",
    "Std",
    "std",
)
_BEFORE_AXES = (r"\mathbb{R}", r"\mathbb{S}", r"\}", "]", ")", "_")
_CONSTANTS = ("e", r"\pi", "I")


def sizes(lines: list[tuple[str, Link]], known: Mapping[str, Given]) -> Iterator[tuple[str, Link]]:
    """The declarations of sizes that a block lacks."""
    taken = {*known, *"ij", *(each for _, link in lines for each in link.qualifiers.letters)}
    taken |= {each.letter for _, link in lines for each in as_ranges(link.tokens)}
    for latex, link in lines:
        for size in _sizes(link):
            if (written := as_name(size)) and written.name not in taken:
                taken.add(written.name)
                yield latex, Link(size, Token(r"\in", note=UNWRITTEN), (Token(r"\mathbb{N}"),))


def randoms(
    lines: list[tuple[str, Link]], own: list[Given], known: Mapping[str, Given]
) -> Iterator[tuple[str, Link]]:
    """Those of random variables. `own` are the block's givens, and `known` may grow meanwhile."""
    for latex, link in [line for line in lines if says_independent(line[1])]:
        both = (*link.left, Token(","), *link.right) if link.sign.text == r"\Perp" else link.left
        for each in (
            e for group in _groups(both) for e in normalised(as_random(replace(link, left=group)))
        ):
            written = subject(each)
            whole = written and without_indices(written).name
            keys = (written.name, whole, family_key(whole)) if written and whole else ()
            olds = [known[key] for key in keys if key in known]
            are_plain = all(g in own and g.kind == "declaration" and not g.is_random for g in olds)
            if keys and are_plain and not any(old.name == whole != keys[0] for old in olds):
                yield latex, each


def _groups(subjects: Tokens) -> list[Tokens]:
    """Of "u, x_1, ..., x_n", the u and the family."""
    commas = find(subjects, (",",))
    items = cut(subjects, commas)
    dots = [at for at, item in enumerate(items) if texts(item) == (r"\dots",)]
    starts = {
        at for each in dots for at in range(each) if texts(items[at]) == texts(items[each - 1])
    }
    return cut(subjects, [c for at, c in enumerate(commas) if at not in {*starts, *dots}])


def _sizes(link: Link) -> Iterator[Tokens]:
    """The symbols in the axes of its sets, and at the ends of its ranges."""
    ranges = (*link.qualifiers.ranges, *as_ranges(link.tokens))
    runs = [each.last for each in ranges]
    if link.sign.text in (r"\in", r"\to"):
        pairs = pairwise((Token(""), *link.tokens))
        runs += [b.arguments[0] for a, b in pairs if b.text == "^" and a.text in _BEFORE_AXES]
        if texts(link.right[:1]) == (spellings.SUBSETS,):
            runs += (dotted_bounds(link.right[2:-1]) or (link.right[2:-1],))[-1:]
    if link.sign.text == r"\sim":
        runs += [b.arguments[0] for a, b in pairwise(link.right) if texts((a, b)) == ("I", "_")]
    for run in runs:
        for at, token in enumerate(run):
            if token.is_name:
                yield run[at : at + 1 + (texts(run[at + 1 : at + 2]) == ("_",))]


def declarations(given: Given, vocabulary: Vocabulary, around: Surroundings) -> Iterator[Given]:
    link = given.link
    if link.sign.text not in spellings.INEQUALITIES:
        return
    scripts = (token.arguments[0] for token in everywhere(link.tokens) if token.text == "_")
    subscripts = {token.text for script in scripts for token in script} | link.qualifiers.letters
    for side in (link.left, link.right):
        for written in _names(side, vocabulary) if _is_scalar(side) else ():
            letters = index_letters(written)
            is_family = are_indices(letters, link, around)
            name = without_indices(written).name if is_family else written.name
            is_entry = bool(written.lower or letters) and (
                around.is_array(without_indices(written).name)
                or family_key(without_indices(written).name) in around.known
            )
            is_entry |= sequence_key(written.base) in around.known and written.name != written.base
            is_transposed = bool(written.primes) and around.is_array(written.base)
            if is_entry or is_transposed or name in subscripts or written.name in _CONSTANTS:
                continue
            if is_family or not _is_known(written, vocabulary):
                real = replace(link, left=(), sign=Token(r"\in"), right=(Token(r"\mathbb{R}"),))
                key, indices = (family_key(name), letters) if is_family else (name, ())
                yield Given(given.latex, real, "declaration", key, written.base, indices)


def _is_known(written: Written, vocabulary: Vocabulary) -> bool:
    """A function's bare name counts only if its parameters do: \\sigma > 0 is no sigmoid."""
    signatures = vocabulary.functions.get(written.name, ())
    is_value = any(set(each.parameters) <= vocabulary.names for each in signatures)
    return written.name in vocabulary.names or (is_value and written.name != r"\sigma")


def _is_scalar(side: Tokens) -> bool:
    for token in everywhere(side):
        is_transposed = token.text == "^" and "T" in texts(token.arguments[0])
        is_operator = token.word in spellings.OPERATORS and token.word not in _SCALAR_WORDS
        is_operator |= token.text in (r"\mathbb{E}", r"\mathbb{V}", r"\mathbb{P}")
        if is_transposed or is_operator or token.text in _NOT_SCALAR:
            return False
    return True


def _names(tokens: Tokens, vocabulary: Vocabulary) -> Iterator[Written]:
    position = 0
    while position < len(tokens):
        token = tokens[position]
        if not token.is_name or token.word in spellings.OPERATORS:
            position += 1
            for argument in token.arguments if token.text != "_" else ():
                yield from _names(argument, vocabulary)
            continue
        letters = spell(tuple(takewhile(lambda each: each.is_letter, tokens[position:])))
        if letters in spellings.OPERATORS and not set(letters) <= vocabulary.names:
            position += len(letters)
            continue
        written, position = vocabulary.name_at(tokens, position)
        if texts(tokens[position : position + 1]) in (("(",), ("[",)):
            if written.name in vocabulary.distributions:  # whose argument is an index
                position += 3
            continue
        is_whole = is_label(written.upper) or written.name in vocabulary.names
        yield written if is_whole else replace(written, upper=())


def as_definition(link: Link, known: Mapping[str, Given], bounded: set[str]) -> Link:
    """`bounded` has the letters of the block's inequalities, which those may declare."""
    found = leading_name(link.left) if link.sign.text == "=" and link.sign.note != TIE else None
    if not found or as_ranges(link.tokens) or not is_label(found[0].upper):
        return link
    written, rest = found
    if rest and not is_enclosed(rest[:-1] if rest[-1].text == "_" else rest):
        return link
    letters = texts(tuple(t for t in link.left[: len(link.left) - len(rest)] if t.is_name))
    is_product = len(letters) > 1 and set(letters) <= bounded | {g.base for g in known.values()}
    if error := doubt_about_redefining(link, known):
        return replace(link, error=link.error or error)
    if (
        is_product
        or _is_built_in(link, written, rest, known)
        or _has_meaning(written, rest, link.right, known)
    ):
        return link
    return replace(link, sign=replace(link.sign, text=":="))


def doubt_about_redefining(link: Link, known: Mapping[str, Given]) -> AmbiguousError | None:
    """After f(x) := x^2, assuming f(x) = 3x^2 would force x = 0. Only f(x) = 0 picks a point."""
    olds = (e.link for e in known.values() if e.kind == "definition" and e.link.left == link.left)
    old = next(olds, None)
    if link.sign.text != "=" or not old or old.right == link.right:
        return None
    is_value = is_plain(link.right) and not set(link.right) & set(everywhere(old.tokens))
    is_number = not any(token.is_name for token in everywhere(link.right))
    if is_value or is_number or link.left[0] in everywhere(link.right):
        return None
    message = rf"{spell(link.left)} is defined: write := to replace it, or \overset{{!}}{{=}}"
    return AmbiguousError(f"{message} for a condition on it", link.sign.offset)


def redefines_built_in(link: Link, known: Mapping[str, Given], is_in_formula: bool = False) -> bool:
    """As E[X] := 0 would, where it only means to say something of X."""
    written, rest = leading_name(link.left) or (None, ())
    if link.sign.text != ":=" or not written or not rest:
        return False
    if written.name != written.base:
        matrix = known.get(spell(rest[1:-1])) if written.base == r"\lambda" else None
        is_square = bool(matrix and matrix.name.isupper() and may_be_array(matrix))
        return is_square and _is_built_in(link, written, rest, known)
    if has_sign(rest[1:-1]):  # P(Y = 1 | x) := ... names a function of x
        has_law = any(e.kind == "law" and e.name == rest[1].text for e in known.values())
        is_plain_event = has_law and not find(rest[1:-1], ("|", r"\mid", ";"))
        return is_plain_event and _is_built_in(link, written, rest, known)
    if written.base in ("I", r"\mathcal{N}"):
        return False
    if _is_of_data(link, known):
        return False
    bases = {"e", *(given.base for given in known.values())}
    are_known = all(token.text in bases for token in rest if token.is_name)
    is_moment = is_in_formula and spellings.OPERATORS.get(link.left[0].word) in ("Corr", "SD")
    return are_known and (is_moment or _is_built_in(link, written, rest, known))


def _is_of_data(link: Link, known: Mapping[str, Given]) -> bool:
    """As Var(z) := Σ (z_i - m)^2 / n is, where nothing is random."""
    right = set(texts(tuple(everywhere(link.right))))
    has_chance = right & {"E", r"\mathbb{E}"} or any(each.is_random for each in known.values())
    is_moment = spellings.OPERATORS.get(link.left[0].word) in ("Var", "Cov", "Corr", "SD")
    return is_moment and not has_chance and set(texts(link.left[2:-1])) - {","} <= right


def _is_built_in(link: Link, written: Written, rest: Tokens, known: Mapping[str, Given]) -> bool:
    if written.base in ("P", "E", "V", r"\mathbb{P}", r"\mathrm{Pr}"):
        names = {token.text.removeprefix(r"\bar{").removesuffix("}") for token in everywhere(rest)}
        return any(given.is_random and given.base in names for given in known.values())
    if written.base == r"\lambda" and written.lower and rest:
        return texts(rest[1:2])[0] not in texts(tuple(everywhere(link.right)))
    word = written.base.removeprefix(r"\mathrm{").removesuffix("}")
    # softmax(z) = e^z / ... defines it anew, but logit(p) = w^T x says something of p.
    arguments = {token.text for token in rest if token.is_name}
    is_redefined = word in _DEFINABLE and arguments <= set(texts(tuple(everywhere(link.right))))
    is_operator = word in spellings.OPERATORS and not is_redefined
    return is_operator or written.base in ("I", r"\mathbb{E}", r"\mathbb{V}", r"\mathcal{N}")


def _has_meaning(written: Written, rest: Tokens, right: Tokens, known: Mapping[str, Given]) -> bool:
    signatures = [g.signature for g in known.values() if g.signature]
    own = [signature for signature in signatures if signature.name == written.name]
    if rest:
        inside = rest[1 : closing(rest, 0)]
        is_product = written.name in known and not split_arguments(inside)[1]
        if any(
            g.kind == "function"
            and g.signature
            and g.signature.name == replace(written, primes=0).name
            for g in known.values()
        ):
            # For an unknown f, only f(x) = ... with a new x says what it is.
            arguments = [as_name(each) for each in split_arguments(inside)[0]]
            are_new = all(each and each.name not in known for each in arguments)
            return not are_new or bool(written.primes) or written.base in texts(right)
        if derivative_of(written, known, inside):
            # f'(x) = 0 picks a point, but f'(t) = 3t would say what f' is.
            names = {token.text for token in inside if token.is_name}
            return not names & set(texts(tuple(everywhere(right))))
        return is_product or any(signature.match(inside) is not None for signature in own)
    is_part = (
        spell(written.lower).isdigit() or index_letters(written) or texts(written.upper) == ("+",)
    )
    whole = without_indices(written).name
    arrays = (known.get(name) for name in (whole, whole.upper(), family_key(whole)))
    is_part = is_part or bool({",", ":", r"\cdot"} & set(texts(written.lower)))
    is_of_array = bool(is_part) and any(given and may_be_array(given) for given in arrays)
    return bool(own) or written.name in (*known, *_CONSTANTS) or is_of_array
