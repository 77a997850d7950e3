"""Whether a summary reports or comments."""

from collections.abc import Sequence

from sumgate.adapters.providers.local.conciseness import Grade
from sumgate.adapters.providers.local.quoting import SPEECH_VERB, without_quotations
from sumgate.adapters.providers.local.terms import words

_LIST = """disappointing shocking disastrous outrageous shameful disgraceful appalling reckless stunning pathetic
dismal brilliant absurd ridiculous sadly thankfully unfortunately fortunately whopping terrible horrible wonderful
foolish greedy heroic incompetent scandalous woeful amazing awful cowardly despicable"""
_LOADED = frozenset(_LIST.split())


def loaded_words(sentence: str) -> list[str]:
    own_voice = without_quotations(sentence) if SPEECH_VERB.search(sentence) else sentence
    return [word for word in words(own_voice) if word in _LOADED]


def slant(sentence: str) -> float:
    return float(bool(loaded_words(sentence)))


def grade_neutrality(sentences: Sequence[str]) -> Grade:
    if found := [word for sentence in sentences for word in loaded_words(sentence)]:
        return Grade(2 if len(found) < 3 else 1, f"loaded wording: {', '.join(found)}")
    return Grade(5, "no loaded wording outside quotations")
