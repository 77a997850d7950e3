"""Invented stories in five languages, each with many right and wrong summaries."""

from pathlib import Path

import pytest

from tests.checks.newsroom import NORVALE, blocked, doubted, findings


def pairs(mark):
    for line in Path(__file__).with_name("pairs.txt").read_text(encoding="utf-8").splitlines():
        head, _, text = line.partition(" ")
        if head.startswith("@"):
            language, source = head[1:], text
        elif head.startswith(mark):
            yield pytest.param(source, text.replace("\\n", "\n"), head[1:], id=f"{language} {text}")


@pytest.mark.parametrize(("source", "summary", "_"), list(pairs("+")))
def test_a_faithful_summary_is_not_sent_back(source, summary, _):
    assert blocked(summary, source) == []


@pytest.mark.parametrize(("source", "summary", "check"), list(pairs("-")))
def test_a_certain_fault_is_sent_back_by_its_check(source, summary, check):
    assert check in dict(blocked(summary, source))


@pytest.mark.parametrize(("source", "summary", "check"), list(pairs("?")))
def test_a_likely_fault_does_not_pass_unremarked(source, summary, check):
    assert check in {found.check for found in findings(summary, source)}


@pytest.mark.parametrize(
    ("source", "summary", "figure"),
    [
        ("He was jailed for nine months, a year after the theft.", "He was jailed for twelve months.", "twelve"),
        ("Cole scored two tries. Leeds stay fifth.", "Cole scored five tries.", "five"),
        ("Two brides won a suite for two nights.", "Two brides won a suite for four nights.", "four"),
    ],
)
def test_a_count_in_the_place_of_the_sources_own_is_sent_back(source, summary, figure):
    assert blocked(summary, source, language="en") == [("figure", figure)]


def test_a_third_after_two_makes_three():
    assert blocked("Cole scored three tries.", "Cole scored two tries. A third came later.", language="en") == []


def test_a_change_of_direction_is_only_a_doubt():
    assert blocked("Revenue fell 4.2%.", NORVALE) == []
    assert doubted("Revenue fell 4.2%.", NORVALE) == [("figure", "4.2%")]
