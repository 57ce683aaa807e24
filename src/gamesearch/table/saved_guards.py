"""What stands for the guards in a file: a description of the game, and of the evaluator."""

from dataclasses import dataclass
from typing import Any, Self

from gamesearch.errors import FormatError
from gamesearch.game import Game
from gamesearch.kernel.rules import Evaluator, Rules
from gamesearch.storage import plain
from gamesearch.storage.file import Reader
from gamesearch.storage.key_list import unsavable
from gamesearch.storage.signature import Sample, signature
from gamesearch.table.guard import Guard


def describe(guard: Guard, played: Game[Any, Any] | None = None) -> tuple[dict[str, Any], Sample]:
    """The signature of the guard's game. If `played` is given, it is sampled in its place."""
    guard.require_unchanged()
    game = guard.subject
    try:
        sample = Sample(played or game)
    except plain.NotPlain as error:
        raise unsavable(error) from None
    finally:
        guard.search_ended()
    return signature(game, sample, guard.ignored), sample


@dataclass
class SavedEvaluator:
    """The evaluator behind a file's estimates."""

    digest: str
    is_own: bool
    """Whether it was the game's own `evaluate`, or the default."""
    sample: Sample
    file_name: str = ""
    checked: Guard | None = None
    """The last evaluator that was found to match, which need not be sampled again."""

    @classmethod
    def of(cls, guard: Guard, sample: Sample) -> Self:
        guard.require_unchanged()
        return cls(
            sample.of_evaluator(guard.subject), guard.is_same(_own_evaluator(sample.game)), sample
        )

    def fields(self) -> dict[str, Any]:
        return {"estimates": self.digest, "own": self.is_own}

    @classmethod
    def read(cls, file: Reader, sample: Sample, evaluate: Evaluator[Any] | None) -> Self | None:
        """The file's evaluator, checked at once if it is known which one will be used."""
        with file.parsing("account of the evaluator"):
            fields = file.header["evaluator"]
            if fields is None:
                return None
            saved = cls(fields["estimates"], bool(fields["own"]), sample, file.name)
        if evaluate or saved.is_own:
            saved.require(evaluate or _own_evaluator(sample.game))
        return saved

    def require(self, evaluate: Evaluator[Any]) -> None:
        """Raise `FormatError` unless `evaluate` gives the same estimates as the saved one."""
        if self.checked and self.checked.is_same(evaluate):
            return
        if self.sample.of_evaluator(evaluate) != self.digest:
            which = "the game's own at the time" if self.is_own else "one passed as `evaluate`"
            raise FormatError(
                f"{self.file_name} was made with another evaluator ({which}): this one gives "
                "other estimates. Use the same evaluator, or a new Table."
            )
        self.checked = Guard("evaluator", evaluate)


def _own_evaluator(game: Game[Any, Any]) -> Evaluator[Any]:
    return Rules(game, estimating=True).evaluate
