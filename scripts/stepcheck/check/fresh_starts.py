"""Prose that takes a name afresh, as "for every λ ≥ 0" does, while an earlier given narrows it.

The formula there is a true claim, so the steps around it would be proved for fewer values than a
reader thinks.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from stepcheck.check.causes import Cause, Kind
from stepcheck.check.model import Step
from stepcheck.pages.model import PLACEHOLDER, Fault, Formula, Page

_ANY = (
    r"for (?:all|every|each|any)|für (?:alle|jede[nmrs]?)|所有|任意|任何|每一?個"
    r"|\bany|arbitrary|beliebige?[nmrs]?"
    r"|now let|now,? (?:take|consider)|sei(?:en)? (?:nun|jetzt)|(?:nun|jetzt) sei(?:en)?|現在[設令]"
)
_KIND = (
    r"real|natural|whole|complex|numbers?|integers?|vectors?|matri(?:x|ces)|values?|points?|of|choices?"
    r"|(?:non-?|nicht-?)?(?:negativ|positiv)e?n?|with|such that|mit"
    r"|reellen?|natürlichen?|ganzen?|zahl(?:en)?|vektor(?:en)?|matrizen|werte?|的|實數|整數|自然數|向量|矩陣"
)
_SOME = r"\b(?:for|if|when|whenever|let|für|falls|wenn|sei|seien)|[設令當若對]|對於"
_BEFORE_ANY = re.compile(rf"(?:{_ANY})(?: *(?:{_KIND}))* *$", re.IGNORECASE)
_WHERE = re.compile(
    rf"{PLACEHOLDER.pattern}[ ,，.。]*(?:where|wobei|[hH]ere|[dD]abei ist|[hH]ier(?:bei)? ist"
    r"|其中|式中|這裡|此處)[ ,，:：*-]*$"
)
_NEAR = re.compile(rf"{PLACEHOLDER.pattern}[ ,，(]*(?:\w+ *){{,2}}$")
_END = re.compile(r"\)?(?:[.。]|\s*\Z|\n\n)")
_AFTER_ANY = re.compile(r"\s*(?:be\s+(?:an?\s+)?(?:arbitrary|general|any)|beliebig|[為是]任意)")
_BEFORE_SOME = re.compile(rf"(?:{_SOME}) *$", re.IGNORECASE)
# Words that tie a condition to the formula before them
_TRAILING = re.compile(
    rf"{PLACEHOLDER.pattern}[ ,，(]*(?:\w+ ){{,2}}(?-i:{_ANY}|for|if|when|whenever|für|falls|wenn)"
    rf"(?: *(?:{_KIND}))* *$",
    re.IGNORECASE,
)
_SUBJECT = re.compile(r"(.+?)\s*(?:\\(?:in|sim|[lg]eq?|neq?|succ(?:eq)?)(?![a-z])|[<>=]|:=)(.*)")
_WHOLE_SPACE = re.compile(r"\s*\\mathbb\s*\{?[RNZ]\}?\s*(?:\^.*)?")
_REST = re.compile(rf"(?:.+\n?)*(?:(?<![.。]\n)\s*{PLACEHOLDER.pattern})?")
_JOINED = re.compile(rf"(?:\s*(?:,|，|、|and|und|且|和|與)\s*{PLACEHOLDER.pattern})*")


def fresh_start_faults(page: Page, steps: Mapping[int, tuple[Step, ...]]) -> Iterator[Fault]:
    for number, (start, end) in page.spans.items():
        formula = page.parts[number]
        if not isinstance(formula, Formula) or not steps.get(number):
            continue
        before = re.sub(r"\s", " ", page.markdown[max(start - 50, 0) : start])
        earlier = [number - 1] if _TRAILING.search(before) else []
        for case in (each for each in steps[number] if each.cause == Cause(Kind.RULED_OUT)):
            yield from _under_other_givens(case, [*earlier, *_rest_of_paragraph(page, end)], steps)
        if earlier:
            yield from _given_too_late(steps[number], steps.get(number - 1, ()))
        if _WHERE.search(before) or _NEAR.search(before) and _END.match(page.markdown, end):
            yield from _defined_too_late(steps[number], steps.get(number - 1, ()))
        is_any = bool(_BEFORE_ANY.search(before) or _AFTER_ANY.match(page.markdown, end))
        if is_any or _BEFORE_SOME.search(before):
            joined = _JOINED.match(page.markdown, end)
            others = map(int, PLACEHOLDER.findall(joined[0] if joined else ""))
            ranges = [step for each in (number, *others) for step in steps.get(each, ())]
        else:
            ranges = [each for each in steps[number][1:] if _stands_beside(each, formula)]
        yield from _narrowed([each for each in ranges if each.verdict == "proved"], is_any)


def _rest_of_paragraph(page: Page, start: int) -> list[int]:
    """Its parts, and a display that its last sentence leads to."""
    rest = _REST.match(page.markdown, start)
    return list(map(int, PLACEHOLDER.findall(rest[0] if rest else "")))


def _under_other_givens(
    case: Step, later: list[int], steps: Mapping[int, tuple[Step, ...]]
) -> Iterator[Fault]:
    claims = (each for part in later for each in steps.get(part, ()) if each.verdict == "proved")
    if claim := next((each for each in claims if {*each.givens} & {*case.givens}), None):
        yield Fault(
            case.place,
            f"the givens rule out {case.latex}, and {claim.latex} is checked under them all the "
            "same: give this case a section with givens of its own",
        )


def _defined_too_late(own: tuple[Step, ...], previous: tuple[Step, ...]) -> Iterator[Fault]:
    """A reader takes "where u := ..." for the formula before it, which rests on an older u."""
    for step in own:
        name, sign, new = "".join(step.latex.split()).partition(":=")
        for old in dict.fromkeys(given for each in previous for given in each.givens):
            tight = "".join(old.split())
            if sign and tight.startswith(name + sign) and tight != name + sign + new:
                yield Fault(step.place, f"the formula before this uses {old}: define it first")


def _given_too_late(own: tuple[Step, ...], previous: tuple[Step, ...]) -> Iterator[Fault]:
    """In "A for all x ∈ S {given}", A is checked under what was given of x before."""
    olds = dict.fromkeys(old for e in previous if e.verdict == "proved" for old in e.givens)
    for step in (each for each in own if each.mark and each.mark.kind == "given"):
        new = _SUBJECT.match(step.latex)
        for old in filter(None, map(_SUBJECT.match, olds)) if new else ():
            is_same = new and new[1] in map(str.strip, old[1].split(",")) and new[0] != old[0]
            if is_same and not _WHOLE_SPACE.fullmatch(old[2]):
                yield Fault(step.place, f"the formula before this uses {old[0]}: give this first")


def _stands_beside(step: Step, formula: Formula) -> bool:
    gap = r"(?:\\q?quad|\\text\{[^{}]*\})"
    return bool(re.search(rf"{gap}[ (]*{re.escape(step.latex)}", formula.source.text))


def _narrowed(ranges: list[Step], is_any: bool) -> Iterator[Fault]:
    if not ranges:
        return
    # Most pages get here with no range, and need not load the reader.
    from stepcheck.notation.later_givens import narrowed_name
    from stepcheck.notation.packing import unpacked

    if name := narrowed_name([unpacked(each.claim) for each in ranges if each.claim], is_any):
        yield Fault(
            ranges[0].place,
            f"the givens allow fewer values of {name} than this: mark it {{given}} to replace "
            "them, or {condition} to keep them",
        )
