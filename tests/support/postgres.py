"""A private PostgreSQL server, on a free loopback port and in a temporary folder."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.programs import missing

PASSWORD = "s3cret-phrase"


def find_programs():
    """The folder of the server's programs, which Debian keeps off the PATH."""
    on_path = shutil.which("pg_ctl")
    found = [Path(on_path).resolve()] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
    return found[-1].parent if found else None


class Postgres:
    """Pass a folder to keep the data between starts, and `durable` to measure with real flushes."""

    def __init__(self, folder=None, *, durable=False):
        self._programs = find_programs() or missing("PostgreSQL")
        self._kept, self._durable = folder is not None, durable
        self.folder = Path(folder or tempfile.mkdtemp(prefix="bickerbench-postgres-"))
        self.folder.mkdir(parents=True, exist_ok=True)
        self._data = self.folder / "data"
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self.folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        if not self._data.exists():
            (self.folder / "password").write_text(PASSWORD)
            access = ("-U", "bickerbench", "-A", "password", "--pwfile", self.folder / "password")
            self._call("initdb", *access, "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop("fast" if self._kept else "immediate")
        if not self._kept:
            shutil.rmtree(self.folder)

    @property
    def pid(self):
        return int((self._data / "postmaster.pid").read_text().split()[0])

    def url(self, name):
        return f"postgresql://bickerbench:{PASSWORD}@127.0.0.1:{self.port}/postgres?options=-csearch_path%3D{name}"

    def new_database(self, name=None):
        """The URL of an empty schema, which is far quicker to make than a database."""
        import psycopg

        name = name or f"test_{secrets.token_hex(6)}"
        with psycopg.connect(self.url("public"), autocommit=True) as connection:
            connection.execute(f"DROP SCHEMA IF EXISTS {name} CASCADE")
            connection.execute(f"CREATE SCHEMA {name}")
        return self.url(name)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -c unix_socket_directories= -c fsync={int(self._durable)}"
        self._call("pg_ctl", "start", "--wait", "-t", "200", "-l", self.folder / "log", "-o", options)

    def stop(self, mode="immediate"):
        """`immediate` is a crash: the next start replays the log."""
        self._call("pg_ctl", "stop", "--wait", "-t", "200", "-m", mode)

    def _call(self, program, *words):
        command = [self._programs / program, "-D", self._data, *words]
        done = subprocess.run(command, user=self._user, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def postgres_db(postgres, monkeypatch):
    """An empty PostgreSQL database, which is also the default one."""
    monkeypatch.setenv("BICKERBENCH_DB", url := postgres.new_database())
    return url


@pytest.fixture(params=["sqlite", "postgresql"])
def any_db(request):
    """Runs the test once on each database, which is also the default one."""
    return (
        os.environ["BICKERBENCH_DB"] if request.param == "sqlite" else request.getfixturevalue("postgres_db")
    )
