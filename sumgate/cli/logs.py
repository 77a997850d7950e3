"""Logs go to stderr, so that stdout holds only data."""

import logging


def configure_logs() -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.getLogger("sumgate").setLevel(logging.INFO)
