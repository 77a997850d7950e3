"""Verdicts already paid for, so that an interrupted calibration goes on where it was."""

from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import ValidationError

from sumgate.agents.errors import BadSettings, StopWork
from sumgate.agents.prompts import judge_prompt
from sumgate.agents.protocols import Assessment, Case, Judge
from sumgate.schemas.base import Frozen, digest
from sumgate.schemas.verdict import Verdict


class _Entry(Frozen):
    key: str
    verdict: Verdict


class Ledger:
    def __init__(self, path: Path, *, fresh: bool = False) -> None:
        self._path = path
        self.verdicts: dict[str, Verdict] = {}
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
            lines = [] if fresh else path.read_bytes().splitlines()
        except OSError as error:
            raise BadSettings(f"cannot use {path}: {error.strerror}") from None
        for line in lines:
            try:
                entry = _Entry.model_validate_json(line)
            except ValidationError:
                # A run that was killed in mid-line. That row is judged again.
                continue
            self.verdicts[entry.key] = entry.verdict

    def keep(self, key: str, verdict: Verdict) -> None:
        self.verdicts[key] = verdict
        try:
            with self._path.open("ab") as file:
                # The line break comes first, to end whatever a killed run left.
                file.write(b"\n" + _Entry(key=key, verdict=verdict).model_dump_json().encode())
        except OSError as error:
            raise StopWork(f"cannot write {self._path}: {error.strerror}") from None


@dataclass(frozen=True)
class RememberingJudge:
    """Asks only what the ledger lacks. A failure to give a verdict is not kept, so a later run tries again."""

    judge: Judge
    ledger: Ledger
    repeat: int
    second_opinion: bool

    @property
    def id(self) -> str:
        return self.judge.id

    def key(self, case: Case) -> str:
        """The second opinion's doubts are left out, since an estimate cannot wait for them."""
        exact = tuple(finding for finding in case.findings if finding.check != "second_opinion")
        prompt = judge_prompt(replace(case, findings=exact))
        asked = (case.rubric.judging_version, case.source.language, prompt.system, prompt.user)
        return digest(self.id + "+opinion" * self.second_opinion, *asked, self.repeat)

    async def assess(self, case: Case) -> Assessment:
        key = self.key(case)
        if verdict := self.ledger.verdicts.get(key):
            return Assessment(verdict)
        assessment = await self.judge.assess(case)
        if assessment.verdict:
            self.ledger.keep(key, assessment.verdict)
        return assessment
