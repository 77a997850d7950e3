import pytest

from sumgate.adapters.providers.local import LocalJudge, LocalWriter
from sumgate.agents.examiner import Examiner, cite
from sumgate.agents.protocols import Brief
from sumgate.agents.source import source_from_text
from sumgate.agents.text import count_words
from sumgate.schemas.verdict import Attempt
from tests.local.newsroom import FED, NEWS

pytestmark = pytest.mark.slow

LEAD = "Tessel Harbour's council voted on Monday to close the Ash Street ferry in March."
COST = "Repairs to the ferry would cost the council nearly $5 million, officials said."


async def write(body, rubric=NEWS, earlier=()):
    return (await LocalWriter().write(Brief(source_from_text(body), rubric, earlier))).draft


def failed(draft, blamed=None):
    sentences = [
        one.model_copy(update={"verdict": "unsupported" if number == blamed else "supported"})
        for number, one in enumerate(cite(source_from_text(FED), draft))
    ]
    return Attempt.model_construct(summary=draft.text, sentences=tuple(sentences))


async def test_the_summary_opens_with_the_lead_cites_its_sentences_and_passes():
    draft, source = await write(FED), source_from_text(FED)
    assert draft.sentences[0].evidence == ("s1",)
    assert (await Examiner(LocalJudge()).examine(source, draft, NEWS)).passed


@pytest.mark.parametrize("limit", [12, 25, 40])
async def test_the_word_limit_holds(limit):
    assert 0 < count_words((await write(FED, NEWS.model_copy(update={"max_words": limit}))).text) <= limit


async def test_no_sentence_is_cut_to_fit():
    assert await write(FED, NEWS.model_copy(update={"max_words": 3})) is None


@pytest.mark.parametrize("tag", ["(CNN)", "TESSEL (Reuters) - ", "TESSEL HARBOUR, Maine — ", "Tessel (CNN) -- "])
async def test_datelines_and_agency_tags_are_left_behind(tag):
    assert (await write(f"{tag}{LEAD} {COST}")).text == f"{LEAD} {COST}"


@pytest.mark.parametrize(
    "unfit",
    [
        "The Ash Street ferry (pictured) is to be closed by the council in March.",
        "Last trip: The Ash Street ferry leaves Tessel Harbour after the council vote.",
        "Yesterday's council vote on the ferry drew a crowd to Tessel Harbour.",
        '"The council has killed the Ash Street ferry and the harbour with it."',
        "Brandt, of Ely-St.\n\nMary, voted on the council to close the Ash Street ferry.",
        "Ilse Brandt spoke.\n\nShe said the council would sell the Ash Street ferry in April.",
    ],
)
async def test_what_cannot_stand_alone_is_passed_over(unfit):
    assert (await write(f"{LEAD}\n\n{unfit}\n\n{COST}")).text == f"{LEAD} {COST}"


@pytest.mark.parametrize("lead", [LEAD.replace("on Monday", "yesterday"), "Today, " + LEAD.replace(" on Monday", "")])
async def test_a_lead_is_kept_without_its_yesterday(lead):
    draft = await write(f"{lead} {COST}")
    assert draft.sentences[0].text == LEAD.replace(" on Monday", "")


async def test_an_accusation_comes_with_its_denial():
    charge = "Police have charged the former harbour master, Lena Roake, with hiding ferry inspection reports."
    assert "Roake denies the charge." in (await write(f"{charge} {LEAD} {COST} Roake denies the charge.")).text


async def test_a_retry_drops_the_sentence_at_fault_and_keeps_the_lead():
    first = await write(FED)
    second = await write(FED, earlier=(failed(first, blamed=1),))
    assert first.sentences[1] not in second.sentences
    assert second.sentences[0] == first.sentences[0]


async def test_a_retry_after_a_low_neutrality_drops_the_most_coloured_sentence():
    body = f"{LEAD} The council's ferry vote on Monday drew a furious crowd of 200. {COST}"
    first = await write(body)
    second = await write(body, earlier=(failed(first).model_copy(update={"scores": {"neutrality": 2}}),))
    assert "furious" in first.text
    assert second.text == f"{LEAD} {COST}"


async def test_a_retry_never_repeats_a_rejected_draft():
    first = await write(FED)
    assert (await write(FED, earlier=(failed(first),))).text != first.text
