import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumgate.agents.gate import Hold, Publish, Revise, composite, route, within_retries
from sumgate.agents.rubric_book import load_rubric
from sumgate.schemas.verdict import Finding, SentenceVerdict, Verdict

NEWS = load_rubric("news")
SCORES = st.integers(1, 5)
SUPPORT = st.lists(st.sampled_from(["supported"] * 4 + ["unsupported", "contradicted"]), min_size=1, max_size=4)


def verdict(scores, support=("supported",)):
    sentences = [SentenceVerdict(index=index, verdict=one) for index, one in enumerate(support, 1)]
    return Verdict(sentences=sentences, rationale="why", scores=dict(zip(NEWS.dimensions, scores, strict=False)))


@given(SCORES, SCORES, SCORES, SUPPORT, st.sampled_from([None, "warn", "block"]))
def test_a_draft_is_published_exactly_when_the_stated_rule_holds(accuracy, conciseness, neutrality, support, severity):
    findings = [Finding(check="figure", severity=severity, message="m")] if severity else []
    expected = (
        2 * accuracy + conciseness + neutrality >= 14
        and accuracy >= 4
        and min(conciseness, neutrality) >= 3
        and set(support) == {"supported"}
        and severity != "block"
    )
    taken = route(verdict((accuracy, conciseness, neutrality), support), findings, len(support), NEWS)
    assert isinstance(taken, Publish if expected else Revise)


@given(st.floats().filter(lambda score: score not in (1, 2, 3, 4, 5)), st.integers(0, 2))
def test_a_score_off_the_scale_is_no_verdict(score, place):
    scores = [score if index == place else 5 for index in range(3)]
    assert isinstance(route(verdict(scores), [], 1, NEWS), Hold)


@given(st.lists(st.integers(0, 4), max_size=5), st.integers(0, 3))
def test_only_one_verdict_for_each_sentence_can_publish(indexes, sentences):
    given = verdict((5, 5, 5)).model_copy(
        update={"sentences": [SentenceVerdict(index=index, verdict="supported") for index in indexes]}
    )
    complete = sentences > 0 and sorted(indexes) == list(range(1, sentences + 1))
    assert isinstance(route(given, [], sentences, NEWS), Publish if complete else Hold)


@pytest.mark.parametrize(("attempt", "expected"), [(1, Revise), (2, Revise), (3, Hold)])
def test_a_draft_goes_back_at_most_twice(attempt, expected):
    assert within_retries(Revise("r", "f"), attempt, NEWS.max_retries) == expected("r", "f")


def test_the_fact_check_rubric_weighs_accuracy_more():
    scores = {"accuracy": 4, "conciseness": 5, "neutrality": 3}
    assert (composite(scores | {"neutrality": 5}, NEWS), composite(scores, load_rubric("news-factcheck"))) == (4.5, 4)
