"""The monitor's settings."""

from sumgate.agents.monitor import MonitorOptions
from sumgate.settings import Environment


class MonitorSettings(Environment, MonitorOptions):
    pass
