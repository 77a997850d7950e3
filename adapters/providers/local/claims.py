"""A summary's sentence as the entailment model should see it, without what only distracts it."""

import re

from sumgate.adapters.providers.local.passages import pieces
from sumgate.agents.text.figures import find_figures

_CHAT = (
    r"(?:a|the|my|this|of|in|within|under|about|or|less|you|requested|news|article|story|passage|brief|short|concise"
    r"|summary|covering|core|pieces|information|described|words?|\d+),?"
)
_ANNOUNCEMENT = re.compile(rf"(?:sure\b[!,.]?\s*)?(?:here(?:['’]s| is)(?:[ -]{_CHAT}){{2,20}}:)?", re.I)
_LINK = re.compile(
    r"\s*(?:additionally|also|furthermore|however|in addition|meanwhile|moreover|nevertheless|overall"
    r"|despite this|separately), ",
    re.I,
)
_TIME_LINK = re.compile(r"\s*(?:(?:since|until|by|before) then|(?:since|after|before|at) that(?: time)?,)", re.I)
_FRAME = re.compile(r"\s*the (?:article|story) (?:also )?(?:states|notes|says|reports|mentions) that ", re.I)
_FIGURE = re.compile(r"(?:\b(?:about|around|roughly|approximately|an estimated) )?([$£€]?\d(?:[\d,.]*\d)?)", re.I)
_GAP = re.compile(r"(?<=\d[,.]) (?=\d)")


def claims_of(sentence: str, previous: str = "") -> list[str]:
    """Chat is the checks' business. A link that only joins is dropped; one that gives a time needs `previous`."""
    text = " ".join((f"{previous} {sentence}" if _TIME_LINK.match(sentence) else sentence).split())
    for opening in (_ANNOUNCEMENT, _LINK, _FRAME):
        if (match := opening.match(text)) and match.end():
            text = text[match.end() :].lstrip()
            text = text[:1].upper() + text[1:]
    return [piece for piece in pieces(text) if any(map(str.isalnum, piece))]


def alike(premise: str, claim: str) -> tuple[str, str]:
    """Both with their shared figures written the same way.

    The model takes "870" and "about 870" for a contradiction. The `qualifier` check weighs that difference.
    """
    claimed = set(_FIGURE.findall(claim))
    for figure in reversed(find_figures(premise, "en")):
        # Tokenized text has `13, 000`.
        joined = _GAP.sub("", premise[figure.start : figure.end])
        if figure.implied and claimed.intersection(_FIGURE.findall(joined)):
            premise = premise[: figure.start] + joined.ljust(figure.end - figure.start) + premise[figure.end :]
    premise = " ".join(premise.split())
    shared = claimed.intersection(_FIGURE.findall(premise))

    def bare(figure: re.Match[str]) -> str:
        return figure[1] if figure[1] in shared else figure[0]

    return _FIGURE.sub(bare, premise), _FIGURE.sub(bare, claim)
