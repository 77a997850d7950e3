"""The command line, as a user runs it."""

import subprocess
import sys

import pytest


@pytest.fixture
def sumgate_command(tmp_path):
    def run(*arguments, stdin=None):
        command = [sys.executable, "-m", "sumgate", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, input=stdin, capture_output=True, text=True, timeout=300)

    return run
