"""Times of day, as minutes since midnight."""

import re

from sumgate.agents.text.figure import Figure
from sumgate.agents.text.words import places_of

_MERIDIEM = r"(?: ?([ap])(?:\. ?m\b\.?|m\b))"
_CLOCK = re.compile(
    rf"(\d\d?)(?:(?: ?: ?|h)([0-5]\d)(?!\d)(?::\d\d)?{_MERIDIEM}?|(?:\. ?([0-5]\d))?(?:{_MERIDIEM}| uhr\b| o['’]clock)"
    r"|[시時](?![간間대代장즌리])(?: ?([0-5]?\d)[분分]| ?([반半]))?)"
)
_HALF_OF_DAY = re.compile(r"(오전|새벽|아침|午前|上午)|(오후|저녁|밤|午後|下午)")
_NOONS = {
    "en": {"noon": 720, "midday": 720, "midnight": 0},
    "es": {"mediodía": 720, "medianoche": 0},
    "de": {"mittag": 720, "mitternacht": 0},
}


def time_at(text: str, at: int) -> Figure | None:
    """The time whose digits start here, in lower-case text."""
    if not (clock := _CLOCK.match(text, at)):
        return None
    hour, minute = int(clock[1]), 30 if clock[7] else int(clock[2] or clock[4] or clock[6] or 0)
    if hour > 24:
        return None
    half = clock[3] or clock[5]
    if named := _HALF_OF_DAY.search(text, max(at - 3, 0), at):
        half = "a" if named[1] else "p"
    if half and hour <= 12:
        hour = hour % 12 + (12 if half == "p" else 0)
    minutes = hour % 24 * 60 + minute
    either = not half and 1 <= hour <= 12
    return Figure(*clock.span(), minutes, kind="time", also=((minutes + 720) % 1440,) if either else ())


def find_noons(text: str, language: str) -> list[Figure]:
    return [
        Figure(start, start + len(word), minutes, kind="time", spelled=True, implied=True)
        for word, minutes in _NOONS.get(language, {}).items()
        if word in text
        for start, _ in places_of(text, [word])
    ]
