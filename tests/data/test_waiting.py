import signal
import subprocess
import sys
from concurrent.futures import Future

import pytest

from ergoscope.data.waiting import results

ENDLESS = """
import concurrent.futures, os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
import polars
from ergoscope.data.waiting import results
threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
results([concurrent.futures.Future()])
"""


def test_ctrl_c_ends_a_wait():
    assert subprocess.run([sys.executable, "-c", ENDLESS], capture_output=True, timeout=60).returncode == -signal.SIGINT


def test_a_failure_does_not_wait_for_the_others():
    endless, failed = Future(), Future()
    failed.set_exception(ValueError("broken"))
    with pytest.raises(ValueError, match="broken"):
        results([endless, failed])
