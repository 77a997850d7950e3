import pytest

from tests.readers.samples import HTML, STORY, article, rejection


@pytest.mark.parametrize(
    "body",
    [
        "If a < b and c > d, the model fails.  \r\nIt did.\n",
        "If a<b and c>d, AT&T and R&D; win, said <ana@example.org>.",
        "The <p> element turns 30 this week, and <한겨레> marks it &notable; style.",
    ],
)
def test_a_plain_body_is_left_exactly_as_it_is(body):
    read = article({"body": body})
    assert (read.body, read.converted) == (body, False)


@pytest.mark.parametrize(
    ("sent", "text"),
    [
        (HTML, STORY),
        (HTML.replace("<", "&lt;").replace(">", "&gt;"), STORY),
        ("<p>One\n  line.<p>Two<br>lines.", "One line.\n\nTwo\nlines."),
        ("A <b>bold</b> start.\n\nA plain end.", "A bold start.\n\nA plain end."),
        ("Smith &amp; Co&#8217;s profit rose.", "Smith & Co’s profit rose."),
        ("<p>It has 10<sup>6</sup> cells.</p>", "It has 10⁶ cells."),
        ("<p>It cost <del>$4m</del> $5m.</p>", "It cost $5m."),
        ("<table><tr><th>Year<th>Tonnes<tr><td>2024<td>31</table>", "Year | Tonnes\n\n2024 | 31"),
        ("<p>Kept.</p><script>a('</p>')</script><p hidden>No.</p><p class='ednote'>No.</p><!-- No. -->", "Kept."),
        ("<p>Kept.</p><figure><img src=a><div class=byline>No</div><figcaption>No</figcaption></figure>", "Kept."),
        ("<![CDATA[<p>The worldâ€™s end.</p>]]>", "The world’s end."),
        ("<p>Before.</p></body></html><p>After.</p>", "Before.\n\nAfter."),
        ("<meta charset='latin-1'><p>Café.</p>", "Café."),
        (["One.", "Two."], "One.\n\nTwo."),
        ({"rendered": HTML}, STORY),
    ],
)
def test_markup_becomes_text_with_its_paragraphs(sent, text):
    read = article({"body": sent})
    assert (read.body, read.converted) == (text, True)


def test_a_body_of_nothing_but_markup_is_empty():
    assert rejection({"body": "<p><img src='a.jpg'></p>"}).reason == "empty"
