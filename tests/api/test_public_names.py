"""Every public name is typed and documented, and its examples run."""

import ast
import doctest
import inspect
import re
from pathlib import Path

import pytest

import ergoscope

NAMES = [name for name in ergoscope.__all__ if name != "InputError"]


def test_a_type_checker_sees_every_name():
    tree = ast.parse(Path(ergoscope.__file__).read_text("utf-8"))
    exported = {alias.asname for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) for alias in node.names}
    assert exported - {None} == set(ergoscope.__all__)


@pytest.mark.parametrize("name", [name for name in NAMES if name.islower()])
def test_every_parameter_is_described(name):
    function = getattr(ergoscope, name)
    described = set(re.findall(r"\w+", function.__doc__.partition("Parameters\n")[2]))
    assert set(inspect.signature(function).parameters) <= described


@pytest.mark.parametrize("name", NAMES)
def test_the_examples_run(name, tmp_path, monkeypatch):
    found = doctest.DocTestFinder().find(getattr(ergoscope, name), name, extraglobs={"ergoscope": ergoscope})
    assert any(test.examples for test in found)
    for number, test in enumerate(found):
        (tmp_path / str(number)).mkdir()
        monkeypatch.chdir(tmp_path / str(number))
        assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0


def test_the_manuals_page_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page, names = (Path(__file__).parents[2] / "docs/python.md").read_text("utf-8"), {}
    for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(code, names)
    assert (tmp_path / "change.html").is_file()
