"""The draft's shape: format, evidence ids, length and language."""

import re
import unicodedata
from collections.abc import Iterator

from sumgate.agents.checks.proof import Fault, Proof
from sumgate.agents.text import count_words, language_name
from sumgate.agents.text.language import is_plainly_english, language_shares
from sumgate.agents.text.words import HAN, HANGUL, KANA, UNSPACED, characters_per_word

_FEWEST_WORDS_TO_TELL = 6
_SCRIPTS = {"ko": re.compile(f"[{HANGUL}]"), "ja": re.compile(f"[{HAN}{KANA}]"), "zh": re.compile(f"[{HAN}]")}
_LOWER_CASE_WORD = re.compile("[a-z]{3,}")
_CAPITALIZED = re.compile(r"\b[A-ZÀ-Þ]\w*")
_CLOSE_LANGUAGES = (
    {"es", "gl"},
    {"pt", "gl"},
    {"no", "nn", "da"},
    {"id", "ms"},
    {"hr", "sr", "bs"},
    {"cs", "sk"},
    {"nl", "af"},
)


def check_format(proof: Proof) -> Iterator[Fault]:
    yield from map(Fault, proof.draft.flaws)
    if not any(map(str.isalnum, proof.text)):
        yield Fault("The summary is empty.")
        return
    for number, sentence in proof.sentences:
        if not sentence.text.strip():
            yield Fault("The sentence is empty.", number)
        elif not any(map(str.isalnum, sentence.text)) and "So" in map(unicodedata.category, sentence.text):
            yield Fault("The sentence has symbols and no words. Leave it out.", number, sentence.text)


def check_evidence(proof: Proof) -> Iterator[Fault]:
    for number, sentence in proof.sentences:
        if unknown := [name[:40] for name in sentence.evidence if name not in proof.units]:
            yield Fault(f"The source has no unit {', '.join(unknown[:5])}. Cite only ids that it shows.", number)
        elif not sentence.evidence and not proof.exempt(sentence):
            yield Fault("The sentence cites no evidence. Cite the units that it rests on, or drop it.", number)


def check_length(proof: Proof) -> Iterator[Fault]:
    most, fewest = proof.rubric.max_words, proof.rubric.min_words
    words = count_words(proof.text, proof.language)
    if most is not None and words > most:
        yield Fault(f"The summary is too long: {words} words, and the limit is {_measure(most, proof)}. Shorten it.")
    elif words < fewest:
        # A flash is shorter than the minimum, or little longer, and padding it would mean inventing.
        fewest = min(fewest, count_words(proof.source.body, proof.source.language) // 2)
        if words < fewest:
            yield Fault(f"The summary is too short: {words} words, and the minimum is {_measure(fewest, proof)}.")


def _measure(words: int, proof: Proof) -> str:
    if proof.language in ("ja", "zh") and UNSPACED.search(proof.text):
        return f"{words} (about {words * characters_per_word(proof.language):.0f} characters)"
    return str(words)


def _lacks_its_script(proof: Proof, language: str) -> bool:
    script = _SCRIPTS.get(language)
    if script is None or script.search(proof.text):
        return False
    return bool(proof.rubric.language) or language in language_shares(proof.source.body)


def _is_latin(text: str) -> bool:
    return len(_LOWER_CASE_WORD.findall(text, 0, 200)) > 1


def check_language(proof: Proof) -> Iterator[Fault]:
    wanted = proof.language
    if wanted is None or (wanted == "en" and is_plainly_english(proof.folded)):
        return
    # Names say nothing of the language around them.
    prose = _CAPITALIZED.sub(" ", proof.text)
    shares = language_shares(proof.text) or language_shares(prose)
    if _lacks_its_script(proof, wanted) and len(_LOWER_CASE_WORD.findall(prose)) > 1:
        yield Fault(f"The summary is in the wrong language. Write it in {language_name(wanted)}.")
        return
    if not shares or shares.get(wanted, 0) >= 25:
        return
    found = next(iter(shares))
    # A feed may declare one language for stories in another, or mix two in one story.
    if proof.rubric.language is None and language_shares(proof.source.body).get(found, 0) >= 50:
        return
    # German capitalizes its nouns too.
    prose = proof.text if found == "de" else prose
    in_another_script = found in _SCRIPTS or _is_latin(proof.folded) != _is_latin(proof.folded_source)
    if count_words(prose, found) >= (3 if in_another_script else _FEWEST_WORDS_TO_TELL):
        yield Fault(
            f"The summary is in the wrong language, {language_name(found)}. Write it in {language_name(wanted)}.",
            certain=found in language_shares(prose) and not any({found, wanted} <= pair for pair in _CLOSE_LANGUAGES),
        )
