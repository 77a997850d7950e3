"""Carrying out a takedown, and saying truly how far it got."""

import time
from dataclasses import dataclass, field

from sumgate.adapters.store import StoreUnavailable
from sumgate.adapters.store.erasure import same_text_as
from sumgate.adapters.store.stories import History, read_action, read_story
from sumgate.agents.errors import BadSettings
from sumgate.batch.folder import REPORT
from sumgate.cli.desk_door import Door
from sumgate.cli.monitoring import MonitorSettings
from sumgate.report.page import refresh_page
from sumgate.schemas.messages import Takedown
from sumgate.settings import load

_BEYOND_REACH = (
    "what consumers, backups, exports and the model provider have copied (a Message Batch is kept for 29 days)",
    "rejected input from which no id could be read",
)


@dataclass
class Account:
    lines: list[str] = field(default_factory=list)
    complete: bool = True
    """False if a purge left text in one of our own stores, so that it is worth running again."""


def take_down(door: Door, order: Takedown, wait: float) -> Account:
    door.send(order)
    name, account = order.article_id, Account()
    history, unconfirmed = _confirmation(door, order, wait)
    if history is None:
        account.lines.append(f"The broker has the order to take down {name}. The desk will carry it out.")
        account.lines.append(f"It is not confirmed yet: {unconfirmed}. Check with: sumgate explain")
    else:
        where = f" in {door.folder}" if door.folder else ""
        account.lines.append(f"{name} is taken down{where}. No later revision or replay will bring it back.")
        if not history.attempts and not history.rejections and not any(change.round for change in history.changes):
            account.lines.append("No story has come in under that id, so check its spelling.")
    left = []
    if problem := door.catch_up():
        left.append(f"the folder's copy in another database, until the next run or purge reaches it ({problem})")
    if door.folder:
        refresh_page(door.store, door.folder / REPORT, load(MonitorSettings))
    if not order.purge:
        return account

    if history is None:
        left.append("the database, until the recorder has caught up")
    else:
        files = " and the folder's .jsonl files and report" if door.folder else ""
        account.lines.append(f"Its text is erased from {door.store.name}{files}.")
        account.lines.append("Kept for audit: its id, times, scores and costs, who did what, and your note.")
        left += filter(None, [door.store.scrub()])
    account.complete = not left
    account.lines += ["Not erased:", *(f"  - {place}" for place in left + _out_of_reach(door, history))]
    return account


def _confirmation(door: Door, order: Takedown, wait: float) -> tuple[History | None, str]:
    """The story once the database shows the order carried out, or else why it does not."""
    deadline = time.monotonic() + wait
    try:
        while read_action(door.store, order.message_id) is None:
            if time.monotonic() > deadline:
                return None, f"{door.store.name} does not show it after {wait:g} s"
            time.sleep(0.2)
        return read_story(door.store, order.article_id), ""
    except (StoreUnavailable, BadSettings) as error:
        return None, str(error)


def _out_of_reach(door: Door, history: History | None) -> list[str]:
    places = []
    if history:
        with door.store.reading() as connection:
            if copies := same_text_as(connection, history.article_id):
                places.append(f"the same text under other ids, which need a purge each: {', '.join(copies)}")
        if door.store.file is None:
            places.append("PostgreSQL's old row versions and write-ahead log, until VACUUM FULL and log rotation")
    if door.folder:
        places.append("the files that it was read from")
    else:
        places.append("messages on the Kafka topics and the desk's changelog, until retention and compaction drop them")
    return [*places, *_BEYOND_REACH]
