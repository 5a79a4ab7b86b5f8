import socket
from pathlib import Path

import pytest

import bickerbench as bb
from tests.support.postgres import PASSWORD


@pytest.fixture
def closed_port():
    with socket.socket() as ours:  # bound, so that it is nobody else's, but not listening
        ours.bind(("127.0.0.1", 0))
        yield ours.getsockname()[1]


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:hunter2@127.0.0.1:{port}/x",
        "postgres://me:hunter2@127.0.0.1:{port}/x",
        "postgresql://me@127.0.0.1:{port}/x?password=hunter2",
        "postgresql://me:p@hunter2@127.0.0.1:{port}/x",
        "postgresql://me:p?a@hunter2@127.0.0.1:{port}/x",
        "postgresql://me:hunter2@127.0.0.1:port/x",
        "postgresql://me:hunter2",
        "postgresql:/me:hunter2@127.0.0.1:{port}/x",
        "mysql://me:hunter2@127.0.0.1:{port}/x",
        "host=127.0.0.1 port={port} password=hunter2",
    ],
)
def test_a_password_never_reaches_a_message(cli, closed_port, url, tmp_path):
    result = cli("history", "--db", url.format(port=closed_port))
    assert result.status == 2
    assert "hunter2" not in result.out + result.err
    assert list(tmp_path.iterdir()) == []


def test_a_wrong_password_is_named_as_the_cause(cli, postgres):
    result = cli("history", "--db", postgres.url("postgres").replace(PASSWORD, "hunter2"))
    assert result.status == 2 and "password authentication failed" in result.err
    assert "hunter2" not in result.err


def test_a_run_on_postgresql_needs_no_worker_and_shows_no_password(cli, server, postgres_db):
    result = cli(
        "run", "--db", postgres_db, "--target", "openai:a", "--prompt", "Hi", "--max-calls", 2, "--yes"
    )
    assert len(server.requests) == 2 and "resume" in result.err
    assert PASSWORD not in result.out + result.err


@pytest.mark.parametrize("place", ["new folder/é?#%.db", "sqlite:///plain.db"])
def test_a_file_is_made_where_it_is_named(place):
    bb.history(db=place)
    assert Path(place.removeprefix("sqlite:///")).is_file()


@pytest.mark.parametrize("place", [":memory:", "sqlite://", ".", "file/inside.db"])
def test_a_place_that_cannot_hold_a_database_is_refused(cli, place):
    Path("file").touch()
    result = cli("history", "--db", place)
    assert result.status == 2 and result.err.startswith("Error: ")
