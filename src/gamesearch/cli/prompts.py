"""Asking questions. Case and stray spaces never matter, and every prompt can quit."""

import sys
from collections.abc import Container, Mapping
from typing import TypeVar

from gamesearch.cli import output

Choice = TypeVar("Choice")


class Quit(Exception):
    """The user has had enough."""


def ask(prompt: str, reserved: Container[str] = ()) -> str:
    """The answer, tidied. A `reserved` word is returned even if it would quit."""
    print(prompt, end=" ", flush=True)
    line = sys.stdin.readline()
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
