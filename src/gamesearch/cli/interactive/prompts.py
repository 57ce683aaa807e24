"""Asking questions. Case and stray spaces never matter, and every prompt can quit."""

import sys
from collections.abc import Container, Mapping
from contextlib import suppress
from importlib import import_module
from typing import TypeVar

from gamesearch.cli import output

Choice = TypeVar("Choice")


class Quit(Exception):
    """The user has had enough."""


def ask(prompt: str, reserved: Container[str] = ()) -> str:
    """The answer, tidied. A `reserved` word is returned even if it would quit."""
    line = _read_line(f"{prompt} ")
    answer = " ".join(line.lstrip("\ufeff").split())
    # Without a terminal's echo, the next line would run on from the prompt.
    if not (sys.stdin.isatty() and line.endswith("\n")):
        output.say(answer if answer.isprintable() else repr(answer))
    if not line or (answer.lower() in ("q", "quit", "exit") and answer not in reserved):
        raise Quit
    return answer


def choose(prompt: str, choices: Mapping[str, Choice], advice: str) -> Choice:
    """Ask until the answer is a choice, or how one begins. Of several, the first is meant."""
    while True:
        answer = ask(prompt)
        typed = answer.lower().strip("(). ")
        for word, choice in choices.items():
            if typed and word.startswith(typed):
                return choice
        output.say(f"{answer!r} is not a choice. {advice}" if answer else advice)


def _read_line(prompt: str) -> str:
    """A line with its ending, or nothing at the end of the input."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        print(prompt, end="", flush=True)
        return sys.stdin.readline()
    with suppress(ImportError):
        import_module("readline")  # It makes the arrow keys work in `input`.
    try:
        return input(prompt) + "\n"
    except EOFError:
        return ""
