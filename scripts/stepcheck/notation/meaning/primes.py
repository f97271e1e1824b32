"""A prime that is no part of a name: a transpose, a complement or a bracket's derivative."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from stepcheck.notation import tree
from stepcheck.notation.errors import AmbiguousError
from stepcheck.notation.meaning import subsets, unknowns
from stepcheck.notation.meaning.context import Env, Restart, rule
from stepcheck.notation.scope.givens import PRIME
from stepcheck.notation.sizes import SCALAR, Shape
from stepcheck.notation.syntax import nodes
from stepcheck.notation.syntax.atoms import undeclared
from stepcheck.notation.syntax.nodes import Node
from stepcheck.notation.syntax.queries import free_names


def notice_transposes(factors: Sequence[Node], env: Env) -> None:
    """In x'Ax the shapes fit only with a transpose. The claim's other primes are then the same."""

    def is_prime(node: Node) -> bool:
        return isinstance(node, nodes.Prime) and not env.is_taken(node.name)

    def shapes(node: Node) -> tuple[Shape, Shape]:
        """Without a transpose, and with one."""
        plain = env.value(node.children[0] if is_prime(node) else node).shape
        return plain, Shape(*plain[::-1]) if is_prime(node) else plain

    if env.context.learnt.primes_transpose or env.table.find(PRIME, "definition"):
        return
    for pair in (each for each in pairwise(factors) if any(map(is_prime, each))):
        (left, turned_left), (right, turned_right) = map(shapes, pair)
        fits_only_so = left.columns != right.rows and turned_left.columns == turned_right.rows
        if fits_only_so and SCALAR not in (left, right):
            env.context.learnt.primes_transpose = True
            raise Restart


def _prime(node: nodes.Prime, env: Env) -> tree.Expr:
    if node.name and env.is_taken(node.name):
        return env.value(nodes.Name(node.name, offset=node.offset))
    convention = env.table.find(PRIME, "definition")
    if convention or env.context.learnt.primes_transpose:
        value = env.value(nodes.Transpose(node.operand, False, offset=node.offset))
        env.context.used.update(filter(None, [convention]))
        if value.shape != SCALAR or any(isinstance(e, nodes.Prime) for e in node.operand.walk()):
            return value
    if node.name and subsets.is_set(value := env.value(node.operand), env):
        return subsets.complement(value, env)
    if node.name:
        error = undeclared(node.name, node.offset)
        raise type(error)(f"{error.message} For a transpose, add the given A' := A^T", node.offset)
    names = free_names(node.operand)
    unknown = {e for e in names if unknowns.declaration_of(nodes.Name(e), env)}
    variables = (names - unknown) & set("tuvxyz") | (
        env.context.learnt.variables if unknown else set()
    )
    if len(variables) != 1 or env.value(variable := nodes.Name(min(variables))).shape != SCALAR:
        raise AmbiguousError(
            r"this prime may be a transpose or a derivative: add the given A' := A^T, "
            r"or write \frac{d}{dx}"
        )
    env.context.primed.add(variable.name)
    inner = env.table.find(variable.name, "definition")
    others = env.context.primed | (env.table.mentions(inner) & set("tuvxyz") if inner else set())
    if len(others) > 1:
        raise AmbiguousError(
            rf"this prime may be by {' or by '.join(sorted(others))}: write \frac{{d}}{{dx}}"
        )
    return env.value(nodes.Derivative(node.operand, (variable,), offset=node.offset))


RULES = [rule(nodes.Prime, _prime)]
