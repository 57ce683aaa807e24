"""One module for each command, found by its presence here.

Each has `add_parser(subparsers)`, which adds a parser under the module's name, and `run(args)`,
which returns the exit code. All are imported at start-up, so slow imports belong inside `run`.
"""
