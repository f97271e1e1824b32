"""A goal together with the hypotheses that bear on it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Container
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from stepcheck.frozen import Frozen, cached
from stepcheck.notation import later_givens, ties, tree
from stepcheck.notation.errors import (
    AmbiguousError,
    BarsError,
    LimitError,
    NotationError,
    ShapeError,
    UndeclaredError,
)
from stepcheck.notation.meaning import build, hypotheses, indices, unknowns
from stepcheck.notation.meaning.catalogue import settled
from stepcheck.notation.meaning.context import Context, Env, Learnt, blame
from stepcheck.notation.model import Doubt
from stepcheck.notation.printer import to_latex
from stepcheck.notation.scope.givens import Given, solves
from stepcheck.notation.scope.table import Memory, Table
from stepcheck.notation.sizes import SCALAR, Size, size_latex
from stepcheck.notation.syntax.chains import as_ranges
from stepcheck.notation.syntax.links import Link
from stepcheck.notation.syntax.nodes import Compare, Number, Statement
from stepcheck.notation.syntax.queries import variables_in
from stepcheck.notation.syntax.tokens import everywhere, split, texts
from stepcheck.notation.walk import descendants

T = TypeVar("T")
_RESTATED = (
    "this holds only if the earlier given {} still does, which a later one may replace: "
    "state both in one block of givens, or use another name"
)


class _Names(Frozen):
    """The free symbols of a tree."""

    written: dict[str, tree.Symbol]
    sizes: list[Size]
    unknowns: set[str]  # functions, and random variables without a law

    @staticmethod
    def of(root: object) -> _Names:
        nodes = descendants(root)
        symbols = (node for node in nodes if isinstance(node, tree.Symbol) and "#" not in node.name)
        sizes = dict.fromkeys(node for node in nodes if isinstance(node, Size) and node.terms)
        others = {node.name for node in nodes if isinstance(node, tree.Random | tree.Function)}
        return _Names({symbol.name: symbol for symbol in symbols}, list(sizes), others)

    @cached
    def in_sizes(self) -> dict[str, tree.Symbol]:
        return {n: tree.Symbol(n, integer=True) for size in self.sizes for n, _ in size.terms}

    @cached
    def symbols(self) -> dict[str, tree.Symbol]:
        return self.in_sizes | self.written

    @property
    def all(self) -> set[str]:
        return {*self.symbols, *self.unknowns}


class _Trial(Frozen):
    """What reading a given by itself has shown."""

    error: NotationError | None
    triggers: frozenset[str]  # it bears on a claim that has one of these symbols
    names: frozenset[str] = frozenset()
    sizes: frozenset[str] = frozenset()
    said: tree.Statement = tree.And(())
    lengths: tuple[tuple[str, Size], ...] = ()  # of families that have no range

    @cached
    def compared(self) -> set[str]:
        """The real numbers in it, if it only compares two symbols."""
        sides = (self.said.left, self.said.right) if isinstance(self.said, tree.Compare) else ()
        plain = {each for each in sides if isinstance(each, tree.Symbol) and each.shape == SCALAR}
        return {each.name for each in plain if not each.integer and len(plain) == 2}


class Read(NamedTuple):
    claim: tree.Claim
    givens: tuple[str, ...]  # those that it rests on
    doubt: Doubt | None
    restricted: tuple[str, ...] = ()  # the symbols for which the step names its own conditions
    cases: tuple[tree.Statement, ...] = ()
    conditions: tuple[tree.Statement, ...] = ()


@dataclass(eq=False)
class Reader:
    """Reads claims under one table of givens."""

    table: Table

    @cached
    def trials(self) -> WeakKeyDictionary[Given, _Trial]:
        return _trials(self.table.memory, frozenset(self._from_zero), (*self._equal_sizes.items(),))

    def learnt(self) -> Learnt:
        return Learnt(set(self._from_zero), self._equal_sizes)

    @cached
    def _equal_sizes(self) -> dict[str, Size]:
        """From hypotheses such as N = d + 1, each in terms of those that come after it."""
        equal: dict[str, Size] = {}
        for given in self.table.givens:
            link = given.link
            is_plain = not any(token.arguments or token.word for token in link.tokens)
            if given.kind == "hypothesis" and link.sign.text == "=" and is_plain:
                equal |= self._attempt(given, Learnt(set(), equal), _solved_size) or {}
        return equal

    @cached
    def _from_zero(self) -> set[Size]:
        learnt = Learnt(set(), self._equal_sizes)
        for given in self.table.givens:
            if given.may_count_from_zero:
                self._attempt(given, replace(learnt, sizes={}), _read_alone)
        return learnt.from_zero

    def _attempt(self, given: Given, learnt: Learnt, read: Callable[[Given, Env], T]) -> T | None:
        try:
            self.table.mentions(given)
            return settled(self.table, learnt, lambda env: read(given, env), is_lenient=True)
        except NotationError:
            return None

    def trial(self, given: Given) -> _Trial:
        if given not in self.trials:
            self.trials[given] = self._try(given)
        return self.trials[given]

    def _try(self, given: Given) -> _Trial:
        is_lenient, learnt = given.kind == "definition", self.learnt()
        try:
            self._prepare(given)
            said = settled(self.table, learnt, lambda env: _read_alone(given, env), is_lenient)
        except NotationError as error:
            mentioned = set() if given.name else self.table.mentions(given) & {*self.table.entries}
            unsized = {name for name in mentioned if not self._is_count(name)} or mentioned
            keys = {given.name} if given.name else unsized
            return _Trial(error, frozenset(re.sub(r"_$|\(.*!\)$", "", name) for name in keys))
        names = _Names.of(said)
        counts = {name for name in names.symbols if self._is_count(name)}
        # A law, or being a solution, says nothing of the other symbols in it.
        is_one_way = bool(given.name) and (given.kind == "law" or solves(given.link))
        triggers = set() if is_one_way else set(names.written) - counts | names.unknowns
        triggers = triggers | {given.name.removesuffix("_")} if given.name else triggers or counts
        sizes = frozenset() if given.name else frozenset(counts)
        lengths = tuple(learnt.family_lengths.items())
        return _Trial(None, frozenset(triggers), frozenset(names.all), sizes, said, lengths)

    @cached
    def _family_lengths(self) -> dict[str, Size]:
        """After L := |y - Xw|^2, the y_i are as many as the rows of X in every step."""
        givens = self.table.givens
        has_open = any(each.indices and not each.link.qualifiers.ranges for each in givens)
        definitions = (each for each in givens if has_open and each.kind == "definition")
        return dict(pair for each in definitions for pair in self.trial(each).lengths)

    def _prepare(self, given: Given) -> None:
        """Refuse at once what builds on a definition that is past a limit. Parse what it uses now,
        or that recursion adds to that of definitions in definitions."""
        for used in self.table.definitions_in(given):
            if used in self.trials and isinstance(error := self.trials[used].error, LimitError):
                raise blame(used, error, given.link.sign.offset)
        self.table.mentions(given)

    def _is_count(self, name: str) -> bool:
        declaration = self.table.find(name, "declaration")
        return declaration is not None and texts(declaration.link.right) == (r"\mathbb{N}",)

    def error(self, given: Given) -> NotationError | None:
        """A given's own error. A definition may use names that are introduced later."""
        error = self.trial(given).error
        if isinstance(error, UndeclaredError) and given.kind == "definition":
            return None
        if error and error.origin and error.origin[0] == given.latex:
            return error.origin[1]
        return error

    def bearing_on(self, names: set[str], written: set[str]) -> list[Given]:
        """The givens that a claim with these symbols rests on."""
        said = [g for g in self.table.givens if g.kind not in ("definition", "range", "tie")]
        needed = self._without_idle(self._connected(names, written, said), names)
        return self._connected(names, written, needed)

    def _connected(self, names: set[str], written: set[str], among: list[Given]) -> list[Given]:
        """The givens that share symbols with these, directly or through one another."""
        trials = {given: self.trial(given) for given in among}
        waiting, reached = dict(trials), set(names)
        # X^T X = I says that N >= d, which matters only if the claim speaks of both.
        while new := [
            g for g, t in waiting.items() if t.triggers & reached or len(t.sizes & written) > 1
        ]:
            reached.update(*(waiting.pop(given).names for given in new))
        return [given for given in trials if given not in waiting]

    def _without_idle(self, givens: list[Given], needed: set[str]) -> list[Given]:
        """a > x says nothing of x if a is any real number that nothing else speaks of."""
        uses = Counter(name for given in givens for name in self.trial(given).names)

        def is_idle(given: Given) -> bool:
            return any(uses[name] == 1 for name in self.trial(given).compared - needed)

        return [given for given in givens if not is_idle(given)]

    def claim(self, link: Link, is_other_reading: bool = False) -> Read:
        step = Given("", link)
        node = self.table.memory.parsed[step] = link.parse(self.table.vocabulary)
        self._prepare(step)
        learnt = replace(
            self.learnt(),
            sizes=dict(self._family_lengths),
            is_other_reading=is_other_reading,
            variables=variables_in(node),
        )
        try:
            read = settled(self.table, learnt, lambda env: self._claim(link, node, env))
        except BarsError:
            if self._fits_entrywise(link, node, learnt):
                raise
            learnt.bars = "number"
            read = settled(self.table, learnt, lambda env: self._claim(link, node, env))
        if not learnt.may_overlap:
            return read
        # Where two cases hold, a reader may take either.
        learnt.last_case_first = True
        turned = settled(self.table, learnt, lambda env: self._claim(link, node, env)).claim
        both = replace(read.claim, goal=build.all_of([read.claim.goal, turned.goal]))
        advice = "this holds only if the first of two cases that overlap counts: make them disjoint"
        return read._replace(claim=both, doubt=read.doubt or Doubt(advice, read.claim))

    def _fits_entrywise(self, link: Link, node: Statement, learnt: Learnt) -> bool:
        """If it does not, |v| can only be a norm and |A| a determinant."""
        sides = (
            side for each in node.walk() if isinstance(each, Compare) for side in each.children
        )
        if any(isinstance(side, Number) for side in sides):  # which may be meant for each entry
            return True
        other = replace(learnt, bars="entries", sizes=dict(learnt.sizes))
        try:
            settled(self.table, other, lambda env: hypotheses.goal(link, node, env))
        except NotationError as error:
            return not isinstance(error, ShapeError)
        return True

    def _claim(self, link: Link, node: Statement, env: Env) -> Read:
        context = env.context
        goal, assumed, lefts = hypotheses.goal(link, node, env)
        build.require_small(goal, context)
        doubt = Doubt(context.doubt) if context.doubt else None
        context.learnt.may_overlap = context.may_overlap  # of the claim, and not of its hypotheses
        sets = (each for each in link.qualifiers.conditions if r"\in" in texts(each))
        members = (token.text for each in sets for token in split(each, r"\in")[0] if token.is_name)
        restricted = (*_Names.of(tuple(assumed)).written, *members)
        conditions = () if link.qualifiers.premises else build.flat(assumed)
        assumed += [within for _, within in context.free_indices.values()]
        names = _Names.of((goal, tuple(assumed), tuple(lefts)))
        givens = self.bearing_on(names.all, set(names.written))
        self._require_sound(givens, link)
        self._require_unconstrained(link, givens)
        bare = tree.Claim((), tuple(assumed), goal, tuple(lefts))
        dated = _dated(givens, env)
        claim = _assemble(bare, dated, env, {each[0].text for each in link.qualifiers.universal})
        self._require_untied(claim, assumed, link, context)
        if older := later_givens.restated(dated, bare):
            doubt = doubt or Doubt(_RESTATED.format(to_latex(older[0])), claim)
            claim = replace(claim, hypotheses=tuple(h for h in claim.hypotheses if h not in older))
        used = (_shown(g, context) for g in self.table.givens if g in context.used)
        smooth = {
            each.function.name
            for each in claim.hypotheses
            if each in context.implied and isinstance(each, tree.Trait)
        }
        taken = (rf"{name} \text{{ is differentiable}}" for name in sorted(smooth))
        counted = (
            rf"{name} \text{{ has }} {size_latex(length)} \text{{ entries}}"
            for length, name in context.whole_families.items()
            if length in context.learnt.summed
        )
        rests_on = tuple(dict.fromkeys((*used, *taken, *counted)))
        cases = (*context.cases, *_listed(link, bare))
        return Read(claim, rests_on, doubt, restricted, cases, tuple(conditions))

    def _require_sound(self, givens: list[Given], link: Link) -> None:
        for given in givens:
            if error := self.trial(given).error:
                raise blame(given, error, link.sign.offset)

    def _require_untied(
        self, claim: tree.Claim, assumed: list[tree.Statement], link: Link, context: Context
    ) -> None:
        if not (context.variations or context.averaged or context.refusal):
            return
        varied = {each.name for each in context.variations} | context.averaged
        stated = [g for g in self.table.givens if g.kind not in ("definition", "range")]
        near = self._connected(varied | _Names.of(claim).all, set(), stated)
        said = [self.trial(given).said for given in near if not _is_support(given, self.table)]
        try:
            ties.require_untied(claim.goal, [*said, *assumed], context)
        except AmbiguousError as error:
            raise AmbiguousError(error.message, link.sign.offset) from None

    def _require_unconstrained(self, link: Link, givens: list[Given]) -> None:
        """With "for all w", what the givens say of one particular w would narrow the claim."""
        for name in sorted({each[0].text for each in link.qualifiers.universal}):
            about = [g for g in givens if not g.name and name in self.table.mentions(g)]
            narrowing = self.table.find(name, "definition") or next(iter(about), None)
            if narrowing and name in self.table.entries:
                raise AmbiguousError(
                    f"this may hold for all {name} or for those with {narrowing.latex}: "
                    rf"write \forall {name} \in ... with its set",
                    link.sign.offset,
                )

    def consistency(self) -> tree.Claim:
        """The hypotheses that are connected to the newest block, with nothing to prove."""
        sound = [g for g in self.table.newest if g.kind != "tie" and not self.trial(g).error]
        names = {name for given in sound for name in self.trial(given).names}
        connected = {*self.bearing_on(names, set()), *sound}
        givens = [g for g in self.table.givens if g in connected and not self.trial(g).error]
        nothing = tree.Claim((), (), tree.And(()))
        try:
            return settled(
                self.table, self.learnt(), lambda env: _assemble(nothing, _dated(givens, env), env)
            )
        except NotationError:
            return nothing


@lru_cache(maxsize=256)
def reader_for(table: Table) -> Reader:
    return Reader(table)


@lru_cache(maxsize=256)
def _trials(memory: Memory, *learnt: object) -> WeakKeyDictionary[Given, _Trial]:
    """Readers share them as long as their givens mean the same."""
    return WeakKeyDictionary()


def _listed(link: Link, bare: tree.Claim) -> list[tree.Statement]:
    """The values of a finite set in a condition or before an arrow, each of which is a case."""
    is_arrow = link.sign.text == r"\Rightarrow"
    written = texts(sum(link.qualifiers.conditions, link.left if is_arrow else ()))
    if (r"\in", r"\{") not in pairwise(written):
        return []
    said = (*build.flat(bare.hypotheses), *(later_givens.premises_of(bare.goal) * is_arrow))
    return [part for each in said if isinstance(each, tree.Or) for part in each.parts]


def _is_support(given: Given, table: Table) -> bool:
    """Whether it only says where a random variable lies, as its law does."""
    if given.kind == "law":
        return True
    name = given.name.removesuffix("_") or "".join(texts(given.link.left[:1]))
    law = table.find(name, "law") if given.link.sign.text == r"\in" else None
    return law is not None and texts(law.link.right[:1]) not in ((r"\mathcal{N}",), ("N",))


def _shown(given: Given, context: Context) -> str:
    """A family's law says that its members are independent, which readers should see."""
    if given not in context.independent or given.link.sign.note:
        return given.latex
    is_alike = not set(given.indices) & set(texts(tuple(everywhere(given.link.right))))
    sign = rf"\overset{{\text{{{'i.i.d.' if is_alike else 'ind.'}}}}}{{\sim}}"
    return re.sub(r"\\sim(?![A-Za-z])|∼", lambda _: sign, given.latex, count=1)


def _read_alone(given: Given, env: Env) -> tree.Statement:
    if given.kind == "definition":
        hypotheses.check_definition(given, env)
    elif given.kind == "range":
        indices.limits(indices.range_node(as_ranges(given.link.tokens)[0], env), env)
    said = hypotheses.hypothesis(given, env)
    build.require_small(said, env.context)
    if given.kind != "definition":  # whose names may get their laws later
        ties.require_no_refusal(env.context)
    return said


def _solved_size(given: Given, env: Env) -> dict[str, Size]:
    said = hypotheses.hypothesis(given, env)
    if isinstance(said, tree.Compare):
        left, right = indices.as_size(said.left, env), indices.as_size(said.right, env)
        for one, other in ((left, right), (right, left)):
            is_single = one and one.constant == 0 and [count for _, count in one.terms] == [1]
            if one and other and is_single and one.terms[0][0] not in dict(other.terms):
                return {one.terms[0][0]: other} if other.terms or other.constant > 0 else {}
    return {}


def _dated(givens: list[Given], env: Env) -> later_givens.Dated:
    root = Env(env.context)
    return [
        (env.table.ages[given.latex], each)
        for given in givens
        for each in build.conjuncts(hypotheses.hypothesis(given, root))
    ]


def _assemble(
    bare: tree.Claim, dated: later_givens.Dated, env: Env, for_all: Container[str] = ()
) -> tree.Claim:
    """With the hypotheses of the givens, and with its symbols."""
    wider = later_givens.wider_premises(bare.goal, [said for _, said in dated])
    kept = later_givens.in_force(dated, (*build.flat(bare.hypotheses), *wider), for_all)
    ranges = (within for _, within in env.context.free_indices.values())
    said = build.flat((*kept, *bare.hypotheses, *ranges))
    env.context.implied += (e for e in unknowns.differentiable((bare.goal, *said)) if e not in said)
    facts = list(dict.fromkeys(build.flat((*said, *env.context.implied))))
    names = _Names.of((bare.goal, tuple(facts), bare.left))
    for size in [*(Size(0, ((name, 1),)) for name in names.in_sizes), *names.sizes]:
        at_least_one = tree.Compare(build.size_value(size), ">=", build.number(1))
        is_symbol = size.constant == 0 and [count for _, count in size.terms] == [1]
        if at_least_one not in facts and (is_symbol or not build.is_surely_positive(size)):
            facts.append(at_least_one)
    return replace(bare, symbols=tuple(names.symbols.values()), hypotheses=tuple(facts))
