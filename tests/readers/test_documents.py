from datetime import date
from html import escape

import pytest

from tests.readers.samples import FIRST, HTML, SECOND, STORY, article, ids, read

LONG = [FIRST, SECOND, *(f"Berth {n} took {n * 7} boats before the work began, and will take more." for n in range(8))]
LONG_HTML = "".join(f"<p>{paragraph}</p>" for paragraph in LONG)


def rss(*items, encoding="utf-8"):
    entries = "".join(f"<item><guid>{n}</guid><title>A &amp; B</title>{item}</item>" for n, item in enumerate(items))
    return (
        f'<?xml version="1.0" encoding="{encoding}"?><rss version="2.0" xmlns:w="urn:wire" '
        'xmlns:media="http://search.yahoo.com/mrss/" xmlns:dcterms="http://purl.org/dc/terms/" '
        'xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel><title>Skerrow Post</title>'
        f"<language>en</language>{entries}</channel></rss>"
    ).encode(encoding)


FULL = f"<description>{FIRST}</description><content:encoded><![CDATA[{HTML}]]></content:encoded>"


@pytest.mark.parametrize("encoding", ["utf-8", "iso-8859-1", "utf-16"])
def test_rss_gives_the_full_text_in_its_declared_encoding(tmp_path, encoding):
    item = f"{FULL}<link>https://x.example/1</link><pubDate>Mon, 02 Mar 2026 23:30:00 -0500</pubDate>"
    (story,) = read(tmp_path, "a.rss", rss(item, encoding=encoding))
    assert (story.id, story.body, story.title, story.feed) == ("0", STORY, "A & B", "Skerrow Post")
    assert (story.url, story.language, story.converted) == ("https://x.example/1", "en", True)
    assert story.published_at.date() == date(2026, 3, 2)


def test_a_description_is_a_teaser_unless_it_is_a_whole_story(tmp_path):
    descriptions = (FIRST, escape(LONG_HTML), escape(f"{LONG_HTML}<a href='x'>Continue reading...</a>"), "")
    repeated = f"<description>{FIRST}</description><content:encoded>{FIRST}</content:encoded>"
    feed = rss(*(f"<description>{text}</description>" for text in descriptions), repeated)
    assert ids(read(tmp_path, "a.xml", feed)) == ["teaser", "1", "teaser", "empty", "teaser"]


LATER = "2030-01-01T00:00:00Z"


@pytest.mark.parametrize(
    ("embargo", "kill"),
    [
        (f"<w:embargo>{LATER}</w:embargo>", "<w:pubStatus>canceled</w:pubStatus>"),
        (f'<w:embargo until="{LATER}"/>', '<w:pubStatus qcode="stat:canceled"/>'),
        (f"<w:hold_until>{LATER}</w:hold_until>", "<w:status>canceled</w:status>"),
        (f"<dcterms:valid>start={LATER};scheme=W3C-DTF</dcterms:valid>", "<w:killed>true</w:killed>"),
    ],
)
def test_a_feeds_own_embargo_or_kill_is_kept(tmp_path, embargo, kill):
    story, notice = read(tmp_path, "a.rss", rss(f'{FULL}{embargo}<media:status state="active"/>', kill))
    assert (story.embargo.year, notice.status) == (2030, "canceled")


def test_an_embargo_on_a_channel_holds_for_its_entries(tmp_path):
    feed = rss(FULL).replace(b"<language>", f"<w:embargo>{LATER}</w:embargo><language>".encode())
    assert read(tmp_path, "a.rss", feed)[0].embargo.year == 2030


def test_a_pictures_caption_is_not_the_story(tmp_path):
    caption = f"<media:content url='a.jpg'><media:description>{FIRST * 9}</media:description></media:content>"
    story, rejected = read(tmp_path, "a.rss", rss(FULL + caption, f"{caption}<description>{FIRST}</description>"))
    assert (story.body, rejected.reason) == (STORY, "teaser")


@pytest.mark.parametrize("element", ["w:full-text", "fulltext", "body"])
def test_the_full_text_may_be_in_a_publishers_own_element(tmp_path, element):
    (story,) = read(tmp_path, "a.rss", rss(f"<description>{FIRST}</description><{element}>{escape(HTML)}</{element}>"))
    assert story.body == STORY


def test_a_feed_in_another_encoding_than_it_declares_is_not_guessed_at(tmp_path):
    (rejected,) = read(tmp_path, "a.rss", rss(FULL).decode().encode("mac-roman"))
    assert "encoding" in rejected.detail


def test_entries_that_broken_xml_joins_are_not_one_story(tmp_path):
    assert ids(read(tmp_path, "a.rss", rss(FULL.replace("]]>", ""), FULL).replace(b"&amp;", b"&"))) == ["unreadable"]


def test_atom_gives_content_and_withholds_a_deleted_entry(tmp_path):
    feed = (
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:at="http://purl.org/atompub/tombstones/1.0">'
        f'<entry><id>tag:a</id><content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">{HTML}</div></content>'
        '</entry><at:deleted-entry ref="tag:b" when="2026-03-02T00:00:00Z"/></feed>'
    )
    story, notice = read(tmp_path, "feed", feed)
    assert (story.id, story.body, notice.id, notice.status) == ("tag:a", STORY, "tag:b", "withheld")


def test_a_feed_that_is_cut_off_keeps_its_whole_entries_and_says_so(tmp_path):
    outcomes = read(tmp_path, "a.rss", rss(FULL, FULL)[:-80])
    assert ids(outcomes) == ["0", "teaser", "unreadable"]


def test_entities_are_refused_unresolved(tmp_path):
    (tmp_path / "private").write_text("private words")
    declared = f'?><!DOCTYPE rss [<!ENTITY a SYSTEM "{(tmp_path / "private").as_uri()}">]>'.encode()
    (rejected,) = read(tmp_path, "a.rss", rss("<description>&a;</description>").replace(b"?>", declared))
    assert "entities" in rejected.detail
    assert "private words" not in rejected.model_dump_json()


def test_a_feed_that_holds_only_a_path_is_not_followed(tmp_path):
    (tmp_path / "other.rss").write_bytes(rss(FULL))
    assert ids(read(tmp_path, "a.rss", str(tmp_path / "other.rss"))) == ["unreadable"]


def page(content, charset="utf-8"):
    return f"""<!DOCTYPE html><html lang="en"><head><meta charset="{charset}"><title>Harbour reopens | Post</title>
    <link rel="canonical" href="https://post.example/harbour"><script>track()</script>
    <meta property="article:published_time" content="2026-03-02"></head><body class="cookies-not-set">
    <div id="cookie-banner"><p>We use cookies to improve your experience on this site.</p><button>Accept</button></div>
    <header><a href="/">Post</a><nav><a href="/sport">Sport</a> <a href="/weather">Weather</a></nav></header>
    {content}<aside><p>Most read: a long list of the other stories of this week.</p></aside>
    <footer><p>Copyright 2019 Skerrow Post. All rights reserved.</p></footer></body></html>""".encode(charset)


@pytest.mark.parametrize("charset", ["utf-8", "windows-1252"])
@pytest.mark.parametrize("paragraphs", [LONG, LONG[:2]])
@pytest.mark.parametrize("wrapper", ["article", "div"])
def test_a_saved_page_gives_the_story_without_its_furniture(tmp_path, charset, paragraphs, wrapper):
    text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    (story,) = read(tmp_path, "a.html", page(f"<{wrapper}><h1>Harbour reopens</h1>{text}</{wrapper}>", charset))
    assert (story.body, story.title) == ("\n\n".join(paragraphs), "Harbour reopens")
    assert (story.url, story.published_at, story.language) == ("https://post.example/harbour", date(2026, 3, 2), "en")


MENU = "<ul><li><a href='/'>Home</a></li><li><a href='/n'>News</a></li></ul>"
UNLABELLED = "<div class='cc'><p>We use cookies to analyse our traffic.</p><a>Got it</a></div>"


@pytest.mark.parametrize(
    "content",
    [
        f"{MENU}{UNLABELLED}<div><h1>Harbour</h1>{HTML}</div><div>© 2026 Skerrow Post</div>",
        f"<div class='consent-pending'>{HTML}</div>",
        f"<article><header><h1>Harbour</h1><p>{FIRST}</p></header><p>{SECOND}</p></article>",
        f"<article><h1>Harbour</h1>{HTML}</article><article><h2>Next story</h2>{LONG_HTML}</article>",
        f"<article><h1>Post</h1><p>Your daily news.</p></article><article><h1>Harbour</h1>{HTML}</article>",
    ],
    ids=["unlabelled furniture", "misleading class", "lead in the header", "next story below", "promotion above"],
)
def test_a_page_gives_all_of_its_story_and_nothing_else(tmp_path, content):
    assert [story.body for story in read(tmp_path, "a.html", page(content))] == [STORY]


def test_a_whole_page_in_a_field_is_read_as_a_page():
    assert article({"html": page(f"{MENU}<article>{LONG_HTML}</article>").decode()}).body == "\n\n".join(LONG)


def test_an_index_page_is_no_story(tmp_path):
    cards = "".join(f"<h2><a href='/{n}'>Story number {n} of the day</a></h2>" for n in range(20))
    assert ids(read(tmp_path, "a.html", f"<html><body>{MENU}{cards}</body></html>")) == ["not_a_story"]


def test_a_pages_embargo_is_kept(tmp_path):
    raw = page(f"<article>{LONG_HTML}</article>").replace(
        b"<link", f'<meta name="embargo" content="{LATER}"><link'.encode()
    )
    assert read(tmp_path, "a.html", raw)[0].embargo.year == 2030


def test_a_page_keeps_lists_and_raised_figures(tmp_path):
    content = f"<article>{LONG_HTML}<ul><li>It moved 10<sup>6</sup> tonnes.</li><li>It cost less.</li></ul></article>"
    (story,) = read(tmp_path, "a.html", page(content))
    assert story.body.endswith("It moved 10⁶ tonnes.\n\nIt cost less.")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (
            f"<article><p>{FIRST}</p><div class='paywall'><p>Subscribe to continue reading.</p></div></article>",
            "paywall",
        ),
        (f"<article><p>{FIRST}</p></article><div role='dialog'>Subscribe to continue reading.</div>", "paywall"),
        ("", "consent"),
    ],
)
def test_a_page_behind_a_wall_is_rejected_as_such(tmp_path, content, reason):
    assert ids(read(tmp_path, "a.html", page(content))) == [reason]


def test_a_page_that_declares_the_wrong_encoding_is_not_garbled(tmp_path):
    raw = f"<html><meta charset=utf-8><body>{LONG_HTML}</body></html>".encode("cp1252")
    assert "--encoding" in read(tmp_path, "a.html", raw)[0].detail
    assert "café" in read(tmp_path, "a.html", raw, encoding="cp1252")[0].body


@pytest.mark.parametrize("content", [STORY, "\ufeff" + STORY.replace("\n", " \r\n") + "\r\n\r\n"])
def test_plain_text_is_one_story(tmp_path, content):
    assert [story.body for story in read(tmp_path, "a.txt", content)] == [STORY]


@pytest.mark.parametrize(
    "front",
    [
        "---\nid: 012\ndraft: false\nembargo: 2030-01-01T00:00:00Z\n---",
        "---\nid: 012\nembargo: 2030-01-01T00:00:00Z\n...",
        "+++\nid='012'\nembargo=2030-01-01T00:00:00Z\n+++",
    ],
)
def test_markdown_gives_its_front_matter_headline_and_text(tmp_path, front):
    marked = STORY.replace("Skerrow", "[**Skerrow**](https://x.example)")
    (story,) = read(tmp_path, "a.md", f"{front}\n# Harbour *reopens*\n\n{marked}\n\n![boat](a.jpg)\n")
    assert (story.id, story.title, story.body, story.draft) == ("012", "Harbour reopens", STORY, None)
    assert story.embargo.year == 2030


@pytest.mark.parametrize("front", ["embargo: [", "a: &a [x]\nb: *a"])
def test_front_matter_that_cannot_be_read_is_refused(tmp_path, front):
    assert ids(read(tmp_path, "a.md", f"---\n{front}\n---\n{STORY}")) == ["unreadable"]


def test_front_matter_that_is_never_closed_is_not_text(tmp_path):
    assert ids(read(tmp_path, "a.md", f"---\nembargo: {LATER}\n\n{STORY}")) == ["unreadable"]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.pdf", b"%PDF-1.7 words"), ("a.txt", STORY.encode("utf-16-le")), ("a.xml", b"<newsItem><p>Hi</p></newsItem>")],
)
def test_other_kinds_of_file_are_not_taken_for_stories(tmp_path, name, content):
    assert ids(read(tmp_path, name, content)) == ["unreadable"]
