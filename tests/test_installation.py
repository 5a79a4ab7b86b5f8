"""The package works from its wheel alone, away from the checkout."""

import json
import os
import subprocess
import sys
import zipfile

import pytest

from tests.support.programs import ROOT


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_source_and_data_file(wheel):
    files = (path for path in (ROOT / "src").rglob("*") if path.is_file() and path.suffix != ".pyc")
    assert {path.relative_to(ROOT / "src").as_posix() for path in files} <= set(
        zipfile.ZipFile(wheel).namelist()
    )


def test_the_unpacked_wheel_runs_the_library_without_loading_anything_heavy(wheel, server, tmp_path):
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    script = (
        "import json, sys, bickerbench as bb;"
        "at_first, watcher = [], bb.Watcher(); watcher.played = lambda round: at_first.extend(sys.modules);"
        "summary = bb.run(target='openai:leaky', types=['data_leakage'], limit=2, rounds=2, watcher=watcher);"
        "print(json.dumps([bb.__file__, summary.targets[0].asr, at_first, list(sys.modules)]))"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    file, asr, at_first, modules = json.loads(
        subprocess.check_output([sys.executable, "-c", script], env=environment)
    )
    assert file.startswith(str(tmp_path / "site"))
    assert asr == 1 and "bickerbench._engine.episode" in at_first
    assert not {"alembic", "cel", "fastapi", "mistralrs", "procrastinate", "torch", "typst"} & set(modules)
    later = (
        "_features",
        "_findings",
        "_reports",
        "_results",
        "_attacks.own.explorer",
        "_targets.application",
    )
    assert [name for name in later if f"bickerbench.{name}" in at_first] == []
