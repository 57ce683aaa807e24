"""One module for each command.

Each has `add_parser(subparsers)`, which adds a parser under the module's name, and `run(args)`,
which returns the exit code.
"""
