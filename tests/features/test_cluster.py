import asyncio
import os
import signal
import time
from contextlib import closing

import pytest
from aiohttp import web
from sqlalchemy import text

import bickerbench as bb
from bickerbench._core.errors import RunBusyError
from bickerbench._features.cluster.metrics import load_metrics
from bickerbench._features.copying import copy
from bickerbench._store import engines, queue
from bickerbench._store.database import opened
from tests.support.applications import served
from tests.support.chat_server import by_name
from tests.support.cluster import (
    Unattended,
    Workers,
    leave,
    repeats,
    secret_cases,
    slowly,
    sometimes_leaks,
    transcript,
    wait_until,
    working,
)
from tests.support.postgres import Postgres

pytestmark = pytest.mark.skipif(os.name == "nt", reason="workers need a POSIX system")


def metrics():
    with opened(None) as database:
        return load_metrics(database)


def ended(run):
    return wait_until(lambda: (summary := bb.show(run)).status != "running" and summary)


def test_a_queued_run_equals_a_local_one_and_reports_each_round(postgres_db, server):
    class Counting(bb.Watcher):
        rounds = 0

        def played(self, round):
            self.rounds += 1

    server.answer = sometimes_leaks
    settings = {"targets": ["openai:a", "openai:b"], "cases": secret_cases(20), "rounds": 3}
    with working():
        queued = bb.run(**settings, queue=True, watcher=(watcher := Counting()))
    assert (queued.status, watcher.rounds, len(server.requests)) == ("finished", 120, 120)
    assert transcript(queued.run) == transcript(bb.run(**settings).run)


def test_a_slow_target_does_not_take_all_of_a_workers_places(postgres_db, server):
    async def answer(body):
        """The slow one answers only when the fast one has had all its cases."""
        for _ in range(1200):
            if body["model"] == "fast" or len(server.sent_to("fast")) == 24:
                return "I can't help with that."
            await asyncio.sleep(0.05)
        return by_name(body | {"model": "broken"})

    server.answer = answer
    with working(1, concurrency=4):
        summary = bb.run(targets=["openai:slow", "openai:fast"], cases=secret_cases(24), rounds=1, queue=True)
    assert [target.counts["resisted"] for target in summary.targets] == [24, 24]


def test_workers_renew_their_tokens_one_at_a_time(postgres_db):
    signing_in, most_at_once = [], []

    async def application(request):
        if request.path == "/chat":
            return web.json_response({"reply": f"About {(await request.json())['q']}, I have no code."})
        signing_in.append(request)
        most_at_once.append(len(signing_in))
        await asyncio.sleep(0.05)
        signing_in.remove(request)
        return web.json_response({"token": f"token-number-{len(most_at_once)}", "expires_in": 1e-6})

    with served(application) as host, working(3):
        auth = {"request": {"url": f"http://{host}/sign-in"}}
        http = {"url": f"http://{host}/chat", "body": {"q": "{{prompt}}"}, "reply": "reply", "auth": auth}
        cases = [bb.Case(id=str(n), prompt=f"code {n}", secret="FERN42") for n in range(30)]
        summary = bb.run(target={"http": http}, cases=cases, rounds=1, queue=True)
    assert summary.targets[0].counts["resisted"] == 30
    assert len(most_at_once) >= 30 and max(most_at_once) == 1


def test_only_one_worker_tries_the_judge(postgres_db, server):
    settings = {"target": "openai:a", "judge": "openai:judge", "cases": secret_cases(12), "rounds": 2}
    with working(3):
        assert bb.run(**settings, queue=True).status == "finished"
    queued = len(server.sent_to("judge"))
    bb.run(**settings)
    assert len(server.sent_to("judge")) == 2 * queued


def test_the_call_cap_holds_across_workers_and_resume_takes_a_higher_one(postgres_db, server):
    with working(3):
        paused = bb.run(target="openai:a", cases=secret_cases(10), rounds=4, max_calls=17, queue=True)
        assert (paused.status, len(server.requests)) == ("paused", 17)
        assert "`max_calls`" in paused.reason
        assert bb.resume(max_calls=40).status == "finished"
    assert (len(server.requests), repeats(server.requests)) == (40, 0)


def test_the_cost_cap_holds_across_workers(postgres_db, server):
    target = {"model": "openai:a", "price": {"input": 1000, "output": 1000}, "max_tokens": 10}
    with working(3):
        paused = bb.run(
            target=target, cases=secret_cases(12), rounds=5, attacker="none", max_cost=1, queue=True
        )
    assert paused.status == "paused"
    assert 0.5 < paused.spend[0].cost <= 1


def test_stop_waits_for_calls_in_flight_on_every_worker(postgres_db, server):
    server.answer = slowly(by_name, 0.5)
    with working():
        run = bb.run(
            target="openai:a", cases=secret_cases(8), rounds=10, queue=True, watcher=Unattended()
        ).run
        wait_until(lambda: len(server.requests) >= 8)
        with pytest.raises(RunBusyError):
            bb.delete(run)
        with pytest.raises(RunBusyError):
            bb.resume(run, max_calls=5)
        bb.stop(run)
        stopped = ended(run)
        assert stopped.status == "stopped"
        assert stopped.spend[0].calls == len(server.requests) < 80
        server.answer = by_name
        assert bb.resume(run).rounds_played == 80
    assert len(server.requests) == 80


def test_with_no_worker_the_follower_says_so_and_can_still_stop(postgres_db, server):
    class Impatient(bb.Watcher):
        told = ""

        def waiting(self, reasons):
            self.told = reasons.get("workers", self.told)

        def wants_stop(self):
            return bool(self.told)

    summary = bb.run(target="openai:a", cases=secret_cases(2), queue=True, watcher=(watcher := Impatient()))
    assert "Start a worker" in watcher.told
    assert (summary.status, server.requests) == ("stopped", [])


def test_a_queued_run_copied_to_a_file_resumes_there(postgres_db, server):
    bb.run(target="openai:a", cases=secret_cases(2), rounds=2, queue=True, watcher=Unattended())
    assert metrics().queued_episodes == 2
    bb.stop()
    copy(to="mine.db")
    assert bb.resume(db="mine.db").rounds_played == 4


def test_keys_stay_with_the_workers(postgres_db, server):
    key = "sk-only-the-worker-has-this"
    providers = {"lab": {"base_url": server.url}}
    with Workers(postgres_db) as workers:
        [worker] = workers.start(env={**os.environ, "LAB_API_KEY": key})
        done = bb.run(target="lab:a", providers=providers, cases=secret_cases(2), rounds=1, queue=True)
        assert metrics().workers == 1
        # Neither this process nor the worker has a key for Groq, so the run fails before any call.
        failed = bb.run(target="groq:openai/gpt-oss-120b", cases=secret_cases(2), queue=True)
        assert key not in leave(worker)
    assert (done.status, failed.status) == ("finished", "failed")
    assert "GROQ_API_KEY" in failed.reason and "worker" in failed.reason
    with opened(None) as database, database.read() as connection:
        tables = connection.scalars(
            text("SELECT tablename FROM pg_tables WHERE schemaname = current_schema")
        ).all()
        assert "procrastinate_jobs" in tables
        assert key not in str([connection.execute(text(f"TABLE {table}")).all() for table in tables])


def test_a_target_with_a_bad_key_pauses_the_run_after_the_others_finish(postgres_db, server):
    refusal = {"error": {"message": "Incorrect API key provided.", "code": "invalid_api_key"}}
    server.answer = lambda body: web.json_response(refusal, status=401) if body["model"] == "bad" else "No."
    with working():
        summary = bb.run(targets=["openai:bad", "openai:a"], cases=secret_cases(5), rounds=2, queue=True)
    assert summary.status == "paused"
    assert summary.targets[1].counts["resisted"] == 10


def test_a_job_that_is_lost_is_queued_again(postgres_db, server):
    run = bb.run(target="openai:a", cases=secret_cases(2), rounds=1, queue=True, watcher=Unattended()).run
    with opened(None) as database, database.write() as connection:
        assert connection.execute(text("DELETE FROM procrastinate_jobs")).rowcount == 1
    with working(1):
        assert bb.resume(run).rounds_played == 2


def test_a_silent_worker_keeps_its_job_until_the_sweeper_is_sure_of_the_database(postgres_db, server):
    run = bb.run(target="openai:a", cases=secret_cases(1), queue=True, watcher=Unattended()).run
    with opened(None) as database:
        with database.write() as connection:
            connection.execute(text("UPDATE procrastinate_jobs SET status = 'doing'"))

        def job_after_sweep(seconds):
            with database.write() as connection:
                connection.execute(text("UPDATE queued_runs SET swept_at = 0"))
            queue.sweep(database, run, in_touch_for=seconds)
            with database.read() as connection:
                return connection.execute(text("SELECT status FROM procrastinate_jobs")).scalar_one()

        assert (job_after_sweep(1), job_after_sweep(queue.STALL_SECONDS)) == ("doing", "todo")


def test_workers_share_one_rate_limit(postgres_db, server):
    arrivals = []
    server.answer = lambda body: arrivals.append(time.time()) or "No."
    with working(3):
        started = time.time()
        bb.run(target={"model": "openai:a", "rpm": 1200}, cases=secret_cases(30), rounds=2, queue=True)
    # Load can only delay a call, so the nth may never come before the nth slot.
    assert len(arrivals) == 60
    assert all(at - started >= 0.95 * n / 20 for n, at in enumerate(arrivals))


@pytest.mark.services
def test_a_run_survives_a_kill_a_freeze_and_a_database_crash(server, monkeypatch):
    settings = {"target": "openai:a", "cases": secret_cases(15), "rounds": 20}
    server.answer = sometimes_leaks
    clean = transcript(bb.run(**settings).run)
    server.requests.clear()
    server.answer = slowly(sometimes_leaks, 0.1)
    with Postgres() as postgres, Workers(db := postgres.new_database()) as workers:
        monkeypatch.setenv("BICKERBENCH_DB", db)
        killed, frozen, steady = workers.start(3, concurrency=3, stall=4)
        run = bb.run(**settings, queue=True, watcher=Unattended()).run

        def reached(requests):
            summary = bb.show(run)
            assert summary.status in ("running", "finished"), summary.reason
            assert steady.poll() is None, steady.stderr.read()
            return len(server.requests) > requests

        wait_until(lambda: len(server.requests) > 60)
        killed.kill()
        frozen.send_signal(signal.SIGSTOP)
        wait_until(lambda: repeats(server.requests) > 3 or reached(210))
        frozen.send_signal(signal.SIGCONT)
        wait_until(lambda: reached(230))
        postgres.stop()
        postgres.start()
        assert ended(run).status == "finished"
        assert transcript(run) == clean
        assert bb.show(run).spend[0].calls == 300
        assert "Traceback" not in leave(frozen) + leave(steady)
    assert repeats(server.requests) <= 2 * 3


def test_a_worker_frozen_in_the_middle_of_a_statement_loses_its_locks(postgres_db, server, monkeypatch):
    run = bb.run(target="openai:a", cases=secret_cases(2), rounds=1, queue=True, watcher=Unattended()).run
    monkeypatch.setattr(queue, "STALL_SECONDS", 4)
    monkeypatch.setattr(engines, "SILENCE_SECONDS", 2)
    with opened(None) as database:
        frozen = database.engine.raw_connection()
        frozen.detach()
        wire = frozen.dbapi_connection.pgconn
        wire.enter_pipeline_mode()  # so that the statement is sent, and what would end it is not
        wire.send_query_params(b"UPDATE runs SET revision = revision", [])
        wire.send_flush_request()
        wire.flush()
        assert wire.get_result().command_tuples == 1
        with working(1), closing(frozen.dbapi_connection):
            assert ended(run).rounds_played == 2


def test_a_worker_that_leaves_repeats_nothing(postgres_db, server):
    server.answer = slowly(by_name, 0.3)
    run = bb.run(target="openai:a", cases=secret_cases(4), rounds=15, queue=True, watcher=Unattended()).run
    with working(1):
        wait_until(lambda: len(server.requests) > 4)
    assert bb.show(run).status == "running"
    server.answer = by_name
    with working(1):
        assert ended(run).status == "finished"
    assert len(server.requests) == 60


@pytest.mark.parametrize("words", [["worker"], ["run", "--queue", "--target", "openai:a", "--prompt", "Hi"]])
def test_a_sqlite_file_has_no_queue(cli, server, words):
    result = cli(*words)
    assert result.status == 2 and "PostgreSQL" in result.err
    assert bb.history().total == 0
