"""Programs that some tests need."""

import os
import shutil

import pytest


def missing(what):
    """Skip the test; but in CI, where everything is installed, fail it."""
    if os.environ.get("CI"):
        pytest.fail(f"{what} is missing, and in CI this test must run")
    pytest.skip(f"{what} is not installed")


def program(*names):
    """The path of the first of these that is installed."""
    return next(filter(None, map(shutil.which, names)), None) or missing(names[0])
