import json
import tracemalloc

import pytest

from sumgate.adapters.readers import read_articles
from sumgate.adapters.readers.record import MAX_RECORD
from sumgate.agents.intake import MAX_BODY_CHARACTERS
from tests.readers.samples import SECOND, STORY, article, ids, message, read, rejection

KAFKA_MESSAGE = 1_000_000


@pytest.mark.parametrize("word", ["investigation", "расследование", "조사했습니다", "விசாரணைகள்"])
def test_20_000_words_in_any_script_are_taken_whole(word):
    body = f"{word} " * 20_000
    assert article({"body": body, "metadata": "m" * 10_000}).body == body


@pytest.mark.parametrize(
    ("sent", "limit"),
    [
        ({"body": "a" * (MAX_BODY_CHARACTERS + 1)}, "400,000 characters"),
        ({"body": "語" * 220_000}, "640,000 bytes"),
        ({"body": "a" + "\x01" * 200_000}, "640,000 bytes"),
        ({"title": "t" * 5_000}, "4,000 bytes"),
        ({"draft": "d" * 40_000}, "32,000 bytes"),
        ({"metadata": {"m": "m" * 70_000}}, "64,000 bytes"),
        ({"metadata": json.loads("[" * 65 + "]" * 65)}, "64 levels"),
        ({"body": "<div>" * 300 + "deep"}, "250 levels"),
        ({"body": "<p>a</p>" * 50_001}, "50,000 elements"),
    ],
)
def test_past_a_limit_the_rejection_names_it_and_fits_a_message(sent, limit):
    refusal = message({"id": "a", "body": STORY, **sent})
    assert (refusal.rejected.reason, refusal.article_id) == ("oversized", "a")
    assert limit in refusal.rejected.detail
    assert len(refusal.model_dump_json().encode()) < KAFKA_MESSAGE


def test_nesting_that_would_exhaust_the_parser_is_refused():
    assert rejection(b'{"a":' * 100_000).reason == "oversized"


@pytest.mark.parametrize(
    ("name", "content", "limit"),
    [
        ("a.jsonl", json.dumps(dict.fromkeys(range(1_001))), "1,000 fields"),
        ("a.jsonl", json.dumps({"metadata": [[]] * 200_001}), "200,000 lists"),
        ("a.rss", "<rss>" + "<a>" * 200_001, "200,000 tags"),
        ("a.md", "[" * 30_001, "30,000 lines and marks"),
        ("a.html", "<div>" * 300 + "deep", "250 levels"),
        ("a.html", f"<p {' '.join(f'a{n}=b' for n in range(257))}>text", "256 attributes"),
        ("a.html", "<p>" + "&#1;" * 400_001, "400,000 tags and entities"),
        ("a.txt", "&amp;" * 400_001, "400,000 tags and entities"),
        ("a.html", "<p>" + "a " * 800_001, "800,000 characters"),
        ("a.rss", "<rss>" + "<item/>" * 50_001, "50,000 entries"),
        ("a.md", "a!" * 100_001, "100,000 punctuation signs"),
        ("a.rss", "<rss>" + "&\n" * 750_001, "1,500,000 lines and entities"),
        ("a.json", json.dumps({"bodies": [{"role": "markdown", "value": "![" * 9_000}] * 4}), "30,000 lines and marks"),
        ("a.json", json.dumps({"body": STORY, "items": [{"embargo": True}] * 201}), "200 notes and embargoes"),
    ],
    ids=range(14),
)
def test_a_file_that_would_be_slow_to_parse_is_refused_first(tmp_path, name, content, limit):
    (rejected,) = read(tmp_path, name, content)
    assert (rejected.reason, limit in rejected.detail) == ("oversized", True)


def test_an_oversized_message_keeps_its_place_but_no_original():
    rejected = rejection(b'{"id": "a", "body": "' + b"x" * MAX_RECORD + b'"}')
    assert (rejected.reason, rejected.article_id, rejected.original) == ("oversized", "a", None)


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("a.jsonl", '{"id": "big", "body": "BIG"}\n{"id": "next", "body": "STORY"}\n'),
        ("a.json", '[{"id": "big", "body": "BIG"}, {"id": "next", "body": "STORY"}]'),
        ("a.csv", 'id,body\nbig,"BIG"\nnext,STORY\n'),
    ],
    ids=["lines", "array", "table"],
)
def test_an_oversized_record_costs_no_other(tmp_path, name, layout):
    outcomes = read(tmp_path, name, layout.replace("STORY", SECOND).replace("BIG", "x" * (2 * MAX_RECORD)))
    assert ids(outcomes) == ["oversized", "next"]
    assert (outcomes[0].article_id, outcomes[0].original) == ("big", None)


@pytest.mark.parametrize(
    ("name", "start", "row"),
    [("a.jsonl", "", '{"body": "%s"}\n'), ("a.json", "[", '{"body": "%s"},'), ("a.csv", "id,body\n", "a,%s\n")],
)
def test_memory_does_not_grow_with_the_file(tmp_path, name, start, row):
    path = tmp_path / name
    path.write_text(start + row % ("word " * 4_000) * 1_000)
    next(read_articles(path))
    tracemalloc.start()
    count = sum(each.kind == "arrival" for each in read_articles(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 1_000
    assert peak < path.stat().st_size / 3


def test_a_long_name_or_a_long_gap_in_markup_is_no_fault():
    assert article({"body": f"<p>{STORY[:3]}{chr(13) * 500_000}{STORY[3:20]}</p>", "ﷺ" * 100_000: 1}).body == STORY[:20]
