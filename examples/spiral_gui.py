"""Spiral tic-tac-toe in a window: four in a row along a spoke, around a ring or on a spiral.

The model, the view, the controller and the search thread are in the folder `spiral`.
"""

import argparse
import math
import os
import signal
import sys

import gamesearch as gs
from gamesearch.games import Spiral

try:
    import tkinter as tk
except ImportError:
    sys.exit("This example needs Python's tkinter. On Debian and Ubuntu it is in python3-tk.")

from spiral.controller import Controller
from spiral.model import Model
from spiral.thinker import Thinker
from spiral.view import View


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rings", type=int, default=4)
    parser.add_argument("--spokes", type=int, default=12)
    parser.add_argument("--seconds", type=float, default=2.0, help="the computer's time for a move")
    parser.add_argument("--no-jit", action="store_true", help="search in Python, with no compiling")
    args = parser.parse_args()
    if not 0 < args.seconds < math.inf:
        parser.error("--seconds must be a number above 0")
    try:
        game = Spiral(args.rings, args.spokes)
        window = tk.Tk()
    except gs.OptionError as error:
        parser.error(str(error))
    except tk.TclError as error:
        sys.exit(f"Cannot open a window: {error}")

    thinker = Thinker(game, args.seconds, jit=not args.no_jit)
    controller = Controller(Model(game), View(window, game), thinker)
    signal.signal(signal.SIGINT, lambda *_: window.after_idle(controller.close))
    window.mainloop()
    if not thinker.join(timeout=0.5):
        os._exit(0)  # A search stops at once, but a compile cannot be stopped, and is not wanted.


if __name__ == "__main__":
    main()
