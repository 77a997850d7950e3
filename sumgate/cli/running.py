"""`sumgate run`, put together from the settings."""

import asyncio
import os
import shutil
import signal
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AsyncExitStack, contextmanager, suppress
from itertools import chain
from pathlib import Path

from sumgate.adapters.readers import ReadOptions, read_articles
from sumgate.adapters.store import Store
from sumgate.agents.errors import BadSettings, StopWork
from sumgate.agents.monitor import Monitor
from sumgate.agents.pipeline import Pipeline
from sumgate.assembly import make_desk, open_pipeline
from sumgate.batch import FileDesk, Run, Tally, folder, mappings
from sumgate.batch.mirror import Mirror, mirror_of
from sumgate.cli.desk_door import finish_mirror, second_database
from sumgate.cli.monitoring import MonitorSettings
from sumgate.report.closing import print_closing, progress
from sumgate.report.page import refresh_page
from sumgate.schemas.messages import Arrival, Refusal
from sumgate.settings import Settings, load

_BATCH_WINDOW = 5000
# Local models share the cores, so more in flight would only put off each result.
_LOCAL_WINDOW = 16
_PATIENCE_SECONDS = 5
_INTERRUPTED = 130


def run_files(files: Sequence[Path], out: Path, settings: Settings, reading: ReadOptions, *, batch: bool) -> int:
    """Returns the exit status."""
    files = list({os.path.realpath(file): file for file in files}.values())
    readers = [read_articles(file, reading) for file in files]
    for file in files:
        if file.is_dir() and file.resolve() == out.resolve():
            raise BadSettings(f"{out} cannot be both the input and --out: the results would be read as articles")
    if not files and not folder.is_folder(out):
        raise BadSettings(f"name a FILE to read: {out} has no earlier run to go on with")
    if url := second_database(settings):
        Store(url).close()
    command = _Command(out, settings, reading, batch)
    try:
        tally = asyncio.run(command.run(chain.from_iterable(readers) if files else None))
    except (KeyboardInterrupt, asyncio.CancelledError):
        print("sumgate: interrupted. Run the same command to go on", file=sys.stderr)
        return _INTERRUPTED
    return 1 if tally.rejected or tally.rejected_before else 0


class _Command:
    def __init__(self, out: Path, settings: Settings, reading: ReadOptions, batch: bool) -> None:
        self._out = out
        self._settings = settings
        self._reading = reading
        self._batch = batch
        self._monitoring = load(MonitorSettings)
        self._closing = AsyncExitStack()

    async def run(self, messages: Iterable[Arrival | Refusal] | None) -> Tally:
        if task := asyncio.current_task():
            with suppress(NotImplementedError):
                asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        out, settings = self._out, self._settings
        async with self._closing as closing:
            desk = make_desk(settings)
            opening = await self._start_opening() if messages is not None else None
            store = closing.enter_context(folder.claim(out))
            mirror = mirror_of(store, second_database(settings))
            run = Run(FileDesk(out, store, desk), mirror)
            with store.writing() as connection:
                mappings.remember(connection, self._reading.mapping)
            if not (out / folder.REPORT).exists():
                refresh_page(store, out / folder.REPORT, self._monitoring)
            try:
                with progress() as run.watch:
                    with _signals_interrupt():
                        await run.take(messages or ())
                    self._mind_batches(run.tally)
                    if run.tally.waiting or (opening and opening.done()):
                        await self._work(run, await (opening or self._open_pipeline()))
            finally:
                self._close(run.tally, store, mirror)
            return run.tally

    async def _start_opening(self) -> asyncio.Task[Pipeline]:
        """Wrong settings must leave no folder behind, but a kill needs neither a key nor a provider that is up."""
        opening = asyncio.create_task(self._open_pipeline())
        self._closing.callback(opening.cancel)
        await asyncio.wait([opening], timeout=_PATIENCE_SECONDS)
        if opening.done() and not (isinstance(opening.exception(), StopWork) or folder.is_folder(self._out)):
            opening.result()
        return opening

    async def _open_pipeline(self) -> Pipeline:
        batches = self._out / folder.BATCHES if self._batch else None
        return await self._closing.enter_async_context(open_pipeline(self._settings, batches=batches))

    async def _work(self, run: Run, pipeline: Pipeline) -> None:
        settings = self._settings
        window = _BATCH_WINDOW if self._batch else _LOCAL_WINDOW if settings.local else 2 * settings.concurrency
        watched = settings.sample_rate < 1 or settings.daily_cap is not None
        monitor = Monitor(self._monitoring) if watched else None
        await run.work(pipeline, window=window, monitor=monitor, cap=settings.daily_cap)
        self._mind_batches(run.tally)

    def _mind_batches(self, tally: Tally) -> None:
        batches = self._out / folder.BATCHES
        if not tally.waiting:
            # A later replay must ask afresh, and not be given these answers again.
            shutil.rmtree(batches, ignore_errors=True)
        elif not self._batch and any(batches.glob("*")):
            raise BadSettings(
                "an unfinished run has sent Message Batches: add --batch to pick them up, "
                f"or delete {batches} to pay for those calls again"
            )

    def _close(self, tally: Tally, store: Store, mirror: Mirror | None) -> None:
        finish_mirror(mirror)
        print_closing(tally, store, self._out, refresh_page(store, self._out / folder.REPORT, self._monitoring))


@contextmanager
def _signals_interrupt() -> Iterator[None]:
    """Reading a silent pipe blocks the event loop, which would otherwise be the one to answer a signal."""
    heard = [number for number in (signal.SIGINT, signal.SIGTERM) if callable(signal.getsignal(number))]
    before = {number: signal.signal(number, signal.default_int_handler) for number in heard}
    try:
        yield
    finally:
        for number, answer in before.items():
            signal.signal(number, answer)
