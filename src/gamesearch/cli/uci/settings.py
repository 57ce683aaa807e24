"""The options that a GUI can set."""

from contextlib import suppress
from dataclasses import dataclass

from gamesearch.errors import OptionError


@dataclass(frozen=True)
class Option:
    """A `spin` if it has a range, a `check` if its default is a bool, and else a `button`."""

    name: str
    default: int | None = None
    range: tuple[int, int] | None = None

    def declaration(self) -> str:
        if self.range:
            kind = f"spin default {self.default} min {self.range[0]} max {self.range[1]}"
        else:
            kind = "button" if self.default is None else f"check default {self.default}".lower()
        return f"option name {self.name} type {kind}"

    def value_of(self, text: str) -> int:
        if self.range:
            least, most = self.range
            with suppress(ValueError):
                if least <= int(text) <= most:
                    return int(text)
            raise OptionError(f"{self.name} must be from {least} to {most}, not {text!r}")
        if self.default is not None and text.lower() not in ("true", "false"):
            raise OptionError(f"{self.name} must be true or false, not {text!r}")
        return text.lower() == "true"


HASH = Option("Hash", 16, (1, 65_536))
CLEAR_HASH = Option("Clear Hash")
THREADS = Option("Threads", 1, (1, 1024))
ONE_THREAD = Option("Threads", 1, (1, 1))
MULTI_PV = Option("MultiPV", 1, (1, 256))
PONDER = Option("Ponder", False)
MOVE_OVERHEAD = Option("Move Overhead", 10, (0, 10_000))
SELECTIVE = Option("Selective", False)
CHESS960 = Option("UCI_Chess960", False)


class Settings:
    """The options that suit one game, and their values."""

    def __init__(self, *, is_compiled: bool, is_adapter: bool) -> None:
        threads = THREADS if is_compiled else ONE_THREAD
        self.options = [HASH, CLEAR_HASH, threads, MULTI_PV, PONDER, MOVE_OVERHEAD, SELECTIVE]
        if is_adapter:
            self.options.append(CHESS960)
        self._values: dict[str, int] = {}

    def __getitem__(self, option: Option) -> int:
        return self._values.get(option.name, option.default or 0)

    def set(self, words: list[str]) -> Option:
        """Take in the words after `setoption`, and return the option that they name."""
        folded = [word.lower() for word in words]
        start = folded.index("name") + 1 if "name" in folded else 0
        end = folded.index("value") if "value" in folded else len(words)
        name = " ".join(words[start:end])
        for option in self.options:
            if option.name.lower() == name.lower():
                self._values[option.name] = option.value_of(" ".join(words[end + 1 :]))
                return option
        raise OptionError(f"there is no option called {name!r}")
