"""Each figure in a draft, looked for first in the units that its sentence cites and then in the whole source."""

from collections import defaultdict
from collections.abc import Iterator

from sumgate.agents.checks.dates import follows_from_date
from sumgate.agents.checks.matching import Match, Passage, exact, match
from sumgate.agents.checks.proof import Fault, Proof
from sumgate.agents.checks.wording import chat_spans
from sumgate.agents.text.figures import Figure
from sumgate.agents.text.sentences import LIST_MARKER
from sumgate.schemas.source import Sentence

_COUNTABLE = 4
"""Up to this, a number in words may be the writer's own count of things that the source lists."""
_LONGEST_CITATION = 4000
_LINKING_WORDS = frozenset({"", "of", "and", "or", "in", "to", "de", "y", "other", "more", "are", "were", "have", "der"})


def check_figures(proof: Proof) -> Iterator[Fault]:
    return iter(proof.once(_survey)["figure"])


def check_figure_places(proof: Proof) -> Iterator[Fault]:
    return iter(proof.once(_survey)["figure_place"])


def check_qualifiers(proof: Proof) -> Iterator[Fault]:
    return iter(proof.once(_survey)["qualifier"])


def _whole_source(proof: Proof) -> Passage:
    return Passage(proof.source_text, proof.source.language)


def _survey(proof: Proof) -> dict[str, list[Fault]]:
    faults: dict[str, list[Fault]] = defaultdict(list)
    for number, sentence in proof.claims:
        for check, message, figure, certain in _examine(proof, number, sentence):
            written = sentence.text[figure.start : figure.end]
            faults[check].append(Fault(message.format(written), number, written, certain))
    return faults


def _examine(proof: Proof, number: int, sentence: Sentence) -> Iterator[tuple[str, str, Figure, bool]]:
    own = Passage(sentence.text, proof.language)
    claims = [figure for figure in own.figures if not figure.implied and not _is_furniture(proof, number, own, figure)]
    if not claims:
        return
    citation = "\n\n".join(proof.cited(sentence))
    cited = proof.once(_whole_source) if len(citation) > _LONGEST_CITATION else Passage(citation, proof.source.language)
    for claim in claims:
        same = exact(claim, cited)
        if same and (claim.partner is None or not claim.dashed or frozenset((claim.partner, claim.value)) in cited.pairs):
            if message := _changed_margin(claim, same):
                yield "qualifier", message, claim, True
            continue
        if not same and match(claim, own, cited) is Match.ROUNDED:
            continue
        source = proof.once(_whole_source)
        found = match(claim, own, source)
        if found < Match.ROUNDED and (_is_in_a_guess(claim, own, source) or follows_from_date(proof, claim, own.text)):
            continue
        if found is Match.NONE:
            message = 'The figure "{}" is not in the source. Give it as the source does, or leave it out.'
            yield "figure", message, claim, _is_certain(claim, own, source, cited)
        elif found is Match.PERHAPS:
            yield "figure", 'The source does not give "{}" in that form or with that unit.', claim, False
        elif pair := _unknown_pair(claim, own, source):
            yield "figure", 'The score or range "{}" is not in the source.', *pair
        elif not same:
            if citation:
                yield "figure_place", '"{}" is in the source, but not in the units that this sentence cites.', claim, True
            if message := _changed_margin(claim, exact(claim, source)):
                yield "qualifier", message, claim, True


def _is_furniture(proof: Proof, number: int, own: Passage, figure: Figure) -> bool:
    """The number of a list item, or a figure in chat, which has a check of its own."""
    line = own.text.rfind("\n", 0, figure.start) + 1
    marker = LIST_MARKER.match(own.text, line)
    if marker and figure.end < marker.end() and (proof.language != "de" or figure.value <= number):
        return True
    at = proof.starts[number - 1] + figure.start
    return any(start <= at < end for start, end in proof.once(chat_spans))


def _is_in_a_guess(claim: Figure, own: Passage, source: Passage) -> bool:
    """`26, 000` is two figures, or one that the source has."""
    return any(
        guess.implied and guess.start <= claim.start and claim.end <= guess.end and exact(guess, source)
        for guess in own.figures
    )


def _is_certain(claim: Figure, own: Passage, source: Passage, cited: Passage) -> bool:
    if claim.kind == "label":
        # F-35 for F-16 is a wrong figure; COVID-19 for "the virus" is a name.
        return any(figure.kind == "label" and figure.unit == claim.unit for figure in source.figures)
    if claim.spelled and claim.value <= _COUNTABLE and not claim.unit:
        noun = own.noun(claim)
        return noun not in _LINKING_WORDS and any(
            not figure.implied and cited.noun(figure) == noun and not exact(figure, own) for figure in cited.figures
        )
    return True


def _unknown_pair(claim: Figure, own: Passage, source: Passage) -> tuple[Figure, bool] | None:
    """Both halves of `3-2` may be somewhere in a report of a match that ended 3-1."""
    if not claim.dashed or claim.partner is None or claim.kind != "number" or claim.partner > 200:
        return None
    halves = frozenset((claim.partner, claim.value))
    first = max((figure for figure in own.figures if figure.end <= claim.start), key=lambda figure: figure.end)
    if halves in source.pairs or claim.start - first.end > 1:
        return None
    altered = any(
        figure.dashed and figure.partner is not None and figure.partner <= 200 and halves & {figure.partner, figure.value}
        for figure in source.figures
    )
    return Figure(first.start, claim.end, claim.value), altered


def _changed_margin(claim: Figure, same: list[Figure]) -> str | None:
    margins = {figure.margin for figure in same}
    if not margins or claim.margin in margins or claim.is_year:
        return None
    if claim.margin == "about" or (claim.margin == "" and margins == {"about"} and claim.partner is not None):
        return None
    given = f"as {min(margins - {''})} that figure" if margins != {""} else "as an exact figure"
    return f'The summary gives "{{}}" {f"as {claim.margin} that figure" if claim.margin else "as exact"}, and the source {given}.'
