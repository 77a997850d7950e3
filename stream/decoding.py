"""Reads the messages that stages send each other."""

import logging
from collections.abc import Iterable
from typing import Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from sumgate.stream.faust_fixes import Message

log = logging.getLogger(__name__)

_Event = TypeVar("_Event")
_MOST_IN_A_ROW = 20


def place_of(message: Message) -> str:
    return f"{message.topic}/{message.partition}/{message.offset}"


class Decoder(Generic[_Event]):
    """Steps over a stray message. A run of them is our own fault, and stops the stage before the topic drains."""

    def __init__(self, adapter: TypeAdapter[_Event]) -> None:
        self._adapter = adapter
        self._in_a_row = 0

    def one(self, message: Message) -> _Event | None:
        try:
            event = self._adapter.validate_json(message.value or b"")
        except ValidationError as error:
            self._in_a_row += 1
            # The error's own text quotes the input.
            problem = f"{place_of(message)} is not one of our messages ({error.errors()[0]['type']})"
            if self._in_a_row > _MOST_IN_A_ROW:
                raise RuntimeError(f"{problem}, and nor were the {_MOST_IN_A_ROW} before it") from None
            log.error("%s: skipped", problem)
            return None
        self._in_a_row = 0
        return event

    def all(self, messages: Iterable[Message]) -> list[tuple[Message, _Event]]:
        return [(message, event) for message in messages if (event := self.one(message)) is not None]
