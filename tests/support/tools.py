"""Where the tests keep what they fetch, and what happens when a tool is missing."""

import os
import shutil
import socket
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "evalproc-tests"
TOOL_PATH = os.pathsep.join([os.environ["PATH"], str(CACHE / "tools" / "bin")])


def require(program, purpose):
    """The program's path. Without it the test skips, except in CI, where that would hide a gap."""
    path = shutil.which(program, path=TOOL_PATH)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is needed {purpose}")
    return path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, what, timeout=60):
    """Polls until `condition()` is true, and returns its value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return value
