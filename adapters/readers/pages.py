"""A saved web page: the story, without menus and cookie notices."""

import re
import warnings
from typing import Any

from sumgate.adapters.readers.markup import html_to_text, repaired
from sumgate.adapters.readers.record import wrong_encoding

_FURNITURE = (
    "//nav | //aside | //footer | //dialog | //figcaption | //del | //s | //strike | //noscript | //*[@hidden]"
    " | //header[not(ancestor::article or ancestor::main or .//h1)]"
    " | //*[@role='dialog' or @role='alertdialog' or @role='navigation' or @role='contentinfo']"
)
_BANNER = re.compile(r"cookie|consent|gdpr|onetrust|didomi|sp_message|\bcmp\b|ed-?note|editorial-note", re.IGNORECASE)


def page_fields(raw: bytes, encoding: str) -> dict[str, Any]:
    """Raises `SkipArticle`."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Its downloader, which we never use, complains of a missing proxy library.
        import trafilatura
    from lxml import etree, html
    from w3lib.encoding import html_to_unicode

    _, page = html_to_unicode(None, raw, default_encoding=encoding)
    # The parse below builds a tree and would cut a deep one silently. This one applies the limits.
    if not html_to_text(page):
        return {"body": ""}
    try:
        tree = html.document_fromstring(page.encode(), html.HTMLParser(encoding="utf-8", no_network=True))
    except etree.ParserError:
        return {"body": ""}
    language, headline = tree.get("lang"), " ".join(tree.xpath("string((//article//h1 | //main//h1)[1])").split())
    about = trafilatura.extract_metadata(tree, extensive=False)
    published = tree.xpath("string(//meta[@property='article:published_time']/@content)") or about.date
    _clear_furniture(tree)
    story = trafilatura.extract(tree, include_comments=False, favor_precision=True, fast=True)
    lines = story.splitlines() if story else html_to_text(html.tostring(tree, encoding="unicode")).splitlines()
    title = headline or about.title
    body = "\n\n".join(line for line in map(str.strip, lines) if line and line != title)
    if "\ufffd" in body and "\ufffd".encode() not in raw:
        raise wrong_encoding("the page does not declare the one it has")
    return {"body": repaired(body), "title": title, "url": about.url, "published_at": published, "language": language}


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
