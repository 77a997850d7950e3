"""Records what transformers makes of a few pairs, for the test of our own DeBERTa graph.

Run it where torch and transformers are installed; sumgate needs neither:

    python benchmarks/local_reference.py REPOSITORY REVISION > tests/local/recorded.json
"""

import importlib
import json
import sys

_FERRY = "Tessel Harbour's council voted 7 to 2 on Monday to close the Ash Street ferry in March."
_TIMETABLE = " ".join(f"Boat {number} leaves pier {number % 7} at {number % 12 + 1} o'clock." for number in range(34))
PAIRS = [
    (_FERRY, "The ferry will close."),
    (_FERRY, "The council voted to keep the ferry."),
    (_FERRY, "Most islanders are unhappy about the ferry."),
    ("Café owner Zoë Müller said “it’s €4.5m — or nothing”.", "Müller may want about €4 million."),
    # Long enough for the logarithmic position buckets.
    (f"{_FERRY} {_TIMETABLE}", "A boat leaves after the council's vote."),
]


def main(repository: str, revision: str) -> None:
    transformers = importlib.import_module("transformers")
    tokenizer = transformers.AutoTokenizer.from_pretrained(repository, revision=revision)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(repository, revision=revision).float()
    pairs = []
    for premise, claim in PAIRS:
        entailed, _, contradicted = (
            model(**tokenizer(premise, claim, return_tensors="pt")).logits[0].softmax(0).tolist()
        )
        pairs.append({"premise": premise, "claim": claim, "entailed": entailed, "contradicted": contradicted})
    print(json.dumps({"transformers": transformers.__version__, "revision": revision, "pairs": pairs}, indent=1))


if __name__ == "__main__":
    main(*sys.argv[1:])
