"""Importing the packages that only an extra installs."""

from importlib import import_module
from typing import Any

from ergoscope.data.errors import InputError


def needs(package: str, extra: str = "train") -> Any:
    try:
        return import_module(package)
    except ModuleNotFoundError:
        raise InputError(f'This needs {package}. In Ergoscope\'s folder, run: pip install ".[{extra}]"') from None
