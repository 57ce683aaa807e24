"""Names with options, as in `connect-four:width=6,height=5` or `mine.py:Game:size=4`."""

import ast
import inspect
import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import Any, TypeVar

from gamesearch.errors import OptionError
from gamesearch.introspection.versions import signature_of

Made = TypeVar("Made")

_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def known_name(kind: str, name: str, names: Iterable[str], more: str = "") -> str:
    """Find `name` among `names`, whatever its case and hyphens. `more` extends the error."""
    folded = {_fold(each): each for each in names}
    if _fold(name) in folded:
        return folded[_fold(name)]
    close = get_close_matches(_fold(name), folded, n=1, cutoff=0.7)
    guess = f" Did you mean {folded[close[0]]}?" if close else ""
    listed = ", ".join(folded.values())
    raise OptionError(f"there is no {kind} called {name!r}.{guess} Choose from {listed}{more}.")


def parse_options(text: str) -> tuple[list[Any], dict[str, Any]]:
    """Positional and named values. Bare values after a name join it: `heaps=3,4,5` is a tuple."""
    positional: list[Any] = []
    named: dict[str, list[Any]] = {}
    values = positional
    for item in _items(text):
        if found := re.fullmatch(r"([A-Za-z_][\w-]*)\s*=(.*)", item, re.DOTALL):
            name, item = found[1].replace("-", "_"), found[2].strip()
            if name in named:
                raise OptionError(f"the option {name} is given twice")
            if not item:
                raise OptionError(f"the option {name} has no value")
            values = named[name] = []
        values.append(_value(item))
    return positional, {name: v[0] if len(v) == 1 else tuple(v) for name, v in named.items()}


def call_with_options(name: str, make: Callable[..., Made], text: str) -> Made:
    """`make(...)` with the options in `text`, or an error that lists those that it takes."""
    positional, named = parse_options(text)
    signature = signature_of(make)
    kinds = [each.kind for each in signature.parameters.values()]
    if len(positional) > 1 and kinds == [inspect.Parameter.POSITIONAL_OR_KEYWORD]:
        positional = [tuple(positional)]  # As in nim:3,4,5.
    try:
        signature.bind(*positional, **named)
    except TypeError as error:
        options = ", ".join(signature.parameters)
        takes = f"its options are {options}" if options else "it has no options"
        unknown = [option for option in named if option not in signature.parameters]
        cause = f"there is no option {unknown[0]!r}" if unknown else str(error)
        raise OptionError(f"{name}: {cause}; {takes}") from None
    return make(*positional, **named)


def _items(text: str) -> list[str]:
    """The parts between the commas that are outside all brackets."""
    items, depth = [""], 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        if character == "," and depth == 0:
            items.append("")
        else:
            items[-1] += character
    if depth:
        raise OptionError(f"the brackets do not match in {text!r}")
    return [item.strip() for item in items if item.strip()]


def _value(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError):
        return _WORDS.get(text.lower(), text)


def _fold(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()
