"""The place in the tree at which a node is evaluated."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import field, replace

from stepcheck.frozen import Frozen
from stepcheck.notation import tree
from stepcheck.notation.walk import symbols_in
from stepcheck.prove.context import Context
from stepcheck.prove.forms.atoms import Index
from stepcheck.prove.forms.matrix import Matrix
from stepcheck.prove.forms.polynomial import Poly
from stepcheck.prove.forms.sign_sets import Signs
from stepcheck.prove.rules import arithmetic


class Evaluator(Frozen):
    """Evaluates at one place in the tree; going under a binder makes a new one."""

    context: Context
    meaning: Callable[[Evaluator, tree.Expr], Matrix | Poly]
    provided: list[tree.Statement]  # the log of all that was assumed to keep a node defined
    aliases: Mapping[str, tree.Expr]  # symbols that a hypothesis equates to something else
    values: Mapping[str, Matrix] = field(default_factory=dict)
    indices: tuple[Index, ...] = ()  # what is assumed of these is assumed of all their values
    guarded: frozenset[str] | None = frozenset()  # nothing is assumed of these; None bars all
    smooth: frozenset[str] = frozenset()  # symbols that are being differentiated by
    near: bool = False  # a second pass over a derivative's body, around its point
    varying: frozenset[str] = frozenset()  # bound variables in force
    points: Mapping[tree.Symbol, tree.Expr] = field(default_factory=dict)  # of open derivatives
    eventually: Callable[[Poly], Signs] | None = None  # the sign near the point of a limit
    # By identity, with the node kept so that its identity is not used again.
    memo: dict[int, tuple[tree.Expr, Matrix]] = field(default_factory=dict)

    def binding(self, symbol: tree.Symbol, value: Matrix) -> Evaluator:
        return replace(self, values={**self.values, symbol.name: value}, memo={})

    def number(self, expr: tree.Expr) -> Poly:
        return self.matrix(expr).value

    def matrix(self, expr: tree.Expr) -> Matrix:
        if id(expr) not in self.memo:
            self.context.spend()
            found = self.meaning(self, expr)
            if isinstance(found, Poly):
                found = Matrix.number(arithmetic.reduce(self.context, found))
            self.memo[id(expr)] = expr, found
        return self.memo[id(expr)][1]

    def is_smooth_in(self, node: object) -> bool:
        return bool(self.smooth) and any(symbol.name in self.smooth for symbol in symbols_in(node))
