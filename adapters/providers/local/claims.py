"""A summary's sentence as the entailment model should see it: alone, and without what only distracts it."""

import re

from sumgate.adapters.providers.local.passages import pieces

_CHAT = (
    r"(?:a|the|my|this|of|in|within|under|about|or|less|you|requested|news|article|story|passage|brief|short|concise"
    r"|summary|covering|core|pieces|information|described|words?|\d+),?"
)
_ANNOUNCEMENT = re.compile(rf"(?:sure\b[!,.]?\s*)?(?:here(?:['’]s| is)(?:[ -]{_CHAT}){{2,20}}:)?", re.I)
_LINK = re.compile(
    r"\s*(?:additionally|also|furthermore|however|in addition|meanwhile|moreover|nevertheless|overall|since then"
    r"|despite this|separately), ",
    re.I,
)
_FRAME = re.compile(r"\s*the (?:article|report|story) (?:also )?(?:states|notes|says|reports|mentions) that ", re.I)
_FIGURE = re.compile(
    r"(?:\b(?:about|around|roughly|approximately|nearly|almost|an estimated) )?([$£€]?\d(?:[\d,.]*\d)?)", re.I
)


def claims_of(sentence: str) -> list[str]:
    """Chat is the checks' business, and a link to the sentence before cannot be tested without it."""
    text = " ".join(sentence.split())
    for opening in (_ANNOUNCEMENT, _LINK, _FRAME):
        if (match := opening.match(text)) and match.end():
            text = text[match.end() :].lstrip()
            text = text[:1].upper() + text[1:]
    return [piece for piece in pieces(text) if any(map(str.isalnum, piece))]


def alike(premise: str, claim: str) -> tuple[str, str]:
    """Both with their shared figures written the same way.

    The model takes "870" and "about 870" for a contradiction. The `qualifier` check weighs that difference.
    """
    for figure in _FIGURE.findall(claim):
        premise = premise.replace(figure.replace(",", ", ").replace(".", ". "), figure)
    shared = set(_FIGURE.findall(premise)).intersection(_FIGURE.findall(claim))

    def bare(figure: re.Match[str]) -> str:
        return figure[1] if figure[1] in shared else figure[0]

    return _FIGURE.sub(bare, premise), _FIGURE.sub(bare, claim)
