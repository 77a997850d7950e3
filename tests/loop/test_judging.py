"""`sumgate judge` and the plain functions."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

import pytest
from pydantic import SecretStr

import sumgate
from tests.loop.stories import GOOD, SOURCE, WRONG

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_judge_summary_returns_scores_and_a_decision(claude):
    judgement = sumgate.judge_summary(SOURCE, GOOD)
    assert (judgement.passed, judgement.composite) == (True, 5)
    assert judgement.scores.keys() == {"accuracy", "conciseness", "neutrality"}
    assert judgement.rationale


async def test_the_functions_work_under_a_running_loop(claude):
    judgements = await asyncio.gather(*(sumgate.judge_summary_async(SOURCE, one) for one in (GOOD, WRONG)))
    assert [judgement.passed for judgement in judgements] == [True, False]
    assert sumgate.summarize_with_eval(SOURCE).passed
    assert (await sumgate.summarize_with_eval_async(sumgate.Article(body=SOURCE))).passed


def test_bad_input_and_bad_settings_say_why(claude):
    with pytest.raises(ValueError, match="empty"):
        sumgate.judge_summary(" ", GOOD)
    with pytest.raises(sumgate.BadSettings, match="rubrik"):
        sumgate.judge_summary(SOURCE, GOOD, rubrik="news")
    assert sumgate.summarize_with_eval({"id": "a", "body": ""}).status == "rejected"


def test_keywords_outrank_the_environment(claude, monkeypatch):
    monkeypatch.setenv("SUMGATE_LOCAL", "1")
    judgement = sumgate.judge_summary(SOURCE, GOOD, local=False, rubric=EXAMPLES / "house-style.yaml")
    assert judgement.model_judge.startswith("claude") and judgement.rubric_version.startswith("house-style@")


@pytest.mark.parametrize("name", ["SUMGATE_RUBRIC", "sumgate_rubric"])
def test_a_variable_changed_between_calls_takes_effect(claude, monkeypatch, name):
    assert sumgate.judge_summary(SOURCE, GOOD).rubric_version.startswith("news@")
    monkeypatch.setenv(name, "news-factcheck")
    assert sumgate.judge_summary(SOURCE, GOOD).rubric_version.startswith("news-factcheck@")


async def test_a_call_keeps_the_variables_that_it_was_made_under(claude, monkeypatch):
    monkeypatch.setenv("SUMGATE_RUBRIC", "news-factcheck")
    call = asyncio.create_task(sumgate.judge_summary_async(SOURCE, GOOD))
    await asyncio.sleep(0)
    monkeypatch.setenv("SUMGATE_RUBRIC", "news")
    assert (await call).rubric_version.startswith("news-factcheck@")


def test_each_secret_key_has_a_gate_of_its_own(claude):
    assert sumgate.judge_summary(SOURCE, GOOD, judge_api_key=SecretStr(claude.key)).passed
    with pytest.raises(sumgate.StopWork):
        sumgate.judge_summary(SOURCE, GOOD, judge_api_key=SecretStr("another"))


def test_the_command_answers_every_row_in_order(claude, sumgate_command):
    rows = [{"id": 1, "source": SOURCE, "summary": GOOD}, {"id": "b", "source": SOURCE, "summary": WRONG}]
    lines = [*map(json.dumps, rows), "{broken", json.dumps(rows[0] | {"id": "d"})]
    done = sumgate_command("judge", "-", stdin="\n".join(lines))
    good, wrong, broken, last = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 1
    assert (good["id"], good["passed"], last["id"], last["passed"]) == (1, True, "d", True)
    assert (wrong["passed"], wrong["composite"], wrong["findings"][0]["text"]) == (False, 5, "4.7%")
    assert (broken["passed"], broken["line"], broken["scores"]) == (False, 3, None)
    assert "rejected line 3: " in done.stderr


def test_the_command_takes_a_spreadsheet(claude, sumgate_command, tmp_path):
    (tmp_path / "rows.csv").write_text(f'\ufeffID;Source;Summary\r\n7;"{SOURCE}";{GOOD}\r\n', encoding="utf-8")
    done = sumgate_command("judge", "rows.csv")
    row = json.loads(done.stdout)
    assert (done.returncode, row["id"], row["passed"]) == (0, "7", True)


def test_a_revoked_key_stops_the_command_with_status_3(claude, sumgate_command):
    claude.key = "another"
    done = sumgate_command("judge", "-", stdin=json.dumps({"source": SOURCE, "summary": GOOD}))
    assert (done.returncode, done.stdout) == (3, "")
    assert "Traceback" not in done.stderr


def test_a_program_that_ends_with_calls_under_way_ends_quietly(claude):
    program = f"""
import asyncio, threading, sumgate
answered = threading.Event()
async def call():
    await sumgate.judge_summary_async({SOURCE!r}, {GOOD!r})
    answered.set()
async def burst():
    await asyncio.gather(*(call() for _ in range(1000)))
threading.Thread(target=lambda: asyncio.run(burst()), daemon=True).start()
answered.wait()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
