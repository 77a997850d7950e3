"""`SUMGATE_*` variables and `.env`, read once at the edge."""

from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from sumgate.agents.errors import BadSettings

_PREFIX = "SUMGATE_"


class Environment(BaseSettings):
    """Mix with a lower layer's options to read them: `class KafkaSettings(Environment, KafkaOptions)`."""

    # Any, because the options that it is mixed with declare a narrower type.
    model_config: ClassVar[Any] = SettingsConfigDict(
        env_prefix=_PREFIX,
        env_file=".env",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        validate_by_name=False,
    )


class Settings(Environment):
    local: bool = False
    summarizer: str | None = None
    judge: str | None = None
    summarizer_base_url: str | None = None
    summarizer_api_key: SecretStr | None = None
    judge_base_url: str | None = None
    judge_api_key: SecretStr | None = None
    anthropic_api_key: Annotated[SecretStr | None, Field(validation_alias="ANTHROPIC_API_KEY")] = None
    anthropic_base_url: Annotated[str | None, Field(validation_alias="ANTHROPIC_BASE_URL")] = None
    second_opinion: bool = False
    concurrency: Annotated[int, Field(ge=1, le=4096)] = 256
    """The most calls in flight to one model. The controller finds the rate below it."""
    call_deadline: Annotated[float, Field(gt=0)] = 90

    rubric: str = "news"
    feed_rubrics: dict[str, str] = Field(default_factory=dict)
    notes_rubric: str = "notes-v3"
    notes_batch_size: Annotated[int, Field(ge=1, le=16)] = 4
    notes_parallel: Annotated[int, Field(ge=1, le=256)] = 2

    database_url: SecretStr | None = None
    max_age_hours: Annotated[float, Field(gt=0, le=876_000)] | None = None
    desk_retention_days: Annotated[float, Field(gt=0, le=36_500)] = 30
    sample_rate: Annotated[float, Field(gt=0, le=1)] = 1
    daily_cap: Annotated[float, Field(gt=0)] | None = None
    """US dollars a day, in UTC."""


_Loaded = TypeVar("_Loaded", bound=Environment)


def load(kind: type[_Loaded], **overrides: Any) -> _Loaded:
    """Read settings. An override that is None or False was not given, and leaves the variable in force."""
    given = {name: value for name, value in overrides.items() if value is not None and value is not False}
    try:
        return kind(**given)
    except SettingsError as error:
        raise BadSettings(f"{error}: it must be JSON") from None
    except ValidationError as error:
        # Values stay out of the message: some are secrets.
        problems = (
            f"{_PREFIX}{str(problem['loc'][0]).upper()}: {problem['msg']}" if problem["loc"] else problem["msg"]
            for problem in error.errors()
        )
        raise BadSettings("; ".join(problems)) from None
