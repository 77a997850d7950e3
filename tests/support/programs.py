"""Real programs and free ports for the tests."""

import os
import shutil
import socket
import time

import pytest


def require(program, install):
    """The program's path. Without it a test skips, except in CI, where it fails."""
    if path := shutil.which(program):
        return path
    message = f"{program} is missing: install {install}"
    if os.environ.get("CI"):
        pytest.fail(message)
    return pytest.skip(message)


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def wait_for(condition, seconds=60, what="the condition"):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.1)
    return value
