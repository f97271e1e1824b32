"""Sorts givens into declarations, definitions, laws and hypotheses."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from stepcheck.notation.errors import UnreadableError
from stepcheck.notation.scope.givens import (
    GRADIENT,
    MATRIX_BARS,
    MATRIX_NORM,
    PRIME,
    TIE,
    UNWRITTEN,
    Given,
    Recursion,
    Surroundings,
    are_indices,
    axes,
    derivative_of,
    family_key,
    index_letters,
    sequence_key,
    solves,
    stacks,
    subject,
    without_indices,
)
from stepcheck.notation.scope.sayings import (
    ROW_GRADIENTS,
)
from stepcheck.notation.syntax import spellings
from stepcheck.notation.syntax.chains import as_ranges
from stepcheck.notation.syntax.links import Link
from stepcheck.notation.syntax.names import (
    Signature,
    Written,
    as_name,
    beside_family,
    is_label,
    leading_name,
    signature_of,
)
from stepcheck.notation.syntax.tokens import (
    Token,
    Tokens,
    closing,
    everywhere,
    find,
    is_enclosed,
    spell,
    split,
    texts,
)

_CONVENTIONS = {
    r"\|": MATRIX_NORM,
    r"\lVert": MATRIX_NORM,
    "|": MATRIX_BARS,
    r"\lvert": MATRIX_BARS,
}


def classify(latex: str, link: Link, around: Surroundings) -> list[Given]:
    given = Given(latex, link)
    sign = link.sign.text
    if sign == "=" and as_ranges(link.tokens):
        return [replace(given, kind="range")]
    if link.sign.note == TIE:
        return [replace(given, kind="tie")]
    if sign == r"\leftarrow" and (updated := as_name(link.left)):
        message = f"{updated.name} may be its old or its new value: name the new one with :="
        return [_broken(replace(given, kind="definition", name=updated.name), message)]
    if _makes_prime_transpose(link):
        return [replace(given, kind="definition", name=PRIME)]
    if sign == ":=" and _repeats_entry(link, around):
        return []
    if sign == ":=":
        return [_recursion(given, around) or _definition(given, around)]
    if sign == r"\to" and len(halves := split(link.left, ":")) == 2:
        return [
            each
            for name in split(halves[0], ",")
            for each in _functions(given, name, halves[1], around.known)
        ]
    if sign == r"\in" and solves(link):
        point = link.left[1:-1] if is_enclosed(link.left) else link.left
        names = [subject(replace(link, left=item)) for item in split(point, ",")]
        if all(names):
            return [
                Given(latex, link, "declaration", each.name, each.base) for each in names if each
            ]
    if (base := _random_value(link, around)) and not link.qualifiers.ranges:
        kind = "law" if sign == r"\sim" else "declaration"
        return [replace(given, kind=kind, name=spell(link.left), base=base)]  # type: ignore[arg-type]
    written = subject(link)
    if written and _is_name(written, link) and not _is_product(link.left, around):
        if sign == r"\sim" and (doubt := _taken(written, None, link.right, around)):
            return [_broken(given, doubt)]
        return [
            given if derivative_of(written, around.known) else _declaration(given, written, around)
        ]
    return [_broken(given, "only a name can have a law") if sign == r"\sim" else given]


def _random_value(link: Link, around: Surroundings) -> str:
    """The f of a random variable that is called f(x), where neither means anything random yet."""
    written, rest = leading_name(link.left) or (None, ())
    is_random = link.sign.text == r"\sim" or spell(link.right[:1]) == spellings.RANDOM
    if (
        not (written and is_random and is_enclosed(rest))
        or link.left[0].word
        or link.left[1].is_name
    ):
        return ""
    argument, whole = as_name(rest[1:-1]), spell(link.left)
    is_taken = any(g.base == written.base and g.name != whole for g in around.known.values())
    is_new = not is_taken and written.base not in ("E", "P", r"\mathbb{E}", r"\mathbb{P}")
    return written.base if argument and is_new and f"{argument.name}~" not in around.known else ""


def _is_name(written: Written, link: Link) -> bool:
    """As the iterate x^k of a method is, if it is declared as a vector."""
    is_iterate = re.fullmatch(r"[01kt]|[kt][-+]1", spell(written.upper))
    return is_label(written.upper) or bool(is_iterate and len(axes(link.right)) == 1)


def _repeats_entry(link: Link, around: Surroundings) -> bool:
    """x_{ij} := (x_i)_j, x_{ij} := X_{ij} and a bold x_i := x_i say what holds anyway."""
    left, right = (
        [
            t.text.lower()
            for t in everywhere(side)
            if t.text not in ("_", "^", "(", ")", "[", "]", ",")
        ]
        for side in (link.left, link.right)
    )
    base, first = spell(link.left[:1]), spell(link.right[:1])
    is_new = base.islower() and base not in around.known and first in (base.upper(), "(")
    is_stack = len(left) == 2 and base == first and link.left[0].font != link.right[0].font
    return left == right and (is_stack or len(left) == 3 and is_new)


def _makes_prime_transpose(link: Link) -> bool:
    """A' := A^T, with any letter."""
    sides = spell(link.left[1:]), link.sign.text, spell(link.right[1:])
    is_rule = sides in (("'", ":=", "^{T}"), ("'", ":=", r"^{\top}"))
    return is_rule and link.left[0] == link.right[0]


def _functions(
    given: Given, name: Tokens, domain: Tokens, known: Mapping[str, Given]
) -> list[Given]:
    """A function on the plane takes one vector or two numbers."""
    found = leading_name(name)
    if not found or found[1]:
        return [_broken(given, "only a name can stand before this colon")]
    if name[0].word in spellings.OPERATORS or derivative_of(found[0], known):
        return [_broken(given, f"{spell(name)} has a meaning: claim this in a formula")]
    written, counts = found[0], [len(split(domain, r"\times"))]
    if spell(domain) in (r"\mathbb{R}^{2}", r"\mathbb{R}^{3}"):
        counts.append(int(spell(domain)[-2]))
    if counts[0] > len("xyzuvw"):
        return [_broken(given, "a function has at most six arguments")]
    slots = [((), letter + UNWRITTEN) for letter in "xyzuvw"]
    signatures = (Signature(written.name, tuple(slots[:n]), "," * (n - 1)) for n in counts)
    given = replace(given, kind="function", base=written.base)
    return [replace(given, name=each.key, signature=each) for each in signatures]


def _recursion(given: Given, around: Surroundings) -> Given | None:
    """After w_0, the definition of w_{t+1} is one for all t, unless w_t is a name of its own."""
    written = subject(given.link)
    if not written or bool(written.lower) == is_enclosed(written.upper) or written.primes:
        return None
    letter, *rest = written.lower or written.upper[1:-1] or (Token(""),)
    if not letter.is_letter or texts(tuple(rest)) not in ((), ("+", "1")):
        return None

    def member(*place: Token) -> str:
        script = {"lower": place} if written.lower else {"upper": (Token("("), *place, Token(")"))}
        return replace(written, **script).name  # type: ignore[arg-type]

    earlier = member(letter) if rest else member(letter, Token("-"), Token("1"))
    starts = [n for n in (0, 1) if member(Token(str(n))) in around.known]
    scripts = (t.arguments[0] for t in everywhere(given.link.right) if t.text in ("_", "^"))
    looks_back = any(f"{letter.text}-1" in spell(script) for script in scripts)
    is_taken = earlier in around.known or family_key(written.base) in around.known
    if len(starts) != 1 or is_taken or not (rest or looks_back):
        return None
    recursion = Recursion(letter.text, int(bool(rest)), member(Token(str(starts[0]))), starts[0])
    key = sequence_key(written.base)
    return replace(given, kind="definition", name=key, base=written.base, recursion=recursion)


def _broken(given: Given, message: str) -> Given:
    error = given.link.error or UnreadableError(message, given.link.sign.offset)
    return replace(given, link=replace(given.link, error=error))


def _is_product(left: Tokens, around: Surroundings) -> bool:
    letters = [token.text for token in left if token.is_name]
    return len(letters) > 1 and all(letter in around.known for letter in letters)


def _declaration(given: Given, written: Written, around: Surroundings) -> Given:
    is_law = given.link.sign.text == r"\sim"
    given = replace(given, kind="law" if is_law else "declaration", base=written.base)
    letters, sizes = index_letters(written), axes(given.link.right)
    is_part = ":" in texts(written.lower) or (written.primes and PRIME in around.known)
    is_identity = written.base == "I" and written.lower and len(sizes) == 2
    if not is_law and (is_identity or (is_part and around.is_array(written.base))):
        return replace(given, kind="hypothesis")
    if not are_indices(letters, given.link, around) or (
        not is_law and len(sizes) + len(letters) > 2
    ):
        is_pseudoinverse = texts(written.upper) == ("+",) and written.base in around.known
        if is_pseudoinverse and around.is_array(written.base) and len(sizes) == 2:
            return replace(given, kind="hypothesis")
        whole = around.known.get(written.base)
        is_vector = whole is not None and whole.kind == "declaration" and whole.has_axes
        place = spell(written.lower)
        is_counter = place in around.known and texts(around.known[place].link.right) == (
            r"\mathbb{N}",
        )
        is_entry = is_counter or (place.isdigit() and place != "0")
        if is_vector and is_entry and not sizes and not is_law and not written.upper:
            return replace(given, kind="hypothesis")
        return replace(given, name=written.name)
    name = without_indices(written).name
    if is_law:
        return replace(given, name=name, indices=letters)
    known = around.known.get(name)
    is_defined = known is not None and known.kind == "definition" and bool(known.indices)
    if is_defined or (not sizes and around.is_array(name)):
        return replace(given, kind="hypothesis")
    return replace(given, name=family_key(name), indices=letters)


def _definition(given: Given, around: Surroundings) -> Given:
    left = given.link.left
    given = replace(given, kind="definition")
    if texts(left) in ((GRADIENT,), (ROW_GRADIENTS,)):
        return replace(given, name=left[0].text)
    if left and left[0].text in _CONVENTIONS and len(left) == 3:
        return replace(given, name=_CONVENTIONS[left[0].text])
    written, rest = leading_name(left) or (None, left)
    inside = None
    if texts(rest[:1]) in (("(",), ("[",)) and 0 not in find(rest, ("(", "[")):
        end = closing(rest, 0)
        inside, rest = rest[1:end], rest[end + 1 :]
    entries = (
        index_letters(Written("", lower=rest[0].arguments[0])) if texts(rest) == ("_",) else ()
    )
    if not written or (rest and not entries):
        message = "the left side of := must be a name, such as p, z_i or f(x)"
        return _broken(replace(given, kind="hypothesis"), message)
    if doubt := _taken(written, inside, given.link.right, around):
        return _broken(replace(given, kind="hypothesis"), doubt)
    letters = index_letters(written)
    twice = texts(written.lower)
    other = around.known.get(written.base)
    if twice in (("i", "i"), ("j", "j")) and (not other or other.is_diagonal) and inside is None:
        given, letters = replace(given, is_diagonal=True), twice[:1]
    indices = letters if _defines_each(letters, given.link, around) else ()
    name = without_indices(written).name if indices else written.name
    members = around.known.get(f"{name}~")
    if (
        inside is None
        and members
        and members.kind == "law"
        and members.indices
        and stacks(given, name)
    ):
        name = beside_family(name)
    if inside is None:
        return replace(given, name=name, base=written.base, indices=indices)
    signature = replace(signature_of(name, inside), indices=indices)
    others = (
        g.signature for g in around.known.values() if g.signature and g.signature.name == name
    )
    is_moment = (
        name in (r"\mathbb{E}", r"\mathrm{Var}", r"\mathrm{Cov}") and not signature.parameters
    )
    defined = {name for name, each in around.known.items() if each.kind == "definition"}

    def is_value_of(old: Signature) -> bool:
        own, its = set(signature.parameters), set(old.parameters)
        return (own < its or bool((own - its) & defined)) and bool(old.match(inside))

    if is_moment or any(map(is_value_of, others)):
        message = f"{signature.key} is a value of {name}: write = for a claim or a hypothesis"
        return _broken(replace(given, kind="hypothesis"), message)
    return replace(
        given, name=signature.key, base=written.base, indices=entries, signature=signature
    )


def _is_list(side: Tokens) -> bool:
    """Whether it is a vector or a matrix that is written out."""
    is_tuple = texts(side[:1]) in (("(",), ("[",)) and "," in texts(side)
    return is_tuple or any("matrix" in token.text for token in side[:1])


def _taken(written: Written, arguments: Tokens | None, value: Tokens, around: Surroundings) -> str:
    """Why the left side of := cannot become a name: it has a value already."""
    has_arguments = arguments is not None
    if arguments is not None and (function := derivative_of(written, around.known, arguments)):
        return (
            f"{written.name} is the derivative of {function}: claim it with = in a formula, "
            "and not as a given"
        )
    whole = around.known.get(written.base)
    is_member = spell(written.lower).isdigit() and spell(written.lower) != "0" and not written.upper
    is_written_out = whole and whole.kind == "definition" and _is_list(whole.link.right)
    if (
        is_member
        and whole
        and (whole.indices or is_written_out and spell(value).lstrip("-").isdigit())
        and not has_arguments
        and not _recursion(whole, around)
    ):
        return (
            f"{written.name} has its meaning from {whole.latex}: write cases, or use another name"
        )
    powers = (around.known.get(written.name + each) for each in ("^2", "^{-1}"))
    power = next((each for each in powers if each and each.kind == "definition"), None)
    if power and not has_arguments and written.base not in texts(tuple(everywhere(value))):
        return f"{written.name} may contradict {power.latex}: define only one by the other"
    is_operation = spell(written.upper) in ("2", "-1", "T", r"\top")
    if is_operation and replace(written, upper=()).name in around.known:
        return f"{written.name} has a value already: write = for a claim or a hypothesis"
    return ""


def _defines_each(letters: tuple[str, ...], link: Link, around: Surroundings) -> bool:
    """Whether z_i := ... defines z for every i, as opposed to the one name z_i."""
    if not letters or set(letters) <= link.qualifiers.letters:
        return bool(letters)
    body = tuple(everywhere(link.right))
    summed = {
        below.arguments[0][0].text
        for sign, below in zip(link.right, link.right[1:], strict=False)
        if sign.text in (r"\sum", r"\prod") and below.text == "_" and below.arguments[0]
    }
    taken = (
        {e for e in letters if {e, family_key(e)} & set(around.known)} - around.ranged - set("ijk")
    )
    barred = around.labels | taken | (summed if len(letters) > 1 else set())
    return all(each in texts(body) and each.islower() and each not in barred for each in letters)
