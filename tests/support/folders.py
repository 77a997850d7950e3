"""`sumgate` on a folder, in this process, against the loopback model."""

import json
import sqlite3
import sys
from contextlib import closing
from dataclasses import dataclass

import pytest


def story(name, *, extra="", **fields):
    """An invented article. Its body differs from that of any other name."""
    body = (
        f"The harbour board of {name.title()}ton voted on Tuesday to rebuild the north pier. "
        "Work will begin in the spring and is expected to last two years. "
        f"Ferries will use the south quay until then, the board said. {extra}"
    )
    return {"id": name, "body": body.strip(), "title": "Pier to be rebuilt", "language": "en"} | fields


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str


class RunFolder:
    def __init__(self, home, monkeypatch, capsys):
        self.home, self.out = home, home / "out"
        self._monkeypatch, self._capsys = monkeypatch, capsys
        monkeypatch.chdir(home)

    def write(self, *rows, name="in.jsonl"):
        lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
        (self.home / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return name

    def command(self, *arguments):
        from sumgate.cli.main import main

        self._monkeypatch.setattr(sys, "argv", ["sumgate", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return Result(ending.value.code or 0, *self._capsys.readouterr())

    def do(self, *arguments):
        return self.command(*arguments, "--out", self.out)

    def run(self, *rows, name="in.jsonl", options=()):
        return self.do("run", *([self.write(*rows, name=name)] if rows else []), *options)

    def events(self, name="published"):
        return [json.loads(line) for line in (self.out / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]

    def actions(self):
        return [(event["article_id"], event["action"], event["revision"]) for event in self.events()]

    def sql(self, query):
        with closing(sqlite3.connect(self.out / "sumgate.db")) as connection:
            return connection.execute(query).fetchall()

    def files_with(self, text):
        return [file.name for file in self.out.rglob("*") if file.is_file() and text.encode() in file.read_bytes()]


@pytest.fixture
def folder(tmp_path, monkeypatch, capsys, claude):
    return RunFolder(tmp_path, monkeypatch, capsys)
