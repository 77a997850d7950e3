"""A source and a rubric for the checks' tests."""

from sumgate.agents.checks import run_checks
from sumgate.agents.source import draft_from_text, source_from_text
from sumgate.schemas.rubric import Rubric

NORVALE = (
    "Norvale Mills said on Tuesday that quarterly revenue rose 4.2% to $310 million. Police allege that its former "
    "treasurer, Dana Oakes, moved funds abroad. 'We expect a difficult winter,' chief executive Ravi Lund said."
)


def rubric(**changes):
    prompt = {"version": "v1", "text": "Do it."}
    fields = {
        "name": "test",
        "scale": {"min": 1, "max": 5},
        "dimensions": {"accuracy": {"weight": 1, "asks": "Is it true?"}},
        "pass_mark": 3.5,
        "max_words": 100,
        "summarizer_prompt": prompt,
        "judge_prompt": prompt,
    }
    return Rubric.model_validate(fields | changes)


PLAIN = rubric()


def findings(summary, body=NORVALE, rules=PLAIN, **about):
    source = source_from_text(body, **about)
    return run_checks(source, draft_from_text(summary, source), rules)


def blocked(*arguments, **about):
    return [(found.check, found.text) for found in findings(*arguments, **about) if found.severity == "block"]


def doubted(*arguments, **about):
    return [(found.check, found.text) for found in findings(*arguments, **about) if found.severity == "warn"]
