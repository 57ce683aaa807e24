"""All that a program can rely on: the public names, their parameters, and the command line's flags.

To pin a release, run this against it: `python -m tests.support.surface > tests/released/NAME.json`.
"""

import dataclasses
import inspect
import io
import json
import re
from contextlib import redirect_stdout, suppress
from importlib import import_module

import gamesearch as gs
from gamesearch.cli import main

MODULES = ["gamesearch", "gamesearch.games", "gamesearch.adapters", "gamesearch.bits"]
_PROTOCOLS = {"__call__", "__contains__", "__getitem__", "__iter__", "__len__"}


def surface():
    """For each name its parameters, as "name kind default"; or its value; or `None`."""
    found = {"gamesearch.cli.main": _describe(main)}
    for module in MODULES:
        for name in import_module(module).__all__:
            thing = getattr(import_module(module), name)
            found[f"{module}.{name}"] = _describe(thing)
            if isinstance(thing, type):
                found |= {f"{module}.{name}{part}": each for part, each in _parts(thing)}
    for command in ["", *re.findall(r"^    (\w+)\s", _help(), re.MULTILINE)]:
        for forms in re.findall(r"^  (-\S.*?)(?:  |$)", _help(*command.split()), re.MULTILINE):
            usage = "takes a value" if " " in forms.split(", ")[-1] else "a switch"
            found |= {f"$ {command} {form.split()[0]}": usage for form in forms.split(", ")}
    return found


def _parts(kind):
    if issubclass(kind, BaseException):
        yield from ((f" is a {base.__name__}", None) for base in kind.__mro__[1:-2])
        return
    if dataclasses.is_dataclass(kind):
        yield from ((f".{f.name}", None) for f in dataclasses.fields(kind) if f.name[0] != "_")
    for base in kind.__mro__:
        for name in vars(base) if base.__module__.startswith("gamesearch") else ():
            if not name.startswith("_") or name in _PROTOCOLS:
                member = inspect.getattr_static(kind, name)
                is_method = inspect.isfunction(getattr(member, "__func__", member))
                yield f".{name}", _describe(getattr(kind, name)) if is_method else None


def _describe(thing):
    if isinstance(thing, int):
        return repr(thing)
    if inspect.isfunction(thing) or inspect.ismethod(thing) or _has_own_constructor(thing):
        return [
            f"{each.name} {each.kind.name.lower()}"
            + ("" if each.default is each.empty else f" {each.default!r}")
            for each in inspect.signature(thing).parameters.values()
        ]
    return None


def _has_own_constructor(thing):
    if not isinstance(thing, type) or thing in (gs.Game, gs.Bound, gs.Tablebase, gs.Trace):
        return False  # Users do not call these.
    return inspect.isfunction(thing.__init__)


def _help(*command):
    with redirect_stdout(io.StringIO()) as text, suppress(SystemExit):
        main([*command, "--help"])
    return text.getvalue()


if __name__ == "__main__":
    lines = (f" {json.dumps(name)}: {json.dumps(each)}" for name, each in sorted(surface().items()))
    print("{", ",\n".join(lines), "}", sep="\n")
