"""The way in: open a model behind an API. Each SDK is imported only when it is used, for that takes a second."""

import re
from pathlib import Path

from sumgate.adapters.providers.controller import Controller
from sumgate.adapters.providers.live import LiveLine
from sumgate.adapters.providers.options import ChatOptions
from sumgate.adapters.providers.remote import RemoteChat
from sumgate.agents.errors import BadSettings
from sumgate.agents.protocols import CallObserver, ChatModel

__all__ = ["ChatOptions", "open_chat", "same_model"]

_VENDOR = re.compile(r"^(anthropic:|openai:)?(.*/)?((\w+\.)?anthropic\.)?")
_EDITION = re.compile(r"([-@](\d{8}|\d{4}-\d\d-\d\d)|[-:]latest)?(-v\d+:\d+)?$")


async def open_chat(
    options: ChatOptions, observer: CallObserver | None = None, batches: Path | None = None
) -> ChatModel:
    """With `batches`, calls go as Message Batches, which are noted in that folder. Delete it when all is done."""
    options.check()
    if options.provider == "openai":
        return _open_compatible(options, observer, batches)

    from sumgate.adapters.providers.claude import Claude

    claude = Claude(options)
    try:
        await claude.look_up()
        if batches is None:
            return RemoteChat(options, claude, LiveLine(claude, Controller(options, observer)))
        if not claude.takes_batches:
            raise BadSettings(f"{claude.id} does not take Message Batches: run without --batch")

        from sumgate.adapters.providers.batches.line import BatchLine
        from sumgate.adapters.providers.batches.routes import BatchRoutes

        return RemoteChat(options, claude, BatchLine(BatchRoutes(options, claude, observer), batches))
    except BaseException:
        await claude.aclose()
        raise


def _open_compatible(options: ChatOptions, observer: CallObserver | None, batches: Path | None) -> ChatModel:
    if batches is not None:
        raise BadSettings(f"--batch uses Claude's Message Batches, which openai:{options.model} does not have")
    try:
        from sumgate.adapters.providers.openai_compatible import OpenAICompatible
    except ModuleNotFoundError as missing:
        advice = "in sumgate's checkout, run pip install '.[openai]'"
        raise BadSettings(f"openai:{options.model} needs {missing.name}: {advice}") from None
    api = OpenAICompatible(options)
    return RemoteChat(options, api, LiveLine(api, Controller(options, observer)))


def same_model(a: str, b: str) -> bool:
    """Whether two names mean one model, whatever the provider, gateway prefix or date in them."""
    return _plain(a) == _plain(b)


def _plain(name: str) -> str:
    return _EDITION.sub("", _VENDOR.sub("", name.strip().lower())).replace(".", "-").removesuffix("-0")
