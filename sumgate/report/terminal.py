"""Printing. Whatever came from a user or a model is shown as text, and can give the terminal no orders."""

import re
import sys
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

# Control characters, and those that reorder or end a line.
_ORDERS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_WIDTH_OF_A_PIPE = 160


def plain(text: object, most: int | None = None) -> str:
    """One line that is safe to print."""
    shown = _ORDERS.sub(lambda found: " " if found[0].isspace() else ascii(found[0])[1:-1], str(text))
    return clip(shown, most) if most else shown


def clip(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def console(*, stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else _WIDTH_OF_A_PIPE
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def table(heads: Sequence[str], rows: Iterable[Sequence[object]], *, words: int = 1) -> Table:
    """The first `words` columns hold words, and the rest figures."""
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for number, head in enumerate(heads):
        grid.add_column(plain(head), justify="left" if number < words else "right", overflow="fold")
    for row in rows:
        grid.add_row(*(Text(plain(cell, 80)) for cell in row))
    return grid


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def score(mean: float | None) -> str:
    return "–" if mean is None else f"{mean:.2f}"


def dollars(cost: float) -> str:
    return f"${cost:,.4f}" if 0 < cost < 0.1 else f"${cost:,.2f}"


def when(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
