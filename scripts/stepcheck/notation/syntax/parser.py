"""Tokens to a syntax tree: sums, products and what follows a factor."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from stepcheck.notation import limits
from stepcheck.notation.errors import AmbiguousError, UnreadableError
from stepcheck.notation.syntax import atoms, nodes, operators, relations, scripts, spellings
from stepcheck.notation.syntax.chains import as_chain, doubt_about_decimals
from stepcheck.notation.syntax.names import Vocabulary, as_name
from stepcheck.notation.syntax.nodes import Node
from stepcheck.notation.syntax.tokens import Token, Tokens, closing, relation_signs, spell, split


class Parser:
    """Reads one run of tokens. What stands in brackets or braces gets a parser of its own."""

    def __init__(self, tokens: Tokens, vocabulary: Vocabulary, depth: int = 0, at: int = 0) -> None:
        self.tokens = tokens
        self.vocabulary = vocabulary
        self.depth = depth
        self.position = 0
        self.end = Token("", offset=tokens[-1].offset if tokens else at)
        limits.require_within(depth, limits.NESTING, "levels of nesting", self.next.offset)

    @property
    def next(self) -> Token:
        return self.ahead(0)

    def ahead(self, distance: int) -> Token:
        position = self.position + distance
        return self.tokens[position] if position < len(self.tokens) else self.end

    def take(self) -> Token:
        token = self.next
        self.position += 1
        return token

    def script(self, sign: str) -> Tokens:
        """The argument of a `_` or `^` that comes next, if one does."""
        return self.take().arguments[0] if self.next.text == sign else ()

    def scripts(self) -> tuple[Tokens, Tokens]:
        lower, upper = self.script("_"), self.script("^")
        return lower or self.script("_"), upper

    def bracketed(self) -> Tokens:
        """What the bracket that comes next encloses."""
        opener, end = self.next, closing(self.tokens, self.position)
        closer = self.tokens[end]
        if closer.text != spellings.PARTNERS[opener.text]:
            raise UnreadableError(f"{opener.text} is closed by {closer.text}", closer.offset)
        inside = self.tokens[self.position + 1 : end]
        self.position = end + 1
        return inside

    def inner(self, tokens: Tokens) -> Parser:
        """For statements and sets, which nest without being factors."""
        return Parser(tokens, self.vocabulary, self.depth + 1, self.next.offset)

    def parse(self, tokens: Tokens) -> Node:
        return Parser(tokens, self.vocabulary, self.depth, self.next.offset).whole()

    def parse_statement(self, tokens: Tokens) -> nodes.Statement:
        return relations.statement(self.inner(tokens))

    def parse_event(self, tokens: Tokens) -> nodes.Statement:
        """A slip in P(Z > 10/5 = 2) would not be false, but empty the event."""
        for chain in map(as_chain, split(tokens, ",", r"\land", r"\lor")):
            is_equal = [sign.text in ("=", r"\approx") for sign in chain.signs]
            if any(is_equal) and chain.signs[1:]:
                are_names = all(is_equal) and all(map(as_name, chain.sides[1:-1]))
                if not are_names:
                    message = "a calculation here would be a part of the event: do it outside"
                    raise AmbiguousError(message, chain.signs[-1].offset)
        return self.parse_statement(tokens)

    def whole(self) -> Node:
        node = self.sum()
        for count in self.counting(lambda: self.next.text in spellings.SET_SIGNS):
            sign = self.take()
            if count > 1 and isinstance(node, nodes.SetOperation) and node.sign != sign.text:
                message = f"{node.sign} or {sign.text} may come first: add brackets"
                raise AmbiguousError(message, sign.offset)
            node = nodes.SetOperation(node, self.sum(), sign.text, offset=sign.offset)
        if self.next is not self.end:
            raise self.unexpected()
        return node

    def unexpected(self) -> UnreadableError | AmbiguousError:
        token = self.next
        if token is self.end:
            after = f" after {spell(self.tokens[-1:])}" if self.tokens else ""
            return UnreadableError(f"a term is missing{after}", token.offset)
        if doubt := doubt_about_decimals(self.tokens, [self.position]):
            return doubt
        if token.text == "{":
            return UnreadableError("a brace or an environment is never closed", token.offset)
        if token.text == r"\val":
            return UnreadableError("a value from a snippet cannot enter a proof", token.offset)
        return UnreadableError(f"cannot read {spell((token,))} here", token.offset)

    def sum(self) -> Node:
        offset = self.next.offset
        terms = [self.signed(self.term)]
        while self.next.text in ("+", "-"):
            terms.append(self.signed(self.term))
        return terms[0] if len(terms) == 1 else nodes.Add(tuple(terms), offset=offset)

    def signed(self, read: Callable[[], Node]) -> Node:
        offset, is_negative = self.next.offset, False
        while self.next.text in ("+", "-"):
            is_negative ^= self.take().text == "-"
        return nodes.Negative(read(), offset=offset) if is_negative else read()

    def term(self) -> Node:
        node = self.operand()
        if self.at_evaluation_bar():
            self.take()
            return operators.evaluation(self, node, is_delimited=False)
        return node

    def operand(self, stop: Callable[[], bool] = lambda: False) -> Node:
        """A product, which is what a sum sign or a derivative acts on."""
        node = self.dotted(stop)
        for _ in self.counting(lambda: self.next.text in (r"\odot", r"\oslash")):
            sign = self.take()
            is_ring = sign.note == spellings.RING
            node = nodes.Entrywise(node, self.dotted(stop), sign.text, is_ring, offset=sign.offset)
        return node

    def counting(self, goes_on: Callable[[], bool]) -> Iterator[int]:
        """A loop in which each round nests the tree one level deeper."""
        rounds = 0
        while goes_on():
            rounds += 1
            limits.require_within(rounds, limits.NESTING, "levels of nesting", self.next.offset)
            yield rounds

    def dotted(self, stop: Callable[[], bool]) -> Node:
        offset = self.next.offset
        runs = [self.run(stop)]
        signs = set()
        while self.next.text in (r"\cdot", r"\times", "*") or self.at_full_stop():
            signs.add(self.take().text)
            if stop():
                self.position -= 1
                break
            runs.append(self.signed(lambda: self.run(stop)))
        dotted = nodes.Dotted(tuple(runs), signs == {r"\cdot"}, offset=offset)
        return runs[0] if len(runs) == 1 else dotted

    def run(self, stop: Callable[[], bool]) -> Node:
        """Factors side by side, and then any divisors."""
        start, offset = self.position, self.next.offset
        factors = [self.factor()]
        while self.at_factor() and not stop():
            if self.next.is_digit and self.ahead(-1).is_digit:
                raise UnreadableError(r"write \cdot between two numbers", self.next.offset)
            factors.append(self.factor())
        _refuse_mixed_number(factors)
        node = factors[0] if len(factors) == 1 else nodes.Product(tuple(factors), offset=offset)
        for _ in self.counting(lambda: self.next.text in ("/", r"\div")):
            slash = self.position
            sign = self.take()
            node = nodes.Quotient(node, self.signed(self.factor), True, offset=sign.offset)
            if self.at_factor() and not stop():
                top, first = spell(self.tokens[start:slash]), self.tokens[slash + 1 : self.position]
                rest = spell(self.span_of(self.factor))
                raise AmbiguousError(
                    f"this may be ({top}/{spell(first)}){rest} or {top}/({spell(first)} {rest}): "
                    r"add brackets or use \frac",
                    sign.offset,
                )
        return node

    def span_of(self, read: Callable[[], object]) -> Tokens:
        start = self.position
        read()
        return self.tokens[start : self.position]

    def at_evaluation_bar(self) -> bool:
        if self.next.text not in ("|", r"\rvert", r"\mid") or self.ahead(1).text != "_":
            return False
        return bool(relation_signs(self.ahead(1).arguments[0])) or self.ahead(2).text == "^"

    def at_full_stop(self) -> bool:
        """One with no space after it, as in P(A).P(B), is a product and ends no sentence."""
        stop, after = self.next, self.ahead(1)
        is_tight = after.span[0] == stop.span[1] and (after.is_name or after.text == "(")
        return stop.text == "." and is_tight and not self.ahead(-1).is_digit

    def at_factor(self) -> bool:
        token = self.next
        if self.at_full_stop():
            return False
        if token is self.end or token.text in spellings.SUM_SIGNS | spellings.PRODUCT_SIGNS:
            return False
        return token.text not in (",", *spellings.SET_SIGNS) and not self.at_evaluation_bar()

    def factor(self) -> Node:
        self.depth += 1
        limits.require_within(self.depth, limits.NESTING, "levels of nesting", self.next.offset)
        node = operators.operator(self) or atoms.atom(self)
        for _ in self.counting(lambda: self.next.text in ("^", "_", "!", r"\%", "'")):
            node = scripts.postfix(self, node)
        self.depth -= 1
        return node


def _refuse_mixed_number(factors: list[Node]) -> None:
    for pair in zip(factors, factors[1:], strict=False):
        match pair:
            case nodes.Number(whole), nodes.Quotient(nodes.Number(top), nodes.Number(bottom)):
                message = rf"this may be {whole} + {top}/{bottom} or {whole} \cdot {top}/{bottom}"
                raise AmbiguousError(message, pair[1].offset)
