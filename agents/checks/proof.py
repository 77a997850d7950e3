"""A draft beside its source, with what several checks need worked out once."""

from dataclasses import dataclass
from itertools import accumulate

from sumgate.agents.source import citable
from sumgate.agents.text import normalize_language
from sumgate.schemas.rubric import Rubric
from sumgate.schemas.source import Draft, Sentence, Source


@dataclass(frozen=True, slots=True)
class Fault:
    message: str
    sentence: int | None = None
    text: str = ""
    certain: bool = True
    """An uncertain fault is never more than a doubt for the judge."""


class Proof:
    """What a proofreader has on the desk."""

    def __init__(self, source: Source, draft: Draft, rubric: Rubric) -> None:
        self.source, self.draft, self.rubric = source, draft, rubric
        self.text = draft.text
        self.source_text = f"{source.title}\n\n{source.body}" if source.title else source.body
        self.units = citable(source)
        self.language = normalize_language(rubric.language) or source.language
        self.translated = self.language != source.language
        self.sentences = list(enumerate(draft.sentences, 1))
        self.claims = [(number, sentence) for number, sentence in self.sentences if not self.exempt(sentence)]
        self.starts = [0, *accumulate(len(sentence.text) + 1 for sentence in draft.sentences)]

    def exempt(self, sentence: Sentence) -> bool:
        return sentence.background and self.rubric.allow_background
