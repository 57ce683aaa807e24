"""What each click does. It changes the model, starts and stops searches, and updates the view."""

from spiral.model import Model
from spiral.thinker import Thinker, Thought
from spiral.view import NAMES, View

_POLL_MILLISECONDS = 40


class Controller:
    def __init__(self, model: Model, view: View, thinker: Thinker) -> None:
        self.model, self.view, self.thinker = model, view, thinker
        self.thought: Thought | None = None
        view.connect(self)
        self._changed()
        self._poll()

    def click(self, cell: int) -> None:
        if not self.thought and self.model.can_play(cell):
            self.model.play(cell)
            self._changed()

    def computer_move(self) -> None:
        if not self.thought and not self.model.is_over:
            self.thought = self.thinker.think(self.model.state)
            self._show()

    def undo(self) -> None:
        self.model.undo()
        self._changed()

    def new_game(self) -> None:
        self.model.new_game()
        self._changed()

    def choose(self, human: int, automatic_reply: bool) -> None:
        if (human, automatic_reply) != (self.model.human, self.model.automatic_reply):
            self.model.human, self.model.automatic_reply = human, automatic_reply
            self._changed()

    def close(self) -> None:
        self._stop_thinking()
        self.thinker.close()
        self.view.close()

    def _changed(self) -> None:
        """Whatever was being searched no longer applies, so its answer is never looked at."""
        self._stop_thinking()
        if self.model.wants_reply:
            self.thought = self.thinker.think(self.model.state)
        self._show()

    def _stop_thinking(self) -> None:
        if self.thought:
            self.thought.stop.set()
            self.thought = None

    def _poll(self) -> None:
        self.view.call_later(_POLL_MILLISECONDS, self._poll)
        if not (thought := self.thought):
            return
        if not thought.answer.done():
            self.view.show_status(self._status(), thought.progress)
        elif error := thought.answer.exception():
            self.thought = None
            self._show()
            self.view.show_status(f"The search failed: {error}", 0)
        else:
            self.model.play(thought.answer.result().move)
            self._changed()

    def _show(self) -> None:
        self.view.show(self.model, thinking=self.thought is not None)
        self.view.show_status(self._status(), 0)

    def _status(self) -> str:
        model = self.model
        if line := model.winning_line:
            return f"{NAMES[model.owner(line[0])]} wins."
        if model.is_over:
            return "It is a draw."
        if not self.thought:
            return f"{NAMES[model.mover]} to move. Click a point."
        if self.thinker.is_compiling:
            return "Compiling the search. The first time, this takes a while."
        return f"Thinking for {NAMES[model.mover].lower()}: depth {self.thought.depth}"
