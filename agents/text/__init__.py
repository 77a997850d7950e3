"""Splitting, measuring and naming the language of text."""

from sumgate.agents.text.language import detect_language, language_name, normalize_language
from sumgate.agents.text.sentences import split_sentences
from sumgate.agents.text.words import count_words

__all__ = ["count_words", "detect_language", "language_name", "normalize_language", "split_sentences"]
