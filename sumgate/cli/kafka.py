"""Settings of the commands that use Kafka."""

from sumgate.settings import Environment
from sumgate.stream.options import KafkaOptions


class KafkaSettings(Environment, KafkaOptions):
    pass
