"""The adapters where their libraries are not installed."""

import subprocess
import sys

import pytest

import gamesearch as gs
from gamesearch import adapters


def test_importing_the_adapters_imports_none_of_the_libraries():
    code = (
        "import sys; sys.modules.update(chess=None, pyspiel=None, easyAI=None)\n"
        "from gamesearch.adapters import Chess, EasyAI, OpenSpiel"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("adapter", "module", "package"),
    [
        ("Chess", "chess", "chess"),
        ("OpenSpiel", "pyspiel", "open_spiel"),
        ("EasyAI", "easyAI", "easyAI"),
    ],
)
def test_a_missing_library_is_named_when_its_adapter_is_used(adapter, module, package, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(
        ImportError, match=f"{adapter} adapter .* `pip install {package}`"
    ) as caught:
        getattr(adapters, adapter)(None)
    assert isinstance(caught.value, gs.GameSearchError)
