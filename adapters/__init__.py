"""The outside world: model providers, readers, the database and metrics."""
