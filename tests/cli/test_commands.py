import inspect
import subprocess
import sys

import pytest
import typer

import ergoscope
from ergoscope.cli.main import app


def run(*arguments, cwd=None):
    return subprocess.run([sys.executable, "-m", "ergoscope", *arguments], cwd=cwd, capture_output=True, text=True)


def test_the_demo_runs_twice(tmp_path):
    for _ in range(2):
        assert "simulated" in run("demo", cwd=tmp_path).stdout
    assert (tmp_path / "demo" / "report.html").is_file()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.mp4", b""),
        ("a.mp4", b"text"),
        ("a.jpg", b"text"),
        ("a.parquet", b"text"),
        ("a.csv", b"\xff\xfe"),
        ("a.mvnx", b"<mvnx>"),
        ("a.docx", b"PK"),
    ],
)
def test_bad_input_gives_one_message_and_nothing_else(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    done = run("analyze", name, "-o", "s", cwd=tmp_path)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert name in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_help_loads_no_numerical_library():
    program = "import sys, ergoscope.cli.main; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_every_command_has_a_function_that_takes_its_options():
    for name, command in typer.main.get_command(app).commands.items():
        parameters = inspect.signature(getattr(ergoscope, name)).parameters
        assert {option.name for option in command.params} - {"json", "values"} <= set(parameters), name


def test_calculating_from_the_command_line():
    assert "trunk_flexion" in run("calculate", "reba").stdout
    assert "REBA 7 Medium risk" in run("calculate", "REBA", "trunk-flexion=65", "knee_flexion=40", "load=12kg").stdout
    assert "Did you mean load?" in run("calculate", "rula", "laod=1kg").stderr
