import math
from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from sumgate.agents.checks import run_checks
from sumgate.agents.source import draft_from_text, source_from_text
from sumgate.agents.text.figures import find_figures
from tests.checks.newsroom import blocked, rubric

LANGUAGES = st.sampled_from([None, "en", "es", "de", "fr", "pt", "eu", "ko", "ja", "zh", "th"])
SPELLINGS = (
    "0|1|3|12|000|1979|٣|４|²|½|.|,|:|-|/| | | |\n|\u202f|$|€|%|m|k|s|th|pm| million| mil|half a | and a half|twenty "
    "|one |dozen| to |about |억|천|만|원|시|세 명|三|万|割|分の|月|\"|'|“|”|「|」|``|[|]|...|İ|ß|\ud800|\x00|March "
    "|ago|years |today|Sure!|Ab"
)
PIECES = SPELLINGS.split("|")
TEXT = st.one_of(st.text(max_size=80), st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
COUNTS = st.integers(1, 10**12)
WORDS = st.lists(st.sampled_from(["we", "expect", "a", "cold", "winter", "not", "ahead"]), min_size=1, max_size=12)
RULES = rubric(banned_words=["m", "억"])


@settings(max_examples=400)
@given(TEXT, LANGUAGES)
def test_any_text_gives_finite_figures_that_lie_within_it(text, language):
    for figure in find_figures(text, language):
        assert 0 <= figure.start < figure.end <= len(text)
        assert all(math.isfinite(value) and value >= 0 for value in figure.values)


@given(COUNTS, st.integers(0, 99), st.sampled_from([("en", ",", "."), ("de", ".", ","), ("fr", "\u202f", ",")]))
def test_a_number_is_read_back_from_its_local_spelling(whole, cents, spelling):
    language, group, point = spelling
    (figure,) = find_figures(f"{whole:,}".replace(",", group) + f"{point}{cents:02}", language)
    assert figure.value == float(f"{whole}.{cents:02}")


@given(COUNTS, st.sampled_from([("ko", "조억만", " "), ("ja", "兆億万", "")]))
def test_a_number_is_read_back_from_groups_of_ten_thousand(number, spelling):
    language, signs, space = spelling
    groups = [(number // 10**power % 10_000, sign) for power, sign in zip((12, 8, 4, 0), [*signs, ""], strict=True)]
    written = space.join(f"{count}{sign}" for count, sign in groups if count)
    assert [figure.value for figure in find_figures(written + ("원" if space else "円"), language)] == [number]


@given(TEXT, LANGUAGES)
def test_units_hold_all_of_the_body_in_order(body, language):
    units = source_from_text(body, language=language).units
    assert all(unit.text == body[unit.start : unit.end] == unit.text.strip() != "" for unit in units)
    assert "".join("".join(unit.text for unit in units).split()) == "".join(body.split())


@settings(max_examples=400)
@given(TEXT, TEXT, LANGUAGES, st.none() | st.dates(date.min, date.max))
def test_any_finding_marks_words_of_its_sentence(body, summary, language, published):
    source = source_from_text(body, language=language, published=published)
    draft = draft_from_text(summary.replace("\ud800", ""), source)
    assert all(sentence.evidence for sentence in draft.sentences) or not source.units
    for finding in run_checks(source, draft, RULES):
        assert finding.text in (draft.sentences[finding.sentence - 1].text if finding.sentence else "")


@settings(max_examples=400)
@given(TEXT, LANGUAGES)
def test_a_copy_of_the_source_has_no_wrong_figure_or_quotation(text, language):
    text = text.replace("\ud800", "")
    assert not {"figure", "quotation"} & {check for check, _ in blocked(text, text, language=language)}


@given(st.integers(1, 999), st.integers(1, 999), st.sampled_from(["{} people", "{}%", "${} million", "€{}"]))
def test_any_other_number_is_sent_back(given_number, claimed, form):
    found = blocked(f"It was {form.format(claimed)}.", f"It was {form.format(given_number)}.", language="en")
    assert bool(found) == (claimed != given_number)


@given(WORDS, st.data())
def test_changing_any_word_of_a_quotation_is_sent_back(words, data):
    source = f"“{' '.join(words)},” Lund said."
    assert blocked(f'Lund said "{" ".join(words)}".', source, language="en") == []
    words[data.draw(st.integers(0, len(words) - 1))] = "summer"
    assert blocked(f'Lund said "{" ".join(words)}".', source, language="en") == [("quotation", " ".join(words))]
