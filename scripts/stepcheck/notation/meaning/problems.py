"""Minima and maxima over real variables."""

from __future__ import annotations

import re
from collections.abc import Callable

from stepcheck.notation import tree
from stepcheck.notation.errors import AmbiguousError, NotationError
from stepcheck.notation.meaning import build, indices, lookup, reach, sets
from stepcheck.notation.meaning.context import Env, Span
from stepcheck.notation.scope.givens import Given, links_of
from stepcheck.notation.sizes import ONE, Shape, Size
from stepcheck.notation.syntax import nodes
from stepcheck.notation.syntax.nodes import Node
from stepcheck.notation.syntax.queries import free_names, name_of, used_as_arrays
from stepcheck.notation.syntax.tokens import spell, split

ReadStatement = Callable[[Node, Env], tree.Statement]
_WHOLE_SPACE = re.compile(r"(?:\\mathbb\{R\}(?:\^\{[^{}]*\})?(?:\\times)? *)+")


def problem(
    node: nodes.Extreme | nodes.Solutions, env: Env, statement: ReadStatement
) -> tree.Problem:
    bound = node.binder.bound
    if node.binder.is_implied and len(bound) != 1:
        names = " or over ".join(each.name for each in bound) or "nothing"
        raise AmbiguousError(f"this may be over {names}: write the variable first, as in w : ...")
    variables, inner = [], env
    constraints: list[tree.Statement] = []
    for each in bound:
        domain = each.domain
        if reach.is_index(each.name, node, env) and not domain:
            variable, count, _ = indices.counter(each.name, None, each, env)
            start = int(count not in env.context.learnt.from_zero)
            last = count + Size(start - 1)
            env.context.spans[variable.name] = Span(start, last, inferred=count)
            constraints.append(tree.Compare(variable, ">=", build.number(start)))
            constraints.append(tree.Compare(variable, "<=", build.size_value(last)))
        elif domain:
            if isinstance(domain, nodes.Range) and not reach.is_index(each.name, node, env):
                domain = nodes.Interval(domain.first, domain.last, "[]", offset=domain.offset)
            shape = sets.member_shape(domain, env)
            variable = env.context.fresh(each.name, shape, sets.is_integer(domain))
            constraints.append(sets.membership(variable, domain, env))
        else:
            variable, inherited = like_declared(each, node, env, statement)
            constraints += inherited
        variables.append(variable)
        inner = inner.holding({each.name: variable})
    constraints += [statement(each, inner) for each in node.binder.conditions]
    if not build.conjuncts(build.all_of(constraints)):
        _refuse_lost_domain(node, env)
    objective = inner.number(node.body, "what is minimised or maximised")
    for each, variable in zip(bound, variables, strict=True):
        if not build.occurs(variable, objective):
            lookup.require_whole_name(each.name, env)
        lookup.require_not_built_on(each.name, objective, env, only_if_renamed=True)
        env.varied(each.name, objective)
    kept = build.conjuncts(build.all_of(constraints))
    return tree.Problem(node.operation, tuple(variables), kept, objective)


def _refuse_lost_domain(node: nodes.Extreme | nodes.Solutions, env: Env) -> None:
    """A definition takes the place of f : [0, 1] → ℝ, but a reader minimises over [0, 1]."""
    variables = {each.name for each in node.binder.bound}
    applied = (e for e in node.body.walk() if isinstance(e, nodes.Apply))
    names = {e.key.partition("(")[0] for e in applied if variables & set(map(name_of, e.arguments))}
    for link in (each for latex in env.table.ages if names for each in links_of(latex)):
        name, *domain = split(link.left, ":")
        is_own = link.sign.text == r"\to" and domain and spell(name) in names
        if is_own and not _WHOLE_SPACE.fullmatch(values := spell(domain[0])):
            raise AmbiguousError(rf"this may be over {values} or over all: write the set below it")


def like_declared(
    bound: nodes.Bound, operator: Node, env: Env, statement: ReadStatement
) -> tuple[tree.Symbol, list[tree.Statement]]:
    """A variable ranges over the set of its declaration, within bounds such as \\sigma > 0."""
    name, table = bound.name, env.table
    if not env.is_taken(name) and _may_be_vector(name, operator, env):
        length = env.unknown(bound, f"the length of {name}", rf"{name} \in \mathbb{{R}}^d")
        return env.context.fresh(name, Shape(length, ONE)), []
    if not env.is_taken(name) and not used_as_arrays({name}, operator):
        return env.context.fresh(name), []
    declared = lookup.whole(name, bound, env)
    is_integer = isinstance(declared, tree.Symbol) and declared.integer
    variable = env.context.fresh(name, declared.shape, is_integer)
    inner, constraints = env.root(name).holding({name: variable}), []
    for given in table.givens:
        if given.kind == "declaration" and given.name == name:
            if not isinstance(domain := table.syntax(given), nodes.Solutions):
                constraints.append(sets.membership(variable, domain, inner))
        elif given.kind == "hypothesis":
            for bound_node in _bounds(given, name, env):
                env.context.used.add(given)
                constraints.append(statement(bound_node, inner))
    return variable, constraints


def _may_be_vector(name: str, operator: Node, env: Env) -> bool:
    """As the w of |Xw - y| or of f(w) for an f on R^d is, whose length its use then shows."""

    def takes_vectors(key: str) -> bool:
        given = env.table.entries[key][0]
        parameters = set(given.parameters)
        is_unknown = given.kind == "function"
        return given.has_axes if is_unknown else used_as_arrays(parameters, env.table.syntax(given))

    variable, is_in_array = nodes.Name(name), used_as_arrays({name}, operator)
    return name.islower() and any(
        (isinstance(node, nodes.Product) and is_in_array and variable in node.factors[1:])
        or (
            isinstance(node, nodes.Apply)
            and node.arguments == (variable,)
            and takes_vectors(node.key)
        )
        for node in operator.walk()
    )


def _bounds(given: Given, name: str, env: Env) -> list[Node]:
    """The parts of a hypothesis that compare the name with a constant."""
    try:
        node = env.table.syntax(given)
    except NotationError:
        return []
    return [
        part
        for part in (node.parts if isinstance(node, nodes.And) else (node,))
        if isinstance(part, nodes.Compare)
        and part.sign != "="
        and nodes.Name(name) in (part.left, part.right)
        and free_names(part) == {name}
        and not given.link.qualifiers.conditions
    ]
