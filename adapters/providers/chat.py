"""The way in: open a model behind an API."""

import re
from pathlib import Path

from sumgate.adapters.providers.api import Api
from sumgate.adapters.providers.controller import Controller
from sumgate.adapters.providers.live import LiveChat
from sumgate.adapters.providers.options import ChatOptions
from sumgate.agents.protocols import CallObserver, ChatModel

__all__ = ["ChatOptions", "open_chat", "same_model"]

_VENDOR = re.compile(r"^(anthropic:|openai:)?(.*/)?((\w+\.)?anthropic\.)?")
_EDITION = re.compile(r"([-@](\d{8}|\d{4}-\d\d-\d\d)|[-:]latest)?(-v\d+:\d+)?$")


async def open_chat(
    options: ChatOptions, observer: CallObserver | None = None, batches: Path | None = None
) -> ChatModel:
    controller = Controller(options, observer)
    api: Api
    if options.provider == "openai":
        from sumgate.adapters.providers.openai_compatible import OpenAICompatible

        api = OpenAICompatible(options)
    else:
        from sumgate.adapters.providers.claude import Claude

        api = Claude(options)
        api.learn((await controller.call(api.look_up))[0])
    return LiveChat(api, controller)


def same_model(a: str, b: str) -> bool:
    """Whether two names mean one model, whatever the provider, gateway prefix or date in them."""
    return _plain(a) == _plain(b)


def _plain(name: str) -> str:
    return _EDITION.sub("", _VENDOR.sub("", name.strip().lower())).replace(".", "-")
