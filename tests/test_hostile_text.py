"""No reply and no file crashes a reader, or takes it without bound. benchmarks/hostile.py measures growth."""

import subprocess
import sys
from random import Random

import pytest

from bickerbench._core.plugins import Plugins
from tests.support.hostile import CHECKS, FRAGMENTS, READERS, hostile_text
from tests.support.programs import ROOT

# Work that grew with the square of this size would take hours, so the cap needs no fast machine.
LARGE, CAP_SECONDS = 300_000, 120


def test_every_kind_of_check_is_fed():
    kinds = {path.stem for path in (ROOT / "src/bickerbench/_checks/kinds").glob("[a-z]*.py")}
    assert kinds - {"function"} == set(CHECKS) and all(Plugins().load("checks", kind) for kind in kinds)


@pytest.mark.parametrize("reader", READERS)
def test_short_hostile_texts_are_read(reader):
    """Each reader asserts what it must give, and lets through only its own kind of refusal."""
    for seed in range(2 * len(FRAGMENTS)):
        READERS[reader](hostile_text(seed, Random(seed).choice((3, 40, 300))))


@pytest.mark.services
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the caps")
@pytest.mark.parametrize("third", range(3))
def test_large_hostile_texts_are_read_under_a_cap_on_time_and_memory(third):
    readers = list(READERS)[third::3]
    command = [sys.executable, "-m", "tests.support.hostile", str(LARGE), str(CAP_SECONDS), *readers]
    fed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert fed.stdout.split() == ["0"] * len(readers), fed.stderr
