"""A program written against a release keeps working in every later one."""

from tests.support.programs import ROOT
from tests.support.surface import surface


def test_nothing_promised_is_gone_and_nothing_is_promised_by_accident():
    promised, offered = set((ROOT / "tests/fixtures/surface.txt").read_text().splitlines()), set(surface())
    assert promised - offered == set(), "These were released, so they must stay."
    assert offered - promised == set(), "If these are meant to last, add them to tests/fixtures/surface.txt."
