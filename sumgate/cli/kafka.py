"""Settings of the commands that use Kafka."""

from typing import Annotated

from pydantic import Field

from sumgate.settings import Environment
from sumgate.stream.options import KafkaOptions


class KafkaSettings(Environment, KafkaOptions):
    pass


class WorkerSettings(KafkaSettings):
    metrics_host: str = "127.0.0.1"
    metrics_port: Annotated[int, Field(ge=0, le=65535)] | None = None
    """Unless set, 9464 if that is free."""
