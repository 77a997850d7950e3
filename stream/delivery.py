"""A Faust app that commits a message only after the work on it has returned.

A stage says what it reads with `each` or `batches`. Its work must await every send, and must be safe to repeat:
after a crash, all that was not committed comes again. If the work raises, `run` raises and commits nothing past it.
"""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any, NamedTuple, cast

import faust
from aiokafka.errors import IllegalStateError, KafkaError
from aiokafka.structs import RecordMetadata
from faust.types import TP

from sumgate.adapters.metrics.stage import StageMetrics
from sumgate.stream.faust_fixes import App, Consumer, Message, Parcel
from sumgate.stream.ledger import Ledger
from sumgate.stream.options import KafkaOptions
from sumgate.stream.outbox import Outbox, Record
from sumgate.stream.pace import SHORTEST, Pace
from sumgate.stream.table import Table
from sumgate.stream.topics import Topic, group_of

__all__ = ["Message", "Stage"]

log = logging.getLogger(__name__)

_BYTES_IN_FLIGHT = 16 * 2**20
_BATCH = 500

Work = Coroutine[Any, Any, None]


class _Reading(NamedTuple):
    limit: int
    """The most messages of the topic that may be unfinished."""
    take: Callable[[Message], None]


class Stage:
    def __init__(self, name: str, options: KafkaOptions, outbox: Outbox, metrics: StageMetrics) -> None:
        self.name = name
        self.options = options
        self.outbox = outbox
        self.metrics = metrics
        self.app = App(group_of(name, options), options, self)
        self.joined = False
        """Whether it has ever had its partitions."""
        self.progress_at = time.monotonic()
        self._ledger = Ledger()
        self._committed: dict[TP, int] = {}
        self._reads: dict[str, _Reading] = {}
        self._pace = Pace()
        self._tables: list[Table] = []
        self._on_assigned: list[Callable[[], Awaitable[object]]] = []
        self._serial = asyncio.Lock()
        self._waiting: list[Message] = []
        self._assigned: list[TP] = []
        self._unread: dict[TP, int] = {}
        self._generation: int | None = None
        self._accepting = self._flowing = self._stopping = False
        self._fetching: asyncio.Task[None] | None = None
        self._working: set[asyncio.Task[None]] = set()
        self._background: set[asyncio.Task[None]] = set()
        self._releasing = asyncio.Lock()
        self._fault: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._company = asyncio.ensure_future(asyncio.sleep(0))
        metrics.lag = self._lag

    # What a stage is made of.

    def each(self, topic: Topic, work: Callable[[Message], Work], concurrency: int) -> None:
        """Work on that many messages at once, in any order. Every topic has room of its own."""

        async def finish(message: Message) -> None:
            await work(message)
            self._finished([message])

        def take(message: Message) -> None:
            self._spawn(finish(message), self._working)

        self._reads[topic.named(self.options)] = _Reading(concurrency, take)

    def batches(self, topics: Sequence[Topic], work: Callable[[list[Message]], Work], pause: float = SHORTEST) -> None:
        """Work on one list at a time, each partition in order. A longer pause gives longer lists."""
        self._pace.least = pause

        async def finish() -> None:
            async with self._turn():
                batch, self._waiting = self._waiting, []
                await work(batch)
            self._finished(batch)

        def take(message: Message) -> None:
            if not self._waiting:
                self._spawn(finish(), self._working)
            self._waiting.append(message)

        self._reads |= {topic.named(self.options): _Reading(_BATCH, take) for topic in topics}

    def table(self, topic: Topic) -> Table:
        self._tables.append(Table(self.app, topic, self.send))
        return self._tables[-1]

    def on_assigned(self, work: Callable[[], Awaitable[object]]) -> None:
        """Run after every rebalance, with the tables restored, before any message."""
        self._on_assigned.append(work)

    def every(self, seconds: float, work: Callable[[], Awaitable[None]]) -> None:
        """Run while the stage owns its partitions, and never beside a batch."""

        async def once() -> None:
            async with self._turn():
                await work()

        async def repeat() -> None:
            while True:
                await asyncio.sleep(seconds)
                if self._flowing:
                    await asyncio.wait([self._spawn(once(), self._working)])

        self.background(repeat())

    def background(self, work: Work) -> None:
        """Run beside the stage until it ends. An exception ends the stage."""
        self._spawn(work, self._background)

    async def send(self, records: Iterable[Record]) -> list[RecordMetadata]:
        """Returns once the broker has them. A stage with state first makes sure that the state is still its own."""
        while self._tables and self.silence > self.options.session_seconds * 0.6:
            await asyncio.sleep(0.05)
        return await self.outbox.send(records)

    async def send_with_others(self, record: Record) -> None:
        """Waits a moment for company. aiokafka's own linger is per partition, and so saves few requests."""
        if self._company.done():
            self._company = asyncio.ensure_future(asyncio.sleep(self._pace.pause * 0.75))
        await asyncio.shield(self._company)
        await self.send([record])

    def progress(self) -> None:
        """Say that the stage is getting somewhere, or is rightly waiting for something outside it."""
        self.progress_at = time.monotonic()

    @property
    def idle(self) -> bool:
        return self._flowing and not self._ledger.count.total()

    @property
    def silence(self) -> float:
        """Seconds since the broker confirmed our place in the group."""
        return time.monotonic() - self._consumer.confirmed_at

    async def run(self, stop: asyncio.Event) -> None:
        """Work until `stop`, then drain. The process must end afterwards: Faust's thread is not waited for."""
        self.background(self._start())
        endings: list[asyncio.Future[Any]] = [asyncio.ensure_future(stop.wait()), self._fault]
        await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
        self._stopping = True
        await self.release()
        if self.joined:
            with suppress(TimeoutError):
                async with asyncio.timeout(2):
                    await self._consumer.leave()
        if self._fault.done():
            self._fault.result()

    # The group.

    def acquire(self, partitions: set[TP], generation: int) -> None:
        if self._stopping:
            return
        if generation - 1 != self._generation:
            # We missed a generation, in which another member may have written to our partitions.
            for table in self._tables:
                table.forget()
        self._generation = generation
        self._accepting = True
        self._fetching = self._spawn(self._open(partitions), self._background)

    async def release(self) -> None:
        """Stop fetching, give the work in flight its time, abandon the rest, and commit what is finished."""
        async with self._releasing:
            if not self._fetching:
                return
            fetching, self._fetching, self._flowing = self._fetching, None, False
            fetching.cancel()
            deadline = time.monotonic() + self.options.drain_seconds
            while (self._working or self._ledger.count.total()) and time.monotonic() < deadline:
                if self._fault.done() or self._consumer.expelled:
                    break
                await asyncio.sleep(0.02)
            self._accepting, self._waiting = False, []
            if abandoned := set(self._working):
                log.warning("leaving %d unfinished messages for their next owner", self._ledger.count.total())
                for task in abandoned:
                    task.cancel()
                await asyncio.wait(abandoned, timeout=1)
                if (self._tables or self._working) and not self._stopping:
                    # What the producer still holds could land on top of the next owner's state.
                    self._fail(RuntimeError("lost its partitions with work unfinished"))
            await self._commit()
            self._ledger, self._committed, self._assigned, self._unread = Ledger(), {}, [], {}

    # The machinery.

    @property
    def _consumer(self) -> Consumer:
        return cast(Consumer, self.app.consumer)

    def _spawn(self, work: Work, among: set[asyncio.Task[None]]) -> asyncio.Task[None]:
        def ended(task: asyncio.Task[None]) -> None:
            among.discard(task)
            if not task.cancelled():
                if error := task.exception():
                    self._fail(error)
            elif not task.cancelling():
                self._fail(RuntimeError("work was cancelled from within"))

        task = asyncio.create_task(work)
        among.add(task)
        task.add_done_callback(ended)
        return task

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        """Nothing follows work that failed: it comes again after the restart, and would have been overtaken."""
        async with self._serial:
            if self._fault.done():
                self._fault.result()
            try:
                yield
            except Exception as error:
                self._fail(error)
                raise

    def _fail(self, error: BaseException) -> None:
        if not self._fault.done():
            self._fault.set_exception(error)

    async def _agent(self, stream: faust.StreamT[bytes]) -> None:
        async for event in cast("faust.Stream[bytes]", stream).noack().events():
            if self._accepting:
                for message in cast(Parcel, event.message).messages:
                    self._reads[message.topic].take(message)

    def _finished(self, messages: list[Message]) -> None:
        if self._accepting:
            for message in messages:
                self._ledger.finished(TP(message.topic, message.partition), message.offset)
            self.metrics.handled(len(messages))
            self.progress()

    async def _start(self) -> None:
        self.app.agent(self.app.topic(*self._reads), name=self.name)(self._agent)
        await self.app.start()
        self.background(self._count_unread())
        while not self.app.should_stop:
            await asyncio.sleep(1)
            await self._commit()
        raise RuntimeError("Faust stopped") from self.app.crash_reason

    async def _open(self, partitions: set[TP]) -> None:
        for table in self._tables:
            await table.restore(self._consumer, partitions, self.progress)
        for work in self._on_assigned:
            await asyncio.wait([self._spawn(_call(work), self._working)])
        if self._fault.done():
            return
        self._assigned = [tp for tp in partitions if tp.topic in self._reads]
        self.joined = self._flowing = True
        self.progress()
        await self._fetch()

    async def _fetch(self) -> None:
        ledger, consumer = self._ledger, self._consumer
        topics = {name: mine for name in self._reads if (mine := [tp for tp in self._assigned if tp.topic == name])}
        while topics:
            quotas = [
                (mine, room)
                for name, mine in topics.items()
                if (room := self._reads[name].limit - ledger.count[name]) > 0 and ledger.size[name] < _BYTES_IN_FLIGHT
            ]
            if not quotas:
                await asyncio.sleep(SHORTEST)
                continue
            # A full topic may have room again soon, so then the others are not waited on for long.
            fetched = await consumer.fetch(quotas, 1 if len(quotas) == len(topics) else 2 * SHORTEST)
            messages = [message for some in fetched.values() for message in some]
            sizes = [len(message.value or b"") for message in messages]
            for message, size in zip(messages, sizes, strict=True):
                ledger.fetched(TP(message.topic, message.partition), message.offset, size)
            if messages:
                await consumer.deliver(messages)
            await asyncio.sleep(self._pace.after_fetch(len(messages), sum(sizes)))

    async def _commit(self) -> None:
        offsets = self._ledger.safe_offsets()
        if offsets and offsets != self._committed:
            try:
                async with asyncio.timeout(5):
                    await self._consumer.commit_to(offsets)
                self._committed = offsets
            except (KafkaError, TimeoutError) as error:
                log.debug("commit failed, so the next will cover it or the work is repeated: %r", error)

    async def _count_unread(self) -> None:
        while True:
            await asyncio.sleep(2)
            # A rebalance can take the partitions away in the middle.
            with suppress(KafkaError, IllegalStateError, TimeoutError, AssertionError):
                if assigned := self._assigned:
                    async with asyncio.timeout(10):
                        self._unread = await self._consumer.unread(assigned)

    def _lag(self) -> dict[str, int]:
        lag = Counter({name: self._ledger.count[name] for name in self._reads})
        for tp in self._assigned:
            lag[tp.topic] += self._unread.get(tp, 0)
        return lag


async def _call(work: Callable[[], Awaitable[object]]) -> None:
    await work()
