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
        {"meta": {"wire_embargo": AT, "embargo_status": "active"}},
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
        "Do not publish any of this before 09:00 GMT, 5 March 2026",
        "Kindly hold the article until 09:00 GMT, 5 March 2026",
        "Must not be published online before 09:00 GMT, 5 March 2026",
        "Embargo extended to 09:00 GMT, 5 March 2026",
        "Embargo lifted at 09:00 GMT, 5 March 2026",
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
        "Embargo will be lifted at 09:00",
        "Embargo lifted at 09:00 GMT",
        "Embargo lifted at 09:00 GMT tomorrow",
        "Embargo lifted at 09:00 GMT, Friday",
        "Embargo lifted for subscribers only",
        "Embargo: no use before the speech",
        "Embargo on figures",
        "EMBARGO ON FIGURES",
        "Embargo on trade figures until Monday noon",
        "Report on Skerrow embargo until midnight",
        "This is on strict embargo",
        "Please hold it back until we call",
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
        {"ednote": "EMBARGO LIFTED - FREE TO USE"},
        {"ednote": "Embargo was lifted at 10:30 CET"},
        {"ednote": "The embargo was lifted early by the port"},
        {"ednote": "Embargo: n/a"},
        {"ednote": "Unembargoed version"},
        {"ednote": "Sperrfrist: keine"},
        {"ednote": "Keeps the threshold until May"},
        {"ednote": "Approved for publication on all channels"},
        {"ednote": "Adds Iran embargo background"},
        {"ednote": "Corrects when the embargo began"},
        {"embargo_lifted": True},
        {"meta": {"embargo_lifted": True, "embargo_status": "Lifted", "embargo": {"status": "none"}}},
        {"meta": {"topics": {"grain_embargo": True}, "embargo_checked_by": "Mo", "embargo_checked_at": AT}},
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


@pytest.mark.parametrize(
    "words",
    [
        "the minister speaks",
        "5 March",
        "1 February 2026",
        "Thursday 0900 GMT. About 800 words",
        "4 a.m. EST (09:00 GMT) on March 5th",
        "Donnerstag, 5. März, 10 Uhr",
        "05/03/2026 10.00",
        "2026-03-05 10:00",
    ],
)
def test_a_field_settles_words_that_fit_its_time(words):
    assert article({**NINJS, "embargoed": AT, "ednote": f"Embargoed until {words}"}).embargo == NINE
    assert article({"embargo": AT, "body": f"Embargoed until {words}\n\n{STORY}"}).embargo == NINE


@pytest.mark.parametrize(
    "words",
    [
        "5 March 2031",
        "6 March",
        "March 21st",
        "5 Oct",
        "5 April",
        "5 May",
        "Friday",
        "Freitag",
        "14:00 GMT",
        "1400 GMT",
        "noon GMT",
        "9 a.m. EST",
        "06/03/2026",
        "further notice",
    ],
)
def test_a_field_does_not_hide_words_of_a_later_time(words):
    assert rejection({**NINJS, "embargoed": AT, "ednote": f"Embargoed until {words}"}).reason == "ambiguous"
    assert rejection({"embargo": AT, "body": f"Embargoed until {words}\n\n{STORY}"}).reason == "ambiguous"


@pytest.mark.parametrize("note", ["Embargo extended", "Extends embargo", "EMBARGOED. Release is on 9 March"])
def test_a_field_does_not_hide_that_the_embargo_has_moved(note):
    assert rejection({**NINJS, "embargoed": AT, "ednote": note}).reason == "ambiguous"


def test_a_date_alone_is_refused_alike_at_any_depth():
    sent = {"embargo": "2001-02-03"}
    assert [rejection({"body": STORY, **each}).reason for each in (sent, {"meta": sent})] == ["ambiguous"] * 2
