"""Keeps a SQLite table of the summaries that should be on show, from the publish topic.

    python examples/consumer.py [BROKER] [TOPIC] [DATABASE]

An event can come twice, or late. Applying it only if its `sequence` is higher makes both harmless.
"""

import asyncio
import json
import sqlite3
import sys

from aiokafka import AIOKafkaConsumer

# A retraction keeps its row, with no summary: its sequence is what stops an old upsert from coming back.
CREATE = "CREATE TABLE IF NOT EXISTS summaries (article_id TEXT PRIMARY KEY, sequence INTEGER NOT NULL, summary TEXT)"
APPLY = """
    INSERT INTO summaries VALUES (:article_id, :sequence, :summary)
    ON CONFLICT (article_id) DO UPDATE SET sequence = excluded.sequence, summary = excluded.summary
    WHERE excluded.sequence > summaries.sequence
"""


async def follow(broker: str = "127.0.0.1:9092", topic: str = "sumgate.published", path: str = "summaries.db") -> None:
    database = sqlite3.connect(path)
    database.execute(CREATE)
    async with AIOKafkaConsumer(
        topic,
        bootstrap_servers=broker,
        group_id=f"{topic}.example",
        auto_offset_reset="earliest",
        enable_auto_commit=False,
    ) as consumer:
        async for message in consumer:
            event = json.loads(message.value)
            with database:
                applied = database.execute(APPLY, event).rowcount
            # Only now: a crash before this line repeats the event, and one after it has lost nothing.
            await consumer.commit()
            if applied:
                print(event["action"], json.dumps(event["article_id"]), json.dumps(event["summary"]), flush=True)


if __name__ == "__main__":
    asyncio.run(follow(*sys.argv[1:]))
