"""A GAME argument that may also be a tree, typed out or in a file."""

import re
import sys
from pathlib import Path
from typing import Literal

from gamesearch.cli.arguments import BUNDLED, GAME_HELP, AnyGame, load_game
from gamesearch.cli.position_file import read_text
from gamesearch.cli.user_files import split_file_spec
from gamesearch.errors import FormatError, OptionError
from gamesearch.games.tree import Tree, root_name, with_outer_entry_as_root

TREE_HELP = (
    "a tree such as '[[3,12],[2,W]]' or, by levels, '2; 2; 3 12 2 W'; a file that holds one, or - "
    f"for standard input; or a game: {GAME_HELP}"
)


def load_game_or_tree(spec: str, root: Literal["max", "min"] | None = None) -> AnyGame:
    if spec == "-" or _is_tree_file(spec):
        text = read_text(spec)
        try:
            return _read_tree(text, root or "max")
        except FormatError as error:
            raise FormatError(f"{'standard input' if spec == '-' else spec}: {error}") from None
    if not split_file_spec(spec):
        if re.fullmatch(r"[^][(){};:]*\.[A-Za-z]\w*|[^][(){};:]*[/\\][^][(){};:]*", spec):
            raise OptionError(f"there is no file {spec}")
        lists_nodes = re.search(r"[;\n]\s*\w+\s*(:|=|->)", spec)
        if lists_nodes or not re.match(r"\s*[A-Za-z][\w -]*(:|$)", spec):
            return _read_tree(spec, root or "max")
    if root:
        raise OptionError("--root applies only to a tree; in a game, the position says who moves")
    return load_game(spec)


def _read_tree(text: str, root: Literal["max", "min"]) -> Tree:
    tree = Tree(text, root=root)
    if named := with_outer_entry_as_root(tree, text):
        print(
            f"{root_name(named, 0)!r} is taken for the name of the root. If it is the root's only "
            "move, put the tree in [ ] and not in { }.",
            file=sys.stderr,
        )
    return named or tree


def _is_tree_file(spec: str) -> bool:
    try:
        path = Path(spec).expanduser()
        found = path.exists() and not path.is_dir()  # A pipe from the shell counts too.
    except (OSError, ValueError, RuntimeError):  # A typed tree can be too long for a file's name.
        return False
    return found and spec not in BUNDLED and not split_file_spec(spec)
