"""What a given or a step says, with its qualifiers, as a statement."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

from stepcheck.notation import tree
from stepcheck.notation.errors import AmbiguousError, UnreadableError
from stepcheck.notation.meaning import (
    build,
    derivatives,
    independence,
    indices,
    laws,
    lookup,
    matrices,
    moments,
    rounding,
    sequences,
    sets,
    unknowns,
)
from stepcheck.notation.meaning.context import Env
from stepcheck.notation.meaning.statements import Lefts, connected, statement
from stepcheck.notation.scope.givens import GRADIENT, MATRIX_BARS, MATRIX_NORM, PRIME, Given
from stepcheck.notation.scope.sayings import ROW_GRADIENTS
from stepcheck.notation.sizes import SCALAR, Size
from stepcheck.notation.syntax import nodes
from stepcheck.notation.syntax.chains import as_chain
from stepcheck.notation.syntax.links import Link
from stepcheck.notation.syntax.names import as_name
from stepcheck.notation.syntax.nodes import Node
from stepcheck.notation.syntax.parser import Parser
from stepcheck.notation.syntax.queries import bound_names, free_names
from stepcheck.notation.syntax.tokens import spell, split
from stepcheck.notation.walk import descendants, free_randoms


class Goal(NamedTuple):
    claimed: tree.Statement
    assumed: list[tree.Statement]  # the conditions that follow it in its formula
    lefts: Lefts


def hypothesis(given: Given, env: Env) -> tree.Statement:
    return moments.surely(_of_one_outcome(given, replace(env, path=given.latex)))


def _of_one_outcome(given: Given, env: Env) -> tree.Statement:
    table = env.table
    if given.kind in ("definition", "range"):
        return tree.And(())
    if given.kind == "function":
        return unknowns.values_lie_in_codomain(given, env)
    subject = lookup.whole(given.name, Node(), env) if given.name else None
    with env.context.inside(given, None):
        if subject is None or isinstance(table.syntax(given), nodes.Solutions):
            node = table.statement(given)
            independence.require_no_correlation(node, env)
            match node:
                case nodes.Compare(a, r"\approx", b) if not any(map(rounding.is_printed, (a, b))):
                    # "Roughly equal" says nothing that a proof could use, but its shapes must fit.
                    for_all_indices(given.link, replace(node, sign="="), env)
                    return tree.And(())
            is_positive = isinstance(node, nodes.Compare) and node.sign in (">", r"\ne")
            with moments.masses_if(is_positive and node.children[1] == nodes.Number("0"), env):
                return for_all_indices(given.link, node, env)
        if given.kind == "law":
            return laws.support(subject, laws.law_of(given, env.root(given.name)), env)
        domain = table.syntax(given)
        if not given.indices:
            return sets.membership(subject, domain, env)
        if given.link.left and given.link.qualifiers.conditions:
            raise UnreadableError("a declaration cannot have a condition")
        if isinstance(domain, nodes.Without) and given.has_axes:
            raise UnreadableError("declare the vectors, and exclude values in a given of its own")
        domain = domain.domain or domain if isinstance(domain, nodes.Chance) else domain
        entries = domain.entries if isinstance(domain, nodes.Arrays) else domain
        return build.every_entry(
            env,
            subject.shape,
            lambda i, j: sets.membership(build.entry(subject, i, j), entries, env),
        )


def _conditions(link: Link, env: Env) -> list[nodes.Statement]:
    vocabulary = env.table.vocabulary
    return [Parser(each, vocabulary).parse_statement(each) for each in link.qualifiers.conditions]


def for_all_indices(link: Link, node: nodes.Statement, env: Env) -> tree.Statement:
    """An undeclared subscript letter makes a hypothesis hold for every index."""
    premises = _conditions(link, env)
    everything = nodes.And((node, *premises))
    letters = lookup.loose_letters(everything, env)
    subscripts = free_names(everything, only_indices=True)
    ranges = {each.letter: indices.range_node(each, env) for each in link.qualifiers.ranges}
    if link.qualifiers.letters - subscripts - set(ranges):
        return _for_all_values(link, node, env)
    unknowns.require_no_definition(node, env)
    counters = {
        letter: indices.counter(letter, ranges.get(letter), node, env)
        for letter in sorted(letters | link.qualifiers.letters)
    }
    inner = env.binding({letter: value for letter, (_, _, value) in counters.items()})
    body = statement(node, inner)
    if premises:
        body = tree.Implies(build.all_of([statement(each, inner) for each in premises]), body)
    for index, count, _ in reversed(counters.values()):
        if not build.is_surely_positive(count) and not indices.is_unknown(count):
            # A size is at least 1, and this range may be empty.
            body = tree.Implies(tree.Compare(index, "<=", build.size_value(count)), body)
            count = Size(max(count.constant, 0), tuple(term for term in count.terms if term[1] > 0))
        body = tree.Every(index, count, body) if build.conjuncts(body) else body
    return body


def _for_all_values(link: Link, node: nodes.Statement, env: Env) -> tree.Statement:
    """What holds of an unknown function everywhere."""
    premises = _conditions(link, env)
    domains = {i: e.domain for e in premises if isinstance(e, nodes.Member) for i in e.items}
    subjects = (split(as_chain(each).sides[0], ",") for each in link.qualifiers.universal)
    variables = {}
    for name in (written.name for items in subjects for written in map(as_name, items) if written):
        declared = lookup.current(name, node, env) if env.is_taken(name) else None
        domain = domains.get(nodes.Name(name))
        shape = sets.member_shape(domain, env) if domain else declared.shape if declared else SCALAR
        if declared and not domain and env.table.find(name, "declaration"):
            own = env.table.syntax(env.table.entries[name][0])
            premises.append(nodes.Member((nodes.Name(name),), own))
        variables[name] = env.context.fresh(name, shape, bool(domain and sets.is_integer(domain)))
    inner = env.holding(variables)
    body = statement(node, inner)
    if not env.context.is_given or not any(isinstance(e, tree.Apply) for e in descendants(body)):
        raise UnreadableError(
            'a given can say "for all" only of indices, and of the arguments of unknown functions'
        )
    where = build.all_of([statement(each, inner) for each in premises])
    body = tree.Implies(where, body) if build.conjuncts(where) else body
    return tree.ForAll(tuple(variables.values()), body)


def check_definition(given: Given, env: Env) -> None:
    """Read as much of a definition as can be read before it is used."""
    if given.name in (PRIME, ROW_GRADIENTS):
        return
    if given.name == GRADIENT:
        derivatives.gradient_convention(given.link.right, env)
    elif given.name in (MATRIX_NORM, MATRIX_BARS):
        matrices.convention_of(given, env)
    elif given.recursion:
        sequences.member(given, build.number(given.recursion.first + 1), env)
    elif given.signature:
        signature = given.signature
        lookup.only(given.name, "definition", env)
        env.table.syntax(given)
        if all(map(env.is_taken, signature.parameters)):
            call = lookup.at_parameters(signature, 0)
            replace(env, loose=frozenset(signature.indices)).value(call)
    elif given.indices:
        letters = nodes.Subscripts(tuple(map(nodes.Name, given.indices * (1 + given.is_diagonal))))
        counters = {each: indices.counter(each, None, letters, env)[2] for each in given.indices}
        env.binding(counters).value(nodes.Index(nodes.Name(given.name), letters))
    else:
        lookup.refuse_entry_of_vector(given.name, lookup.whole(given.name, Node(), env), env)


def goal(link: Link, node: nodes.Statement, env: Env) -> Goal:
    is_plain = not (link.qualifiers.premises or link.qualifiers.conditions)
    is_equation = is_plain and isinstance(node, nodes.Compare) and node.sign == "="
    with moments.masses_if(is_equation, env):
        claimed, assumed, lefts = _goal_of_one_outcome(link, node, env)
    if not is_equation:
        _require_discrete(link, env)
    if free_randoms(claimed) and (drawn := [each for each in assumed if free_randoms(each)]):
        claimed, lefts = tree.Implies(build.all_of(drawn), claimed), []
        assumed = [each for each in assumed if each not in drawn]
    lefts = [tree.Mean(e) if isinstance(e, tree.Expr) and free_randoms(e) else e for e in lefts]
    lefts = [each for each in lefts if not free_randoms(each)]
    return Goal(moments.surely(claimed), list(map(moments.surely, assumed)), lefts)


def _require_discrete(link: Link, env: Env) -> None:
    """A distribution is read as finite, but p(x) ≤ 1 is false of a density."""
    used = env.context.used
    if env.table.vocabulary.distributions.isdisjoint(given.name for given in used):
        return
    said = " ".join((spell(link.tokens), *(given.latex for given in used)))
    if not re.search(r"\\sum|discrete|mass", said):
        raise AmbiguousError('this may be a density: add "discrete" to its given', link.sign.offset)


def _goal_of_one_outcome(link: Link, node: nodes.Statement, env: Env) -> Goal:
    letters, own = link.qualifiers.letters, link.qualifiers.premises
    premises = [(each, each.parse(env.table.vocabulary)) for each in own]
    if isinstance(node, nodes.Connective) and node.arrow != r"\Rightarrow" and letters:
        left, right = node.left, node.right
        if letters <= free_names(right, only_indices=True) - free_names(left):
            # In "x = 0 iff x_i = 0 for all i", the last words belong to the right side.
            premise = statement(left, replace(env, loose=lookup.loose_letters(left, env)))
            everywhere = for_all_indices(link, right, env)
            return Goal(connected(premise, node.arrow, everywhere, env), [], [])
        if only_right := letters & free_names(right) - free_names(left):
            raise AmbiguousError(
                f'"for all {min(only_right)}" may belong to the whole or to the right side: '
                "write each direction by itself",
                link.sign.offset,
            )
    conditions = _conditions(link, env)
    _require_free(conditions, node)
    open_ = [said for each, said in premises if not each.qualifiers.letters]
    env = replace(env, loose=lookup.loose_letters(nodes.And((node, *conditions, *open_)), env))
    for bounds in link.qualifiers.ranges:
        if bounds.letter in env.table.entries:
            message = f"{bounds.letter} is declared and also given a range here: use another letter"
            raise AmbiguousError(message, link.sign.offset)
        index = indices.free_index(bounds.letter, indices.range_node(bounds, env), node, env)
        env = env.binding({bounds.letter: index})
    lefts: Lefts = []
    claimed = statement(node, env, lefts)
    assumed = [statement(condition, env) for condition in conditions]
    if not premises:
        return Goal(claimed, assumed, lefts)
    before = [_premise(each, said, replace(env, path="before")) for each, said in premises]
    return Goal(tree.Implies(build.all_of(before), claimed), assumed, [])


def _premise(link: Link, node: nodes.Statement, env: Env) -> tree.Statement:
    if link.qualifiers.letters:
        return for_all_indices(link, node, env)
    said, conditions = statement(node, env), [statement(e, env) for e in _conditions(link, env)]
    return tree.Implies(build.all_of(conditions), said) if conditions else said


def _require_free(conditions: list[nodes.Statement], node: Node) -> None:
    """A condition after the formula does not reach a variable that a sum or a minimum binds."""
    named = {name for condition in conditions for name in free_names(condition)}
    for operator in node.walk():
        bound = bound_names(operator) & named
        if isinstance(operator, nodes.Reduce):
            bound -= free_names(node)
        if bound:
            raise AmbiguousError(
                f"the condition on {min(bound)} may restrict the operator over it or not: "
                r"write it below that operator, as in \min_{w : \|w\| = 1}",
                operator.offset,
            )
