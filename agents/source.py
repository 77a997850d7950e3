"""An article as numbered units, and a plain summary as a draft that cites them."""

from dataclasses import astuple
from datetime import date, datetime
from functools import lru_cache

from sumgate.agents.text import detect_language, normalize_language, split_sentences
from sumgate.agents.text.evidence import find_evidence
from sumgate.schemas.article import Article
from sumgate.schemas.source import TITLE_ID, Draft, Source, UnitColumns, UnitKind

_SENTENCE: tuple[UnitKind, ...] = ("sentence",)


def source_of(article: Article) -> Source:
    if article.units is None:
        return source_from_text(
            article.body, title=article.title, published=article.published_at, language=article.language
        )
    return Source(
        body=article.body,
        columns=UnitColumns(*zip(*map(astuple, article.units), strict=True)),
        title=article.title,
        published=_day(article.published_at),
        language=normalize_language(article.language) or detect_language(article.body),
        context=article.context,
    )


def source_from_text(
    body: str, *, title: str | None = None, published: date | None = None, language: str | None = None
) -> Source:
    language = normalize_language(language) or detect_language(body)
    columns = UnitColumns()
    if spans := split_sentences(body, language):
        starts, ends = zip(*spans, strict=True)
        texts = tuple([body[start:end] for start, end in spans])
        columns = UnitColumns(_ids(len(spans)), texts, starts, ends, _SENTENCE * len(spans))
    return Source(body, columns, title, _day(published), language)


@lru_cache(maxsize=128)
def _ids(count: int) -> tuple[str, ...]:
    return tuple(f"s{number}" for number in range(1, count + 1))


def citable(source: Source) -> dict[str, str]:
    """The text behind each evidence id."""
    texts = dict(zip(source.columns.ids, source.columns.texts, strict=True))
    if source.title:
        texts.setdefault(TITLE_ID, source.title)
    return texts


def draft_from_text(summary: str, source: Source) -> Draft:
    """Split a summary that cites nothing. Each sentence gets the units closest to it, at least one."""
    texts = citable(source)
    ids = list(texts)
    sentences = [summary[start:end] for start, end in split_sentences(summary, source.language)]
    evidence = find_evidence(sentences, list(texts.values()))
    cited = [
        {"text": text, "evidence": [ids[place] for place in places]}
        for text, places in zip(sentences, evidence, strict=True)
    ]
    return Draft.model_validate({"sentences": cited})


def _day(moment: date | None) -> date | None:
    return moment.date() if isinstance(moment, datetime) else moment
