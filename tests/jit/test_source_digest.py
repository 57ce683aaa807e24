"""A kernel's name in the cache follows the library's source."""

import os
import shutil
import subprocess
import sys

from gamesearch.checking.perft import count_lines
from gamesearch.jit.source_digest import version_of
from tests.support import ROOT

SCRIPT = """
import sys
from gamesearch.checking.perft import count_lines
from gamesearch.jit.source_digest import version_of
exec(sys.argv[1])
print(version_of(count_lines))
"""


def test_the_name_changes_with_any_source_that_a_kernel_could_reach(tmp_path):
    library = shutil.copytree(ROOT / "src" / "gamesearch", tmp_path / "gamesearch")

    def name(after_import=""):
        command = [sys.executable, "-c", SCRIPT, after_import]
        return subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(tmp_path)})

    first = name()
    (library / "cli" / "extra.py").write_text("")
    assert name() == first
    # This process runs the code from before its edit, and so may share a name with neither.
    during = name(f"open({str(library / 'score.py')!r}, 'a').write('WIN += 1')")
    assert len({first, during, name()}) == 3


def test_code_from_elsewhere_never_takes_the_name_of_other_code():
    def make():
        def kernel():
            pass

        kernel.__module__, kernel.__name__ = count_lines.__module__, count_lines.__name__
        return kernel

    one, other = make(), make()
    assert len({version_of(each) for each in (one, one, other, count_lines)}) == 3
