"""Builds instances of one claim, judges them, and counts how they turn out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from contextlib import suppress
from itertools import combinations

from stepcheck.notation import tree
from stepcheck.notation.sizes import ONE as ONE_SIZE
from stepcheck.notation.sizes import Size, size_latex
from stepcheck.notation.walk import descendants
from stepcheck.refute import aims, judge
from stepcheck.refute.dimensions import Dimensions
from stepcheck.refute.draws import Draws
from stepcheck.refute.evaluate import Evaluator
from stepcheck.refute.instances import Builder, Group, Mood, fits_type, groups
from stepcheck.refute.matrices import fingerprint
from stepcheck.refute.meter import MAX_OPERATIONS, Exceptional, NoValue, Undefined, Unknown
from stepcheck.refute.moments import without_derived_randoms
from stepcheck.refute.numbers import ONE, Number, Real, exp, rational, sign
from stepcheck.refute.problems import Unsolved
from stepcheck.refute.scopes import Scope, Values

Plan = list[Group]  # the hypotheses, perhaps with an aim
LATER_INSTANCE = 25_000  # operations for one instance, once a much cheaper one has been evaluated
# Of the sizes, at first and later on, as the number of outcomes grows exponentially.
LARGEST_WITH_CHANCE = (3, 5)


class Trials:
    def __init__(self, claim: tree.Claim) -> None:
        self.evaluator = evaluator = Evaluator()
        self.claim = claim = without_derived_randoms(claim)
        self.meter = evaluator.meter
        nodes = descendants(claim)
        literals = {node.value for node in nodes if isinstance(node, tree.Number)}
        self.draws = Draws(evaluator.algebra, [rational(x) for x in sorted(literals) if x])
        self.draws.irrationals = _irrationals(evaluator, nodes)
        self.builder = Builder(evaluator, self.draws, nodes)
        self.is_intricate = any(
            isinstance(n, tree.Random | tree.Apply | tree.Recursion) for n in nodes
        )
        self.is_equation = isinstance(claim.goal, tree.Compare) and claim.goal.sign == "="
        self.dimensions = Dimensions(evaluator, self.draws, claim, nodes)
        self.wanted = evaluator.free(claim.goal).union(*map(evaluator.free, claim.left))
        self._unknowns = [*claim.symbols, *self.builder.models]
        self.symbols = [symbol for symbol in self._unknowns if symbol.name in self.wanted]
        self.plain = self._plan(())
        self.premises = [self._plan(aim) for aim in aims.premises(claim.goal)]
        self.violations = [self._plan(aim) for aim in aims.violations(claim.goal)]
        self._sizes = sorted(
            {ONE_SIZE, *(n for n in descendants(claim.left) if isinstance(n, Size))}
        )
        self._apart: dict[bool, set[tuple[Size, Size]]] = {True: set(), False: set()}
        self.admissible = self.defined = self._on_premise = self._unevaluated = 0
        self.wasted = 0  # operations that went into failing to meet the givens or a premise
        self.obstacles: Counter[str] = Counter()
        self.latest: Values = {}  # the last instance on which the goal was evaluated
        self._cheapest = MAX_OPERATIONS // 3
        self._sizes_drawn: set[bool] = set()  # whether some size of the goal was above 1
        self._sizes_met: set[bool] = set()
        self._bystanders: dict[Hashable, Values] = {}
        self._passed: set[Hashable] = set()

    def _plan(self, aim: aims.Aim) -> Plan:
        sizes = self.dimensions
        hypotheses = [h for h in self.claim.hypotheses if all(h is not s for s in sizes.hypotheses)]
        used = self.wanted.union(*map(self.evaluator.free, hypotheses))
        symbols = [s for s in self._unknowns if s.name in used and s.name not in sizes.names]
        return groups(self.evaluator, symbols, [*hypotheses, *aims.consequences(hypotheses), *aim])

    def attempt(self, plan: Plan, largest: int, mood: Mood) -> Values | None:
        """Builds and judges one instance, which is returned if it is a counterexample."""
        start = self.meter.spent
        self.meter.allow(max(LATER_INSTANCE, 3 * self._cheapest))
        values = None
        try:
            values = self._instance(plan, largest, mood)
            if values is None:
                self.wasted += 0 if plan in self.violations else self.meter.spent - start
                return None
            self.admissible += 1
            key = tuple(fingerprint(values[symbol.name]) for symbol in self.symbols)
            refuted = False
            if key not in self._passed:
                refuted = judge.refutes(self.evaluator, self.claim, Scope(values))
                self._cheapest = min(self._cheapest, self.meter.spent - start)
        except Undefined:
            self._note_sizes(values, is_defined=False)
            return None
        except Unknown as error:
            self._note_sizes(values, is_defined=True)
            self.obstacles[str(error)] += 1
            self._unevaluated += not isinstance(error, Exceptional)
            self.defined += isinstance(error, Unsolved)
            return None
        self._note_sizes(values, is_defined=True)
        self.defined += 1
        self._on_premise += plan is not self.plain
        self.latest = values
        if refuted:
            # The whole instance is checked afresh, so no verdict rests on how it was built.
            self.meter.allow(2 * MAX_OPERATIONS)
            return values if self.is_counterexample(values) else None
        self._passed.add(key)
        return None

    def aim_at(self, targets: list[aims.Aim]) -> Values | None:
        plans, mood = map(self._plan, targets), Mood("small", False, 4)
        found = (self.attempt(plan, largest, mood) for plan in plans for largest in (1, 2, 2))
        return next((values for values in found if values is not None), None)

    def _note_sizes(self, values: Values | None, is_defined: bool) -> None:
        if values is not None:
            sizes = {size: Scope(values).size(size) for size in self._sizes}
            self._apart[is_defined] |= {
                (a, b) for a, b in combinations(sizes, 2) if sizes[a] != sizes[b]
            }

    def equal_sizes(self) -> tuple[str, ...]:
        """Two sizes that the givens let differ, but then the left side was never defined."""
        forced = self._apart[False] - self._apart[True] if self.defined else ()
        return tuple(map(size_latex, min(forced))) if forced else ()

    def _instance(self, plan: Plan, largest: int, mood: Mood) -> Values | None:
        if self.builder.randoms:
            largest = min(largest, LARGEST_WITH_CHANCE[self.defined >= 16])
        sizes = self.dimensions.choose(largest, self.wanted)
        if sizes is None:
            return None
        is_large = any(size != ONE for name, size in sizes.items() if name in self.wanted)
        self._sizes_drawn.add(is_large)
        values = self._completed(plan, sizes, mood)
        if values is not None:
            self._sizes_met.add(is_large)
        return values

    def _completed(self, plan: Plan, values: Values | None, mood: Mood) -> Values | None:
        for group in plan:
            if values is None:
                break
            names = [symbol.name for symbol in group.symbols]
            if not names or not self.wanted.isdisjoint(names):
                values = self.builder.build(group, values, mood)
                continue
            # Symbols that the goal does not depend on need only exist, once for these sizes.
            needs = frozenset().union(
                *map(self.evaluator.free, (*group.hypotheses, *group.symbols))
            )
            key = (*names, *(str(values[n]) for n in self.dimensions.names if n in needs))
            if key not in self._bystanders:
                found = self.builder.build(group, values, Mood("small", False, mood.patience))
                if found is None:
                    return None
                self._bystanders[key] = {name: found[name] for name in names}
            values = values | self._bystanders[key]
        return values

    def is_counterexample(self, values: Values) -> bool:
        if not all(fits_type(symbol, values[symbol.name]) for symbol in self.symbols):
            return False
        try:
            admissible = self.evaluator.meets(self.claim.hypotheses, values)
            return admissible and judge.refutes(self.evaluator, self.claim, Scope(values))
        except NoValue:
            return False

    def obstacle(self) -> str | None:
        if self.obstacles and self._unevaluated >= self.defined:
            return self.obstacles.most_common(1)[0][0]
        if not self.admissible:
            return self._why_no_instance()
        return self.weakness() if self.defined else None

    def weakness(self) -> str | None:
        """Why the instances so far are no real test of the claim."""
        if self.premises and not self._on_premise:
            return "no instance was found that meets the premise"
        if True in self._sizes_drawn - self._sizes_met:
            return "instances that meet the givens were found only with every size equal to 1"
        return None

    def _why_no_instance(self) -> str | None:
        """A hypothesis that was never met, but not for being false: no contradiction is shown."""
        self.meter.allow(MAX_OPERATIONS // 4)
        try:
            for group in self.plain:
                for hypothesis in group.hypotheses:
                    if (sizes := self.dimensions.choose(2, self.wanted)) is not None:
                        self.builder.examine(group.symbols, hypothesis, sizes)
        except Unknown as error:
            return str(error)
        return None


def _irrationals(evaluator: Evaluator, nodes: list[object]) -> list[Number]:
    """The claim's constants such as e and log 2, at which a strict inequality may fail."""
    evaluator.meter.allow(200)
    found: list[Number] = []
    for node in nodes:
        if isinstance(node, tree.Constant | tree.Call | tree.Power) and not evaluator.free(node):
            with suppress(NoValue):
                value = evaluator.value(node, Scope({}))
                if isinstance(value, Real) and sign(value):
                    found.append(value)
        if isinstance(node, tree.Call) and node.name in ("exp", "log"):
            found.append(exp(ONE))
    return found
