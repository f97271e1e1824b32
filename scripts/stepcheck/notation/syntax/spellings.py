"""The LaTeX commands and words that the reader knows, and their one normal spelling."""

import re
from types import MappingProxyType
from typing import TypeVar

from stepcheck.notation import elementary

Normal = TypeVar("Normal", bound=str)


def _set(items: str) -> frozenset[str]:
    return frozenset(items.split())


def _normal_forms(
    table: dict[Normal, str], separator: str | None = None
) -> MappingProxyType[str, Normal]:
    pairs = ((each, normal) for normal, others in table.items() for each in others.split(separator))
    return MappingProxyType(dict(pairs))


_GREEK_COMMANDS = r"""
    \alpha \beta \gamma \delta \epsilon \varepsilon \zeta \eta \theta \vartheta \iota \kappa
    \lambda \mu \nu \xi \pi \rho \varrho \sigma \tau \upsilon \phi \varphi \chi \psi \omega
    \Gamma \Delta \Theta \Lambda \Xi \Pi \Sigma \Upsilon \Phi \Psi \Omega \ell"""
_GREEK = dict(zip("αβγδϵεζηθϑικλμνξπρϱστυϕφχψωΓΔΘΛΞΠΣΥΦΨΩℓ", _GREEK_COMMANDS.split(), strict=True))
_VARIANTS = dict(zip("ϰϖςϝ", (r"\varkappa", r"\varpi", r"\varsigma", r"\digamma"), strict=True))
_GREEK |= _VARIANTS
GREEK = frozenset(_GREEK.values())

ALIASES = _normal_forms(
    {
        command: rf"{letter} \{'var' if command[1].isupper() else 'up'}{command[1:]}"
        for letter, command in _GREEK.items()
    }
    | {
        r"\mu": r"μ µ \upmu",
        "-": "− –",
        "<": r"\lt",
        ">": r"\gt",
        ":=": r"\coloneqq \coloneq \triangleq ≔ ≜",
        "=:": r"\eqqcolon ≕",
        ":": r"\colon",
        ",": "，",
        ".": "。",
        "'": r"′ ’ \prime",
        "*": r"\ast \star ∗",
        "|": r"\vert",
        r"\|": r"\Vert ‖ ∥",
        r"\mid": "∣",
        "[": r"\lbrack",
        "]": r"\rbrack",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        r"\langle": "⟨",
        r"\rangle": "⟩",
        r"\llbracket": "⟦",
        r"\rrbracket": "⟧",
        r"\le": r"\leq \leqslant \leqq ≤ ⩽ ≦",
        r"\ge": r"\geq \geqslant \geqq ≥ ⩾ ≧",
        r"\ne": r"\neq ≠",
        r"\approx": "≈",
        r"\in": "∈",
        r"\notin": "∉",
        r"\sim": "∼",
        r"\succ": "≻",
        r"\prec": "≺",
        r"\succeq": r"\succcurlyeq ⪰ ≽",
        r"\preceq": r"\preccurlyeq ⪯ ≼",
        r"\Perp": r"\upmodels ⫫",
        r"\leftarrow": r"\gets \longleftarrow ←",
        r"\to": r"\rightarrow \longrightarrow → ⟶",
        r"\cap": "∩",
        r"\cup": "∪",
        r"\subseteq": "⊆",
        r"\emptyset": r"\varnothing ∅",
        r"\neg": r"\lnot ¬",
        r"\Rightarrow": r"\implies \Longrightarrow ⇒ ⟹",
        r"\Leftarrow": r"\impliedby \Longleftarrow ⇐ ⟸",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow ⇔ ⟺",
        r"\land": r"\wedge ∧",
        r"\lor": r"\vee ∨",
        r"\forall": "∀",
        r"\cdot": r"\cdotp \bullet · ⋅",
        r"\times": "×",
        r"\div": "÷",
        r"\odot": r"\circ ⊙ ∘",
        r"\pm": "±",
        r"\mp": "∓",
        r"\dots": r"\ldots \cdots \vdots \ddots \dotsb \dotsc \dotsm … ⋯ ⋮ ⋱ ...",
        r"\top": r"\intercal ⊤",
        r"\dagger": r"\dag †",
        r"\nabla": r"\bigtriangledown \triangledown ∇",
        r"\partial": "∂",
        r"\infty": "∞",
        r"\sum": "∑",
        r"\prod": "∏",
        r"\int": "∫",
        r"\frac": r"\dfrac \tfrac \cfrac",
        r"\binom": r"\dbinom \tbinom",
        r"\hat": r"\widehat",
        r"\tilde": r"\widetilde",
        r"\bar": r"\overline",
        r"\overset": r"\stackrel",
        r"\boxed": r"\Aboxed",
        r"\not": r"\centernot",
        r"\intertext": r"\shortintertext",
        r"\quad": r"\qquad \hfill",
        r"\setminus": r"\backslash \smallsetminus",
        r"\mathbb": r"\mathds \mathbbm \Bbb",
        r"\mathbb{R}": r"ℝ \R",
        r"\mathbb{N}": r"ℕ \N",
        r"\mathbb{Z}": r"ℤ \Z",
        r"\mathbb{E}": "𝔼",
        r"\mathbb{1}": "𝟙",
    }
)
SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵀⁿ°", (*"0123456789+-Tn", r"\odot"), strict=True))
SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ", "0123456789ijkn", strict=True))

SPACES = _set(r"\, \; \: \> ~ \enspace \thinspace \medspace \thickspace \space") | {"\\ ", "\\\n"}
# All that may be dropped from a formula: it shows nothing, or only sets a size or a colour.
IGNORED = _set(
    r"""\! \displaystyle \textstyle \scriptstyle \limits \nolimits \nonumber \notag \hline \rm \it
    \negthinspace \allowbreak \nobreak \mathstrut \strut \small \large \Large \hdashline \qedhere
    \displaybreak \MoveEqLeft"""
)
IGNORED_WITH_ARGUMENT = _set(r"\label \color \phantom \vphantom \hphantom \vspace")
WRAPPERS = _set(
    r"""\mathop \mathrel \mathbin \mathord \smash \smashoperator \mathclap \mathllap \mathrlap
    \displaylines"""
)
WITH_OPTION = _set(r"\smash \smashoperator \color \textcolor \displaybreak \MoveEqLeft")

FONTS = _normal_forms(
    {r"\boldsymbol": r"\mathbf \boldsymbol \bm \pmb \mathbfit \bf \textbf"}
    | {r"\vec": r"\vec \overrightarrow"}
    | {font: font for font in (r"\underline", r"\mathrm", r"\mathsf", r"\mathtt")}
)

CANCELS = _set(r"\cancel \bcancel \xcancel")

END_MARKS = _set(r"\checkmark \qed \square \blacksquare \Box ✓ ∎ □")
UPRIGHT = _set(r"\mathrm \mathit \mathsf \mathtt \operatorname")
TEXT = _set(r"\text \textrm \textit \textbf \textsf \texttt \textnormal \mbox \hbox \intertext")
ALPHABETS = _set(r"\mathbb \mathcal \mathscr \mathfrak")
ACCENTS = _set(r"\hat \tilde \bar \check \dot \ddot \breve")
SIZED = re.compile(r"\\(?:left|right|middle|[bB]igg?[lrm]?)")
NAMED_OPERATORS = _set(
    r"\lg \det \max \min \sup \inf \arg \argmin \argmax \Pr \tr \rank \diag \lim"
) | ({f"\\{each}" for names in elementary.SPELLINGS.values() for each in names.split()} - GREEK)

PARTNERS = MappingProxyType(
    {"(": ")", "[": "]", r"\{": r"\}", r"\left.": r"\rvert", r"\llbracket": r"\rrbracket"}
    | {rf"\l{name}": rf"\r{name}" for name in ("angle", "vert", "Vert", "floor", "ceil")}
)
OPENERS = frozenset(PARTNERS)
CLOSERS = frozenset(PARTNERS.values())
BRACKETS = ("(", "[", r"\{")
PRODUCT_SIGNS = _set(r"\cdot \times * / \div \odot \oslash")
SUM_SIGNS = _set(r"+ - \pm \mp")
SET_SIGNS = _set(r"\cap \cup \setminus")
# Sets that only words can name. No LaTeX is spelled like these.
RANDOM, RANDOM_VECTORS, EVENTS, SUBSETS = "(random)", "(random vectors)", "(events)", "(subsets)"
GAPS = frozenset({"&", r"\\", r"\quad", r"\layout"})  # the last is an end of aligned or the like
PUNCTUATION = frozenset({",", ".", ";"})

CONDITION = r"\overset{!}{=}"
INEQUALITIES = _set(r"< > \le \ge \ne")
DEFINITENESS = _set(r"\succ \succeq \prec \preceq")
CONNECTIVES = _set(r"\Rightarrow \Leftarrow \iff")
RING = "ring"  # the note of a ⊙ that is written \circ
LABELLED_ARROWS = {
    r"\xRightarrow": r"\Rightarrow",
    r"\xLeftarrow": r"\Leftarrow",
    r"\xLeftrightarrow": r"\iff",
}
RELATIONS = (
    INEQUALITIES
    | DEFINITENESS
    | _set(r"= := =: \approx \in \notin \sim \leftarrow \Perp \subseteq")
    | {CONDITION}
)
OTHER_RELATIONS = re.compile(
    r"""\\(?:to|ll+|gg+|ni|owns|perp|bot|n?parallel|asymp|models|smile|frown|bowtie|between|not.+|nmid
      |Join|pitchfork|multimap|vartriangle|n?less|n?gtr|[lg]ne|[xn]?gets
      |[a-zA-Z]*(?:eq|sim|approx|cong|propto|arrow|harpoon|mapsto|leadsto|prec|succ|[sS]u[bp]set
                  |less|gtr|[dD]ash|triangleleft|triangleright|[cC]olon)[a-zA-Z]*)
      |&[lg]t;|[←-⇿∉-∍∝∥∦∼-⊋⊏-⊒⊢-⊵⋍⋐⋑⋖-⋭⟂⟵-⟿⩦-⫦＝＜＞]""",
    re.VERBOSE,
)

PROPERTIES = _normal_forms(
    {
        "symmetric": "symmetric,symmetrisch,對稱",
        "invertible": "invertible,nonsingular,non-singular,regular,invertierbar,regulär,可逆",
        "singular": "singular,singulär",
        "orthogonal": "orthogonal,正交",
        "diagonal": "diagonal",
        "lower triangular": "lower triangular,untere Dreiecksmatrix",
        "upper triangular": "upper triangular,obere Dreiecksmatrix",
        "idempotent": "idempotent",
        "positive definite": "positive definite,symmetric positive definite,positiv definit,正定",
        "positive semidefinite": "positive semidefinite,positive semi-definite,"
        "symmetric positive semidefinite,positiv semidefinit,半正定",
        "full column rank": "full column rank",
        "full row rank": "full row rank",
        "integer": "an integer",
        "independent": "independent,mutually independent,jointly independent,unabhängig,"
        "unabhängige,stochastisch unabhängig,獨立,互相獨立,相互獨立,彼此獨立",
        "i.i.d.": "i.i.d,iid,IID,u.i.v,independent and identically distributed,"
        "unabhängig und identisch verteilt,獨立同分布",
    },
    ",",
)
KEYWORDS = _normal_forms(
    {
        r"\land": "and,und,且",
        r"\lor": "or,oder,或",
        r"\forall": "for all,for every,for each,for any,für alle,für jedes,"
        "對所有,對任意,對於所有,对所有,对任意",
        r"\if": "if,for,when,whenever,provided,provided that,assuming,as long as,falls,wenn,für,"
        "sofern,solange,若,當",
        r"\where": "where,with,since,because,so,hence,thus,mit,wobei,da,also,其中",
        r"\iff": "iff,if and only if,exactly when,genau dann wenn,若且唯若,當且僅當",
        r"\Rightarrow": "implies,only if",
        r"\otherwise": "otherwise,else,sonst,其他,否則",
        r"\subjectto": "s.t.,subject to,such that,u.d.n.",
    },
    ",",
)
OPERATORS = _normal_forms(
    {
        "trace": "tr Tr trace Trace Spur spur",
        "rank": "rank rk Rang rang",
        "Var": "Var var",
        "Cov": "Cov cov Kov",
        "Corr": "Corr corr Korr",
        "SD": "SD sd Std std",
        "Pr": "Pr",
        "max": "max sup",
        "min": "min inf",
    }
    | {name: name for name in _set("det diag argmin argmax softmax lim")}
    | elementary.SPELLINGS
)
LAWS = _normal_forms(
    {
        "normal": r"\mathcal{N} N Normal",
        "bernoulli": "Bernoulli Bern Ber",
        "poisson": "Poisson Pois Poi Po",
        "binomial": "Binomial Binom Bin",
        "uniform": r"\mathcal{U} U Uniform Unif",
        "exponential": "Exponential Exp Expo",
        "gamma": r"Gamma Gam \Gamma",
        "beta": "Beta",
        "laplace": "Laplace Lap",
        "geometric": "Geometric Geom Geo",
        "categorical": "Categorical Cat",
        "chi-squared": r"\chi^{2}",
    }
)


def property_named(words: str) -> str | None:
    """The property in words such as "is symmetric"."""
    return PROPERTIES.get(
        re.sub(r"^(?:(?:is|ist|are|sind|has|and|und) |[是為])", "", words.strip(" ,:."))
    )
