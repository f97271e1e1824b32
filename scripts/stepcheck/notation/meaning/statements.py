"""Relations, properties and the connectives between them."""

from __future__ import annotations

from collections.abc import Iterator

from stepcheck.notation import tree
from stepcheck.notation.errors import AmbiguousError, UnreadableError
from stepcheck.notation.meaning import (
    arithmetic,
    build,
    independence,
    integrals,
    lookup,
    matrices,
    moments,
    problems,
    rounding,
    sequences,
    sets,
    subsets,
    unknowns,
)
from stepcheck.notation.meaning.context import Env
from stepcheck.notation.sizes import SCALAR
from stepcheck.notation.syntax import nodes, spellings
from stepcheck.notation.syntax.nodes import Node
from stepcheck.notation.syntax.phrases import TRAITS
from stepcheck.notation.syntax.queries import (
    free_names,
    name_of,
    ungrouped,
    unsigned,
)
from stepcheck.notation.walk import descendants, free_randoms

Lefts = list[tree.Expr | tree.Problem]
# How the row of an entry that is not 0 compares to its column
_MAY_BE_FILLED: dict[str, tree.Sign] = {
    "diagonal": "=",
    "lower triangular": ">=",
    "upper triangular": "<=",
}


def statement(node: Node, env: Env, lefts: Lefts | None = None) -> tree.Statement:
    """`lefts` collects the left sides that stand outside any implication."""
    lefts = [] if lefts is None else lefts
    with env.step(node):
        match node:
            case nodes.And(parts):
                _refuse_list_of_values(parts)
                return build.all_of([statement(part, env, lefts) for part in parts])
            case nodes.Or(parts):
                return tree.Or(tuple(statement(part, env, lefts) for part in parts))
            case nodes.Connective(left, arrow, right):
                return connected(statement(left, env), arrow, statement(right, env), env)
            case nodes.Compare():
                return _compare(node, env, lefts)
            case nodes.Member():
                return _member(node, env, lefts)
            case nodes.Property("independent" | "i.i.d."):
                return independence.said(node, env)
            case nodes.Distributed():
                equations = moments.moments_of_law(node, env)
                lefts += (each.left for each in equations if isinstance(each, tree.Compare))
                return tree.And(equations)
            case nodes.Property(name, subjects) if name in TRAITS:
                return build.all_of([unknowns.trait(node, each, env) for each in subjects])
            case nodes.Property(name, subjects):
                lefts += (values := [env.value(each) for each in subjects])
                return build.all_of([_property(name, value, env) for value in values])
        raise UnreadableError("a relation is missing here")


def _refuse_list_of_values(parts: tuple[nodes.Statement, ...]) -> None:
    """As in "x = 2, x = 3", which cannot mean that both hold."""
    equations = {e for e in parts if isinstance(e, nodes.Compare) and e.sign == "="}
    names = [name_of(each.left) for each in equations if not free_names(each.right)]
    if any(name and names.count(name) > 1 for name in names):
        raise AmbiguousError(r"these values exclude each other: join them with \lor")


def connected(left: tree.Statement, arrow: str, right: tree.Statement, env: Env) -> tree.Statement:
    if arrow == r"\Leftarrow":
        left, right = right, left
    premises = (left, right) if arrow == r"\iff" else (left,)
    symmetries = [each for premise in premises for each in _symmetries(premise)]
    if symmetries:
        env.context.doubt = "eigenvalues are read only of symmetric matrices: add that given"
    whole = tree.Iff(left, right) if arrow == r"\iff" else tree.Implies(left, right)
    return whole if env.context.learnt.is_other_reading else build.all_of([whole, *symmetries])


def _symmetries(premise: tree.Statement) -> Iterator[tree.Statement]:
    """To a reader, any square matrix has eigenvalues, so naming them does not assume symmetry."""
    parts = build.conjuncts(premise)
    spectra = [[e.matrix for e in descendants(p) if isinstance(e, tree.Eigenvalues)] for p in parts]
    others = [part for part, found in zip(parts, spectra, strict=True) if not found]
    for matrix in dict.fromkeys(each for found in spectra for each in found):
        is_symmetric = tree.Compare(build.transpose(matrix), "=", matrix)
        yield tree.Implies(build.all_of(others), is_symmetric) if others else is_symmetric


def _compare(node: nodes.Compare, env: Env, lefts: Lefts) -> tree.Statement:
    sign = node.sign
    if sign == r"\subseteq":
        return subsets.contained(node, env)
    if sign == "=" and unsigned(node.right) == nodes.Infinity():
        limit = sequences.limit(sequences.as_limit(node.left), env, statement)
        return sequences.diverges(limit, is_up=node.right == nodes.Infinity())
    if sign == "<" and node.right == nodes.Infinity() and env.context.is_given:
        env.value(node.left)
        return tree.And(())  # every value here is finite
    if sign == r"\approx":
        rounded = rounding.rounds(node.left, node.right, env)
        lefts += (each.value for each in build.conjuncts(rounded) if isinstance(each, tree.Rounds))
        return rounded
    for place, (point, other) in enumerate(((node.left, node.right), (node.right, node.left))):
        if sign == "=" and isinstance(solutions := ungrouped(other), nodes.Solutions):
            solved = _solves(ungrouped(point), solutions, env, is_unique=True)
            lefts += _sides(solved)[place]
            return solved
    if {matrices.pair_brackets(node.left), matrices.pair_brackets(node.right)} == {"()", "[]"}:
        raise AmbiguousError("these may be intervals or vectors: use one kind of bracket")
    left, right = integrals.slopes(node, env) or (env.value(node.left), env.value(node.right))
    lefts.append(left)
    if sign == r"\ne" and any(subsets.is_set(e, env) and free_randoms(e) for e in (left, right)):
        raise UnreadableError(r"events are known by their probabilities: write P(...) > 0")
    if sign == "=" and build.number(0) in (left, right):  # dy/dx = 0 says that y is a constant
        vanishing = env.context.vanishing
        vanishing[:] = [each for each in vanishing if each[0] is not left and each[0] is not right]
    left, right = matrices.as_row(node.left, left, right), matrices.as_row(node.right, right, left)
    if sign in spellings.INEQUALITIES - {r"\ne"} and (left.shape, right.shape) != (SCALAR,) * 2:
        return _each_entry(left, sets.SIGNS[sign], right, env)
    left = arithmetic.zero_like(left, right.shape, env)
    right = arithmetic.zero_like(right, left.shape, env)
    env.require_shape(left.shape, right.shape, "the two sides differ in shape")
    if sign in spellings.DEFINITENESS:
        is_turned, is_strict = sign.startswith(r"\prec"), not sign.endswith("eq")
        larger, smaller = (right, left) if is_turned else (left, right)
        is_zero = (node.left if is_turned else node.right) == nodes.Number("0")
        matrix = larger if is_zero else build.minus(larger, smaller)
        if build.is_column(matrix.shape):
            return _each_entry(larger, ">" if is_strict else ">=", smaller, env)
        return _property(f"positive {'' if is_strict else 'semi'}definite", matrix, env)
    is_nonzero = sign == r"\ne" and right == build.number(0)
    if is_nonzero and isinstance(left, tree.MatrixCall) and left.name == "det":
        return tree.Property("invertible", left.argument)
    return tree.Compare(left, sets.SIGNS.get(sign, "="), right)


def _each_entry(left: tree.Expr, sign: tree.Sign, right: tree.Expr, env: Env) -> tree.Statement:
    sides = [side for side in (left, right) if side.shape != SCALAR]
    # A claim that bounds a vector by a number other than 0 has more likely lost a transpose.
    is_bound = bool(env.context.open_givens) or build.number(0) in (left, right)
    if len(sides) == 2 or not is_bound:
        env.require_shape(left.shape, right.shape, "the two sides differ in shape")
    shape = sides[0].shape
    if shape.rows == shape.columns:
        raise AmbiguousError(
            r"of square matrices this may mean definiteness or each entry: write \succ or A_{ij}"
        )
    return build.every_entry(
        env,
        shape,
        lambda i, j: tree.Compare(build.entry(left, i, j), sign, build.entry(right, i, j)),
    )


def _member(node: nodes.Member, env: Env, lefts: Lefts) -> tree.Statement:
    items, domain = node.items, node.domain
    if isinstance(domain, nodes.Solutions) and not node.is_denied:
        point = items[0] if len(items) == 1 else nodes.Tuple(items, is_round=True)
        lefts += _sides(solved := _solves(point, domain, env, is_unique=False))[0]
        return solved
    holds = sets.exclusion if node.is_denied else sets.membership
    lefts += (values := [env.value(item) for item in items])
    said = build.all_of([holds(value, domain, env) for value in values])
    if build.conjuncts(said) or env.context.open_givens:
        return said
    # To lie in ℝ is to have a value.
    return build.all_of([tree.Compare(e, "=", e) for e in values if _may_be_undefined(e)])


def _may_be_undefined(value: tree.Expr) -> bool:
    def is_partial(node: object) -> bool:
        match node:
            case tree.Divide(_, tree.Number(divisor)):
                return divisor == 0
            case tree.Power(_, tree.Number(exponent)):
                return exponent < 0 or exponent.denominator != 1
            case tree.Call(name) | tree.MatrixCall(name):
                return name in ("log", "factorial", "gamma", "asin", "inverse")
        return isinstance(
            node, tree.Divide | tree.Power | tree.Integral | tree.Limit | tree.Optimum
        )

    return any(map(is_partial, descendants(value)))


def _sides(solved: tree.Solves | tree.SameSolutions) -> tuple[Lefts, Lefts]:
    if isinstance(solved, tree.Solves):
        return [*solved.point], [solved.problem]
    return [solved.left], [solved.right]


def _solves(
    point: Node, solutions: nodes.Solutions, env: Env, is_unique: bool
) -> tree.Solves | tree.SameSolutions:
    problem = problems.problem(solutions, env, statement)
    other = problems.problem(point, env, statement) if isinstance(point, nodes.Solutions) else None
    if other:
        values: list[tree.Expr] = list(other.variables)
    else:
        items = point.items if isinstance(point, nodes.Tuple) and problem.variables[1:] else [point]
        values = [env.value(each) for each in items]
    if len(values) != len(problem.variables):
        raise UnreadableError("the two sides have different numbers of variables")
    pairs = list(zip(values, problem.variables, strict=True))
    values = [arithmetic.zero_like(value, variable.shape, env) for value, variable in pairs]
    for value, variable in zip(values, problem.variables, strict=True):
        env.require_shape(value.shape, variable.shape, "the solution and its variable differ")
    if other:
        return tree.SameSolutions(other, problem)
    return tree.Solves(tuple(values), problem, is_unique)


def _property(name: str, value: tree.Expr, env: Env) -> tree.Statement:
    rows, columns = value.shape
    if name.startswith("full"):
        size = columns if "column" in name else rows
        return tree.Compare(tree.MatrixCall("rank", value), "=", build.size_value(size))
    if name == "integer":
        env.require_shape(value.shape, SCALAR, "only a number is an integer")
        return tree.Property("integer", value)
    if name != "diagonal" or not build.is_matrix(value.shape):
        arithmetic.require_square(value, f"only a square matrix is {name}", env)
    flipped, identity = build.transpose(value), lookup.identity(rows)
    match name:
        case "symmetric":
            return tree.Compare(flipped, "=", value)
        case "idempotent":
            return tree.Compare(build.times(value, value), "=", value)
        case "singular":
            return tree.Compare(tree.MatrixCall("det", value), "=", build.number(0))
        case "orthogonal":
            products = (build.times(flipped, value), build.times(value, flipped))
            return tree.And(tuple(tree.Compare(product, "=", identity) for product in products))
        case _ if name in _MAY_BE_FILLED:

            def is_zero_beside(i: tree.Expr, j: tree.Expr) -> tree.Statement:
                is_zero = tree.Compare(build.entry(value, i, j), "=", build.number(0))
                return tree.Or((tree.Compare(i, _MAY_BE_FILLED[name], j), is_zero))

            return build.every_entry(env, value.shape, is_zero_beside)
    return tree.Property(name.replace(" ", "_"), value)  # type: ignore[arg-type]
