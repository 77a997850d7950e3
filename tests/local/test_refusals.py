import pytest

from sumgate.adapters.providers.local import LocalJudge, LocalOpinion, LocalWriter, roles
from sumgate.agents.errors import BadSettings, SkipArticle
from sumgate.agents.protocols import Brief
from sumgate.agents.rubric_book import load_rubric
from sumgate.agents.source import draft_from_text, source_from_text
from tests.local.newsroom import NEWS, NORVALE, SPANISH, examine


async def test_another_language_gets_a_reason_and_no_guess():
    source = source_from_text(SPANISH)
    written = await LocalWriter().write(Brief(source, NEWS))
    examined = await examine(SPANISH, SPANISH)
    assert (written.draft, examined.verdict, examined.unreadable) == (None, None, 0)
    assert "Spanish" in written.problem
    assert "Spanish" in examined.problem
    assert await LocalOpinion().doubts(source, draft_from_text(SPANISH, source)) is None


def test_a_rubric_with_other_dimensions_is_refused_at_start_up():
    with pytest.raises(BadSettings, match="scores only accuracy"):
        LocalJudge.require(load_rubric("notes-v3"))


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setattr(roles, "find_spec", lambda name: None)
    with pytest.raises(BadSettings, match=r"pip install .*\[local\]"):
        LocalWriter()


async def test_a_source_over_the_limit_is_refused_with_the_limit():
    with pytest.raises(SkipArticle, match="500,000 characters"):
        await LocalWriter().write(Brief(source_from_text(f"{NORVALE}\n\n" * 2500), NEWS))
