"""`examples/spiral_gui.py`, driven with clicks on a screen of its own.

Each window gets its own process, as Tk ends a process whose screen has gone.
"""

import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

from tests.support import ROOT
from tests.support.programs import missing, program

SCENES = ROOT / "tests" / "support" / "spiral_scenes.py"
EXAMPLES = ROOT / "examples"


@pytest.fixture(scope="module")
def display():
    xvfb = program("Xvfb")
    reader, writer = os.pipe()
    command = [xvfb, "-displayfd", str(writer), "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, pass_fds=[writer], stderr=subprocess.DEVNULL) as server:
        os.close(writer)
        with open(reader) as pipe:
            number = pipe.readline().strip()
        assert number, "Xvfb did not start"
        yield f":{number}"
        server.terminate()


@pytest.fixture
def run(display):
    if not find_spec("_tkinter"):
        missing("tkinter")
    path = os.pathsep.join(filter(None, [str(EXAMPLES), os.environ.get("PYTHONPATH")]))
    environment = {**os.environ, "DISPLAY": display, "PYTHONPATH": path}

    def run(*argv):
        options = {"cwd": EXAMPLES, "env": environment, "text": True, "timeout": 120}
        done = subprocess.run([sys.executable, *argv], capture_output=True, **options)
        assert (done.returncode, done.stderr) == (0, ""), done.stderr
        return done.stdout

    return run


@pytest.mark.parametrize(
    "scene",
    [
        "a_click_gets_a_reply_and_undo_takes_back_both",
        "with_circle_chosen_the_computer_starts",
        "the_computer_moves_on_request_and_the_winning_line_is_shown",
        "the_window_works_during_a_search_and_can_stop_it new_game",
        "the_window_works_during_a_search_and_can_stop_it undo",
        "the_window_works_during_a_search_and_can_stop_it close",
        "a_search_that_fails_is_reported",
    ],
)
def test_scene(run, scene):
    run(SCENES, *scene.split())


def test_the_script_opens_its_window_and_ends_on_ctrl_c(run):
    interrupt_once_open = (
        "import runpy, signal, tkinter as tk\n"
        "def mainloop(window):\n"
        "    print(window.title())\n"
        "    window.after(50, signal.raise_signal, signal.SIGINT)\n"
        "    window.tk.mainloop()\n"
        "tk.Tk.mainloop = mainloop; runpy.run_path('spiral_gui.py', run_name='__main__')"
    )
    assert run("-uc", interrupt_once_open, "--no-jit", "--spokes", "8") == "Spiral tic-tac-toe\n"
