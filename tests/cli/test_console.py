"""Colours are for terminals that can show them."""

import io
from contextlib import redirect_stdout

import pytest

from gamesearch.cli import main


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("is_classic", [False, True])
def test_a_classic_windows_console_gets_no_escape_codes(is_classic, monkeypatch):
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: is_classic)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    with redirect_stdout(Terminal()) as screen:
        assert main(["analyze", "tic-tac-toe", "1 2 5 9", "--no-jit"]) == 0
    assert "X" in screen.getvalue()
    assert ("\x1b" in screen.getvalue()) != is_classic
