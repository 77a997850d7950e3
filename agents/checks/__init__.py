"""The exact checks: free, and run before any judge."""

from collections.abc import Callable, Iterator
from itertools import islice

from sumgate.agents.checks import form
from sumgate.agents.checks.proof import Fault, Proof
from sumgate.schemas.rubric import Rubric
from sumgate.schemas.source import Draft, Source
from sumgate.schemas.verdict import Finding

_CHECKS: dict[str, Callable[[Proof], Iterator[Fault]]] = {
    "format": form.check_format,
    "evidence": form.check_evidence,
    "language": form.check_language,
    "length": form.check_length,
}


def run_checks(source: Source, draft: Draft, rubric: Rubric) -> tuple[Finding, ...]:
    proof = Proof(source, draft, rubric)
    return tuple(
        Finding(check=name, severity=mode if f.certain else "warn", message=f.message, sentence=f.sentence, text=f.text)
        for name, check in _CHECKS.items()
        if (mode := getattr(rubric.checks, name)) != "off"
        for f in islice(check(proof), 20)
    )
