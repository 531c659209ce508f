"""What the benchmarks share: their arguments, peers' environments, timing and printing."""

import argparse
import re
import subprocess
import sys
import time
from pathlib import Path

import platformdirs

ERGOSCOPE = [sys.executable, "-m", "ergoscope"]


def arguments(description, parts=()):
    """The folder of public recordings, and which `parts` of the benchmark to run."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of public recordings that docs/benchmarks.md lists")
    parser.add_argument("parts", nargs="*", default=list(parts), help=f"any of {', '.join(parts)}")
    return parser.parse_args()


def run_parts(description, *parts):
    """Run the functions that the command line names, or all of them, on the data folder."""
    by_name = {part.__name__: part for part in parts}
    given = arguments(description, by_name)
    for name in given.parts:
        by_name[name](given.data)
        print()


def peer(name, requirement, script, *arguments):
    """The command that runs a script of `peers/` in an environment of the peer's own, which is made on first use."""
    folder = platformdirs.user_cache_path("ergoscope-peers") / name
    python = folder / "bin" / "python"
    if not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", requirement], check=True)
        (folder / "ready").touch()
    return [python, Path(__file__).parent / "peers" / script, *arguments]


def mediapipe(*arguments, script="mediapipe_loop.py"):
    return peer("mediapipe", "mediapipe==0.10.21", script, *arguments)


def timed(command):
    """Seconds and peak megabytes of a whole process, on Linux."""
    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    kilobytes = 0
    while process.poll() is None:
        # The kernel's total for a child would include this process's memory at the fork.
        kilobytes = int(
            (re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()) or [kilobytes])[0]
        )
        time.sleep(0.01)
    if process.returncode:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - started, kilobytes / 1024


def row(*cells):
    print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)
