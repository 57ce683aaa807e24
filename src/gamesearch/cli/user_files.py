"""Loading the user's own code, named as `file.py:Name` or `file.py:Name:options`."""

import importlib.util
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from gamesearch.errors import OptionError

_loaded: dict[Path, ModuleType] = {}


def split_file_spec(spec: str) -> tuple[str, str, str] | None:
    """The path, the name and the options; `None` if `spec` names no Python file."""
    found = re.fullmatch(r"(.+?\.py)(?::(\w*)(?:[:,](.*))?)?", spec.strip(), re.DOTALL)
    return (found[1], found[2] or "", found[3] or "") if found else None


def load_member(path: str, name: str) -> Any:
    """The class, function or object called `name` in a file."""
    module = load_file(path)
    if not hasattr(module, name):
        defined = ", ".join(defined_in(module)) or "nothing"
        raise OptionError(f"{path} has no {name!r}; it defines {defined}")
    return getattr(module, name)


def defined_in(module: ModuleType) -> dict[str, Any]:
    """The public classes and functions that a module defines itself."""
    return {
        name: member
        for name, member in vars(module).items()
        if not name.startswith("_") and getattr(member, "__module__", None) == module.__name__
    }


def load_file(path: str | Path) -> ModuleType:
    """Import a file, once. It can import its neighbours, as it could if run as a script."""
    file = Path(path).expanduser().resolve()
    if file in _loaded:
        return _loaded[file]
    if not file.is_file():
        raise OptionError(f"there is no file {path}")
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    spec = importlib.util.spec_from_file_location(_module_name(file), file)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    _loaded[file] = module
    return module


def loaded_files() -> list[Path]:
    return list(_loaded)


def _module_name(file: Path) -> str:
    """The file's own name, unless that means another module, as `chess` or `random` would."""
    name = re.sub(r"\W", "_", file.stem)
    while name in sys.modules or (
        (other := importlib.util.find_spec(name)) and other.origin != str(file)
    ):
        name += "_"
    return name
