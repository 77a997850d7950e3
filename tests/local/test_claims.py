import pytest

from sumgate.adapters.providers.local.claims import alike, claims_of


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sentence", "claims"),
    [
        ("However, the ferry stays.", ["The ferry stays."]),
        ("Additionally, the article notes that fares rose.", ["Fares rose."]),
        ("Here is a summary of the article:", []),
        ("Since then, two died.", ["Since then, two died."]),
        ("The report says that fares rose.", ["The report says that fares rose."]),
        ("Overall costs fell.", ["Overall costs fell."]),
    ],
)
def test_a_claim_is_tested_without_its_link_or_its_chat(sentence, claims):
    assert claims_of(sentence) == claims


@pytest.mark.parametrize(
    ("given", "tested"),
    [
        (("It cost roughly $1.8m.", "It cost about $1.8m."), ("It cost $1.8m.", "It cost $1.8m.")),
        (("Some 13, 000 came.", "13,000 came."), ("Some 13,000 came.", "13,000 came.")),
        (("On May 3, 200 came.", "3,200 came."), ("On May 3, 200 came.", "3,200 came.")),
        (("Almost 50% agreed.", "50% agreed."), ("Almost 50% agreed.", "50% agreed.")),
        (("310 came.", "About 300 came."), ("310 came.", "About 300 came.")),
        (("Up to 40 died.", "At least 40 died."), ("Up to 40 died.", "At least 40 died.")),
    ],
)
def test_only_the_rounding_of_a_shared_figure_is_dropped(given, tested):
    assert alike(*given) == tested
