"""From settings to working stages. Everything that would make every article fail is refused here."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import timedelta
from pathlib import Path
from typing import Literal

from sumgate.adapters.providers.chat import ChatOptions, open_chat, same_model
from sumgate.agents.bundler import Bundler
from sumgate.agents.desk import Desk
from sumgate.agents.errors import BadSettings
from sumgate.agents.examiner import Examiner
from sumgate.agents.judge import PromptedJudge
from sumgate.agents.pipeline import Pipeline
from sumgate.agents.protocols import CallObserver, ChatModel, Judge, SecondOpinion, Writer
from sumgate.agents.rubric_book import RubricBook, load_rubric
from sumgate.agents.summarizer import PromptedWriter
from sumgate.settings import Settings

Role = Literal["summarizer", "judge"]

DEFAULT_MODELS: dict[Role, str] = {"summarizer": "anthropic:claude-haiku-5-5", "judge": "anthropic:claude-sonnet-5-6"}
_NO_KEY = (
    "no model to work with. Either set ANTHROPIC_API_KEY to use Claude, "
    "or pass --local (SUMGATE_LOCAL=1) to use the local models, which need no key."
)


def make_desk(settings: Settings) -> Desk:
    max_age = timedelta(hours=settings.max_age_hours) if settings.max_age_hours else None
    return Desk(retention=timedelta(days=settings.desk_retention_days), max_age=max_age)


def database_url(settings: Settings, out: Path | None = None) -> str:
    if settings.database_url:
        return settings.database_url.get_secret_value()
    return f"sqlite:///{((out or Path()) / 'sumgate.db').resolve()}"


def load_rubrics(settings: Settings) -> RubricBook:
    by_feed = {feed: load_rubric(name) for feed, name in settings.feed_rubrics.items()}
    return RubricBook(load_rubric(settings.rubric), by_feed, load_rubric(settings.notes_rubric))


def model_of(settings: Settings, role: Role) -> ChatOptions | Literal["local", "none"]:
    """`--local` means that no text leaves the machine, so it outranks a model named in the environment."""
    spec = (getattr(settings, role) or DEFAULT_MODELS[role]).strip()
    if spec.lower() == "none" and role == "summarizer":
        return "none"
    if settings.local or spec.lower() == "local":
        return "local"
    provider, _, model = spec.partition(":")
    base_url, api_key = getattr(settings, f"{role}_base_url"), getattr(settings, f"{role}_api_key")
    if provider not in ("anthropic", "openai") or not model:
        allowed = (
            "anthropic:MODEL, openai:MODEL, local or none"
            if role == "summarizer"
            else "anthropic:MODEL, openai:MODEL or local"
        )
        raise BadSettings(f"SUMGATE_{role.upper()} is {spec!r} and must be {allowed}")
    if provider == "anthropic":
        if base_url and api_key is None:
            # ANTHROPIC_API_KEY was meant for another host.
            raise BadSettings(f"SUMGATE_{role.upper()}_BASE_URL needs its own key in SUMGATE_{role.upper()}_API_KEY")
        base_url, api_key = base_url or settings.anthropic_base_url, api_key or settings.anthropic_api_key
        if api_key is None:
            raise BadSettings(_NO_KEY)
    return ChatOptions(
        provider=provider,
        model=model,
        base_url=base_url,
        api_key=api_key,
        concurrency=settings.concurrency,
        deadline=settings.call_deadline,
    )


@asynccontextmanager
async def open_pipeline(
    settings: Settings, *, observer: CallObserver | None = None, judge_only: bool = False, batches: Path | None = None
) -> AsyncIterator[Pipeline]:
    rubrics = load_rubrics(settings)
    judging = model_of(settings, "judge")
    writing = "none" if judge_only else model_of(settings, "summarizer")
    if isinstance(writing, ChatOptions) and isinstance(judging, ChatOptions):
        _refuse_one_model(writing.model, judging.model)
    chats: list[ChatModel] = []
    async with AsyncExitStack() as stack:

        async def connect(options: ChatOptions) -> tuple[ChatModel, ChatModel]:
            chat = await open_chat(options, observer, batches)
            stack.push_async_callback(chat.aclose)
            chats.append(chat)
            bundler = Bundler(chat, settings.notes_batch_size, settings.notes_parallel)
            stack.push_async_callback(bundler.aclose)
            return chat, bundler

        judge = PromptedJudge(*await connect(judging)) if isinstance(judging, ChatOptions) else _local_judge(rubrics)
        writer: Writer | None = None
        if isinstance(writing, ChatOptions):
            writer = PromptedWriter(*await connect(writing))
        elif writing == "local":
            from sumgate.adapters.providers.local import LocalWriter

            writer = LocalWriter()
        if writer:
            _refuse_one_model(writer.id, judge.id)
        yield Pipeline(
            rubrics=rubrics,
            writer=writer,
            examiner=Examiner(judge, _second_opinion() if settings.second_opinion and judging != "local" else None),
            same_model=same_model,
            sample_rate=settings.sample_rate,
            daily_cap=settings.daily_cap,
            deprecated_models=tuple(chat.id for chat in chats if chat.deprecated),
        )


def _refuse_one_model(summarizer: str, judge: str) -> None:
    if same_model(summarizer, judge):
        raise BadSettings(
            f"the summarizer ({summarizer}) and the judge ({judge}) are the same model, and a model favours its own "
            "writing. Set SUMGATE_SUMMARIZER or SUMGATE_JUDGE to a different one."
        )


def _local_judge(rubrics: RubricBook) -> Judge:
    from sumgate.adapters.providers.local import LocalJudge

    judge = LocalJudge()
    for rubric in (rubrics.default, *rubrics.by_feed.values()):
        judge.require(rubric)
    return judge


def _second_opinion() -> SecondOpinion:
    from sumgate.adapters.providers.local import LocalOpinion

    return LocalOpinion()
