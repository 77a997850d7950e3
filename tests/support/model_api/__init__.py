"""The parts of the loopback model API. Start at `tests.support.model_server`."""
