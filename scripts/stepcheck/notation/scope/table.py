"""The givens in force, by name. A later block replaces what an earlier one said of a name."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, reduce
from weakref import WeakKeyDictionary

from stepcheck.frozen import cached
from stepcheck.notation.errors import AmbiguousError, LimitError, NotationError
from stepcheck.notation.model import Block, Scope
from stepcheck.notation.scope import bystanders, fonts, implicit
from stepcheck.notation.scope.givens import (
    Given,
    Surroundings,
    after_definition,
    family_key,
    index_letters,
    label_letters,
    links_of,
    normalised_definition,
    sequence_key,
    stacks,
    subject,
)
from stepcheck.notation.scope.kinds import classify
from stepcheck.notation.scope.sayings import DISTRIBUTION, ROW_GRADIENTS
from stepcheck.notation.syntax import relations
from stepcheck.notation.syntax.chains import Range, as_ranges
from stepcheck.notation.syntax.links import Link
from stepcheck.notation.syntax.names import Signature, Vocabulary
from stepcheck.notation.syntax.nodes import Apply, Node, Statement, Statistic
from stepcheck.notation.syntax.parser import Parser
from stepcheck.notation.syntax.queries import free_names
from stepcheck.notation.syntax.scanner import scan
from stepcheck.notation.syntax.spellings import INEQUALITIES
from stepcheck.notation.syntax.tokens import Tokens, everywhere, split

_STAGE = 100  # blocks


@dataclass(frozen=True, eq=False)
class Memory:
    """What reading has found. Tables in which each given means the same share one."""

    parsed: WeakKeyDictionary[Given, Node] = field(default_factory=WeakKeyDictionary)
    names: WeakKeyDictionary[Given, set[str]] = field(default_factory=WeakKeyDictionary)


@dataclass(frozen=True, eq=False)
class Table:
    givens: tuple[Given, ...] = ()  # oldest first
    newest: tuple[Given, ...] = ()  # those of the last block
    labels: frozenset[str] = frozenset()  # subscript letters that are part of a name
    blocks: Scope = ()
    styled: frozenset[fonts.Styled] = frozenset()  # each name in the fonts it was declared in
    apart: frozenset[str] = frozenset()  # the letters whose font is a part of their name
    spelled: frozenset[bystanders.Spelling] = frozenset()
    memory: Memory = field(default_factory=Memory)

    @cached
    def entries(self) -> Mapping[str, list[Given]]:
        entries: dict[str, list[Given]] = {}
        for given in self.givens:
            if given.name:
                entries.setdefault(given.name, []).append(given)
        return entries

    @cached
    def ranges(self) -> Mapping[str, Range]:
        links = (given.link for given in self.givens if given.kind == "range")
        return {each.letter: each for link in links for each in as_ranges(link.tokens)}

    @cached
    def vocabulary(self) -> Vocabulary:
        functions: dict[str, tuple[Signature, ...]] = {}
        for first, *_ in self.entries.values():
            if signature := first.signature:
                functions[signature.name] = (*functions.get(signature.name, ()), signature)
        names = (g.name.removesuffix("_") for g in self.givens if g.name and not g.signature)
        bases = frozenset(g.base for g in self.givens)
        randoms = frozenset(g.base for g in self.givens if g.is_random and g.kind != "law")
        distributions = frozenset(g.name for g in self.givens if g.link.sign.note == DISTRIBUTION)
        return Vocabulary(frozenset(names), functions, bases, randoms, distributions)

    @cached
    def known(self) -> Mapping[str, Given]:
        return _by_name(self.givens)

    @cached
    def ages(self) -> Mapping[str, int]:
        """For each line, the number of its block."""
        return {latex: number for number, block in enumerate(self.blocks) for latex in block}

    def find(self, name: str, kind: str) -> Given | None:
        return next((given for given in self.entries.get(name, ()) if given.kind == kind), None)

    def is_random(self, name: str) -> bool:
        return any(given.is_random for given in self.entries.get(name, ()))

    def takes_mean(self, definition: Given) -> bool:
        """Whether E, Var or P stands in it, or in a definition that it uses."""
        used = (self.find(name, "definition") for name in self.mentions(definition))
        parts = (
            part for given in (definition, *used) if given for part in self.syntax(given).walk()
        )
        return any(isinstance(part, Statistic) for part in parts)

    def syntax(self, given: Given) -> Node:
        """A hypothesis as a statement; of other givens, the right side."""
        if given not in self.memory.parsed:
            self.memory.parsed[given] = self._parse(given)
        return self.memory.parsed[given]

    def statement(self, given: Given) -> Statement:
        """All of it, whatever its kind."""
        node = self.syntax(given)
        return node if isinstance(node, Statement) else given.link.parse(self.vocabulary)

    def _parse(self, given: Given) -> Node:
        link = given.link
        if link.error or given.kind in ("hypothesis", "range", "tie"):
            return link.parse(self.vocabulary)
        # In f(x_1, x_2) := ..., x_1 is a parameter even if there is a vector x.
        indexed = tuple(each for each in given.parameters if "_" in each)
        parser = Parser(link.right, self.vocabulary.with_names(indexed), at=link.sign.offset)
        if given.kind == "function":
            return relations.maps(parser, split(link.left, ":")[1], link.right)
        if given.kind == "definition":
            return Node() if given.name == ROW_GRADIENTS else parser.whole()
        return (relations.law if given.kind == "law" else relations.number_set)(parser, link.right)

    def uses(self, function: Given, parameter: str) -> bool:
        return parameter in self.mentions(replace(function, signature=None)) | free_names(
            self.syntax(function)
        )

    def definitions_in(self, given: Given) -> list[Given]:
        names = sorted(self._names_in(given))
        return [found for name in names if (found := self.find(name, "definition"))]

    def mentions(self, given: Given) -> set[str]:
        """The names that a given uses, also through definitions."""
        found: set[str] = set()
        pending = [given]
        while pending:
            names = self._names_in(pending.pop()) - found
            found |= names
            pending += [each for name in names if (each := self.find(name, "definition"))]
        return found

    def _names_in(self, given: Given) -> set[str]:
        if given not in self.memory.names:
            self.memory.names[given] = self._find_names_in(given)
        return self.memory.names[given]

    def _find_names_in(self, given: Given) -> set[str]:
        try:
            node = self.syntax(given)
            names = free_names(node) | {each.key for each in node.walk() if isinstance(each, Apply)}
        except NotationError:
            bases = {token.text for token in everywhere(given.link.tokens)}
            names = {each.name for each in self.givens if each.base in bases}
        bare = (
            self.vocabulary.functions.get(name, ()) for name in names if name not in self.entries
        )
        names |= {parameter for each in bare for one in each for parameter in one.parameters}
        names -= set(given.parameters)
        names |= {name.upper() for name in names if len(name) == 1 and name not in self.entries}
        names |= {each.key for name in names for each in self.vocabulary.functions.get(name, ())}
        return names | {key(name) for name in names for key in (family_key, sequence_key)}


@lru_cache(maxsize=64)
def resolve(scope: Scope) -> Table:
    """In stages, since a page may have more blocks than `extend` remembers."""
    if not scope:
        return Table()
    settled = (len(scope) - 1) // _STAGE * _STAGE
    return reduce(extend, scope[settled:], resolve(scope[:settled]))


@lru_cache(maxsize=1024)
def extend(table: Table, block: Block) -> Table:
    styled = table.styled | fonts.declared(link for latex in block for link in links_of(latex))
    if (apart := fonts.in_two_fonts(styled)) != table.apart:
        # What the earlier blocks said of the letter may have been said of the other name.
        table = reduce(_extended, table.blocks, Table(apart=apart))
    return replace(_extended(table, block), styled=styled)


def _extended(table: Table, block: Block) -> Table:
    lines = [
        (latex, fonts.told_apart(link, table.apart))
        for latex in dict.fromkeys(block)
        for link in links_of(latex)
    ]
    ranged = {each.letter for _, link in lines for each in as_ranges(link.tokens)}
    labels = table.labels.union(*(label_letters(link) for _, link in lines))
    around = Surroundings(table.known, frozenset(ranged | set(table.ranges)), labels)
    # The first round finds the block's names, on which the meaning of its subscripts depends.
    new = [given for latex, link in lines for given in classify(latex, link, around)]
    known = _by_name([*table.givens, *new])
    for each in implicit.randoms(lines, new, known):
        lines.append(each)
        known |= _by_name(classify(*each, around))
    bounded = {t.text for _, e in lines if e.sign.text in INEQUALITIES for t in e.tokens}
    for number, (latex, link) in enumerate(lines):
        if implicit.redefines_built_in(link, known):
            lines[number] = latex, replace(link, sign=replace(link.sign, text="="))
        elif (definition := implicit.as_definition(link, known, bounded)) is not link:
            lines[number] = latex, normalised_definition(definition)
            known |= _by_name(classify(*lines[number], around))
            for line, other in lines[number + 1 : number + 2]:
                if line == latex and other.sign.text == "=" and other.left == link.right:
                    lines[number + 1] = line, after_definition(other)
    lines += (implied := list(implicit.sizes(lines, known)))
    known |= _by_name(given for each in implied for given in classify(*each, around))
    labels |= {letter for given in new for letter in _labels(given)}
    labels = labels.union(*(label_letters(link) for _, link in lines))
    around = replace(around, known=known, labels=labels)
    new = [given for latex, link in lines for given in classify(latex, link, around)]
    defined = {g.signature.name for g in new if g.signature and g.kind == "definition"}
    new = [
        g for g in new if not (g.kind == "function" and g.signature and g.signature.name in defined)
    ]
    kept = _unless_built_on_old(table, _survivors(table, new), new)
    new = [_unless_derivative(_unless_opposite_case(e, kept), [*kept, *new]) for e in new]
    around = replace(around, known=_by_name([*kept, *new]))
    vocabulary = Table((*kept, *new)).vocabulary
    reals = [real for given in new for real in implicit.declarations(given, vocabulary, around)]
    new = [*_by_name(reals[::-1]).values(), *new]
    spelled = table.spelled.union(*(bystanders.spellings_in(scan(e).tokens) for e in _short(block)))
    stand_by = (bystanders.is_bystander(e, table.spelled, table.vocabulary.runs) for e in new)
    memory = table.memory if kept and tuple(kept) == table.givens and all(stand_by) else Memory()
    grown = replace(table, givens=(*kept, *new), newest=tuple(new), blocks=(*table.blocks, block))
    return replace(grown, labels=labels, spelled=spelled, memory=memory)


def _short(block: Block) -> Block:
    """The lines that are within the limits."""
    return tuple(e for e in block if not isinstance(links_of(e)[0].error, LimitError))


def _unless_built_on_old(table: Table, kept: list[Given], new: list[Given]) -> list[Given]:
    """After a := 2, b := a + 1 and a := 5, one reader's b is 3 and another's is 6."""
    olds = (
        (given, table.find(given.name, "definition")) for given in new if given.kind == "definition"
    )
    changed = {given.name for given, old in olds if old and old.link.right != given.link.right}

    def doubted(given: Given) -> Given:
        is_built = changed and given.kind == "definition" and not given.link.error
        if not (used := changed & table.mentions(given) if is_built else set()):
            return given
        message = f"this may use the old {min(used)} or the new one: define {given.name} again"
        return replace(given, link=replace(given.link, error=AmbiguousError(message)))

    return list(map(doubted, kept))


def _unless_opposite_case(new: Given, kept: list[Given]) -> Given:
    """After the case x ≥ 0, the case x ≤ 0 would leave only x = 0."""

    def ordered(link: Link) -> tuple[Tokens, Tokens] | None:
        return {r"\le": (link.left, link.right), r"\ge": (link.right, link.left)}.get(
            link.sign.text
        )

    own = ordered(new.link)
    for old in (each for each in kept if own and ordered(each.link) == own[::-1]):
        message = f"{old.latex} still holds: give each case a section, or use the mark assuming"
        return replace(
            new, link=replace(new.link, error=AmbiguousError(message, new.link.sign.offset))
        )
    return new


def _unless_derivative(new: Given, others: list[Given]) -> Given:
    """Beside u := x^2, a reader takes u' := x for the derivative, which nothing would check."""
    if new.kind != "definition" or new.signature:
        return new
    pairs = ((new, old) for old in others if old.kind == "definition" and not old.signature)
    for plain, primed in (sorted(pair, key=lambda each: len(each.name)) for pair in pairs):
        letters = [{t.text for t in everywhere(e.link.right)} for e in (plain, primed)]
        is_of_variable = letters[0] & {"x", "t"} and plain.name not in letters[1]
        if is_of_variable and primed.name in (plain.name + "'", rf"\dot{{{plain.name}}}"):
            message = (
                f"{primed.name} may be the derivative of {plain.name}: claim it with "
                r"\frac{d}{dx}, or take another name"
            )
            error = AmbiguousError(message, new.link.sign.offset)
            return replace(new, link=replace(new.link, error=error))
    return new


def _by_name(givens: Iterable[Given]) -> dict[str, Given]:
    """A random variable is listed twice, so that its set does not hide that it is one."""
    named = [given for given in givens if given.name]
    return {g.name: g for g in named} | {f"{g.name}~": g for g in named if g.is_random}


def _labels(given: Given) -> tuple[str, ...]:
    written = subject(given.link)
    is_whole = given.kind == "declaration" and written and written.name == given.name
    letters = index_letters(written) if is_whole and written else ()
    return letters if len(letters) == 1 and letters[0] not in "ij" else ()


def _replaces(new: Given, old: Given) -> bool:
    if new.kind == "range" or old.kind == "range":
        letters = [{each.letter for each in as_ranges(g.link.tokens)} for g in (new, old)]
        return (
            old.name in letters[0]
            or new.name in letters[1]
            or letters[1] <= letters[0]
            and bool(letters[1])
        )
    if not new.name or not old.name:
        return False
    if old.indices and stacks(new, old.base):
        return False
    if old.recursion and not new.recursion and new.base == old.base:
        is_member = re.search(r"_(?:\w$|\{[^{}]*\d\})|\^\{\(", new.name) or new.indices
        return bool(is_member) and new.name != old.recursion.start
    if new.signature and old.signature and "function" in (new.kind, old.kind):
        return new.signature.name == old.signature.name
    if new.signature and old.signature:
        is_conditional = "|" in new.signature.separators
        return new.name == old.name if is_conditional else new.signature.form == old.signature.form
    return bool(_claimed(new) & _claimed(old))


def _claimed(given: Given) -> set[str]:
    """The ways of writing its name that a given takes for itself: x, x_i or both."""
    if signature := given.signature:
        is_simple = signature.form == f"{signature.name}()"
        return {signature.name} if is_simple else set()
    name = given.name.removesuffix("_")
    if given.indices and given.kind == "declaration" and given.has_axes:
        return {family_key(name)}
    return {name, family_key(name)} if given.indices else {name}


def _survivors(table: Table, new: list[Given]) -> list[Given]:
    replaced = {old for old in table.givens if any(_replaces(each, old) for each in new)}
    names = {old.name for old in replaced if old.name}
    return [
        old
        for old in table.givens
        if old not in replaced
        and old.name not in names
        and not (names and old.kind in ("hypothesis", "tie") and names & table.mentions(old))
    ]
