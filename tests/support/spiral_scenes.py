"""Things that a user does in the Spiral window. `test_spiral_gui.py` runs each in a process."""

import math
import sys
import threading
import time
import tkinter as tk

from spiral.controller import Controller
from spiral.model import Model
from spiral.thinker import Thinker
from spiral.view import View

import gamesearch as gs
from gamesearch.games import Spiral

GAME = Spiral()
FOR_EVER = 3600


class Window:
    def __init__(self, seconds):
        self.root = tk.Tk()
        self.model, self.view = Model(GAME), View(self.root, GAME)
        self.thinker = Thinker(GAME, seconds, jit=False)
        self.controller = Controller(self.model, self.view, self.thinker)
        self.root.update()

    def click(self, ring, spoke):
        x, y = self.view.board.centre_of(GAME.cell(ring, spoke))
        self.view.board.event_generate("<Button-1>", x=round(x) + 5, y=round(y) - 5)

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            self.root.update()
            time.sleep(0.005)

    def drawn(self, tag):
        return len(self.view.board.find_withtag(tag))

    def close(self):
        self.root.tk.call(self.root.protocol("WM_DELETE_WINDOW"))


def a_click_gets_a_reply_and_undo_takes_back_both():
    window = Window(seconds=0.05)
    window.view.board.event_generate("<Button-1>", x=3, y=3)
    assert window.model.moves == []
    window.click(2, 5)
    window.wait_until(lambda: window.drawn("circle"))
    assert window.model.moves[0] == GAME.cell(2, 5)
    window.click(2, 5)
    assert len(window.model.moves) == 2
    window.view.undo.invoke()
    assert window.model.moves == [] and not window.drawn("circle") and not window.drawn("cross")


def with_circle_chosen_the_computer_starts():
    window = Window(seconds=0.05)
    window.view.sides[1].invoke()
    window.wait_until(lambda: window.drawn("cross"))
    assert window.view.status["text"].startswith("Circle to move")
    assert window.view.undo.instate(["disabled"])


def the_computer_moves_on_request_and_the_winning_line_is_shown():
    window = Window(seconds=FOR_EVER)
    window.view.reply.invoke()
    for ring, spoke in (0, 10), (3, 4), (1, 11), (0, 6), (2, 0), (3, 8):
        window.click(ring, spoke)
    assert len(window.model.moves) == 6 and not window.drawn("winning-line")
    window.view.computer_move.invoke()
    window.wait_until(lambda: window.drawn("winning-line"))
    assert window.model.moves[-1] == GAME.cell(3, 1)
    assert window.view.status["text"] == "Cross wins."
    points = window.view.board.coords("winning-line")
    ends = [window.view.board.centre_of(GAME.cell(*end)) for end in ((0, 10), (3, 1))]
    assert math.dist(points[:2] + points[-2:], [*ends[0], *ends[1]]) < 1

    window.click(1, 1)
    window.view.undo.invoke()
    assert len(window.model.moves) == 6 and not window.drawn("winning-line")


def the_window_works_during_a_search_and_can_stop_it(way):
    window = Window(seconds=FOR_EVER)
    window.click(1, 0)
    thought = window.controller.thought
    window.wait_until(lambda: thought.depth and float(window.view.progress["value"]) > 0)
    window.click(1, 1)
    assert len(window.model.moves) == 1 and not thought.answer.done()

    if way == "close":
        window.close()
        assert window.thinker.join(60)
    else:
        getattr(window.view, way).invoke()
        window.wait_until(thought.answer.done)
        polled = threading.Event()
        window.root.after(100, polled.set)
        window.wait_until(polled.is_set)
        assert window.model.moves == []


def a_search_that_fails_is_reported():
    window = Window(seconds=0.05)
    gs.search = lambda *_, **__: 1 / 0
    window.click(0, 0)
    window.wait_until(lambda: "failed: division by zero" in window.view.status["text"])
    assert window.view.computer_move.instate(["!disabled"])


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
