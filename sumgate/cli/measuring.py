"""What `calibrate` and `compare` share: options, consent to the cost, progress and output."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sumgate.cli.options import DEFAULT_OUT
from sumgate.cli.where import Json

if TYPE_CHECKING:
    from pydantic import BaseModel
    from rich.console import RenderableType

    from sumgate.calibration.ledger import Ledger
    from sumgate.schemas.verdict import Usage

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Measuring:
    seed: Annotated[int, typer.Option("--seed", help="Draws another sample.")] = 0
    fresh: Annotated[bool, typer.Option("--fresh", help="Ask again what earlier runs have answered.")] = False
    budget: Annotated[
        float, typer.Option("--budget", min=0, metavar="DOLLARS", help="Ask first if the estimate is above this.")
    ] = 10.0
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Go ahead whatever the estimate.")] = False
    estimate_only: Annotated[bool, typer.Option("--estimate", help="Print the estimate and stop.")] = False
    as_json: Json = False

    def agree_on_cost(self, estimate: "Usage") -> None:
        from sumgate.agents.errors import BadSettings
        from sumgate.calibration.printing import spending

        line = f"Estimated cost: {spending(estimate)}"
        if self.estimate_only:
            typer.echo(estimate.model_dump_json() if self.as_json else line)
            raise typer.Exit
        typer.echo(line, err=True)
        if self.yes or estimate.cost <= self.budget:
            return
        if not (sys.stdin.isatty() and typer.confirm("Go ahead?", err=True)):
            raise BadSettings(f"the estimate is over the --budget of ${self.budget:g}: pass --yes, or take a --sample")


@contextmanager
def until_finished(out: Path | None, subject: Iterable[str], *, fresh: bool) -> Iterator["Ledger"]:
    """A comparison's ledger. It quotes stories, so it goes once that is done."""
    from sumgate.agents.errors import BadSettings
    from sumgate.batch.folder import COMPARISON
    from sumgate.calibration.ledger import Ledger
    from sumgate.schemas.base import digest

    path = (out or DEFAULT_OUT) / COMPARISON.format(digest(*sorted(subject))[:8])
    try:
        ledger = Ledger(path, fresh=fresh, billing=True)
    except BadSettings as fault:
        log.warning("%s. If this comparison is interrupted, it starts over", fault)
        ledger = Ledger(None, billing=True)
    finished = False
    try:
        yield ledger
        finished = True
    finally:
        with suppress(OSError):
            if finished or not path.stat().st_size:
                path.unlink()
                if out is None:
                    DEFAULT_OUT.rmdir()


@contextmanager
def progress_bar(total: int) -> Iterator[Callable[[], None]]:
    from rich.progress import Progress

    from sumgate.report.terminal import console

    with Progress(console=console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Working", total=total)
        yield lambda: bar.advance(task)


def warn_of(rejected: Sequence[str]) -> None:
    from sumgate.report.terminal import plain

    for line in rejected:
        typer.echo(f"rejected {plain(line, 400)}", err=True)


def save(path: Path, text: str) -> None:
    from sumgate.agents.errors import StopWork

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    except OSError as error:
        raise StopWork(f"cannot write {path}: {error.strerror}") from None
    typer.echo(f"Wrote {path}", err=True)


def show(result: "BaseModel", lines: Iterable["RenderableType"], as_json: bool) -> None:
    from sumgate.report.terminal import console

    if as_json:
        typer.echo(result.model_dump_json(indent=2))
        return
    screen = console()
    for line in lines:
        screen.print(line, soft_wrap=isinstance(line, str))
