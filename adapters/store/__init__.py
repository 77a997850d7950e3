"""The database: SQLite or PostgreSQL, on one code path."""

from sumgate.adapters.store.database import Store, StoreUnavailable

__all__ = ["Store", "StoreUnavailable"]
