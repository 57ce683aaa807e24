"""The window. It draws the model and passes clicks on, and decides nothing."""

import math
import tkinter as tk
from collections.abc import Callable
from itertools import pairwise
from tkinter import ttk

from gamesearch.games import Spiral
from spiral.model import CIRCLE, CROSS, Model

NAMES = {CROSS: "Cross", CIRCLE: "Circle"}

_COLOURS = {CROSS: "#c2410c", CIRCLE: "#1d4ed8"}
_PAPER, _GRID, _LAST_MOVE, _WINNING = "#fffdf7", "#a8a29e", "#fde68a", "#86efac"
_SIZE = 600


class Board(tk.Canvas):
    """Rings and spokes, scaled to the room that there is."""

    def __init__(self, parent: tk.Misc, game: Spiral) -> None:
        super().__init__(parent, width=_SIZE, height=_SIZE, background=_PAPER, highlightthickness=0)
        self._game = game
        self._model: Model | None = None
        # In steps of one ring. The innermost is large enough for its points to be a step apart.
        self._inner = max(1.0, game.spokes / math.tau)
        self.bind("<Configure>", lambda _: self._model and self.draw(self._model))

    def centre_of(self, cell: int) -> tuple[float, float]:
        return self._point(*self._game.ring_and_spoke(cell))

    def cell_at(self, x: float, y: float) -> int | None:
        nearest = min(self._game.cells, key=lambda cell: math.dist((x, y), self.centre_of(cell)))
        return nearest if math.dist((x, y), self.centre_of(nearest)) <= self._step / 2 else None

    def draw(self, model: Model) -> None:
        self._model = model
        self.delete("all")
        game, middle = self._game, self._point(-self._inner, 0)
        for ring in range(game.rings):
            self._disc(middle, self._inner + ring, outline=_GRID, width=2)
        for spoke in range(game.spokes):
            ends = self._point(0, spoke), self._point(game.rings - 1, spoke)
            self.create_line(*ends, fill=_GRID, width=2)
        line = model.winning_line or ()
        if line:
            style = {"width": 0.3 * self._step, "capstyle": "round", "tags": "winning-line"}
            self.create_line(*self._curve(line), fill=_WINNING, **style)
        for cell in game.cells:
            fill = (
                _WINNING if cell in line else _LAST_MOVE if [cell] == model.moves[-1:] else _PAPER
            )
            self._mark(self.centre_of(cell), model.owner(cell), fill)

    @property
    def _step(self) -> float:
        side = min(self.winfo_width(), self.winfo_height())
        return side / 2 / (self._inner + self._game.rings - 0.3)

    def _point(self, ring: float, spoke: float) -> tuple[float, float]:
        radius, angle = (self._inner + ring) * self._step, math.tau * spoke / self._game.spokes
        x, y = self.winfo_width() / 2, self.winfo_height() / 2
        return x + radius * math.sin(angle), y - radius * math.cos(angle)

    def _curve(self, line: tuple[int, ...]) -> list[tuple[float, float]]:
        """Points along the line, which follows the rings round, also past the last spoke."""
        points = []
        for (ring, spoke), (to_ring, to_spoke) in pairwise(map(self._game.ring_and_spoke, line)):
            turn = (to_spoke - spoke + 1) % self._game.spokes - 1
            for part in (index / 10 for index in range(11)):
                points.append(self._point(ring + part * (to_ring - ring), spoke + part * turn))
        return points

    def _mark(self, centre: tuple[float, float], owner: int | None, fill: str) -> None:
        if owner is None:
            self._disc(centre, 0.11, fill=_PAPER, outline=_GRID, width=2)
            return
        self._disc(centre, 0.4, fill=fill, outline="")
        style = {"width": max(2, 0.1 * self._step), "tags": NAMES[owner].lower()}
        if owner == CIRCLE:
            self._disc(centre, 0.25, outline=_COLOURS[owner], **style)
            return
        (x, y), arm = centre, 0.21 * self._step
        for rise in (arm, -arm):
            ends = x - arm, y - rise, x + arm, y + rise
            self.create_line(*ends, fill=_COLOURS[owner], capstyle="round", **style)

    def _disc(self, centre: tuple[float, float], steps: float, **style) -> None:
        (x, y), radius = centre, steps * self._step
        self.create_oval(x - radius, y - radius, x + radius, y + radius, **style)


class View:
    def __init__(self, window: tk.Tk, game: Spiral) -> None:
        self.window = window
        self._timer = ""
        window.title("Spiral tic-tac-toe")
        self._human = tk.IntVar(window)
        self._automatic_reply = tk.BooleanVar(window)

        top, bottom = ttk.Frame(window, padding=6), ttk.Frame(window, padding=6)
        top.pack(side="top", fill="x")
        bottom.pack(side="bottom", fill="x")
        self.board = Board(window, game)
        self.board.pack(fill="both", expand=True)

        ttk.Label(top, text="You play").pack(side="left")
        self.sides = {
            side: ttk.Radiobutton(top, text=name, value=side, variable=self._human)
            for side, name in NAMES.items()
        }
        self.reply = ttk.Checkbutton(top, text="Automatic reply", variable=self._automatic_reply)
        self.computer_move = ttk.Button(top, text="Computer, move")
        self.undo = ttk.Button(top, text="Undo", width=6)
        self.new_game = ttk.Button(top, text="New game")
        for choice in (*self.sides.values(), self.reply):
            choice.pack(side="left", padx=4)
        for button in (self.new_game, self.undo, self.computer_move):
            button.pack(side="right", padx=2)

        self.progress = ttk.Progressbar(bottom, length=160)
        self.progress.pack(side="right")
        self.status = ttk.Label(bottom, width=1)  # It takes the room left, and asks for no more.
        self.status.pack(side="left", fill="x", expand=True)
        window.update_idletasks()
        window.minsize(top.winfo_reqwidth(), _SIZE // 2)

    def connect(self, controller) -> None:
        def clicked(event: tk.Event) -> None:
            if (cell := self.board.cell_at(event.x, event.y)) is not None:
                controller.click(cell)

        def chosen() -> None:
            controller.choose(self._human.get(), self._automatic_reply.get())

        self.board.bind("<Button-1>", clicked)
        for choice in (*self.sides.values(), self.reply):
            choice.configure(command=chosen)
        self.computer_move.configure(command=controller.computer_move)
        self.undo.configure(command=controller.undo)
        self.new_game.configure(command=controller.new_game)
        self.window.protocol("WM_DELETE_WINDOW", controller.close)

    def show(self, model: Model, *, thinking: bool) -> None:
        self._human.set(model.human)
        self._automatic_reply.set(model.automatic_reply)
        self.undo.state(["!disabled" if model.can_undo else "disabled"])
        self.computer_move.state(["disabled" if thinking or model.is_over else "!disabled"])
        self.board.configure(cursor="watch" if thinking else "")
        self.board.draw(model)

    def show_status(self, text: str, progress: float | None) -> None:
        """`progress` is from 0 to 1, or `None` for work of unknown length."""
        self.status.configure(text=text)
        if progress is None:
            self.progress.configure(mode="indeterminate")
            self.progress.step(4)
        else:
            self.progress.configure(mode="determinate", value=100 * progress)

    def call_later(self, milliseconds: int, function: Callable[[], None]) -> None:
        self._timer = self.window.after(milliseconds, function)

    def close(self) -> None:
        self.window.after_cancel(self._timer)
        self.window.destroy()
