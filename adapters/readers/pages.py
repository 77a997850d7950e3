"""A saved web page: the story, without menus and cookie notices."""

import re
import warnings
from typing import Any

from sumgate.adapters.readers.markup import RAISED, html_to_text
from sumgate.adapters.readers.options import DEFAULT_OPTIONS
from sumgate.adapters.readers.record import wrong_encoding
from sumgate.agents.errors import SkipArticle
from sumgate.agents.screening import screen, screen_for_paywall

_FURNITURE = (
    "//nav | //aside | //footer | //dialog | //figcaption | //del | //s | //strike | //noscript | //*[@hidden]"
    " | //header[not(ancestor::article or ancestor::main or .//h1)]"
    " | //*[@role='dialog' or @role='alertdialog' or @role='navigation' or @role='contentinfo']"
)
_WALLS = "(//*[@role='dialog' or contains(@class, 'paywall') or contains(@id, 'paywall')])[position() <= 5]"
_BANNER = re.compile(r"cookie|consent|gdpr|onetrust|didomi|sp_message|\bcmp\b|ed-?note|editorial-note", re.IGNORECASE)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def page_fields(raw: bytes, encoding: str) -> dict[str, Any]:
    """Raises `SkipArticle`."""
    from w3lib.encoding import html_to_unicode

    stated = None if encoding == DEFAULT_OPTIONS.encoding else f"text/html; charset={encoding}"
    page = _NOT_IN_XML.sub(" ", html_to_unicode(stated, raw)[1])
    # This also applies the limits, before a tree is built that would be cut silently where it is too deep.
    visible = html_to_text(page)
    try:
        fields, walls = _extract(page) if visible else ({"body": ""}, "")
    except SkipArticle:
        raise
    except Exception as error:  # lxml and trafilatura raise assorted errors on broken pages.
        raise SkipArticle("unreadable", f"the page's HTML is broken ({type(error).__name__})") from None
    if "\ufffd" in fields["body"] and "\ufffd".encode() not in raw:
        raise wrong_encoding("the page does not have the one it declares")
    # The notices that were cleared away say why little or nothing is left.
    if not fields["body"]:
        screen(visible)
    screen_for_paywall(f"{fields['body']}\n{walls}")
    return fields


def _extract(page: str) -> tuple[dict[str, Any], str]:
    """The story's fields, and the text of anything laid over it."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Its downloader, which we never use, complains of a missing proxy library.
        import trafilatura
    from lxml import html

    tree: Any = html.document_fromstring(page.encode(), html.HTMLParser(encoding="utf-8", no_network=True))
    about = trafilatura.extract_metadata(tree, extensive=False)
    title = " ".join(tree.xpath("string((//article//h1 | //main//h1)[1])").split()) or about.title
    published = tree.xpath("string(//meta[@property='article:published_time']/@content)") or about.date
    fields = {"title": title, "url": about.url, "published_at": published, "language": tree.get("lang")}
    walls = "\n".join(html_to_text(html.tostring(wall, encoding="unicode")) for wall in tree.xpath(_WALLS))
    _clear_furniture(tree)
    for raised in tree.iter("sup"):
        raised.text = (raised.text or "").translate(RAISED)
    # It finds nothing on a page as short as a flash. All that is left of the page is then the story.
    story = trafilatura.extract(tree, include_comments=False, favor_precision=True, fast=True, output_format="html")
    lines = html_to_text(story or html.tostring(tree, encoding="unicode")).splitlines()
    body = "\n\n".join(line for line in lines if line and line != title)
    return {**fields, "body": body}, walls


def _clear_furniture(tree: Any) -> None:
    banners = [
        element
        for element in tree.xpath("//body//*[@id or @class]")
        if _BANNER.search(f"{element.get('id', '')} {element.get('class', '')}")
        # A story about cookies has the word among its own classes.
        and element.tag not in ("article", "main")
        and not element.xpath("boolean(.//h1 | .//article)")
    ]
    for element in tree.xpath(_FURNITURE) + banners:
        if element.getparent() is not None:
            element.drop_tree()
