"""Importing a library that may not be installed."""

from importlib import import_module
from typing import Any

from gamesearch.errors import GameSearchError


class MissingPackageError(GameSearchError, ModuleNotFoundError):
    """An adapter's library is not installed."""


def require(module: str, *, adapter: str, package: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        if error.name != module:
            raise
        raise MissingPackageError(
            f"The {adapter} adapter needs the package {package}, which is not installed. "
            f'Run `pip install {package}`, or `pip install ".[{extra}]"` in the gamesearch clone.',
            name=module,
        ) from None
