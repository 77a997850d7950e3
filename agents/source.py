"""An article as numbered units, and a plain summary as a draft that cites them."""

from datetime import date, datetime

from sumgate.agents.text import detect_language, normalize_language, split_sentences
from sumgate.agents.text.evidence import find_evidence
from sumgate.schemas.article import Article
from sumgate.schemas.source import TITLE_ID, Draft, Sentence, Source, Unit


def source_of(article: Article) -> Source:
    if article.units is None:
        return source_from_text(
            article.body, title=article.title, published=article.published_at, language=article.language
        )
    return Source(
        body=article.body,
        units=article.units,
        title=article.title,
        published=_day(article.published_at),
        language=normalize_language(article.language) or detect_language(article.body),
        context=article.context,
    )


def source_from_text(
    body: str, *, title: str | None = None, published: date | None = None, language: str | None = None
) -> Source:
    language = normalize_language(language) or detect_language(body)
    spans = enumerate(split_sentences(body, language), 1)
    units = [Unit(f"s{number}", body[start:end], start, end) for number, (start, end) in spans]
    return Source(body=body, units=tuple(units), title=title, published=_day(published), language=language)


def citable(source: Source) -> dict[str, str]:
    """The text behind each evidence id."""
    texts = {unit.id: unit.text for unit in source.units}
    if source.title:
        texts.setdefault(TITLE_ID, source.title)
    return texts


def draft_from_text(summary: str, source: Source) -> Draft:
    """Split a summary that cites nothing. Each sentence gets the units closest to it, at least one."""
    texts = citable(source)
    ids = list(texts)
    sentences = [summary[start:end] for start, end in split_sentences(summary, source.language)]
    evidence = find_evidence(sentences, list(texts.values()))
    return Draft(
        sentences=tuple(
            Sentence(text=text, evidence=tuple(map(ids.__getitem__, places)))
            for text, places in zip(sentences, evidence, strict=True)
        )
    )


def _day(moment: date | None) -> date | None:
    return moment.date() if isinstance(moment, datetime) else moment
