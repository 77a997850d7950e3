"""A throw-away PostgreSQL on loopback. The server refuses to run as root, so root runs it as `nobody`."""

import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest

from tests.support.programs import free_port, require


def _programs():
    # Debian keeps the server's programs off the PATH.
    packaged = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return Path(packaged[-1] if packaged else require("initdb", "postgresql")).parent


class Postgres:
    """`with Postgres() as server:` starts it; `stop()` and `start()` make an outage."""

    def __init__(self):
        self.port = free_port()
        self.running = False
        self._programs = _programs()
        self._user = "nobody" if os.geteuid() == 0 else None
        self._folder = Path(tempfile.mkdtemp(prefix="sumgate-postgres-"))
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "-D", "data", "-U", "sumgate", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")

    def start(self):
        if not self.running:
            options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off"
            self._run("pg_ctl", "start", "-D", "data", "-l", "server.log", "-w", "-t", "120", "-o", options)
            self.running = True

    def stop(self):
        if self.running:
            self._run("pg_ctl", "stop", "-D", "data", "-m", "fast", "-w", "-t", "120")
            self.running = False

    def new_database(self):
        """The URL of an empty database."""
        name = f"test_{uuid.uuid4().hex[:12]}"
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", "sumgate", name)
        return f"postgresql://sumgate@127.0.0.1:{self.port}/{name}"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        done = subprocess.run(
            [self._programs / program, *arguments], cwd=self._folder, user=self._user, capture_output=True, text=True
        )
        if done.returncode:
            raise RuntimeError(f"{program} failed: {done.stdout}{done.stderr}")


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    """An empty database. The server is started again if an earlier test left it stopped."""
    postgres.start()
    return postgres.new_database()


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def database_url(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'sumgate.db'}"
    return request.getfixturevalue("postgres_url")
