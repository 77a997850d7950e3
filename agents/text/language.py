"""Which language a text is in, as an ISO 639-1 code."""

import re

import pycld2

_SAMPLE = 1200
_ENGLISH = (" the ", " and ", " of ", " that ", " with ")
# CLD2 refuses control characters and lone surrogates, and learns nothing from punctuation.
_NOT_LETTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe-\U0010ffff]")
_ALIASES = {
    "eng": "en",
    "spa": "es",
    "deu": "de",
    "ger": "de",
    "fra": "fr",
    "fre": "fr",
    "por": "pt",
    "ita": "it",
    "nld": "nl",
    "dut": "nl",
    "kor": "ko",
    "jpn": "ja",
    "zho": "zh",
    "chi": "zh",
    "eus": "eu",
    "baq": "eu",
    "iw": "he",
    "jw": "jv",
    "nb": "no",
    "jp": "ja",
    "cn": "zh",
}
_NAMES: dict[str, str] = {
    _ALIASES.get(code, code): name.replace("_", " ").title() for name, code in pycld2.LANGUAGES if len(code) == 2
}
_CODES = {name.lower(): code for code, name in _NAMES.items()}


def normalize_language(tag: str | None) -> str | None:
    """`en` for `en-US`, `EN_gb`, `eng` or `English`; None for what names no language."""
    primary = (tag or "").strip().lower().replace("_", "-").partition("-")[0]
    code = _ALIASES.get(primary) or _CODES.get(primary, primary)
    return code if code in _NAMES else None


def language_name(code: str) -> str:
    """The English name, for a prompt or a message."""
    return _NAMES.get(normalize_language(code) or "", code)


def language_shares(text: str) -> dict[str, int]:
    """The percentage of the text's opening in each language, largest first. Empty when that cannot be told."""
    sample = text[:_SAMPLE]
    reliable, _, found = pycld2.detect(
        sample if sample.isprintable() else _NOT_LETTERS.sub(" ", sample), isPlainText=True
    )
    shares: dict[str, int] = {}
    for _, tag, share, _ in found if reliable else ():
        if share and (code := normalize_language(tag)):
            shares[code] = shares.get(code, 0) + share
    return shares


def is_plainly_english(text: str) -> bool:
    """Small words this thick mean English, at a tenth of the detector's cost. A quoted title has too few."""
    sample = text[:_SAMPLE]
    wanted = max(len(sample) / 90, 4)
    for word in _ENGLISH:
        wanted -= sample.count(word)
        if wanted <= 0:
            return True
    return False


def detect_language(text: str) -> str | None:
    return "en" if is_plainly_english(text) else next(iter(language_shares(text)), None)
