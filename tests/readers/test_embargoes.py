import json
from datetime import UTC, datetime

import pytest

from tests.readers.samples import HTML, SECOND, STORY, article, ids, read, rejection
from tests.readers.test_documents import page
from tests.readers.test_tables import table

AT = "2026-03-05T09:00:00Z"
NINE = datetime(2026, 3, 5, 9, tzinfo=UTC)
NINJS = {"uri": "urn:x:1", "version": "1", "body_text": STORY}
NOTE = f"Embargoed until {AT}"


@pytest.mark.parametrize(
    "sent",
    [
        {"meta": {"embargo": AT}},
        {"metadata": {"rights": [{"Embargoed Until": AT}]}},
        {"cms": {"embargo": {"active": True, "until": AT, "reason": "court order"}}},
        {"embargoed": True, "schedule": {"hold_until": AT}},
        {"embargo": "2026-03-01T00:00:00Z", "meta": {"embargo": AT}},
        {"embargo": "2026-03-01T00:00:00Z", "ednote": NOTE},
        {"embargo": AT, "ednote": "Embargoed until Thursday morning"},
        {"meta": {"editorial_notes": ["Adds quotes", NOTE]}},
        {"body": [{"type": "ednote", "text": NOTE}, {"type": "text", "text": STORY}]},
        {"body": f'<p class="ed-note">{NOTE}</p>{HTML}'},
        {"body": f'<nitf><head><docdata><ed-msg info="{NOTE}"/></docdata></head><body>{HTML}</body></nitf>'},
    ],
)
def test_an_embargo_is_kept_wherever_the_record_has_it(sent):
    read = article({"body": STORY, **sent})
    assert (read.embargo, read.body) == (NINE, STORY)


def test_an_embargo_is_found_in_a_cell_of_json_and_in_a_pages_note(tmp_path):
    rows = [["body", "meta"], [SECOND, json.dumps({"embargo": AT})]]
    saved = page(f'<article><p class="ednote">{NOTE}</p>{HTML}</article>')
    assert [each.embargo for each in read(tmp_path, "a.csv", table(rows)) + read(tmp_path, "a.html", saved)] == [
        NINE
    ] * 2


@pytest.mark.parametrize(
    "note",
    [
        NOTE,
        "EDS: EMBARGOED UNTIL 09:00 GMT, 5 MARCH 2026. Call the desk.",
        "** Embargo: 5 March 2026 10:00 CET **",
        "Hold for release until 4:00 a.m. EST on March 5, 2026.",
        "Adds quotes; not for publication before 2026-03-05 10:00+01:00",
        "Sperrfrist: 05.03.2026 10:00 CET",
    ],
)
def test_a_note_that_gives_a_whole_time_sets_the_embargo(note):
    assert article({**NINJS, "edNote": note}).embargo == NINE
    assert article({**NINJS, "bodies": [{"role": "ednote", "value": note}]}).embargo == NINE


@pytest.mark.parametrize(
    "note",
    [
        "EMBARGOED",
        "Please observe the embargo",
        "Embargo on Thursday",
        "Embargoed until 09:00 GMT",
        "Embargoed until 09:00 GMT, 5 March",
        "Embargoed until 5 March 2026 09:00",
        "Embargoed until 05/03/2026 09:00 GMT",
        "Embargoed until midnight GMT, 5 March 2026",
        "Embargoed until 09:00 GMT 14:00 5 March 2026",
        f"{NOTE}; in print, 6 March",
        "Embargo lifted at 09:00",
        "Do not publish before the minister has spoken",
        "Sperrfrist 5. März, 10 Uhr",
        "엠바고 5일 오전 9시",
    ],
)
def test_a_note_with_no_certain_time_keeps_the_story_back_and_says_why(note):
    rejected = rejection({**NINJS, "ednote": note})
    assert (rejected.reason, rejected.article_id) == ("ambiguous", "urn:x:1")
    assert "'ednote' announces an embargo" in rejected.detail
    assert article({**NINJS, "ednote": note}, mapping={"embargo": ""}).embargo is None
    assert article({**NINJS, "ednote": note, "pubstatus": "canceled"}).status == "canceled"


@pytest.mark.parametrize("embargo", [True, "2026-03-05 09:00", "Thursday", {"reason": "court order"}])
def test_a_nested_embargo_with_no_certain_time_is_refused_by_its_path(embargo):
    assert "'meta.embargo'" in rejection({"body": STORY, "meta": {"embargo": embargo}}).detail


@pytest.mark.parametrize(
    "sent",
    [
        {"ednote": "EMBARGO LIFTED. Adds quotes"},
        {"ednote": "No embargo"},
        {"ednote": "Adds comment on the oil embargo in paragraph 3"},
        {"ednote": "Corrects details of embargo on Cuba"},
        {"notes": "Sin embargo, falta la foto"},
        {"meta": {"embargo": None, "embargoed": False, "rights": {"embargo": {"active": False}}}},
        {"topics": {"arms embargo": 1, "embargo": 0.8}, "keywords": ["embargo"]},
        {"associations": {"photo": {"embargoed": AT, "ednote": "EMBARGOED"}}},
    ],
)
def test_other_talk_of_an_embargo_holds_nothing_back(sent):
    assert article({**NINJS, **sent}).embargo is None


def test_a_mapped_embargo_settles_which_field_counts_but_does_not_hide_a_note():
    sent = {"body": STORY, "desk": {"hold": AT, "embargo": "see hold"}}
    assert article(sent, mapping={"embargo": "desk.hold"}).embargo == NINE
    assert rejection({"body": STORY, "ednote": "EMBARGOED"}, mapping={"embargo": "desk.hold"}).reason == "ambiguous"


def test_an_embargo_around_a_list_of_stories_is_not_lost_with_the_wrapper(tmp_path):
    stories = [{"id": "a", "body": STORY, "meta": {"embargo": AT}}]
    assert ids(read(tmp_path, "a.json", json.dumps({"meta": {"page": 1}, "articles": stories}))) == ["a"]
    assert ids(read(tmp_path, "a.json", json.dumps({"meta": {"embargo": AT}, "articles": stories}))) == ["invalid"]
