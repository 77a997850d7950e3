"""A saved web page: the story, without menus and cookie notices."""

import re
import warnings
from itertools import islice
from typing import Any

from sumgate.adapters.readers.markup import RAISED, editorial_notes, html_to_text
from sumgate.adapters.readers.names import field_named, fold
from sumgate.adapters.readers.options import DEFAULT_OPTIONS
from sumgate.adapters.readers.record import wrong_encoding
from sumgate.agents.errors import SkipArticle
from sumgate.agents.screening import consent_notice, screen, screen_for_paywall

_OWN_HEADLINE = "h1[normalize-space() and starts-with(normalize-space(/html/head/title), normalize-space())]"
_OWN_STORY = f"(//article[.//{_OWN_HEADLINE} and .//p])[1]"
"""As against the promotions above it and the stories that load below it."""
_FURNITURE = (
    "//nav | //aside | //footer | //dialog | //figcaption | //del | //s | //strike | //noscript | //*[@hidden]"
    " | //header[not(ancestor::article or ancestor::main or .//h1)]"
    " | //*[@role='dialog' or @role='alertdialog' or @role='navigation' or @role='contentinfo']"
    f" | {_OWN_STORY}/following::article | {_OWN_STORY}/preceding::article"
)
_LINKS_ALONE = "//body//*[self::li or self::h2 or self::h3][a][normalize-space() = normalize-space(a)]"
"""Menu items and the headlines of other stories."""
_WALLS = "(//*[@role='dialog' or contains(@class, 'paywall') or contains(@id, 'paywall')])[position() <= 5]"
_BANNER = re.compile(r"cookie|consent|gdpr|onetrust|didomi|sp_message|\bcmp\b", re.IGNORECASE)
_NOTE = re.compile("ed-?note|editorial-note", re.IGNORECASE)
_ON_CONSENT = re.compile("cookie|consent|privac|datenschutz|クッキー|쿠키", re.IGNORECASE)
_COPYRIGHT = re.compile(r"(?:copyright )?(?:©|\(c\)) ?\d{4}|copyright \d{4}", re.IGNORECASE)
_MOST_BANNERS = 1_000
_BANNER_TEXT = 6_000
_BUTTONS = 60
"""A banner has about this many characters beside its notice."""
_WHOLE_PAGE = re.compile(r"\s*<(?:!doctype html|html)[\s>]", re.IGNORECASE)
_MENU = re.compile(r"<(?:nav|script|link)[\s>]|<li[^<>]*>\s*<a\s", re.IGNORECASE)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def page_fields(raw: bytes, encoding: str) -> dict[str, Any]:
    """Raises `SkipArticle`."""
    from w3lib.encoding import html_to_unicode

    stated = None if encoding == DEFAULT_OPTIONS.encoding else f"text/html; charset={encoding}"
    fields = page_story(html_to_unicode(stated, raw)[1])
    if "\ufffd" in fields["body"] and "\ufffd".encode() not in raw:
        raise wrong_encoding("the page does not have the one it declares")
    return fields


def is_whole_page(body: str) -> bool:
    """What a crawler stores, as against a story's own markup in an <html> element."""
    return bool(_WHOLE_PAGE.match(body) and _MENU.search(body))


def page_story(page: str) -> dict[str, Any]:
    """Raises `SkipArticle`."""
    page = _NOT_IN_XML.sub(" ", page)
    # This also applies the limits, before a tree is built that would be cut silently where it is too deep.
    visible = html_to_text(page)
    try:
        fields, walls = _extract(page) if visible else ({"body": ""}, "")
    except SkipArticle:
        raise
    except Exception as error:  # lxml and trafilatura raise assorted errors on broken pages.
        raise SkipArticle("unreadable", f"the page's HTML is broken ({type(error).__name__})") from None
    # The notices that were cleared away say why little or nothing is left.
    if not fields["body"]:
        screen(visible)
        raise SkipArticle("not_a_story", "the page holds no story: it is an index, or a script was to fill it in")
    screen_for_paywall(f"{fields['body']}\n{walls}")
    return {**fields, "ednote": editorial_notes(page)}


def _extract(page: str) -> tuple[dict[str, Any], str]:
    """The story's fields, and the text of anything laid over it."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Its downloader, which we never use, complains of a missing proxy library.
        import trafilatura
    from lxml import html

    tree: Any = html.document_fromstring(page.encode(), html.HTMLParser(encoding="utf-8", no_network=True))
    about = trafilatura.extract_metadata(tree, extensive=False)
    headline = tree.xpath(f"string({_OWN_STORY}//h1)") or tree.xpath("string((//article//h1 | //main//h1)[1])")
    title = " ".join(headline.split()) or about.title
    published = tree.xpath("string(//meta[@property='article:published_time']/@content)") or about.date
    fields = {"title": title, "url": about.url, "published_at": published, "language": tree.get("lang")}
    for meta in tree.iter("meta"):
        name = meta.get("name") or meta.get("property") or ""
        if field_named(name) == "embargo" or fold(name).endswith("pubstatus"):
            fields[name] = meta.get("content")
    walls = "\n".join(html_to_text(html.tostring(wall, encoding="unicode")) for wall in tree.xpath(_WALLS))
    _clear_furniture(tree)
    # The extractor passes over a header, and with it the story's opening paragraph.
    for header in tree.xpath("//article//header"):
        header.tag = "div"
    for raised in tree.iter("sup"):
        raised.text = (raised.text or "").translate(RAISED)
    story = trafilatura.extract(tree, include_comments=False, favor_precision=True, fast=True, output_format="html")
    # It finds nothing on a page as short as a flash. All that is left of the page is then the story.
    lines = html_to_text(story or html.tostring(tree, encoding="unicode")).splitlines()
    body = "\n\n".join(line for line in lines if line and line != title and not _COPYRIGHT.match(line))
    return {**fields, "body": body}, walls


def _clear_furniture(tree: Any) -> None:
    labelled = [(element, _label(element)) for element in tree.xpath("//body//*[@id or @class]")]
    # Each suspect's whole text is read, and they may nest.
    suspects = islice((element for element, label in labelled if _BANNER.search(label)), _MOST_BANNERS)
    # A class such as "consent-pending" may be on the story's own wrapper.
    furniture = [element for element in suspects if _ON_CONSENT.search(element.text_content()[:_BANNER_TEXT])]
    furniture += [element for element, label in labelled if _NOTE.search(label)]
    banners = [
        element
        for element in furniture
        # A story about cookies has the word among its own classes.
        if element.tag not in ("article", "main") and not element.xpath("boolean(.//h1 | .//article)")
    ]
    worded = tree.xpath("//body//*[self::p or self::div or self::span][not(ancestor::article)]")
    banners += islice(map(_banner_around, filter(_is_notice, worded)), 10)
    for element in tree.xpath(_FURNITURE) + tree.xpath(_LINKS_ALONE) + banners:
        if element.getparent() is not None:
            element.drop_tree()


def _label(element: Any) -> str:
    return f"{element.get('id', '')} {element.get('class', '')}"


def _is_notice(element: Any) -> bool:
    return bool(_ON_CONSENT.search(element.text or "") and consent_notice(element.text_content()))


def _banner_around(notice: Any) -> Any:
    most = _size(notice) + _BUTTONS
    while (parent := notice.getparent()).tag != "body" and _size(parent) <= most and parent.find(".//h1") is None:
        notice = parent
    return notice


def _size(element: Any) -> int:
    return len("".join(element.text_content().split()))
