"""A record, under whatever names it uses, made into an article."""

import unicodedata
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json

from sumgate.adapters.readers import lecture, ninjs, values
from sumgate.adapters.readers.embargo_notes import opening_line
from sumgate.adapters.readers.embargoes import Tucked, uncertain
from sumgate.adapters.readers.markup import plain_text
from sumgate.adapters.readers.names import BLURBS, fold, follow, layout_of
from sumgate.adapters.readers.options import ReadOptions
from sumgate.adapters.readers.pages import is_whole_page, page_story
from sumgate.adapters.readers.record import Record, shown
from sumgate.agents.errors import SkipArticle
from sumgate.agents.intake import OWN_MARK, admit, storable
from sumgate.schemas.article import Article
from sumgate.schemas.base import digest


class Reading:
    """One record's fields. Each is read by itself, so that a rejection can still say whose story it was."""

    def __init__(self, record: Record, options: ReadOptions) -> None:
        self._record = record
        self._fields = record.fields
        self._options = options
        self._own = OWN_MARK in record.fields
        self._layout = layout_of(record.fields, () if self._own else tuple(options.mapping.items()))
        self._ninjs = ninjs.Item(record.fields) if self._layout.ninjs else None

    def article(self) -> Article:
        """Raises `SkipArticle`."""
        if self._record.fault:
            return self._notice_despite(self._record.fault)
        if self._own or lecture.is_segment(self._fields):
            return self._ready_made()
        status = self._status()
        if status in (None, "usable"):
            return self._story(status)
        if not self.id():
            raise SkipArticle("invalid", f"a {status} notice needs the id of its story")
        # Nothing else that is wrong with a notice may keep its story published.
        with suppress(SkipArticle):
            return self._story(status)
        return self._bare_notice(status)

    def _status(self) -> values.Status | None:
        return values.status(self._named("status"), mapped="status" in self._options.mapping)

    def _notice_despite(self, fault: SkipArticle) -> Article:
        """A kill whose body is too long or in the wrong encoding is still a kill."""
        with suppress(SkipArticle):
            status, story = self._status(), self.id()
            if self._record.one_story and status not in (None, "usable") and story and "\ufffd" not in story:
                return self._bare_notice(status)
        raise fault

    def _bare_notice(self, status: values.Status | None) -> Article:
        notice: dict[str, Any] = {"id": self.id(), "status": status}
        with suppress(SkipArticle):
            notice["revision"] = self.revision()
        with suppress(SkipArticle):
            notice["feed"] = self.feed()
        return _validated(notice)

    def id(self) -> str | None:
        named = self._named("id")
        return values.story_id(*named[0]) or None if named else None

    def revision(self) -> int | None:
        if named := self._named("revision"):
            return values.revision(*named[0])
        return self._ninjs.version if self._ninjs and "revision" not in self._options.mapping else None

    def feed(self) -> str:
        feed = self._text("feed") or self._options.feed or self._record.feed
        if not feed and isinstance(source := self._fields.get("source"), dict):
            feed = source.get("name")  # NewsAPI
        return unicodedata.normalize("NFC", storable(feed))[:200] if feed and isinstance(feed, str) else "default"

    @cached_property
    def body(self) -> tuple[str, bool]:
        """The text, and whether it differs from what was sent."""
        if self._ninjs and "body" not in self._options.mapping and (best := self._ninjs.best_body()):
            return best
        if not (named := self._named("body")):
            return "", False
        if self._record.converted or self._own:
            return _joined(*named[0]), True
        key, sent = named[0]
        text = _joined(key, sent)
        text = page_story(text)["body"] if is_whole_page(text) else plain_text(text)
        # Exports put the lead under one usual name and the story under another.
        for _, other in named[1:4] if key != "body" else ():
            rival = isinstance(other, str) and len(other) > 2 * len(text) and not is_whole_page(other)
            if rival and len(fuller := plain_text(storable(other))) > 2 * len(text):
                text, sent = fuller, other
        return text, self._record.altered or text != sent

    def _ready_made(self) -> Article:
        fields = {storable(key): storable(value) for key, value in self._fields.items()}
        try:
            article = _validated(to_json(fields)) if self._own else lecture.segment_article(fields)
        except ValueError as error:
            raise SkipArticle("invalid", str(error)[:500]) from None
        admit(article)
        return article

    def _story(self, status: values.Status | None) -> Article:
        body, converted = self.body
        if status in (None, "usable"):
            if self._ninjs and (kind := self._ninjs.other_kind(body)):
                raise SkipArticle("not_a_story", f"a ninjs {kind} item with no story")
            if not body.strip():
                raise self._no_body()
        order = self._options.date_order
        title, url, feed = self._title(), self._text("url"), self.feed()
        fields = {
            "id": self.id() or _derived_id(body, feed, title, url),
            "body": body,
            "converted": converted,
            "revision": self.revision(),
            "feed": feed,
            "title": title,
            "url": url,
            "status": status,
            "embargo": self._embargo(body, title),
            "published_at": values.published_at(self._named("published_at"), order),
        }
        routes = self._layout.routes
        if named := self._named("language"):
            fields["language"] = values.language(named[0][1])
        if named := self._named("draft"):
            fields["draft"] = values.draft(*named[0])
        for name in ("draft_model", "draft_prompt"):
            if name in routes:
                fields[name] = self._text(name)
        if "metadata" in routes and (metadata := follow(self._fields, routes["metadata"][0])) != "":
            fields["metadata"] = storable(metadata)
        article = _validated(fields)
        admit(article)
        return article

    def _embargo(self, body: str, title: str | None) -> datetime | None:
        mapped, order, named = self._options.mapping.get("embargo"), self._options.date_order, self._named("embargo")
        if mapped == "":
            return None
        tucked = Tucked(self._fields)
        embargo = tucked.announced(order, values.embargo(named if mapped and named else named + tucked.named, order))
        for where, text in (("the body", body), ("the title", title or "")):
            if (line := opening_line(text)) and not line.may_mean(embargo, order):
                raise uncertain(where, line.words)
        return embargo

    def _title(self) -> str | None:
        headline = self._ninjs.headline if self._ninjs and "title" not in self._options.mapping else None
        title = values.text_of("headline", headline) if headline else self._text("title")
        return " ".join(plain_text(title).split()) or None if title else None

    def _no_body(self) -> SkipArticle:
        if blurb := next((key for key, value in self._fields.items() if value and fold(key) in BLURBS), None):
            fix = "" if self._ninjs or self._record.converted else f". If it is the story, give --map body={blurb[:60]}"
            return SkipArticle("teaser", f"only a teaser: it has {shown(blurb)} but no full text{fix}")
        if "body" in self._layout.routes or self._ninjs:
            return SkipArticle("empty", "the body is empty")
        keys = ", ".join(map(shown, list(self._fields)[:12])) or "none"
        return SkipArticle("empty", f"no body among its fields ({keys}): name the field with --map body=NAME")

    def _named(self, field: str) -> values.Named:
        """The values given for a field, the most trusted first."""
        named = []
        for route in self._layout.routes.get(field, ()):
            if not values.is_absent(value := follow(self._fields, route)):
                named.append((route[-1], value))
        return named

    def _text(self, field: str) -> str | None:
        named = self._named(field)
        return values.text_of(*named[0]).strip() or None if named else None


def _joined(key: str, sent: Any) -> str:
    return values.paragraphs(key, sent) if isinstance(sent, list) else values.text_of(key, sent)


def _derived_id(body: str, feed: str, title: str | None, url: str | None) -> str:
    """Not the address alone: a live page or a home page serves many stories."""
    return digest(body) if feed == "default" and not (title or url) else digest(feed, title, url, body)


def _validated(fields: dict[str, Any] | bytes) -> Article:
    try:
        return Article.model_validate_json(fields) if isinstance(fields, bytes) else Article.model_validate(fields)
    except ValidationError as error:
        problems = (
            f"{'.'.join(map(str, problem['loc']))[:100] or 'article'}: {problem['msg']}"
            for problem in error.errors()[:3]
        )
        raise SkipArticle("invalid", "; ".join(problems)) from None
