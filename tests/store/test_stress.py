import os
import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import event

import bickerbench as bb
from bickerbench._core.errors import RunBusyError
from bickerbench._store import engines, runs, writer
from bickerbench._store.batch import Committer
from bickerbench._store.database import opened
from bickerbench._store.ownership import is_owned, own_run
from tests.support.cluster import repeats, secret_cases, sometimes_leaks, transcript, wait_until
from tests.support.postgres import Postgres
from tests.support.programs import BICKERBENCH, require_program, spawn

RUN = {"target": "openai:a", "cases": secret_cases(8), "rounds": 10, "attacker": "none"}
posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX limits and modes")


def assert_resumes_without_a_repeat(server):
    summary = bb.resume(max_calls=1000)
    assert (summary.status, summary.rounds_played, summary.spend[0].calls) == ("finished", 80, 80)
    assert (len(server.requests), repeats(server.requests)) == (80, 0)


def on_request(server, number, action):
    server.answer = lambda body: (len(server.requests) == number and action() and None) or "No."


@pytest.fixture
def lock(monkeypatch):
    """Another program's connection, which takes the write lock when called."""
    monkeypatch.setattr(engines, "LOCK_WAIT_SECONDS", 0.05)
    with closing(
        sqlite3.connect("bickerbench.db", isolation_level=None, check_same_thread=False, timeout=60)
    ) as other:
        yield other


def test_a_full_disk_keeps_the_calls_in_flight_for_resume(server):
    bb.run(**RUN, max_calls=1)
    with opened(None) as database:
        database.close()
        event.listen(database.engine, "connect", lambda raw, _: raw.execute("PRAGMA max_page_count = 1"))
        with pytest.raises(bb.StoreError, match=r"disk is full.*`resume` stores them"):
            bb.resume(db=database, max_calls=1000)
    assert 1 < len(server.requests) < 80
    assert_resumes_without_a_repeat(server)
    assert {path.suffix for path in Path("bickerbench.db.runs").iterdir()} <= {".lock"}


@posix
def test_a_write_that_the_system_refuses_ends_with_a_message_and_status_3(server):
    import resource

    bb.run(**RUN, max_calls=1)
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))  # noqa: E731
    process = spawn("resume", "last", "--max-calls", 1000, preexec_fn=limit)
    said = process.communicate()[1]
    assert process.returncode == 3
    assert "disk may be full" in said and "bickerbench resume" in said and "Traceback" not in said
    assert_resumes_without_a_repeat(server)


def test_a_run_waits_out_a_lock_and_says_so(server, lock):
    class Releasing(bb.Watcher):
        told = ""

        def waiting(self, reasons):
            if "database" in reasons:
                self.told = reasons["database"]
                lock.rollback()

    on_request(server, 20, lambda: lock.execute("BEGIN IMMEDIATE"))
    assert bb.run(**RUN, watcher=(watcher := Releasing())).rounds_played == 80
    assert "locked by another program" in watcher.told
    assert len(server.requests) == 80


def test_a_lock_that_stays_ends_the_run_with_nothing_lost(server, lock, monkeypatch):
    monkeypatch.setattr(writer, "PATIENCE_SECONDS", 0.1)
    on_request(server, 20, lambda: lock.execute("BEGIN IMMEDIATE"))
    with pytest.raises(bb.StoreError, match="locked by another program"):
        bb.run(**RUN)
    assert bb.show().status == "stopped"  # reading needs no lock
    lock.rollback()
    assert_resumes_without_a_repeat(server)


def test_a_commit_whose_answer_is_lost_is_not_counted_twice(any_db, server, monkeypatch):
    commit = Committer.commit

    def unanswered(self, batch, *, again=False):
        commit(self, batch, again=again)
        if not again:
            raise engines.StoreUnavailableError("The line broke.")

    monkeypatch.setattr(Committer, "commit", unanswered)
    monkeypatch.setattr(writer, "RETRY_SECONDS", 0)
    summary = bb.run(**RUN)
    assert (summary.rounds_played, summary.spend[0].calls) == (80, 80)


def test_a_local_run_outlives_a_postgresql_crash(server, monkeypatch):
    with Postgres() as postgres:
        monkeypatch.setenv("BICKERBENCH_DB", postgres.new_database())
        on_request(server, 20, lambda: (postgres.stop(), threading.Timer(0.5, postgres.start).start()))
        assert bb.run(**RUN).rounds_played == len(server.requests) == 80
        with opened(None) as database, own_run(database, "some"):
            postgres.stop()
            postgres.start()
            wait_until(lambda: is_owned(database, "some"))


def test_a_frozen_process_cannot_keep_a_run_locked(postgres_db, server, monkeypatch):
    pipelined = []
    with opened(None) as database:

        @event.listens_for(database.engine, "before_cursor_execute")
        def note(connection, cursor, statement, parameters, context, many):
            if many and server.requests:
                pipelined.append(statement)

        run = bb.run(**RUN, db=database).run
    assert pipelined == []  # the server's timeout does not cover a pipeline
    monkeypatch.setattr(engines, "SILENCE_SECONDS", 1)
    with opened(None) as frozen, pytest.raises(bb.StoreError), frozen.write() as connection:
        runs.touch_run(connection, run)
        monkeypatch.setattr(engines, "SILENCE_SECONDS", 60)
        bb.stop(run)  # which waits for the same row


def test_a_process_that_lost_its_run_stores_no_more(any_db, server):
    with opened(None) as database:
        on_request(server, 20, lambda: runs.claim_run(database, (run := bb.show()).run, run.settings))
        with pytest.raises(RunBusyError, match="taken over"):
            bb.run(**RUN)
    assert bb.show().spend[0].calls < 20


def test_two_runs_at_once_do_not_disturb_each_other(any_db, server):
    server.answer = sometimes_leaks
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(lambda _: bb.run(**RUN), range(2))
    assert first.rounds_played == 80
    assert transcript(first.run) == transcript(second.run)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"prompt,type\n" * 500, "not a BickerBench database"),
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:4096] + b"\xff" * (len(data) - 4096), "damaged"),
    ],
)
def test_a_damaged_file_is_named_and_left_as_it_is(cli, server, damage, message):
    bb.run(**RUN, max_calls=1)
    path = Path("bickerbench.db")
    path.write_bytes(damaged := damage(path.read_bytes()))
    result = cli("show", "last")
    assert result.status == 2 and message in result.err and path.name in result.err
    assert path.read_bytes() == damaged


@posix
def test_a_read_only_folder_can_be_read_and_refuses_a_run_before_any_call(server, tmp_path):
    db = tmp_path / "shelf" / "old.db"
    run = bb.run(**RUN, db=db, max_calls=1).run
    # Root ignores modes, so the command gives that right up.
    modest = [require_program("setpriv"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []

    def command(*words):
        return subprocess.run([*modest, *BICKERBENCH, *words, "--db", db], capture_output=True, text=True)

    db.parent.chmod(0o555)
    shown, started = command("show", "last"), command("run", "--target", "openai:a", "--prompt", "Hi")
    db.parent.chmod(0o755)
    assert run in shown.stdout
    assert started.returncode == 2 and "read-only" in started.stderr
    assert len(server.requests) == 1
