"""Shared by the benchmarks: other people's test positions, and tables of figures."""

import os
import re
from pathlib import Path

import pytest

_DOCS = Path(__file__).parent.parent / "docs"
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


@pytest.fixture
def redrawn(request):
    """The docs folder if this run is to redraw it, or None."""
    return _DOCS if request.config.getoption("--redraw") else None


def pytest_addoption(parser):
    parser.addoption("--redraw", action="store_true", help="put the figures in docs/benchmarks.md")


def pytest_terminal_summary(terminalreporter, config):
    page = _DOCS / "benchmarks.md"
    for name, rows in config.stash.get(_TABLES, {}).items():
        table = _markdown(rows)
        terminalreporter.section(name)
        terminalreporter.write(table)
        if config.getoption("--redraw"):
            before, mark, after = page.read_text("utf-8").partition(f"<!-- {name} -->\n\n")
            if mark:
                after = re.sub(r"\A(\|.*\n)+", "", after)
                page.write_text(before + mark + table + after, "utf-8")


def _markdown(rows):
    columns = list({column: None for row in rows for column in row})
    lines = [columns, ["---"] * len(columns)]
    for above, row in zip([{}, *rows], rows, strict=False):
        cells = [_cell(row.get(column, "")) for column in columns]
        is_ditto = row.get(columns[0]) == above.get(columns[0])
        lines.append(["", *cells[1:]] if is_ditto else cells)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def _cell(value):
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return f"{value:,}" if type(value) is int else str(value)
