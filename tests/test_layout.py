"""The shape of the library: the order of its imports, its public names, and its types."""

import ast
import pkgutil
import re
import subprocess
import sys

import pytest

import gamesearch as gs
from gamesearch import adapters, games
from tests.support import ROOT

SOURCE = ROOT / "src" / "gamesearch"
TESTS = ROOT / "tests"
LAYERS = [
    {"__main__"},
    {"cli"},
    {"__init__"},
    {"coach", "tracing", "old_modules"},
    {"matches"},
    {"players"},
    {"adapters"},
    {"games", "checking"},
    {"engine"},
    {"algorithms"},
    {"runtime"},
    {"table"},
    {"storage"},
    {"jit"},
    {"kernel"},
    {"game", "result", "options"},
    {"introspection"},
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


def private_imports(folder):
    """What the files in a folder import from the library, apart from its public names."""
    public = {*PUBLIC, "gamesearch.cli.main"}
    public |= {f"{name}.{each}" for name, module in PUBLIC.items() for each in module.__all__}
    used = {name for path in folder.rglob("*.py") for name in imports(path)}
    return {name for name in used if name.startswith("gamesearch")} - public


def source_imports():
    for path in SOURCE.rglob("*.py"):
        part = path.relative_to(SOURCE).parts[0].removesuffix(".py")
        yield from ((part, name.split("."), path.name) for name in imports(path))


def test_imports_point_down():
    upward = []
    for part, (package, *inner), file in source_imports():
        if package == "gamesearch":
            target = inner[0] if inner and inner[0] in LEVEL else "__init__"
            if (part, target) == ("games", "__init__"):
                continue  # The games are written as a user's are, which another test checks.
            if target != part and LEVEL[target] <= LEVEL[part]:
                upward.append((part, file, target))
    assert upward == []


@pytest.mark.parametrize(
    ("package", "part"), [("numba", "jit"), ("llvmlite", "jit"), ("rich", "cli"), ("bs4", "cli")]
)
def test_a_heavy_dependency_has_one_importer(package, part):
    assert {each for each, name, _ in source_imports() if name[0] == package} == {part}


def test_examples_and_benchmarks_use_public_names_only():
    assert private_imports(ROOT / "examples") | private_imports(ROOT / "benchmarks") == set()


def test_the_bundled_games_use_public_names_and_their_own_helpers_only():
    used = private_imports(SOURCE / "games")
    assert used and {name for name in used if not name.startswith("gamesearch.games.")} == set()


def test_importing_the_library_imports_the_games():
    code = "import gamesearch as gs; print(gs.games.TicTacToe().initial())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "(0, 0)"


def test_the_tests_mirror_the_source():
    """Each package has a folder of tests, and each folder of tests is named after a package."""
    packages = {path.parent.relative_to(SOURCE) for path in SOURCE.rglob("__init__.py")}
    folders = {path.parent.relative_to(TESTS) for path in TESTS.rglob("test_*.py")}
    assert {str(each) for each in folders - packages} == {"examples"}
    untested = {str(each) for each in packages - folders if len(each.parts) == 1}
    assert untested == set()


def test_no_name_of_a_module_starts_with_an_underscore():
    names = {part for path in SOURCE.rglob("*.py") for part in path.relative_to(SOURCE).parts}
    assert {name for name in names if name.startswith("_")} == {"__init__.py", "__main__.py"}


def test_no_top_level_package_shares_a_public_name():
    """Importing such a package would replace the function of that name in `gamesearch`."""
    modules = {module.name for module in pkgutil.iter_modules([str(SOURCE)])}
    assert modules & set(gs.__all__) == {"bits"}  # That name is the module itself.


def test_the_api_page_has_every_public_name():
    words = set(re.findall(r"`(\w+)", (ROOT / "docs" / "api.md").read_text("utf-8")))
    assert {*gs.__all__, *games.__all__, *adapters.__all__} - words == set()


def test_the_example_game_runs():
    output = subprocess.check_output([sys.executable, ROOT / "examples" / "own_game.py"], text=True)
    plain, compiled = re.findall(r"move .* nodes", output)[:2]
    assert plain == compiled
    assert "player 1 wins" in output  # As published for 5 by 5.
