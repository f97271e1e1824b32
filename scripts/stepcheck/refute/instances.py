"""Builds values that meet hypotheses, one symbol after the other.

Each symbol must meet the hypotheses in which it is the last to get a value. The order of the
symbols and the tactic for each are drawn at random, with more weight on what has worked.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from flint import fmpq

from stepcheck.frozen import Frozen
from stepcheck.notation import tree
from stepcheck.notation.sizes import SCALAR
from stepcheck.notation.walk import descendants
from stepcheck.refute import ranges
from stepcheck.refute.draws import STYLES, Draws
from stepcheck.refute.equations import Inconsistent, Solver
from stepcheck.refute.evaluate import Evaluator
from stepcheck.refute.formulas import draw_formula
from stepcheck.refute.matrices import Matrix, Model, Value, as_matrix, entries, tabulate
from stepcheck.refute.meter import NoValue, TooLarge, Undefined, Unknown
from stepcheck.refute.numbers import Overlap
from stepcheck.refute.scopes import SPACE, Scope, Values, name_of
from stepcheck.refute.space_maker import SpaceMaker

Tactic = tuple[str, str]  # the family that a value is drawn from, and how it is then repaired
PLAIN: Tactic = ("any", "none")
SCAN: Tactic = ("any", "scan")
ROWS: Tactic = ("any", "rows")
ON_ONE_SYMBOL: dict[str, Callable[[Solver, str], None]] = {
    "rescale": Solver.rescale,
    "entry": Solver.move_entry,
    "invert": Solver.invert,
    "rows": Solver.redraw_rows,
    "scan": Solver.scan,
    "optimum": lambda solver, _: solver.optimise(),
}

REPAIRS = ("affine", "jointly", "rescale", "entry", "invert", "line", "line jointly")


class Mood(Frozen):
    style: str | None  # None lets each symbol have its own
    edge: bool  # whether to seek the boundary of inequalities
    patience: int  # tactics to try for one symbol


@dataclass(eq=False)
class Group:
    """Symbols that hypotheses tie together. Sizes tie nothing, since they are chosen first."""

    symbols: list[tree.Symbol]
    hypotheses: list[tree.Statement]
    good_orders: list[list[tree.Symbol]] = field(default_factory=list)
    failures: int = 0


def groups(
    evaluator: Evaluator, symbols: Sequence[tree.Symbol], hypotheses: Iterable[tree.Statement]
) -> list[Group]:
    found = [Group([symbol], []) for symbol in symbols]
    for hypothesis in hypotheses:
        names = evaluator.free(hypothesis)
        tied = [group for group in found if any(s.name in names for s in group.symbols)]
        found = [group for group in found if group not in tied]
        earlier = [h for group in tied for h in group.hypotheses]
        found.append(Group([s for group in tied for s in group.symbols], [*earlier, hypothesis]))
    return found


class Builder:
    def __init__(self, evaluator: Evaluator, draws: Draws, nodes: Sequence[object]) -> None:
        self.evaluator, self.draws = evaluator, draws
        self.functions = {name_of(n): n for n in nodes if isinstance(n, tree.Function)}
        self.randoms = list(dict.fromkeys(n for n in nodes if isinstance(n, tree.Random)))
        self.make_space = SpaceMaker(evaluator, draws, self.randoms, self._sample)
        # Functions and the probability space get their values in turn, like symbols.
        has_space = any(isinstance(n, tree.Random | tree.Mean | tree.Surely) for n in nodes)
        self.models = [tree.Symbol(name) for name in [*self.functions, *[SPACE] * has_space]]
        self.wins: Counter[Hashable] = Counter()
        self.tries: Counter[Hashable] = Counter()
        self.known_equations: dict[int, bool] = {}

    def build(self, group: Group, values: Values, mood: Mood) -> Values | None:
        """`values` with the group's symbols added, if a way to meet its hypotheses is found."""
        aligned = group.failures > 2 and self.draws.chance(0.4)
        self.draws.shared_axes = {} if aligned else None
        found = self._build(group, values, replace(mood, style="aligned") if aligned else mood)
        self.draws.shared_axes = None
        group.failures += found is None
        return found

    def _sample(
        self, symbols: list[tree.Symbol], statements: list[tree.Statement], values: Values
    ) -> Values | None:
        found: Values | None = values
        for group in groups(self.evaluator, symbols, statements):
            found = found and self._build(group, found, Mood(None, self.draws.chance(0.3), 6))
        return found

    def _build(self, group: Group, values: Values, mood: Mood) -> Values | None:
        order = group.symbols
        if group.good_orders and self.draws.chance(0.5):
            order = self.draws.random.choice(group.good_orders)
        elif len(order) > 1:
            order = sorted(
                order, key=lambda s: self._lateness(group, s) + self.draws.random.random()
            )
        pending = group.hypotheses
        met: list[tree.Statement] = []
        for count in range(1, len(order) + 1):
            later = {other.name for other in order[count:]}
            due = [h for h in pending if later.isdisjoint(self.evaluator.free(h))]
            pending = [h for h in pending if not later.isdisjoint(self.evaluator.free(h))]
            found = self._place(order[:count], due, met, values, mood)
            if found is None:
                return None
            values, met = found, met + due
        # With one entry nearly every order works, so that says nothing for larger sizes.
        if all(s.shape == SCALAR or isinstance(values[s.name], Matrix) for s in order):
            group.good_orders.append(order)
        return values if self.evaluator.meets(pending, values) else None

    def _lateness(self, group: Group, symbol: tree.Symbol) -> float:
        """A symbol tied down by itself should come early, and one that is a whole side late."""
        names = {other.name for other in group.symbols}
        if symbol.name == SPACE:
            return 0.6
        lateness = 0.0
        for hypothesis in group.hypotheses:
            while isinstance(hypothesis, tree.Every) and symbol.shape == SCALAR:
                hypothesis = hypothesis.body
            involved = self.evaluator.free(hypothesis) & names
            match hypothesis:
                case tree.Trait(constant=constant) if symbol.name in self.evaluator.free(constant):
                    return -2  # the function is drawn to suit its constants
                case tree.Solves(point) if symbol.name in self.evaluator.free(point):
                    return 1.2
            if involved == {symbol.name} and self._has_equation(hypothesis):
                lateness = lateness or -0.7
            if len(involved) > 1 and isinstance(hypothesis, tree.Compare):
                sides = (hypothesis.left, hypothesis.right)
                if any(isinstance(side, tree.Symbol) and side == symbol for side in sides):
                    if hypothesis.sign == "=":
                        return 0.8
                    lateness = lateness or 0.6
        return lateness

    def examine(
        self, symbols: list[tree.Symbol], hypothesis: tree.Statement, sizes: Values
    ) -> None:
        """Raises `Unknown` if the hypothesis alone may hold, yet no values for it can be built."""
        mood = Mood(None, False, 12)
        own = [symbol for symbol in symbols if symbol.name in self.evaluator.free(hypothesis)]
        if any(self.build(Group(own, [hypothesis]), sizes, mood) for _ in range(4)):
            return
        above = set()
        for _ in range(12):
            scope = Scope(self.build(Group(own, []), sizes, mood) or sizes)
            with suppress(Undefined):
                if self.evaluator.truth(hypothesis, scope) is None:
                    raise Overlap
                if isinstance(hypothesis, tree.Compare) and not all(s.integer for s in own):
                    difference = tree.Compare(hypothesis.left, "<", hypothesis.right)
                    above.add(self.evaluator.truth(difference, scope))
        if len(above) > 1:
            raise Unknown("an equation among the givens cannot be solved exactly")

    def _place(
        self,
        placed: list[tree.Symbol],
        due: list[tree.Statement],
        met: list[tree.Statement],
        values: Values,
        mood: Mood,
    ) -> Values | None:
        symbol = placed[-1]
        shape = Scope(values).shape(symbol.shape)
        if not due:
            return values | {symbol.name: self._draw(symbol, "any", mood.style, due, values)}
        task = (symbol.name, min(shape) > 1, *map(id, due))
        tight = mood.edge and len(placed) > 1
        hopeless = 0  # after one such failure only a joint solution is worth a try
        for count, tactic in enumerate(
            self._tactics(task, symbol, shape, due, mood.patience, tight)
        ):
            family, repair = tactic
            if hopeless > ("jointly" in repair) and symbol.name not in self.functions:
                continue
            self.tries[task, tactic] += 1
            style = mood.style if count < 2 else None
            try:
                trial = values | {symbol.name: self._draw(symbol, family, style, due, values)}
                trial[symbol.name] = ranges.fit(
                    self.evaluator, self.draws, symbol, due, Scope(trial), edge=mood.edge
                )
                checked = due + met if "jointly" in repair else due
                if repair != "none":
                    solver = Solver(self.evaluator, self.draws, checked, trial, tight=tight)
                    trial = self._repair(solver, repair, placed)
            except TooLarge:
                raise
            except Inconsistent:
                hopeless += 1
                continue
            except NoValue:
                continue
            if fits_type(symbol, trial[symbol.name]) and self.evaluator.meets(checked, trial):
                # Irrational entries make all that follows slow, so they earn a tactic nothing.
                is_exact = as_matrix(trial[symbol.name]).exact() is not None
                self.wins[task, tactic] += is_exact or tactic == SCAN
                return trial
        return None

    def _tactics(
        self,
        task: Hashable,
        symbol: tree.Symbol,
        shape: tuple[int, int],
        due: list[tree.Statement],
        patience: int,
        tight: bool,
    ) -> Iterable[Tactic]:
        solved = (self.evaluator.free(h.point) for h in due if isinstance(h, tree.Solves))
        if any(symbol.name in names for names in solved):
            yield ("any", "optimum")
        if symbol.name == SPACE:
            yield from [PLAIN] * 2  # which is made to fit
            return
        if symbol.name in self.functions:
            yield from [
                PLAIN,
                ("any", "affine") if any(map(self._has_equation, due)) else PLAIN,
            ] * 2
            return
        if not tight:
            yield PLAIN
        if max(shape) > 1 and not tight and all(isinstance(h, tree.Every) for h in due):
            is_hopeful = self.tries[task, ROWS] < 4 + 4 * self.wins[task, ROWS]
            if is_hopeful and not any(map(self._has_equation, due)):
                yield ROWS
                patience = min(patience, 2)
        tactics = [PLAIN, *(("any", repair) for repair in REPAIRS)]
        if max(shape) > 1:
            tactics += [(family, "none") for family in self.draws.families]
            tactics += [("positive", "rescale"), ("low rank", "affine")]
        if shape[0] == shape[1] > 1:
            tactics += [(family, "none") for family in self.draws.square_families]
            tactics += [("definite", "affine"), ("definite", "rescale"), ("symmetric", "rescale")]
        if not tight and not any(map(self._has_equation, due)):
            tactics += [PLAIN] * 4
        weights = [((self.wins[task, t] + 0.5) / (self.tries[task, t] + 1)) ** 2 for t in tactics]
        for _ in range(patience if max(shape) > 1 else (patience + 1) // 2):
            (place,) = self.draws.random.choices(range(len(tactics)), weights)
            weights[place] /= 4
            yield tactics[place]
        # A scan takes long, so it gets a few tries where nothing else works.
        is_stuck = self.tries[task, PLAIN] > 4 and not any(self.wins[task, t] for t in tactics)
        is_hopeful = self.tries[task, SCAN] < 2 + 2 * self.wins[task, SCAN]
        if max(shape) == 1 and is_stuck and is_hopeful and any(map(self._has_equation, due)):
            yield SCAN

    def _has_equation(self, hypothesis: tree.Statement) -> bool:
        if id(hypothesis) not in self.known_equations:
            self.known_equations[id(hypothesis)] = any(
                isinstance(node, tree.Property)
                or (isinstance(node, tree.Compare) and node.sign == "=")
                for node in descendants(hypothesis)
            )
        return self.known_equations[id(hypothesis)]

    def _draw(
        self,
        symbol: tree.Symbol,
        family: str,
        style: str | None,
        due: list[tree.Statement],
        values: Values,
    ) -> Value:
        draws, scope = self.draws, Scope(values)
        shape = scope.shape(symbol.shape)
        if symbol.name == SPACE:
            return self.make_space(due, values, style or draws.random.choice(STYLES))
        if function := self.functions.get(symbol.name):
            atoms = (atom for atom, _ in ranges.atoms(self.evaluator, draws, due, scope))
            traits = [a for a in atoms if isinstance(a, tree.Trait) and a.function == function]
            return draw_formula(self.evaluator, draws, function, traits, scope)
        if family in draws.families:
            return draws.families[family](*shape)
        if family in draws.square_families:
            return draws.square_families[family](shape[0])
        chosen = family if family != "any" else style or draws.random.choice(STYLES)
        if symbol.integer:
            draws.algebra.meter.spend(shape[0] * shape[1])
            return tabulate(*shape, lambda i, j: draws.whole(chosen))
        others = []
        if chosen in ("copy", "near"):
            others = [
                v
                for v in values.values()
                if (as_matrix(v).rows, as_matrix(v).columns) == shape and not isinstance(v, Model)
            ]
        return draws.value(*shape, chosen, others[-3:])

    def _repair(self, solver: Solver, repair: str, placed: list[tree.Symbol]) -> Values:
        names = [placed[-1].name]
        if "jointly" in repair:
            others = [symbol.name for symbol in placed[:-1] if not symbol.integer]
            names += self.draws.random.sample(others, min(len(others), self.draws.between(1, 3)))
        if repair in ON_ONE_SYMBOL:
            ON_ONE_SYMBOL[repair](solver, names[0])
        else:
            (solver.solve_on_line if "line" in repair else solver.solve_affine)(names)
        return solver.values


def fits_type(symbol: tree.Symbol, value: Value) -> bool:
    return not symbol.integer or all(isinstance(x, fmpq) and x.q == 1 for x in entries(value))
