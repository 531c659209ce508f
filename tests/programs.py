"""Other programs that tests talk to, on loopback."""

import os
import shutil
import socket
import sys
import time
from pathlib import Path

import pytest


def program(name):
    """CI installs them all, so there a missing one fails the test."""
    path = shutil.which(
        name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin", str(Path(sys.prefix) / "tools" / "bin")])
    )
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {name}, which .ci/run installs")
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(check, patience_s=90):
    """The first true result of `check`. The patience only keeps a failure from hanging."""
    deadline = time.monotonic() + patience_s
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
