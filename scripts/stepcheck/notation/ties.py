"""Under a derivative or a mean, a symbol is constant only if nothing ties it to what varies.

Only := makes one symbol follow another. So where a hypothesis, a premise or an arg min suggests
that one does, the claim is refused.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from stepcheck.notation import tree
from stepcheck.notation.errors import AmbiguousError
from stepcheck.notation.meaning.context import Context, Variation
from stepcheck.notation.printer import to_latex
from stepcheck.notation.scope.givens import family_key
from stepcheck.notation.sizes import SCALAR, Size
from stepcheck.notation.syntax.names import as_name
from stepcheck.notation.syntax.scanner import scan
from stepcheck.notation.syntax.tokens import texts
from stepcheck.notation.walk import descendants, free_randoms, free_symbols, symbols_in, unwrapped


class _Tie(NamedTuple):
    relation: tree.Statement
    is_indexed: bool  # it holds for each index, so that it speaks of whole vectors


def require_untied(goal: tree.Statement, said: Sequence[tree.Statement], context: Context) -> None:
    """`said` holds the givens, other than laws, and the conditions of the claim."""
    ties = [tie for each in (*said, *_premises(goal)) for tie in _relations(each, False)]
    is_stationary = any(map(_sets_derivative_to_zero, descendants((goal, *said))))
    for variation in context.variations:
        _require_no_label(variation)
        if variation.is_limit:
            _require_free_to_move(variation, ties)
        if ties:
            _require_fixed(variation, ties, is_stationary)
    for name in sorted(context.averaged):
        accent, _, base = name.removesuffix("}").partition("{")
        is_of_random = any(map(context.table.is_random, (base, family_key(base))))
        if accent in (r"\bar", r"\hat") and is_of_random and not context.table.is_random(name):
            raise AmbiguousError(f"{name} may be a constant or follow {base}: define it with :=")
    if context.averaged:
        _require_not_random(ties, context)
    require_no_refusal(context)


def require_no_refusal(context: Context) -> None:
    if refusal := context.refusal or next((advice for _, advice in context.vanishing), ""):
        raise AmbiguousError(refusal)


def _premises(goal: tree.Statement) -> Iterator[tree.Statement]:
    for node in descendants(goal):
        if isinstance(node, tree.Implies):
            yield node.premise
        elif isinstance(node, tree.Iff):
            yield from (node.left, node.right)


def _relations(statement: tree.Statement, is_indexed: bool) -> Iterator[_Tie]:
    match statement:
        case tree.And(parts) | tree.Or(parts):
            yield from (tie for part in parts for tie in _relations(part, is_indexed))
        case tree.Every(body=inner):
            yield from _relations(inner, True)
        case tree.Implies(conclusion=inner) | tree.Surely(inner):
            yield from _relations(inner, is_indexed)
        case (
            tree.Iff() | tree.ForAll() | tree.Trait() | tree.Independent() | tree.IndependentRows()
        ):
            pass
        case _:
            yield _Tie(statement, is_indexed)


def _name(symbol: tree.Symbol) -> str:
    return symbol.name.removesuffix(r"_{\cdot}")


def _names(root: object) -> set[str]:
    """The free symbols, and the defined names, since a derivative may be by one of those."""
    defined = (node.latex for node in descendants(root) if isinstance(node, tree.Named))
    return {*map(_name, free_symbols(root)), *defined}


def _randoms(root: object) -> set[str]:
    return {node.name for node in descendants(root) if isinstance(node, tree.Random)}


def _subject(side: tree.Expr) -> str:
    """The name of a side that is only a symbol or an entry of one."""
    whole = side.matrix if isinstance(side, tree.Entry) else side
    return _name(whole) if isinstance(whole, tree.Symbol) else ""


def _has_derivative(root: object) -> bool:
    return any(isinstance(node, tree.Derivative) for node in descendants(root))


def _sets_derivative_to_zero(node: object) -> bool:
    def is_zero(side: tree.Expr) -> bool:
        entry = side.body if isinstance(side, tree.Table) else side
        return isinstance(entry, tree.Number) and entry.value == 0

    match node:
        case tree.Compare(left, "=", right):
            return (is_zero(left) or is_zero(right)) and _has_derivative(node)
    return False


def _occurs(variation: Variation) -> bool:
    return any(s.name.partition("#")[0] == variation.name for s in symbols_in(variation.body))


def _require_no_label(variation: Variation) -> None:
    """p_θ says that it changes with θ. Beside x itself, σ_x is a constant but for a derivative."""
    if variation.is_derivative or variation.is_limit or not _occurs(variation):
        for symbol in free_symbols(variation.body):
            written = as_name(scan(symbol.name).tokens)
            script = texts((*written.lower, *written.upper)) if written else ()
            if script == (variation.name,) or (variation.is_limit and variation.name in script):
                raise AmbiguousError(
                    f"{symbol.name} may be a constant or change with {variation.name}: "
                    f"define it with {symbol.name} := and a formula, or use another name"
                )


def _require_free_to_move(variation: Variation, ties: list[_Tie]) -> None:
    """With np = 1 or p < 1/n, a limit in n cannot leave p where it is."""
    inside = {*map(_name, free_symbols(variation.body)), *_randoms(variation.body)}
    for relation, _ in ties:
        is_equation = isinstance(relation, tree.Compare) and relation.sign == "="
        tied = {_name(each) for each in free_symbols(relation) if is_equation or not each.integer}
        if variation.name in _names(relation) and (both := inside & (tied | _randoms(relation))):
            raise AmbiguousError(
                f"{min(both)} may be held fixed here or follow {variation.name} as in "
                f"{to_latex(relation)}: define it with := and a formula, or use another name"
            )


def _require_fixed(variation: Variation, ties: list[_Tie], is_stationary: bool) -> None:
    inside = symbols_in(variation.body)
    occurs = _occurs(variation)
    # An equation such as X^T X w = X^T y only picks the point at which a derivative is 0.
    is_strict = variation.is_integral or variation.is_derivative and not (occurs and is_stationary)
    may_be_point = not variation.is_integral and (occurs or not variation.is_derivative)
    for relation, _ in ties:
        randoms = _randoms(relation) & _randoms(variation.body)
        if randoms and variation.name in _names(relation):
            raise AmbiguousError(
                f"the law of {min(randoms)} may be held fixed here or follow {variation.name}: "
                "use another name here"
            )
    points = (_point(tie, variation.name) for tie in ties)
    moved: dict[str, tree.Statement | None] = dict.fromkeys((variation.name, *filter(None, points)))
    while new := {
        name: tie.relation
        for tie in ties
        for name in _followers(tie, set(moved), is_strict, may_be_point)
        if name not in moved
    }:
        moved |= new
    for name in map(_name, inside):
        if reason := moved.get(name):
            raise AmbiguousError(
                f"{name} may be held fixed here or follow {variation.name} as in "
                f"{to_latex(reason)}: define it with {name} := and a formula, or use another name"
            )


def _point(tie: _Tie, variable: str) -> str:
    """The a of x = a. It stays fixed, but what is tied to it may be meant to follow x."""
    match tie.relation:
        case tree.Compare(left, "=", right) if _subject(left) == variable:
            return _subject(right)
    return ""


def _followers(tie: _Tie, moved: set[str], is_strict: bool, may_be_point: bool) -> set[str]:
    """The symbols that the relation may make functions of those that move."""
    match tie.relation:
        case tree.Solves(point, problem) if moved & _names(problem):
            return {_subject(each) for each in point} - {""}
        case tree.Compare(left, "=", right) if moved & _names((left, right)):
            if _has_derivative((left, right)):
                return set()
            if _subject(left) in moved and may_be_point:
                return set()
            is_constraint = isinstance(left, tree.Add) and not free_symbols(right)  # as p + q = 1
            if not is_strict and not (is_constraint and right != tree.Number(Fraction(0))):
                return {_subject(left)} - {""}
            has_index = tie.is_indexed or any(
                isinstance(unwrapped(side), tree.Entry) for side in (left, right)
            )
            return {_subject(left), _subject(right)} - {""} | {
                _name(symbol)
                for symbol in free_symbols((left, right))
                if not (symbol.integer and symbol.shape == SCALAR)
                and (symbol.shape == left.shape or has_index or not may_be_point)
            }
    return set()


def _require_not_random(ties: list[_Tie], context: Context) -> None:
    """A mean follows the laws alone, so it would pass over y = x + noise or x > 0."""
    table = context.table
    sizes = (node for node in descendants(tuple(ties)) if isinstance(node, Size))
    counts = {name for size in sizes for name, _ in size.terms}
    for relation, _ in ties:
        _require_both_sides_random(relation, counts)
    linked = [({*map(_name, free_symbols(r)), *_randoms(r)} - counts, r) for r, _ in ties]
    reached = {name for names, _ in linked for name in names if table.find(name, "law")}
    while touching := [each for each in linked if each[0] & reached]:
        for names, relation in touching:
            linked.remove((names, relation))
            if isinstance(relation, tree.Solves):  # which says nothing of its other symbols
                names = {_subject(each) for each in relation.point}
            if names & context.averaged:
                raise AmbiguousError(
                    f"{to_latex(relation)} may hold for one draw or change this expectation: "
                    r"define with := and a formula, or write the condition after \mid"
                )
            reached |= names


def _require_both_sides_random(relation: tree.Statement, counts: set[str]) -> None:
    """After y = x + noise, a y that is declared as a number would make the noise a constant."""
    if isinstance(relation, tree.Compare) and relation.sign == "=" and free_randoms(relation):
        sides = relation.left, relation.right
        if any(isinstance(unwrapped(side), tree.Mean) and free_randoms(side) for side in sides):
            return  # a conditional moment may well be constant
        plain = (side for side in sides if not free_randoms(side))
        if names := {_name(each) for side in plain for each in free_symbols(side)} - counts:
            raise AmbiguousError(
                f"only one side of {to_latex(relation)} is random: define {min(names)} with :=, "
                "or say that it is a random variable"
            )
