"""The summary that is put before an editor, with the article that it was made from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sumgate.adapters.store import Store
from sumgate.adapters.store.stories import History, read_rubric
from sumgate.agents.checks import run_checks
from sumgate.agents.examiner import cite
from sumgate.agents.rubric_book import load_rubric
from sumgate.agents.source import citable, draft_from_text, source_of
from sumgate.agents.text.evidence import find_evidence
from sumgate.schemas.article import Article
from sumgate.schemas.base import digest
from sumgate.schemas.journal import Fault, StoryUpdate
from sumgate.schemas.rubric import Rubric
from sumgate.schemas.source import Draft, Sentence, Source
from sumgate.schemas.verdict import Attempt, CitedSentence, Finding

_WORDING_CHECKS = frozenset({"banned_word", "chat", "evidence", "format", "language", "length", "relative_date"})


def squeezed(text: str) -> str:
    return " ".join(text.split())


def fingerprint(text: str) -> str:
    return digest(squeezed(text))


@dataclass(frozen=True)
class Proof:
    article: Article
    attempt: Attempt | None
    sentences: tuple[CitedSentence, ...]
    """The attempt's, unless an editor rewrote them."""

    @classmethod
    def at(cls, history: History, change: StoryUpdate) -> "Proof | None":
        """As of one change of standing. None once the text is purged."""
        article = history.article_of(change.revision, change.round) or history.article
        if article is None:
            return None
        attempt = history.attempt(change.attempt_id)
        if change.event and change.event.action == "upsert":
            return cls(article, attempt, change.event.sentences)
        return cls(article, attempt, attempt.sentences if attempt else ())

    @classmethod
    def live(cls, history: History) -> "Proof | None":
        """What readers see now."""
        showing = history.showing
        if showing is None:
            return None
        return cls.at(history, next(change for change in history.changes if change.event is showing))

    @cached_property
    def source(self) -> Source:
        return source_of(self.article)

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    @property
    def judged(self) -> Attempt | None:
        """The attempt, if its scores and findings are about this very text."""
        return self.attempt if self.attempt and squeezed(self.attempt.summary) == squeezed(self.text) else None

    @property
    def likely_fault(self) -> Fault:
        """The form's first guess, from the gate's own complaint."""
        attempt = self.judged
        if attempt is None or attempt.passed is not False:
            return "facts"
        doubted = any(sentence.verdict not in (None, "supported") for sentence in self.sentences)
        blocked = {finding.check for finding in attempt.findings if finding.severity == "block"}
        scores = attempt.scores or {}
        inaccurate = "accuracy" in scores and scores["accuracy"] == min(scores.values())
        return "facts" if doubted or inaccurate or blocked - _WORDING_CHECKS else "wording"

    def rubric(self, store: Store) -> Rubric:
        recorded = self.attempt and read_rubric(store, self.attempt.rubric_version)
        if recorded:
            return Rubric.model_validate(recorded)
        return load_rubric("news" if self.article.job == "news" else "notes-v3")

    def check_edit(self, text: str, rubric: Rubric) -> tuple[tuple[CitedSentence, ...], tuple[Finding, ...]]:
        """An editor's text with its evidence, and what the checks say of it."""
        before = self.attempt.draft.sentences if self.attempt else ()
        typed = self._notes_in(text, before) if self.article.job == "notes" else self._sentences_in(text)
        # A sentence left as it was keeps the writer's own citations, if they hold.
        known = citable(self.source).keys()
        kept = {squeezed(s.text): s for s in before if s.background or (s.evidence and known >= {*s.evidence})}
        draft = Draft(sentences=tuple(kept.get(sentence.text, sentence) for sentence in typed))
        return cite(self.source, draft), run_checks(self.source, draft, rubric)

    def _sentences_in(self, text: str) -> list[Sentence]:
        found = draft_from_text("\n".join(text.splitlines()), self.source).sentences
        return [Sentence(text=squeezed(sentence.text), evidence=sentence.evidence) for sentence in found]

    def _notes_in(self, text: str, before: Sequence[Sentence]) -> list[Sentence]:
        """A line is one note. Unless lines were added or removed, it keeps the fields of the note that it replaces."""
        lines = [squeezed(line) for line in text.splitlines() if line.strip()]
        texts = citable(self.source)
        ids, evidence = list(texts), find_evidence(lines, list(texts.values()))
        olds = before if len(before) == len(lines) else [Sentence(text="")] * len(lines)
        return [
            old.model_copy(update={"text": line, "evidence": tuple(ids[place] for place in places)})
            for line, old, places in zip(lines, olds, evidence, strict=True)
        ]
