"""For each file of a folder: how many stories are read, and how many rejected and why."""

import argparse
from collections import Counter
from pathlib import Path

from sumgate.adapters.readers import read_articles
from sumgate.schemas.messages import Arrival


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    print("| File | Read | Rejected |\n|---|---|---|")
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        outcomes = Counter("" if isinstance(each, Arrival) else each.rejected.reason for each in read_articles(path))
        read = outcomes.pop("", 0)
        reasons = ", ".join(f"{count} `{reason}`" for reason, count in outcomes.most_common())
        print(f"| `{path.relative_to(folder)}` | {read} | {reasons} |")


if __name__ == "__main__":
    main()
