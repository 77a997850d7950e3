"""The exact checks: free, and run before any judge."""

from collections.abc import Callable, Iterator

from sumgate.agents.checks import dates, doubts, figures, form, quotations, wording
from sumgate.agents.checks.proof import Fault, Proof
from sumgate.schemas.rubric import Rubric
from sumgate.schemas.source import Draft, Source
from sumgate.schemas.verdict import Finding

LONGEST_DRAFT = 20_000
"""Characters. A longer draft is no summary, and is sent back unread whatever the rubric says."""
_MOST_FINDINGS = 20
"""For each check, so that feedback stays readable."""

_CHECKS: dict[str, Callable[[Proof], Iterator[Fault]]] = {
    "format": form.check_format,
    "chat": wording.check_chat,
    "language": form.check_language,
    "length": form.check_length,
    "evidence": form.check_evidence,
    "figure": figures.check_figures,
    "quotation": quotations.check_quotations,
    "relative_date": dates.check_relative_dates,
    "banned_word": wording.check_banned_words,
    "name": doubts.check_names,
    "hedge": doubts.check_hedges,
    "qualifier": figures.check_qualifiers,
    "figure_place": figures.check_figure_places,
}


def run_checks(source: Source, draft: Draft, rubric: Rubric) -> tuple[Finding, ...]:
    """A certain fault has the severity that the rubric gives its check. An uncertain one only warns."""
    if (length := len(draft.text)) > LONGEST_DRAFT:
        message = f"The summary is too long: {length:,} characters, and none may pass {LONGEST_DRAFT:,}."
        return (Finding(check="length", severity="block", message=message),)
    proof = Proof(source, draft, rubric)
    findings: list[Finding] = []
    for name, check in _CHECKS.items():
        mode = getattr(rubric.checks, name)
        if mode == "off" or not (faults := _worst(check(proof))):
            continue
        findings += (
            Finding(
                check=name,
                severity=mode if fault.certain else "warn",
                message=fault.message,
                sentence=fault.sentence,
                text=fault.text,
            )
            for fault in faults
        )
    return tuple(findings)


def _worst(faults: Iterator[Fault]) -> list[Fault]:
    """Certain faults first. Once there are enough of those, the check need look no further."""
    found: list[Fault] = []
    certain = 0
    for fault in faults:
        found.append(fault)
        certain += fault.certain
        if certain == _MOST_FINDINGS:
            break
    return sorted(dict.fromkeys(found), key=lambda fault: not fault.certain)[:_MOST_FINDINGS] if found else []
