"""Signs that a sentence says more than its source: a name from nowhere, a hedge that has gone."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from sumgate.agents.checks.dates import days_meant
from sumgate.agents.checks.proof import Fault, Proof
from sumgate.agents.checks.wording import is_chat
from sumgate.agents.text.calendar import MONTHS, WEEKDAYS
from sumgate.agents.text.evidence import terms
from sumgate.agents.text.lexicon import Lexicon
from sumgate.agents.text.words import fold

_CAPITALIZED = r"[A-ZÀ-ÖØ-ÞĀ-ŽА-Я][a-zA-ZÀ-ÖØ-öø-žА-я]+"
_NAME = re.compile(rf"{_CAPITALIZED}(?:[ -]{_CAPITALIZED}){{0,6}}")
_KATAKANA_NAME = re.compile("[ァ-ヺー]{3,40}")
_NAME_PART = re.compile(r"[^ -]+")
# A sentence's first word is capitalized anyway, so it counts as a name only when it speaks.
_SPEAKER = re.compile(r"(?!(?:He|She|It|They|Police|Both|One|Another|Some|Many)\b)\w+(?<!s) (?:said|says|told|added)\b")
_NOT_NAMES = frozenset({"mr", "mrs", "ms", "dr", "the", "ceo", "us", "uk", "tv", "st", "sr", "sra"})

_HEDGES = {
    "en": (
        "alleg|accus|suspect|reportedly|claim|apparently|purported|rumo|unconfirmed|possibl|probabl|likely|may |might "
        "|could |believed to|thought to|expected to|plans to|considering",
        "said|say|according|told|charg|report|believ|expect|plan|can |would|potential|suggest|appear|seem|set to|if ",
    ),
    "es": (
        "presunt|supuest|acusa|sospech|al parecer|podría|posible|probable|prevé|habría",
        "según|dij|afirm|denunci|asegur|pued|previst|señal",
    ),
    "de": (
        "mutmaßlich|angeblich|soll |sollen |verdacht|verdächtig|könnte|möglicherweise|offenbar|vorgeworfen|wirft ",
        "soll|laut |sagte|zufolge|habe |sei ",
    ),
    "fr": ("présumé|soupçonn|accus|aurait|pourrait", "selon|déclar|affirm"),
    "pt": ("supost|alegad|suspeit|acusa|poderá|poderia|teria", "segundo|disse|afirm"),
    "ko": ("혐의|의혹|주장|추정|가능성|것으로 보|것으로 알려|전망", "따르면|밝혔|말했|예상|수 있|전했"),
    "ja": ("疑い|容疑|疑惑|可能性|とみられ|見通し|主張", "によると|述べ|という|見込"),
    "zh": ("涉嫌|据称|可能|疑似|预计", "表示|称|据"),
}
"""For each language, the hedges, and other words that also keep a claim at arm's length."""
_HEDGE_REACH = 70


def _unaccented(text: str) -> str:
    return text if text.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def _plain_source(proof: Proof) -> str:
    return _unaccented(proof.folded_source).replace(".", "")


def _source_initials(proof: Proof) -> str:
    return "".join(word[0] for word in re.findall(_CAPITALIZED, proof.source_text)).lower()


def check_names(proof: Proof) -> Iterator[Fault]:
    pattern = _KATAKANA_NAME if proof.language == "ja" else _NAME
    for number, sentence in proof.claims:
        for name in pattern.finditer(sentence.text):
            if fold(name[0]) in proof.folded_source or is_chat(proof, proof.starts[number - 1] + name.start()):
                continue
            parts = _parts_that_name(proof, sentence.text, name)
            if not all(_is_known(proof, part[0]) for part in parts):
                written = sentence.text[parts[0].start() : name.end()]
                yield Fault(f'The name "{written}" is not in the source.', number, written)


def _parts_that_name(proof: Proof, text: str, name: re.Match[str]) -> list[re.Match[str]]:
    start = name.start()
    # German capitalizes every noun, and a translation has its own words for places and titles.
    if text[start - 1 : start].islower() or ((proof.language == "de" or proof.translated) and " " not in name[0]):
        return []
    parts = list(_NAME_PART.finditer(text, *name.span()))
    before = text[max(start - 4, 0) : start].rstrip(" *")
    inside = before[-1:].isalnum() or before.endswith((",", "("))
    return parts if inside or not name[0][1:2].islower() or _SPEAKER.match(text, start) else parts[1:]


def _is_known(proof: Proof, name: str) -> bool:
    word = fold(name)
    # The stem lets "Italian" rest on "Italy".
    stem = (
        word[: max(4, len(word) - 3)]
        if word.endswith(("an", "ese", "ish", "s", "i")) or proof.language == "eu"
        else word
    )
    if word in _NOT_NAMES or stem in proof.folded_source or _unaccented(stem) in proof.once(_plain_source):
        return True
    if word in WEEKDAYS or word in MONTHS:
        days = proof.once(days_meant)
        return any(day.weekday() == WEEKDAYS.get(word) or day.month == MONTHS.get(word) for day in days) or (
            word in MONTHS and f"{word[:3]}." in proof.folded_source
        )
    return name.isupper() and word in proof.once(_source_initials)


@cache
def _hedging(language: str) -> tuple[Lexicon, Lexicon]:
    hedges, others = _HEDGES.get(language, ("", ""))
    return Lexicon(filter(None, hedges.split("|"))), Lexicon(filter(None, f"{others}|{hedges}".split("|")))


def check_hedges(proof: Proof) -> Iterator[Fault]:
    language = proof.source.language or "en"
    all_hedges, cautions = _hedging(language)
    for number, sentence in () if proof.translated else proof.claims:
        text, units = fold(sentence.text), proof.cited[number][:20]
        hedges = all_hedges.found_in(fold("\n".join(units)))
        if not hedges or cautions.found_in(text):
            continue
        for unit in units:
            if hedge := _hedge_over(text, unit, hedges, language):
                yield Fault(f'The source hedges this ("{hedge}"), and the sentence states it as fact.', number)
                break


def _hedge_over(sentence: str, unit: str, hedges: list[str], language: str) -> str | None:
    """The hedged words of a unit, if the sentence repeats most of them."""
    folded = fold(unit)
    verb_last = language in ("ko", "ja")
    for hedge in filter(folded.__contains__, hedges):
        at = folded.find(hedge)
        if hedge.isascii() and (folded[at - 1 : at].isalpha() or unit.startswith("May", at)):
            continue
        start, end = (max(at - _HEDGE_REACH // 3, 0), at + len(hedge)) if verb_last else (at, at + _HEDGE_REACH)
        hedged = terms(folded[start:end].replace(hedge, " "))
        shared = sum(term in sentence for term in hedged)
        if hedged and shared >= min(2, len(hedged)) and shared * 3 >= len(hedged):
            return unit[start:end] if verb_last or end >= len(unit) else unit[start:end].rpartition(" ")[0]
    return None
