from hypothesis import given
from hypothesis import strategies as st

from sumgate.agents.text.lexicon import Lexicon
from sumgate.agents.text.words import places_of

WORDS = ["ab", "b", "abé", "혐의"]
TEXTS = st.lists(st.sampled_from([*WORDS, "a", " ", "’", "😀", "\ud800", "\0"])).map("".join)


@given(TEXTS)
def test_it_finds_what_a_search_for_each_word_finds(text):
    lexicon = Lexicon(WORDS)
    assert lexicon.found_in(text) == [word for word in WORDS if word in text]
    assert lexicon.places(text) == places_of(text, WORDS)


def test_a_word_that_touches_a_digit_is_not_whole():
    assert Lexicon(["bn"]).places("5bn or 5 bn") == [(9, "bn")]


def test_an_empty_list_finds_nothing():
    assert Lexicon([]).found_in("ab") == []
