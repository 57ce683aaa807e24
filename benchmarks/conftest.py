"""Shared by the benchmarks: other people's test positions, and tables of figures."""

import os
from pathlib import Path

import pytest

_TABLES = pytest.StashKey[dict]()


@pytest.fixture(scope="session")
def data():
    """The folder of published positions that GAMESEARCH_DATA names, or None."""
    folder = os.environ.get("GAMESEARCH_DATA")
    return Path(folder) if folder else None


@pytest.fixture
def figures(benchmark, request):
    """Runs `work` once. It returns rows, as dicts, which are printed as a table at the end."""

    def measure(work):
        rows = benchmark.pedantic(lambda: list(work()), rounds=1)
        benchmark.extra_info["rows"] = rows
        tables = request.config.stash.setdefault(_TABLES, {})
        tables.setdefault(request.node.originalname, []).extend(rows)
        return rows

    return measure


def pytest_terminal_summary(terminalreporter, config):
    for name, rows in config.stash.get(_TABLES, {}).items():
        columns = list({column: None for row in rows for column in row})
        terminalreporter.section(name)
        for cells in [columns, ["---"] * len(columns)] + [
            [_cell(row.get(column, "")) for column in columns] for row in rows
        ]:
            terminalreporter.line(f"| {' | '.join(cells)} |")


def _cell(value):
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return f"{value:,}" if type(value) is int else str(value)
