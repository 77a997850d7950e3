"""Where a text speaks in someone else's voice, and where it leans on what came before."""

import re

# A single mark opens only before a word and closes only after one, which tells it from an apostrophe.
_QUOTATION = re.compile(
    r"""“[^“”"]{1,1500}[”"]|(?<![\w.,!?])"(?=\S)[^"“”\n]{1,1500}["”]|``[^`]{1,1500}?''"""
    r"""|(?<![\w.,!?'’])[‘'`](?=\w)(?:[^‘'’`\n]|(?<=\w)['’](?=\w)){1,1500}+['’](?!\w)"""
)
_STRAY_MARK = re.compile(r"""["“”‘]|(?<!\w)['`]|[.,!?]['’]""")
PRONOUN_SUBJECT = re.compile(r"\W*(?:(?:but|and|however|later|then),? )?(?:he|she|they|his|her|their)\b", re.I)
SPEECH_VERB = re.compile(
    r"\b(?:sa(?:id|ys?|ying)|t(?:old|ells?)|wr(?:ote|ites)|(?:call|add|claim|warn|insist|tweet|post|comment|remark|"
    r"label|brand|term|dubb|explain|ask|respond|admitt?)(?:ed|s|ing)|(?:describ|argu|stat|accus|declar|not|alleg|"
    r"denounc|prais|criticis|criticiz|quot)(?:ed|es|ing)|replied|according to|statement|words)\b",
    re.I,
)


def quotations(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _QUOTATION.finditer(text)]


def without_quotations(text: str) -> str:
    return _QUOTATION.sub(" ", text)


def has_half_quotation(text: str) -> bool:
    return _STRAY_MARK.search(without_quotations(text)) is not None
