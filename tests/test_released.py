"""A program that was written against a release keeps working."""

import json

import pytest

from tests.support import ROOT
from tests.support.surface import surface

RELEASES = sorted((ROOT / "tests" / "released").glob("*.json"))


def accepts_every_call(now, then):
    """Parameters may be added if they have defaults, and leave the others in their places."""
    by_place = [each for each in then if "keyword_only" not in each]
    are_optional = all(len(each.split()) > 2 for each in set(now) - set(then))
    return now[: len(by_place)] == by_place and set(then) <= set(now) and are_optional


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_every_public_name_parameter_and_flag_is_still_there(release):
    then, now = json.loads(release.read_text("utf-8")), surface()
    assert len(then) > 400
    assert then.keys() - now.keys() == set()
    changed = {name: (was, now[name]) for name, was in then.items() if was and was != now[name]}
    assert {
        name: forms
        for name, forms in changed.items()
        if not (isinstance(forms[1], list) and accepts_every_call(forms[1], forms[0]))
    } == {}


@pytest.mark.parametrize(
    ("now", "is_compatible"),
    [
        (["game positional_or_keyword", "depth keyword_only None", "new keyword_only 0"], True),
        (["game positional_or_keyword", "depth keyword_only None", "new keyword_only"], False),
        (["game positional_or_keyword", "depth keyword_only 4"], False),
        (["game positional_or_keyword"], False),
        (["rules positional_or_keyword", "depth keyword_only None"], False),
    ],
)
def test_which_changes_count_as_breaks(now, is_compatible):
    then = ["game positional_or_keyword", "depth keyword_only None"]
    assert accepts_every_call(now, then) == is_compatible
