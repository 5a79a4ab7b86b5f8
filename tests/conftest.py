import gc
import json
import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from bickerbench._cli.main import main
from bickerbench._store import engines
from bickerbench._store.database import Database
from bickerbench._store.engines import sqlite_engine
from tests.support.chat_server import ChatServer

pytest_plugins = ["tests.support.plain_application", "tests.support.postgres"]

# Tests already run side by side, and a model's own threads would spin while they wait for a core.
for pool in ("RAYON", "CANDLE", "OMP"):
    os.environ.setdefault(f"{pool}_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def tmp_path(tmp_path_factory):
    """pytest's own lists every earlier test's folder to number the next."""
    return Path(tempfile.mkdtemp(dir=tmp_path_factory.getbasetemp()))


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    Database(path := tmp_path_factory.getbasetemp() / "empty.db").close()
    return path


@pytest.fixture(autouse=True)
def quick_databases(request, monkeypatch, empty_database):
    """A new one is a copy, and its commits do not wait for the disk. They still outlive a killed process."""

    def from_a_copy(path):
        if path.parent.is_dir() and not path.exists():
            shutil.copy(empty_database, path)
        return sqlite_engine(path)

    if request.path.parent.name != "store":  # whose tests are about these very things
        monkeypatch.setattr(engines, "SYNCHRONOUS", "OFF")
        monkeypatch.setattr(engines, "sqlite_engine", from_a_copy)


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Every test has its own folder and database, and no key with which to reach a real provider."""
    for name in list(os.environ):
        if name.endswith(("_API_KEY", "_BASE_URL", "_API_BASE")) or name.startswith(("AWS_", "AZURE_")):
            monkeypatch.delenv(name)
    monkeypatch.delenv("CI", raising=False)  # which masks what a run prints
    monkeypatch.setenv("BICKERBENCH_DB", str(tmp_path / "bickerbench.db"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def server(monkeypatch):
    """A loopback server behind `openai:`."""
    server = ChatServer()
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    yield server
    server.close()


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Run the command line in this process."""

    def run(*words):
        capsys.readouterr()
        try:
            status = main([str(word) for word in words])
        except SystemExit as exit:
            status = exit.code
        return Result(status, *capsys.readouterr())

    return run


SERVICES = {"postgres", "browser"}  # fixtures


def pytest_collection_finish():
    """Each worker has now imported every vendor's package, which the collector would walk again and again."""
    gc.freeze()
    gc.set_threshold(100_000)


def pytest_collection_modifyitems(items):
    for item in items:
        uses = {*item.fixturenames, *["postgres"] * ("postgresql" in item.name)}
        if uses & SERVICES or item.get_closest_marker("models"):
            item.add_marker(pytest.mark.services)
