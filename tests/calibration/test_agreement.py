from statistics import correlation

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumgate.calibration.agreement import Point, agreement, best_cut, best_floor, trade_off, with_intervals


def points(*counted):
    return [Point(good, passed, passed, good) for good, passed, count in counted for _ in range(count)]


def test_a_known_table_gives_its_textbook_figures():
    figures = agreement(points((True, True, 20), (True, False, 5), (False, True, 10), (False, False, 15)))
    assert figures["bad_let_through"] == pytest.approx(0.4)
    assert figures["good_blocked"] == pytest.approx(0.2)
    assert figures["balanced_accuracy"] == pytest.approx(0.7)
    assert figures["kappa"] == pytest.approx(0.4)


@given(st.lists(st.tuples(st.booleans(), st.integers(1, 5), st.integers(1, 4)), max_size=30))
def test_rank_figures_match_their_definitions_despite_ties(rows):
    rows = [*rows, (True, 1, 1), (False, 2, 2)]
    figures = agreement(Point(good, True, measure, rating) for good, measure, rating in rows)
    duels = [(a > b) + (a == b) / 2 for good, a, _ in rows if good for other, b, _ in rows if not other]
    assert figures["auc"] == pytest.approx(sum(duels) / len(duels))

    def ranks(values):
        return [sum(other < value for other in values) + values.count(value) / 2 for value in values]

    _, measures, ratings = zip(*rows, strict=True)
    assert figures["spearman"] == pytest.approx(correlation(ranks(measures), ranks(ratings)), abs=1e-9)


def test_what_one_label_cannot_show_is_none_and_not_zero():
    figures = agreement(points((True, True, 5)))
    assert figures.pop("good_blocked") == 0
    assert set(figures.values()) == {None}
    assert trade_off(points((True, True, 5))) == []


def test_rows_of_one_article_do_not_narrow_the_interval():
    articles = [points((True, number % 2 == 0, 10), (False, False, 10)) for number in range(6)]
    by_article = with_intervals(articles, agreement)["good_blocked"]
    by_row = with_intervals([[point] for article in articles for point in article], agreement)["good_blocked"]
    assert by_article.value == by_row.value == 0.5
    assert by_article.high - by_article.low > 2 * (by_row.high - by_row.low)


def test_one_article_gives_no_interval():
    assert with_intervals([points((True, True, 3), (False, True, 3))], agreement)["auc"].low is None


def test_the_suggested_threshold_separates_the_labels():
    cut = best_cut(trade_off([Point(measure >= 3, True, measure, 0) for measure in (1, 2, 2, 3, 5)]))
    assert (cut.threshold, cut.balanced_accuracy) == (3, 1)


def test_a_judge_worse_than_chance_is_not_told_to_let_everything_through():
    assert best_floor([Point(True, False, 2, 0), Point(False, True, 5, 0)], now=4).threshold == 4
