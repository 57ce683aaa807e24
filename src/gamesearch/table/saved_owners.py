"""The game and the evaluator that a table belongs to, as its file describes them."""

from dataclasses import dataclass
from typing import Any, Self

from gamesearch.errors import FormatError
from gamesearch.game import Game
from gamesearch.kernel.rules import Evaluator, Rules
from gamesearch.storage import plain
from gamesearch.storage.file import Reader
from gamesearch.storage.key_list import unsavable
from gamesearch.storage.signature import Sample, signature
from gamesearch.table.guard import Owner


def describe(owner: Owner, played: Game[Any, Any] | None = None) -> tuple[dict[str, Any], Sample]:
    """The header's account of the game that `owner` holds. `played` may stand in for its rules."""
    owner.require_unchanged()
    game = owner.subject
    try:
        sample = Sample(played or game)
    except plain.NotPlain as error:
        raise unsavable(error) from None
    finally:
        owner.search_ended()
    return signature(game, sample, owner.ignored), sample


@dataclass
class SavedEvaluator:
    """The evaluator behind a file's estimates."""

    digest: str
    is_own: bool
    """Whether it was the game's own `evaluate`, or the default."""
    sample: Sample
    file_name: str = ""
    checked: Owner | None = None

    @classmethod
    def of(cls, owner: Owner, sample: Sample) -> Self:
        owner.require_unchanged()
        return cls(sample.of_evaluator(owner.subject), owner.is_same(_own(sample.game)), sample)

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
            saved.require(evaluate or _own(sample.game))
        return saved

    def require(self, evaluate: Evaluator[Any]) -> None:
        if self.checked and self.checked.is_same(evaluate):
            return
        if self.sample.of_evaluator(evaluate) != self.digest:
            which = "the game's own at the time" if self.is_own else "one passed as `evaluate`"
            raise FormatError(
                f"{self.file_name} was made with another evaluator ({which}): this one gives "
                "other estimates. Use the same evaluator, or a new Table."
            )
        self.checked = Owner("evaluator", evaluate)


def _own(game: Game[Any, Any]) -> Evaluator[Any]:
    return Rules(game, estimating=True).evaluate
