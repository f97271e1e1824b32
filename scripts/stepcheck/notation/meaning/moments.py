"""Expectations, and the variances and probabilities that are written with them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction

from stepcheck.frozen import Frozen
from stepcheck.notation import tree
from stepcheck.notation.errors import AmbiguousError, UnreadableError
from stepcheck.notation.meaning import build, independence, laws, lookup, sets, subsets
from stepcheck.notation.meaning.context import Env, Restart, rule
from stepcheck.notation.meaning.independence import Drawn
from stepcheck.notation.printer import to_latex
from stepcheck.notation.scope.givens import UNWRITTEN, family_key
from stepcheck.notation.sizes import ONE, SCALAR, Shape
from stepcheck.notation.syntax import nodes
from stepcheck.notation.syntax.nodes import Node
from stepcheck.notation.syntax.queries import free_names, name_of
from stepcheck.notation.walk import descendants, free_randoms, free_symbols, substitute, symbols_in

Laws = dict[tree.Symbol, laws.AnyLaw]


class _Averaging(Frozen):
    """Over which random variables one sign averages."""

    env: Env
    only: tuple[Drawn, ...] | None = None  # those below the sign; None for all
    fixed: tuple[tree.Expr, ...] = ()  # what stands after the bar

    def law(self, symbol: Drawn) -> laws.AnyLaw | None:
        given = self.env.table.find(symbol.name, "law")
        if given is None:
            return self.env.context.laws.get(symbol)
        with self.env.context.inside(given, None):
            return laws.law_of(given, lookup.inside_definition(given, self.env, given.name))

    def ancestry(self, root: object, stop: tuple[tree.Expr, ...] = ()) -> Laws:
        """The variables with a law in a tree and in their laws, each after those that it needs."""
        found: Laws = {}
        for symbol in symbols_in(root):
            if symbol not in stop and symbol not in found and (law := self.law(symbol)):
                found |= self.ancestry(law, stop) | {symbol: law}
        return found

    def drawn(self, root: object) -> list[Drawn]:
        """All that is random in a tree, and in the laws of that."""
        found = self.ancestry(root)
        return [*found, *free_randoms((root, *found.values()))]

    def mean(self, body: tree.Expr) -> tree.Expr:
        context, found = self.env.context, self.ancestry(body, self.fixed)
        bound = [symbol for symbol in found if self.only is None or symbol in self.only]
        randoms = self._randoms((body, *(found[symbol] for symbol in bound)))
        inside: list[Drawn] = [*symbols_in((body, *found.values())), *found, *randoms]
        context.averaged.update(each.name for each in inside)
        fixed: list[Drawn] = [
            *(e for e in self.fixed if isinstance(e, tree.Symbol)),
            *free_randoms(self.fixed),
        ]
        for kept in fixed + [symbol for symbol in found if symbol not in bound]:
            if parents := [e for e in self.drawn(self.law(kept)) if e in (*bound, *randoms)]:
                raise UnreadableError(
                    f"the law of {kept.name} depends on {parents[0].name.partition('#')[0]}, "
                    f"so {kept.name} cannot be held fixed while that varies"
                )
        others = [e for e in self.drawn(body) if self.only is not None and e not in self.only]
        independence.require(
            body,
            [*bound, *randoms],
            [*fixed, *others],
            lambda each: self.drawn(self.law(each)),
            self.env,
        )
        givens = (self.env.table.find(symbol.name, "law") for symbol in bound)
        context.independent.update(each for each in givens if each and each.indices)
        for symbol in reversed(bound):
            body = laws.mean_over(symbol, found[symbol], body, self.env)
        names = {s: context.fresh(s.name.partition("#")[0], s.shape, s.integer) for s in bound}
        build.require_small(body, context)
        body = substitute(body, names)
        return tree.Mean(body, tuple(filter(free_randoms, self.fixed))) if randoms else body

    def _randoms(self, root: object) -> list[tree.Random]:
        """Those without a law that vary."""
        randoms = [each for each in free_randoms(root) if each not in self.fixed]
        chosen = [each for each in randoms if self.only is None or each in self.only]
        if chosen and chosen != randoms:
            raise AmbiguousError(
                r"the other variables may be known or be averaged too: write them after \mid, or "
                "leave out the subscript"
            )
        return chosen

    def covariance(self, values: list[tree.Expr], weight: tree.Expr | None = None) -> tree.Expr:
        for value in values:
            why = "a variance takes numbers or vectors"
            self.env.require_shape(value.shape, Shape(value.shape.rows, ONE), why)
        centred = [build.minus(value, self.given(weight, value)) for value in values]
        if len(centred) == 1 and centred[0].shape == SCALAR:
            return self.given(weight, build.power(centred[0], 2))
        return self.given(weight, build.times(centred[0], build.transpose(centred[-1])))

    def given(self, event: tree.Expr | None, body: tree.Expr) -> tree.Expr:
        if event is None:
            return self.mean(body)
        return tree.Divide(self.mean(build.times(event, body)), self.mean(event))


def is_drawn(value: tree.Expr, env: Env) -> bool:
    has_law = (e in env.context.laws or env.table.is_random(e.name) for e in symbols_in(value))
    return any(has_law) or bool(free_randoms(value))


def _statistic(node: nodes.Statistic, env: Env) -> tree.Expr:
    # Inside a definition such as \mu := E[x], x is the random variable whatever x is outside.
    released = [n for n in env.held if env.table.is_random(n) and n not in env.parameters]
    if released:
        env = replace(
            env, held={n: v for n, v in env.held.items() if n not in released}, expanded={}
        )
    for variable in node.over:
        if law_node := variable.law:
            law = laws.law(variable.name, law_node, env)
            symbol = env.context.fresh(variable.name, laws.shape_of(law), sets.is_integer(law_node))
            env.context.laws[symbol], env = law, env.holding({variable.name: symbol})
    if node.name == "Pr":
        node, env = _at_values(node, env)
    averaging = _Averaging(env)
    if node.over and not _is_parameter(node, averaging):
        averaging = replace(averaging, only=tuple(_random(each, averaging) for each in node.over))
    events = [each for each in node.conditions if _is_event(each, env)]
    fixed = [v for each in node.conditions if each not in events for v in _fixed(each, averaging)]
    averaging = replace(averaging, fixed=tuple(fixed))
    weight = _event(events, averaging) if events else None
    if node.name == "Pr":
        return averaging.given(weight, _event(list(node.arguments), averaging))
    if len(node.arguments) not in {"Cov": (1, 2), "Corr": (2,)}.get(node.name, (1,)):
        raise UnreadableError(f"{node.name} has the wrong number of arguments")
    values = [env.value(each) for each in node.arguments]
    for value in values if node.name in ("Corr", "SD") else ():
        env.require_shape(value.shape, SCALAR, f"{node.name} takes numbers")
    known = {name for each in node.conditions for name in free_names(each)}
    pairs = zip(values, node.arguments, strict=True)
    _require_chance([value for value, e in pairs if not known & free_names(e)], averaging)
    if node.name == "E":
        return averaging.given(weight, values[0])
    if node.name == "SD":
        return build.power(averaging.covariance(values, weight), Fraction(1, 2))
    if node.name != "Corr":
        return averaging.covariance(values, weight)
    spreads = (build.power(averaging.covariance([e], weight), Fraction(1, 2)) for e in values)
    return tree.Divide(averaging.covariance(values, weight), build.times(*spreads))


def _at_values(node: nodes.Statistic, env: Env) -> tuple[nodes.Statistic, Env]:
    """p(x | y) is read as the probability of one value of x, given one of y."""
    learnt = env.context.learnt
    names = (each for each in node.children if env.table.is_random(name_of(each)))
    variables = {
        each: value
        for each in names
        if isinstance(value := env.value(each), tree.Random) and not value.is_event
    }
    if not learnt.has_masses and variables.keys() & node.arguments:
        learnt.has_masses = True
        raise Restart
    if not (learnt.has_masses and variables):
        return node, env
    if not env.context.allows_masses:
        raise UnreadableError(
            "a density that nothing defines can stand only in an equation, or in a given "
            "such as p(y) > 0: define it with :="
        )
    events, one = {}, build.number(1)
    for each, variable in variables.items():
        # For such equations, a vector's first entry is as good as all of it.
        drawn = tree.Compare(
            build.entry(variable, one, one), "=", tree.Symbol(f"{variable.name}_*")
        )
        events[name_of(each) + UNWRITTEN] = subsets.as_set(build.indicator(drawn), env)
    children = [nodes.Name(name_of(e) + UNWRITTEN) if e in variables else e for e in node.children]
    return node.with_children(children), env.binding(events)


@contextmanager
def masses_if(is_allowed: bool, env: Env) -> Iterator[None]:
    """Only an equation that holds for probabilities holds for densities too."""
    env.context.allows_masses = is_allowed
    yield
    env.context.allows_masses = True


def _require_chance(values: list[tree.Expr], averaging: _Averaging) -> None:
    """Whoever takes a moment of a declared x most likely means a random x."""
    for value in values:
        is_moment = any(isinstance(e, tree.Expectation | tree.Mean) for e in descendants(value))
        names = [each.name.partition("#")[0] for each in symbols_in(value) if not each.integer]
        if symbols_in(value) and not is_moment and not averaging.drawn(value):
            averaging.env.context.refusal = (
                f"nothing in {to_latex(value)} is random: write a constant without the moment, or "
                rf"add a given such as {(names or ['x'])[-1]} \text{{ is a random variable}}"
            )


def _is_parameter(node: nodes.Statistic, averaging: _Averaging) -> bool:
    """The θ of E_θ only says which law is meant, if it stands in that law, or if the law has no
    parameter or no name."""
    env, (first, *others) = averaging.env, node.over
    if others or first.law or not env.table.find(first.name, "declaration"):
        return False
    value = env.value(nodes.Name(first.name, offset=first.offset))
    if not isinstance(value, tree.Symbol) or averaging.drawn(value):
        return False
    parts = (nodes.Indicator(e) if isinstance(e, nodes.Statement) else e for e in node.arguments)
    body = tuple(map(env.value, parts))
    if first.name == r"\theta" and free_randoms(body):
        return True
    ancestors = (*averaging.ancestry(body).values(),)
    has_parameter = any(not e.integer and not averaging.drawn(e) for e in free_symbols(ancestors))
    return build.occurs(value, ancestors) or not (has_parameter or build.occurs(value, body))


def _random(variable: nodes.Random, averaging: _Averaging) -> Drawn:
    env, family = averaging.env, family_key(variable.name)
    is_family = not env.is_taken(variable.name) and env.is_taken(family)
    value = lookup.whole(key := family if is_family else variable.name, variable, env)
    if variable.law_name:
        givens = (each for each in env.table.entries.get(key, ()) if each.is_random)
        names = env.context.law_names.setdefault(key, set())
        names |= {
            variable.law_name,
            *(g.link.right[0].note if g.kind != "law" else g.latex for g in givens),
        }
        if len(names - {""}) > 1:
            message = f"{variable.name} has one law only: use another name for {variable.law_name}"
            raise UnreadableError(message, variable.offset)
    if isinstance(value, tree.Random) or (isinstance(value, tree.Symbol) and averaging.law(value)):
        return value
    message = rf"{variable.name} is not random: add a given such as {variable.name} \sim ..."
    raise UnreadableError(message, variable.offset)


def _is_event(node: Node, env: Env) -> bool:
    if isinstance(node, nodes.Statement):
        return True
    value = env.value(node)
    factors = value.factors if isinstance(value, tree.Multiply) else (value,)
    return all(subsets.is_set(each, env) for each in factors)


def _fixed(condition: Node, averaging: _Averaging) -> list[tree.Expr]:
    value = averaging.env.value(condition)
    if averaging.ancestry(value) and not isinstance(value, tree.Symbol):
        raise UnreadableError("only a whole random variable can follow the bar", condition.offset)
    return [value] if averaging.drawn(value) else []


def _event(parts: list[Node], averaging: _Averaging) -> tree.Expr:
    statements = tuple(each for each in parts if isinstance(each, nodes.Statement))
    joined = [nodes.And(statements, offset=parts[0].offset)] if statements else []
    others = [each for each in parts if each not in statements]
    event = build.times(*(subsets.event(each, averaging.env) for each in (*joined, *others)))
    if not averaging.drawn(event) and not isinstance(event, tree.Number):
        raise UnreadableError(
            r"nothing in this event is random: give a law with \sim, or define it with :=",
            parts[0].offset,
        )
    return event


def moments_of_law(node: nodes.Distributed, env: Env) -> tuple[tree.Statement, ...]:
    """An affine function of normal variables is normal, so its two moments settle its law."""
    averaging, value = _Averaging(env), env.value(node.subject)
    if any(averaging.drawn(env.value(each)) for each in node.known):
        raise UnreadableError("a law can be checked only if nothing after its bar is random")
    found = averaging.ancestry(value)
    named = [e for e in found.values() if isinstance(e, tree.Law) and e.name == "normal"]
    drawn = averaging.drawn(value)

    def is_affine(part: tree.Expr) -> bool:
        terms = independence.linear_terms(part, drawn)
        return all(term in drawn or not averaging.drawn(term) for term in terms)

    is_normal = 0 < len(named) == len(drawn) and all(
        is_affine(mean) and not averaging.drawn(spread)
        for mean, spread in (each.parameters for each in named)
    )
    is_readable = is_normal and is_affine(value) if node.law.name == "normal" else bool(found)
    law = laws.law("", node.law, env) if is_readable and node.law.name != "density" else None
    if not isinstance(law, tree.Law) or law.name != "normal" and value.shape != SCALAR:
        raise UnreadableError(
            "this law cannot be checked, and a normal one only for an affine function of normal "
            "variables: mark it {stated}, or {given} for a new variable"
        )
    env.require_shape(value.shape, laws.shape_of(law), "the law does not fit")
    if averaging.drawn(law):
        raise UnreadableError("the parameters of this law are random themselves")
    if law.name != "normal":
        return (_same_transform(value, law, sets.is_integer(node.law), averaging),)
    moments = averaging.mean(value), averaging.covariance([value])
    return tuple(tree.Compare(m, "=", p) for m, p in zip(moments, law.parameters, strict=True))


def _same_transform(
    value: tree.Expr, law: tree.Law, is_count: bool, averaging: _Averaging
) -> tree.Statement:
    """Two laws are equal if their means of exp(tx) are finite and equal for all t < 0."""
    env = averaging.env
    rate, other = tree.Symbol(r"t_{\text{law}}"), env.context.fresh("x", integer=is_count)
    own, named = (tree.Call("exp", (build.times(rate, each),)) for each in (value, other))
    same = tree.Compare(averaging.mean(own), "=", laws.mean_over(other, law, named, env))
    return tree.Implies(tree.Compare(rate, "<", build.number(0)), same)


def surely(said: tree.Statement) -> tree.Statement:
    """What is said of a random variable outside a mean holds with probability 1."""
    if not free_randoms(said):
        return said
    match said:
        case tree.And(parts):
            return tree.And(tuple(map(surely, parts)))
        case tree.Implies(one, other) | tree.Iff(one, other) if not all(
            map(free_randoms, (one, other))
        ):
            if any(
                isinstance(e, tree.Compare) and e.sign == "!=" and free_randoms(e)
                for e in (one, other)
            ):
                raise AmbiguousError(r"this \ne may hold always or only sometimes: write P(...)")
            return type(said)(surely(one), surely(other))
    return tree.Surely(said)


RULES = [rule(nodes.Statistic, _statistic)]
