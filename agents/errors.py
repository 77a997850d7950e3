"""Faults, named for the reaction that they ask for."""


class BadSettings(Exception):
    """Nothing can start until the user changes a setting, an option or a file. Exit status 2."""


class StopWork(Exception):
    """Every article would fail alike. Take no more, acknowledge nothing unfinished. Exit status 3."""


class SkipArticle(Exception):
    """This article cannot go to the model, though others can. It is rejected with `reason`."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason
