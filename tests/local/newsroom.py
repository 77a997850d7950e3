from sumgate.adapters.providers.local import LocalJudge
from sumgate.agents.examiner import Examiner
from sumgate.agents.rubric_book import load_rubric
from sumgate.agents.source import draft_from_text, source_from_text

NEWS = load_rubric("news")
NORVALE = (
    "Norvale Mills said on Tuesday that quarterly revenue rose 4.2% to $310 million. "
    "Police allege that its former treasurer, Dana Oakes, moved funds abroad. "
    "'We expect a difficult winter,' chief executive Ravi Lund said."
)
FED = (
    "The Fed kept rates unchanged at 4.25% to 4.5% on Wednesday and signalled two cuts later in the year. "
    "The vote was 10 to 2, with both dissenters wanting a cut at once. "
    "Officials raised their inflation forecast to 3.1% and lowered their growth forecast to 1.4%. "
    "The chair told reporters that tariffs had begun to push up the prices of goods. "
    "Shares closed slightly lower and the dollar rose."
)
SPANISH = "El ayuntamiento votó el lunes cerrar la línea del transbordador. Las reparaciones cuestan demasiado dinero."


async def examine(body, summary, rubric=NEWS):
    source = source_from_text(body)
    return await Examiner(LocalJudge()).examine(source, draft_from_text(summary, source), rubric, always_judge=True)
