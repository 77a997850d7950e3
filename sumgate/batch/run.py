"""The whole loop with no broker.

1. All input goes through the desk first, so a kill or a correction further down costs no model call.
2. The queue is worked a window at a time, retries first.
3. Whatever has finished is committed in a group: the desk's state, the journal, the queue and the outbox together.
4. The outbox is delivered to the files.

A crash before 3 loses only calls in flight. After a crash before 4, the next run delivers.
"""

import asyncio
import contextlib
from collections.abc import Callable, Iterable
from pathlib import Path

from sumgate.adapters.store.history import scored_history
from sumgate.agents.desk import Desk
from sumgate.agents.errors import StopWork
from sumgate.agents.monitor import Monitor
from sumgate.agents.pipeline import Pipeline
from sumgate.batch import copies, folder, intake, queue
from sumgate.batch.desk import FileDesk
from sumgate.batch.mirror import Mirror
from sumgate.batch.shift import Shift
from sumgate.batch.tally import Tally
from sumgate.schemas.messages import Arrival, Refusal
from sumgate.schemas.verdict import Attempt

WINDOW = 512
_WINDOW_CHARACTERS = 32_000_000
_GATHER_SECONDS = 0.02
_LOOK_SECONDS = 0.5
_GRACE_SECONDS = 5
_FIRST_UNDER_CAP = 4


class Run:
    """Use it inside `folder.claim`. `tally` is good at any moment, also after a fault."""

    def __init__(self, desk: FileDesk, mirror: Mirror | None = None) -> None:
        self.tally = Tally()
        self.watch: Callable[[Tally], None] = lambda _: None
        """Hears of progress."""
        self._desk = desk
        self._mirror = mirror
        # Even an empty sitting finishes what a crash left undone.
        with desk.sitting() as connection:
            if mirror:
                desk.start_mirror(connection)

    async def take(self, messages: Iterable[Arrival | Refusal]) -> None:
        """Step 1. Embargoes are released only afterwards, since the input may extend them."""
        for rows in intake.row_groups(messages):
            with self._desk.sitting() as connection:
                new, old = intake.new_among(connection, rows)
                outcomes = self._desk.take(connection, new)
            self.tally.read += len(rows)
            self.tally.skip(old)
            self.tally.count(outcomes)
            self.watch(self.tally)
            # Lets Ctrl-C in.
            await asyncio.sleep(0)
        self._wake_stories()
        with self._desk.store.reading() as connection:
            self.tally.waiting = queue.length(connection)
        self.watch(self.tally)

    async def work(
        self, pipeline: Pipeline, *, window: int = WINDOW, monitor: Monitor | None = None, cap: float | None = None
    ) -> None:
        """Steps 2 to 4, until the queue is empty. Sampling and a daily `cap` need the `monitor`."""
        with self._desk.sitting() as connection:
            self._desk.record(connection, pipeline.rubric_records())
        if monitor:
            with self._desk.store.reading() as connection:
                for entry in scored_history(connection):
                    monitor.observe(entry)
            pipeline.outlook = monitor.outlook()

        shift, cursor = Shift(pipeline), queue.Cursor()
        try:
            while not shift.stop:
                if not pipeline.paused:
                    self._fill(shift, cursor, pipeline, self._affordable(window, monitor, cap))
                if not shift.tasks:
                    break
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(_LOOK_SECONDS):
                        await shift.news.wait()
                if shift.tasks:
                    await asyncio.sleep(_GATHER_SECONDS)
                self._commit(shift, pipeline, monitor)
                self._wake_stories()
                if self._mirror:
                    self._mirror.nudge()
            if shift.tasks:
                # Calls in flight are paid for.
                await asyncio.wait(shift.tasks, timeout=_GRACE_SECONDS)
        finally:
            await shift.dismiss()
            self._commit(shift, pipeline, monitor)
            with self._desk.store.reading() as connection:
                self.tally.waiting = queue.length(connection)

        if shift.stop:
            raise shift.stop
        if pipeline.paused and self.tally.waiting:
            raise StopWork(
                f"the daily cap is reached (${pipeline.outlook.spent:.2f} spent in this folder today, UTC). "
                "Nothing is lost: run again tomorrow, or raise SUMGATE_DAILY_CAP"
            )

    def _affordable(self, window: int, monitor: Monitor | None, cap: float | None) -> int:
        """Cost is known only afterwards, so no more is started than is likely to fit under the cap."""
        if cap is None or monitor is None:
            return window
        attempts, cost = self.tally.paid_attempts, self.tally.usage.cost
        if not cost:
            return min(window, _FIRST_UNDER_CAP + attempts)
        return max(1, min(window, int((cap - monitor.spent) * attempts / cost)))

    def _fill(self, shift: Shift, cursor: queue.Cursor, pipeline: Pipeline, window: int) -> None:
        if len(shift.tasks) >= window:
            return
        with self._desk.store.reading() as connection:
            taken = cursor.take(connection, window - len(shift.tasks), _WINDOW_CHARACTERS - shift.characters)
            keys = [copies.copy_key(waiting.assignment, pipeline) for waiting in taken]
            originals = copies.find_originals(connection, keys)
        for waiting, key in zip(taken, keys, strict=True):
            shift.start(waiting, key, originals.get(key))

    def _commit(self, shift: Shift, pipeline: Pipeline, monitor: Monitor | None) -> None:
        finished = shift.collect()
        if not (finished.decisions or finished.drafts):
            return
        with self._desk.sitting() as connection:
            queue.keep_drafts(connection, finished.drafts.values())
            outcomes = self._desk.take(connection, finished.decisions)
            attempts = [output for outcome in outcomes for output in outcome.out if type(output) is Attempt]
            standing = {attempt.id for attempt in attempts if attempt.decision != "overtaken"}
            copies.keep_originals(connection, [one for one in finished.originals if one.attempt.id in standing])
        done = self.tally.finished
        self.tally.count(outcomes)
        self.tally.waiting = max(0, self.tally.waiting - (self.tally.finished - done))
        self.watch(self.tally)
        if monitor and attempts:
            for attempt in attempts:
                monitor.observe(attempt)
            pipeline.outlook = monitor.outlook()

    def _wake_stories(self) -> None:
        with self._desk.store.reading() as connection:
            due = self._desk.due(connection)
        for ticks in due:
            with self._desk.sitting() as connection:
                outcomes = self._desk.take(connection, ticks)
            self.tally.count(outcomes)


async def run_folder(
    messages: Iterable[Arrival | Refusal], out: Path, pipeline: Pipeline, desk: Desk, *, window: int = WINDOW
) -> Tally:
    """Take the messages into the folder `out`, and finish all that waits there."""
    with folder.claim(out) as store:
        run = Run(FileDesk(out, store, desk))
        await run.take(messages)
        await run.work(pipeline, window=window)
        return run.tally
