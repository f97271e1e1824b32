"""What is known during one proof, and how much work is left."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import wraps
from itertools import count
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from stepcheck.frozen import cached
from stepcheck.notation.tree import Sign
from stepcheck.prove.errors import Contradiction, PastLimit, Stuck
from stepcheck.prove.forms.atoms import Index, Product, Variable
from stepcheck.prove.forms.letters import Named
from stepcheck.prove.forms.matrix import Letter, Matrix, Word
from stepcheck.prove.forms.polynomial import ONE, Monomial, Poly
from stepcheck.prove.forms.sign_sets import NULL, Signs
from stepcheck.prove.result import Method

# Work is counted in steps and not in seconds, so that a verdict is the same on every machine.
MOST_WORK = 150_000


class Fact(NamedTuple):
    """`poly` has one of `signs`, for all values of `indices`."""

    poly: Poly
    signs: Signs
    indices: tuple[Index, ...] = ()


class Independence(NamedTuple):
    """Of the random variables of these names, or of their rows."""

    names: tuple[str, ...]
    of_rows: bool
    has_one_law: bool


@dataclass
class Knowledge:
    """It is replaced by `Context.learn`, and never changed."""

    facts: tuple[Fact, ...] = ()
    replacements: tuple[tuple[Monomial, Poly], ...] = ()  # the equations among the facts, solved
    rewrites: dict[Word, Matrix] = field(default_factory=dict)
    waiting: tuple[Matrix, ...] = ()  # zero, but with a leading factor that may be zero too
    invertible: frozenset[Matrix] = frozenset()
    inverted: frozenset[Matrix] = frozenset()  # those whose inverse has its equations
    definite: dict[Letter, Signs] = field(default_factory=dict)  # the signs of its quadratic form
    traits: tuple[tuple[str, str, Poly], ...] = ()  # a function, a trait of it, and its constant
    independent: tuple[Independence, ...] = ()
    # For a random number, all the values that it takes, each with its probability.
    finite_laws: dict[str, dict[Poly, Poly]] = field(default_factory=dict)
    sequences: dict[str, Callable[[Poly], Matrix]] = field(default_factory=dict)  # a member's step
    memo: dict[Hashable, Any] = field(default_factory=dict)

    @cached
    def for_all_indices(self) -> list[Fact]:
        return [fact for fact in self.facts if fact.indices]

    @cached
    def general_equations(self) -> list[Fact]:
        return [fact for fact in self.for_all_indices if fact.signs == NULL]

    @cached
    def without_general_equations(self) -> Knowledge:
        kept = tuple(fact for fact in self.facts if fact not in self.general_equations)
        return replace(self, facts=kept, memo={})


class Kind(NamedTuple):
    """What the general rules need to know of one class of atom or letter."""

    rebuilt: Callable[..., Any]  # from a `Substitution` and the term
    derivative: Callable[..., Any] | None = None  # from a `Differential` and the term
    signs: Callable[..., Signs] | None = None  # from the context and the atom


Domain = tuple[tuple[Sign, int], ...]


class OfNumber(NamedTuple):
    """All that is known of one function of a number: see `rules/functions.py`."""

    build: Callable[[Context, Poly], Poly]
    slope: Callable[[Context, Poly], Poly] | None = None
    signs: Callable[[Context, Poly], Signs] | None = None
    enclose: Callable[[Any], Any] | None = None  # from an interval to an interval
    domain: Domain = ()  # how the argument must compare with numbers
    smooth: Domain = ()  # and what a derivative needs besides
    far: Poly | None = None  # the limit at infinity, if it is an odd function and has one
    bounds: Callable[[Context, Poly], Iterable[Fact]] | None = None  # its standard inequalities


class Rules(NamedTuple):
    """How a lower layer of the rules reaches a higher one: see `rules/catalogue.py`."""

    kinds: Mapping[type, Kind]
    functions: Mapping[type, OfNumber]
    substituted: Callable[[Context, Poly, Mapping[Any, Poly]], Poly]
    simplified_word: Callable[[Context, Word], Matrix | None]
    trace_by_entries: Callable[[Context, Word], Poly | None]
    single_sum: Callable[[Context, Index, Monomial], Poly | None]
    double_sum: Callable[[Context, Sequence[Index], Monomial], Poly | None]
    log_of_product: Callable[[Context, Product], Poly]
    assume_invertible: Callable[[Context, Matrix], None]


class Context:
    def __init__(self, rules: Rules, work: int = MOST_WORK) -> None:
        self.rules = rules
        self.known = Knowledge()
        self.work_left = work
        self.speaks_of: dict[type, list[Any]] = {}  # the nodes of the claim, by their class
        self.methods: set[Method] = set()
        self.avoids_a_kink = False  # a derivative was taken only away from a possible kink
        self.nesting: Counter[object] = Counter()
        self._numbers = count(1)

    def learn(self, **changes: Any) -> None:
        self.known = replace(self.known, memo={}, **changes)

    def spend(self, work: int = 1) -> None:
        self.work_left -= work
        if self.work_left < 0:
            raise PastLimit("the proof takes too much work")

    @contextmanager
    def supposing(self) -> Iterator[None]:
        """What is learnt inside is forgotten, and a contradiction proves nothing outside."""
        before = self.known
        try:
            yield
        except Contradiction as error:
            raise Stuck("a supposition is contradictory") from error
        finally:
            self.known = before

    def attempt(self, strategy: Callable[[], bool], work: int = MOST_WORK) -> bool:
        """Whether the strategy succeeds within the work allowed."""
        self.spend()
        reserve = max(0, self.work_left - work)
        self.work_left -= reserve
        methods = set(self.methods)
        try:
            if strategy():
                return True
        except Stuck:
            pass
        finally:
            self.work_left += reserve
        self.methods = methods
        return False

    def by(self, method: Method, success: bool) -> bool:
        if success:
            self.methods.add(method)
        return success

    def fresh_name(self) -> str:
        return f"#{next(self._numbers)}"

    def index(self, size: Poly) -> Index:
        return Index(self.fresh_name(), size)

    def variable(self) -> Variable:
        return Variable(self.fresh_name(), False)


def unknown(name: str, rows: Poly, columns: Poly, integer: bool = False) -> Matrix:
    if rows == columns == ONE:
        return Matrix.number(Poly.of(Variable(name, integer)))
    return Matrix.of(Named(name, rows, columns))


P = ParamSpec("P")
R = TypeVar("R")
Rule = Callable[Concatenate[Context, P], R]
_MISSING = object()


def remembered(
    meanwhile: object = _MISSING, deepest: int = 40
) -> Callable[[Rule[P, R]], Rule[P, R]]:
    """Keep results until something is learnt.

    A call that needs its own result, or is nested in `deepest` others, gets `meanwhile`.
    """

    def decorate(function: Rule[P, R]) -> Rule[P, R]:
        @wraps(function)
        def wrapper(context: Context, /, *arguments: P.args, **_: P.kwargs) -> R:
            memo, key = context.known.memo, (function, arguments)
            result: Any = memo.get(key, _MISSING)
            if result is _MISSING:
                context.spend()
                if context.nesting[function] < deepest:
                    memo[key] = meanwhile
                    context.nesting[function] += 1
                    try:
                        result = function(context, *arguments, **_)
                    finally:
                        memo[key] = result
                        context.nesting[function] -= 1
                elif (result := meanwhile) is _MISSING:
                    raise PastLimit("the proof is nested too deeply")
            return result  # type: ignore[no-any-return]

        return wrapper

    return decorate
