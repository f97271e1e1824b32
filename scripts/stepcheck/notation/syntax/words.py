"""Words in a formula: a name, a keyword, a property of a matrix, a remark or a label."""

from __future__ import annotations

import re

from stepcheck.latex import lex
from stepcheck.notation.syntax import spellings
from stepcheck.notation.syntax.tokens import Token, Tokens, is_enclosed, spell

_HTML_TAG = re.compile(r"""</?[a-zA-Z][\w-]*(?:\s+[\w-]+(?:=[^\s<>]+)?)*\s*/?>""")
# After a term, these say something of it, as "is symmetric" does.
_PREDICATE = re.compile(
    r"(?:is|are|form a|bilden eine|has|have|equals|ist|sind|hat (?:vollen|den|Rang))\b"
    r"|[是為恆]|不[是可]|不?[等大小]於"
    r"|(?:\w+ )?(?:(?:semi-?|in)?definite?|convex|concave|konvex|konkav|\w?[正負]定|可微)$"
)
# These turn the relation beside them into another statement.
_LOGIC = re.compile(
    r"\(?(?:not|nicht|unless|except|außer|only|nur|iff|if and only if|genau dann|exactly when"
    r"|(?:does|do) not hold|gilt nicht|mod|modulo|plus|minus)\b|除非|只有|僅當|不成立"
    r"|\(?(?:with |mit )?(?:equality|Gleichheit)\b|等號"
    r"|.*(?:conversely|vice versa|only then|umgekehrt|反之|is false|ist falsch|never true)"
)
_MULTIPLE = re.compile("per ?cent|Prozent|thousand|Tausend|[mbMB]illion(?:en)?|Mio|Mrd|萬|億")
_OF_ALL = re.compile(
    r"\(?(?:[fF]or (?:all|every|each|any)|[fF]ür (?:alle|jede[nrs]?|beliebige)"
    r"|[對对]於?(?:所有|任意)的?)"
    r"(?: ?(?:real|square|numbers?|integers?|vectors?|matri(?:x|ces)|\$[^$]*\$"
    r"|reellen?|quadratischen?|Zahl(?:en)?|Vektor(?:en)?|Matri(?:x|zen)"
    r"|實數|整數|向量|方陣|矩陣|事件|隨機變數))+\W*"
)
_QUALIFYING = re.compile(
    r"\(?(?:on|over|auf|or|oder|bzw|i\.e|d\.h|that is|(?:also |auch )?(?:for|für)|times)\b"
    r"|[(（]?(?:亦?即|也就是)"
)
_LEADING = re.compile(
    r"(?:[:,.;)\]：，。得則即令由故有且]|所以|因此|因為|\b(?:hence|thus|therefore|then|so|and|but|now|here|since"
    r"|because|as|that|have|get|obtain|gives?|yields?|find|let|use|using|by|from|recall|note|means"
    r"|also|daher|somit|folglich|dann|damit|gilt|folgt|denn|weil|wegen|nach|aus|sei|dass|aber))$",
    re.IGNORECASE,
)
_OPENING = (r"\if", r"\forall")  # these may start a sentence
_LABEL = re.compile(r"[0-9.*]+[a-h']?|[a-zA-Z]|[ivx]+|[IVX]+|\\dagger")


def word(letters: str) -> Token:
    return Token(rf"\mathrm{{{letters}}}", word=letters)


def text(content: str) -> Token:
    """The token for `\\text{content}`."""
    words = " ".join(re.sub(r"\\[ ,;]|~", " ", content).split())
    plain = words.strip(" ,:").replace(", wenn", " wenn")
    plain = plain if plain in spellings.KEYWORDS else plain.rstrip(".")
    if spellings.KEYWORDS.get(uncapitalised := plain[:1].lower() + plain[1:]) in _OPENING:
        plain = uncapitalised
    if holds_sign(words):
        return hidden(words)
    if plain in spellings.KEYWORDS:
        return Token(spellings.KEYWORDS[plain], word=words)
    is_name = content.isascii() and content.isalpha()  # as in w_{\text{convex}}
    is_said = _PREDICATE.match(plain) and not (is_name or _LOGIC.match(plain))
    if spellings.property_named(plain) or is_said:
        return Token(r"\is", word=words.rstrip(".,"))
    if words in spellings.PUNCTUATION or (len(words) == 1 and words.isascii() and words.isalpha()):
        return Token(words)
    if words == r"\%":
        return Token(words)
    if words in spellings.OPERATORS:
        return word(words)
    if _MULTIPLE.fullmatch(plain):
        return Token(r"\text", word=words, doubt=rf'"{words}" is not read: write digits or \%')
    if _LOGIC.match(plain) and (not is_name or plain in ("except", "only", "unless", "nur")):
        doubt = rf'"{words}" may change what the formula says: write it with \ne, \iff or "if"'
        return Token(r"\text", word=words, doubt=doubt)
    if content == content.strip() and re.fullmatch(r"\w[\w /-]*", words):
        return word(words)
    return Token(r"\text", word=words)


def leads_on(words: str) -> bool:
    """Whether words before a relation end there, as "hence" does and "the square of" does not."""
    return bool(_LEADING.search(words))


def qualifies(remark: Tokens, sign: Token) -> bool:
    """Whether it names another value or range, as "otherwise 0" and "on [0, 1]" do."""
    if sign.text == r"\ne" and re.search("in general|im Allgemeinen|一般", remark[0].word):
        return True
    remark = remark[1:-1] if is_enclosed(remark) and remark[2:] else remark
    has_maths = any(not token.word for token in remark)
    return remark[0].text == r"\otherwise" or (
        has_maths and bool(_QUALIFYING.match(remark[0].word))
    )


def speaks_of_all(token: Token) -> bool:
    """As "for all real numbers" does, unlike "for all positive numbers"."""
    return bool(_OF_ALL.fullmatch(token.word))


def is_predicate(token: Token) -> bool:
    """As "is symmetric" is. The bare "symmetric" may be a reason."""
    return bool(re.match(r"(?:is|are|ist|sind|and|und) |[是為]", token.word)) and bool(
        spellings.property_named(token.word)
    )


def holds_sign(words: str) -> bool:
    texts = (lexeme.text for lexeme in lex(_HTML_TAG.sub("", words)))
    return any(Token(spellings.ALIASES.get(e, e)).is_sign for e in texts if e != r"\eqref")


def hidden(words: str) -> Token:
    doubt = r"a relation sign inside \text or \tag cannot be checked: set it as maths"
    return Token(r"\hidden", word=words, doubt=doubt)


def is_label(tokens: Tokens) -> bool:
    """Such as (3), (ii), (*), b) or 2."""
    if is_enclosed(tokens):
        return bool(_LABEL.fullmatch(spell(tokens[1:-1], bare_words=True)))
    is_ended = len(tokens) > 1 and tokens[-1].text in (")", ".")
    return is_ended and bool(_LABEL.fullmatch(spell(tokens[:-1], bare_words=True)))


def are_words(tokens: Tokens) -> bool:
    """Whether they start with words that name no function, or end with such words."""
    ends = (*tokens[:1], *tokens[-1:])
    return any(token.word and token.word not in spellings.OPERATORS for token in ends)
