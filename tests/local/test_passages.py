import pytest

from sumgate.agents.source import source_from_text

pytestmark = pytest.mark.slow


def test_the_wide_premise_holds_the_lead_and_the_neighbours_and_fits_the_model():
    from sumgate.adapters.providers.local.models import entailment
    from sumgate.adapters.providers.local.passages import PIECE_TOKENS, Passages

    lead = "Storms closed Port Anselm on Friday."
    scene = "Lena Roake faced reporters at noon. The harbour master resigned. Nobody was surprised."
    filler = " ".join(f"Boat {number} was moved {'again and ' * 20}again by the harbour crew." for number in range(40))
    passages = Passages(source_from_text(f"{lead} {filler} {scene} {filler}"))
    claim = "The harbour master has resigned."
    wide = passages.wide_premise(claim)
    assert wide.startswith(lead)
    assert scene in wide
    assert len(entailment().tokens(wide)) + PIECE_TOKENS + 3 <= 512


def test_the_wide_premise_of_a_one_sentence_source_is_that_sentence():
    from sumgate.adapters.providers.local.passages import Passages

    assert Passages(source_from_text("The ferry will close.")).wide_premise("It stays.") == "The ferry will close."
