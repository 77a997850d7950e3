import json
from pathlib import Path

import pytest

from sumgate.adapters.readers import BadRow, ReadOptions, Row, lines, read_articles, read_rows
from sumgate.agents.errors import BadSettings
from tests.readers.samples import FIRST, STORY, ids, outcome, read

RECORDS = [{"id": name, "body": f'{STORY} "{name}" \\ ]}}'} for name in "abc"]
A, B, C = map(json.dumps, RECORDS)


@pytest.mark.parametrize("piece", [7, 1 << 20])
@pytest.mark.parametrize("name", ["a.json", "a.JSONL", "export"])
@pytest.mark.parametrize(
    "content",
    [
        f"{A}\n{B}\n{C}",
        f"\ufeff\n{A}\r\n  \r\n{B}\r\ufeff{C}\n\n",
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2) + "\n",
        f"[\n{A},\n{B},\n{C},\n]\n",
        f"[{A},\n{B},\n{C}]\n",
        "\n".join(json.dumps(record, indent=1) for record in RECORDS),
        f"```\n// x\n{json.dumps(RECORDS, indent=2)}\n```\n",
        json.dumps({"status": "ok", "totalResults": 3, "articles": RECORDS}),
        json.dumps({"response": {"results": RECORDS}}, indent=2),
    ],
    ids=range(10),
)
def test_every_layout_gives_the_same_articles(tmp_path, monkeypatch, piece, name, content):
    monkeypatch.setattr(lines, "_PIECE", piece)
    assert [{"id": each.id, "body": each.body} for each in read(tmp_path, name, content)] == RECORDS


@pytest.mark.parametrize("bad", ["{", '{"id": "x", "body": "cut', "not json", "[1, 2", "[1, 2]", "null", '"text"'])
def test_a_bad_line_costs_no_other_even_as_the_first(tmp_path, bad):
    outcomes = read(tmp_path, "a.jsonl", f"{bad}\n{A}\n{bad}\n{B}\n")
    assert ids(outcomes)[1::2] == ["a", "b"]
    assert [(each.line, each.original) for each in outcomes[::2]] == [(1, bad), (3, bad)]


def test_a_bad_item_of_an_array_costs_no_other(tmp_path):
    outcomes = read(tmp_path, "a.json", f'[\n{A},\n{{"id": "x", "revision": 2, "body": oops}},\n7,\n{B}\n]')
    assert ids(outcomes) == ["a", "unreadable", "invalid", "b"]
    assert (outcomes[1].article_id, outcomes[1].revision, outcomes[1].line) == ("x", 2, 3)


@pytest.mark.parametrize("cut", [f"[{A}, {B[:30]}", f"[{A}, "])
def test_an_array_that_is_cut_off_says_so(tmp_path, cut):
    assert ids(read(tmp_path, "a.json", cut)) == ["a", "unreadable"]


def test_a_newsapi_response_names_feeds_and_teasers(tmp_path):
    common = {"source": {"id": None, "name": "Skerrow Post"}, "description": FIRST, "publishedAt": "2026-03-02T08:00Z"}
    items = [{**common, "content": content} for content in (STORY, f"{FIRST}… [+2829 chars]", None)]
    story, cut, missing = read(tmp_path, "a.json", json.dumps({"status": "ok", "articles": items}))
    assert (story.feed, story.body, story.status) == ("Skerrow Post", STORY, None)
    assert (cut.reason, missing.reason) == ("teaser", "teaser")
    assert missing.place.endswith("a.json:1#3")


@pytest.mark.parametrize("wrapper", [{"embargo": "2030-01-01T00:00Z"}, {"status": "canceled"}])
def test_an_embargo_or_kill_on_a_wrapper_is_not_dropped_with_it(tmp_path, wrapper):
    (rejected,) = read(tmp_path, "a.json", json.dumps({**wrapper, "articles": RECORDS}))
    assert "each story" in rejected.detail


def test_a_line_in_another_encoding_is_refused_with_the_fix(tmp_path):
    content = json.dumps({"id": "a", "body": STORY}, ensure_ascii=False).encode("cp1252")
    rejected, _ = read(tmp_path, "a.jsonl", content + b"\n" + B.encode())
    assert (rejected.article_id, rejected.original_encoding) == ("a", "base64")
    assert "--encoding" in rejected.detail
    assert read(tmp_path, "a.jsonl", content, encoding="cp1252")[0].body == STORY


def test_message_ids_repeat_only_for_the_same_input_read_the_same_way(tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text(f"{A}\n{A}\nbad")
    first, again, mapped = (
        [each.message_id for each in read_articles(path, ReadOptions(mapping=mapping))]
        for mapping in ({}, {}, {"status": ""})
    )
    assert first == again
    assert len({*first, *mapped}) == 6


def test_a_mapped_name_that_no_record_has_is_reported(tmp_path, caplog):
    read(tmp_path, "a.jsonl", A, mapping={"embargo": "relase"})
    assert "relase" in caplog.text


def test_a_missing_file_an_address_or_a_reversed_mapping_stops_at_once(tmp_path):
    with pytest.raises(BadSettings, match="no such file"):
        read_articles(tmp_path / "missing.jsonl")
    with pytest.raises(BadSettings, match="fetches no URL"):
        read_articles(Path("https://news.invalid/feed"))
    with pytest.raises(BadSettings, match="not one of our fields"):
        read_articles(tmp_path, ReadOptions(mapping={"story_text": "body"}))


def test_a_folder_is_read_in_order_without_hidden_files_assets_or_results(tmp_path):
    files = {"b/c.jsonl": C, "a.json": A, ".hidden.json": B, "out/sumgate.db": "", "out/x.jsonl": B, "z.jpg": "x"}
    for name, content in {**files, "p.html": "", "p_files/x.json": B}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    assert ids(map(outcome, read_articles(tmp_path))) == ["a", "c", "empty", "unreadable"]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "a.jsonl",
            '\n{"id": "1", "source": "S", "summary": "T", "note": null}\n{"id": 2, "source": "S"}',
            BadRow(3, "no 'summary': if it has another name, give --map summary=NAME", 2),
        ),
        ("a.csv", "ID;Article;Summary;Note\r\n1;S;T;\r\n2;S;;\r\n", BadRow(3, "'summary' is empty", "2")),
    ],
)
def test_rows_come_under_our_names_and_an_incomplete_one_is_named(tmp_path, name, content, expected):
    (tmp_path / name).write_text(content)
    row, bad = read_rows(tmp_path / name, ("source", "summary"))
    assert isinstance(row, Row)
    assert {"id": "1", "source": "S", "summary": "T"}.items() <= row.fields.items()
    assert "note" not in row.fields
    assert bad == expected
