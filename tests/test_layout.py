"""The shape of the library: the order of its imports, its public names, and its types."""

import ast
import re
import subprocess
import sys

import pytest

import gamesearch as gs
from gamesearch import adapters, games
from tests.support import ROOT

SOURCE = ROOT / "src" / "gamesearch"
LAYERS = [
    {"__main__"},
    {"cli"},
    {"__init__"},
    {"coach", "tracing", "old_modules"},
    {"matches"},
    {"players"},
    {"games", "adapters", "checking"},
    {"engine"},
    {"algorithms"},
    {"runtime"},
    {"table"},
    {"storage"},
    {"jit"},
    {"introspection"},
    {"kernel"},
    {"game", "result", "options"},
    {"score", "errors", "bits"},
]
LEVEL = {part: level for level, layer in enumerate(LAYERS) for part in layer}
PUBLIC = {"gamesearch": gs, "gamesearch.games": games, "gamesearch.adapters": adapters}
PUBLIC["gamesearch.bits"] = gs.bits


def imports(path):
    """The dotted name of everything that a file imports, inside its functions too."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, path
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def source_imports():
    for path in SOURCE.rglob("*.py"):
        part = path.relative_to(SOURCE).parts[0].removesuffix(".py")
        yield from ((part, name.split("."), path.name) for name in imports(path))


def test_imports_point_down():
    upward = []
    for part, (package, *inner), file in source_imports():
        if package == "gamesearch":
            target = inner[0] if inner and inner[0] in LEVEL else "__init__"
            if target != part and LEVEL[target] <= LEVEL[part]:
                upward.append((part, file, target))
    assert upward == []


@pytest.mark.parametrize(
    ("package", "part"), [("numba", "jit"), ("llvmlite", "jit"), ("rich", "cli")]
)
def test_a_heavy_dependency_has_one_importer(package, part):
    assert {each for each, name, _ in source_imports() if name[0] == package} == {part}


def test_examples_and_benchmarks_use_public_names_only():
    allowed = {*PUBLIC, "gamesearch.cli.main"}
    allowed |= {f"{name}.{each}" for name, module in PUBLIC.items() for each in module.__all__}
    files = [*(ROOT / "examples").rglob("*.py"), *(ROOT / "benchmarks").rglob("*.py")]
    used = {name for path in files for name in imports(path) if name.startswith("gamesearch")}
    assert used - allowed == set()


def test_the_api_page_has_every_public_name():
    words = set(re.findall(r"`(\w+)", (ROOT / "docs" / "api.md").read_text("utf-8")))
    assert {*gs.__all__, *games.__all__, *adapters.__all__} - words == set()


def test_the_example_game_runs():
    output = subprocess.check_output([sys.executable, ROOT / "examples" / "own_game.py"], text=True)
    plain, compiled = re.findall(r"move .* nodes", output)[:2]
    assert plain == compiled
    assert "player 1 wins" in output  # As published for 5 by 5.
