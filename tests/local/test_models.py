import json
from pathlib import Path
from statistics import fmean

import pytest

from sumgate.adapters.providers.local import runtime
from sumgate.adapters.providers.local.grade import log_odds
from sumgate.adapters.providers.local.models import DEBERTA, entailment
from sumgate.adapters.providers.local.passages import PIECE_TOKENS, pieces
from sumgate.agents.errors import StopWork

pytestmark = pytest.mark.slow


def test_our_graph_agrees_with_transformers_within_its_rounding():
    recorded = json.loads((Path(__file__).parent / "recorded.json").read_text())
    assert recorded["revision"] == DEBERTA.revision
    errors = [
        abs(log_odds(ours) - log_odds(pair[name]))
        for pair in recorded["pairs"]
        for name, ours in entailment().infer(pair["premise"], pair["claim"])._asdict().items()
    ]
    # Which way each value rounds depends on the CPU. The recorded log-odds span 17.
    assert fmean(errors) < 0.6
    assert max(errors) < 2.5


def test_a_separator_in_the_text_stays_text():
    assert len(entailment().tokens("[SEP]")) > 1


@pytest.mark.parametrize("text", ["one more clause, " * 200 + "the end.", "x9" * 2000], ids=["clauses", "no break"])
def test_a_long_sentence_is_divided_and_none_of_it_is_lost(text):
    parts = list(pieces(text))
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert max(len(entailment().tokens(part)) for part in parts) <= PIECE_TOKENS


def test_a_failed_download_stops_the_run_and_names_the_model(monkeypatch):
    def unreachable(*_, **__):
        raise OSError("no route")

    monkeypatch.setattr(runtime, "hf_hub_download", unreachable)
    with pytest.raises(StopWork, match=r"newsroom/absent.*no route"):
        runtime.Release("newsroom/absent", "0" * 40).file("tokenizer.json")


def test_a_conversion_is_kept_only_once_it_is_whole(monkeypatch, tmp_path):
    monkeypatch.setattr(runtime, "cached_assets_path", lambda *_: tmp_path)
    release, calls = runtime.Release("newsroom/model", "0" * 40), []

    def convert(folder):
        calls.append(folder)
        (folder / f"part{len(calls)}").touch()
        if len(calls) == 1:
            raise OSError("No space left on device")

    with pytest.raises(StopWork, match=r"No space left.*HF_ASSETS_CACHE"):
        release.converted("small", convert)
    folders = {release.converted("small", convert) for _ in range(2)}

    assert [[file.name for file in folder.iterdir()] for folder in folders] == [["part2"]]
    assert len(calls) == 2
