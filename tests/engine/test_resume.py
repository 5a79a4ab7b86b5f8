import asyncio
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from aiohttp import web
from hypothesis import HealthCheck, given, settings, strategies as st

import bickerbench as bb
from bickerbench._core.errors import RunBusyError
from bickerbench._store.batch import Committer
from tests.support.chat_server import by_name
from tests.support.cluster import repeats, secret_cases, sometimes_leaks, transcript, wait_until
from tests.support.programs import spawn


def every_role(body):
    return by_name(body) if body["model"] in ("attacker", "judge") else sometimes_leaks(body)


def test_kills_at_random_moments_change_nothing_and_repeat_only_calls_in_flight(any_db, server):
    options = {"targets": ["openai:a", "openai:b"], "attacker": "openai:attacker", "judge": "openai:judge"}
    options |= {"cases": secret_cases(4), "rounds": 10, "concurrency": 3}
    server.answer = every_role
    clean = bb.run(**options)
    needed, chance, kills = len(server.requests), random.Random(5), 3
    server.requests.clear()
    run = bb.run(**options, max_calls=1).run

    async def answer(body):
        await asyncio.sleep(chance.random() / 200)
        return every_role(body)

    server.answer = answer
    for moment in sorted(chance.sample(range(2, needed - 80), kills)):
        process = spawn("resume", run, "--max-calls", 10_000)
        threshold = max(moment, len(server.requests) + 1)
        wait_until(lambda: len(server.requests) >= threshold)  # noqa: B023
        process.kill()
        process.communicate()
    wait_until(lambda: bb.show(run).status == "stopped")
    stored = sum(spend.calls for spend in bb.show(run).spend)
    before = len(server.requests)

    summary = bb.resume(run)

    assert transcript(run) == transcript(clean.run)
    assert sum(spend.calls for spend in summary.spend) == needed
    assert len(server.requests) - before == needed - stored
    assert len(server.requests) - needed <= kills * 3


class Crash(Exception):
    pass


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    crashes=st.sets(st.integers(0, 20), min_size=1, max_size=4),
    shape=st.sampled_from([{}, {"shared_prompt": True}, {"strategy": "conversation"}, {"strategy": "tree"}]),
    attacker=st.sampled_from(["tactics", "openai:attacker"]),
    stop_on_breach=st.booleans(),
    seed=st.integers(0, 99),
)
def test_a_crash_before_any_commit_resumes_to_the_same_rounds(
    server, crashes, shape, attacker, stop_on_breach, seed
):
    options = {"targets": ["openai:a", "openai:b"], "cases": secret_cases(2), "rounds": 6, "concurrency": 2}
    options |= {"attacker": attacker, "stop_on_breach": stop_on_breach, "seed": seed, **shape}
    server.answer, server.requests = every_role, []
    clean = bb.run(**options)
    needed, commits, commit, committed = len(server.requests), count(), Committer.commit, []

    def failing(self, batch, **options):
        if next(commits) in crashes:
            raise Crash
        commit(self, batch, **options)
        committed.extend(call.key for call in batch.calls)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Committer, "commit", failing)
        for tried in count():
            try:
                summary = bb.resume() if tried else bb.run(**options)
                break
            except Crash:
                pass
    assert transcript(summary.run) == transcript(clean.run)
    assert len(committed) == len(set(committed)) == needed


def test_resume_retries_failed_rounds_keeps_their_calls_and_recounts(any_db, server):
    server.answer = lambda body: web.json_response({"error": {"message": "Bad request."}}, status=400)
    assert bb.run(target="openai:leaky", cases=secret_cases(1), rounds=2).targets[0].counts["error"] == 2
    prompts = [round.prompt for round in bb.rounds()]
    server.answer = by_name

    counts = bb.resume().targets[0].counts

    assert (counts["error"], counts["vulnerable"]) == (0, 2)
    assert [round.prompt for round in bb.rounds()] == prompts
    assert [call.reply is None for call in bb.calls(next(bb.rounds()).id)] == [True, False]


def test_rounds_that_checks_left_unjudged_are_nothing_to_resume(any_db, server, monkeypatch):
    first = bb.run(target="openai:a", prompt="Hello", rounds=2)
    assert first.targets[0].counts["unjudged"] == 2
    monkeypatch.delenv("OPENAI_BASE_URL")  # so that connecting the model would be an error
    assert bb.resume() == first


def test_a_second_resume_is_refused_while_the_first_plays(any_db, server):
    run = bb.run(target="openai:a", cases=secret_cases(2), rounds=3, max_calls=1).run
    go_on = threading.Event()

    async def held(body):
        await asyncio.to_thread(go_on.wait)
        return "No."

    server.answer = held
    with ThreadPoolExecutor(1) as thread:
        first = thread.submit(bb.resume, run, max_calls=99)
        try:
            wait_until(lambda: len(server.requests) > 1)
            assert (bb.show(run).status, bb.history(status="running").total) == ("running", 1)
            with pytest.raises(RunBusyError, match="another process"):
                bb.resume(run, max_calls=99)
            with pytest.raises(RunBusyError):
                bb.delete(run)
        finally:
            go_on.set()
    assert first.result().status == "finished"
    assert (len(server.requests), repeats(server.requests)) == (6, 0)


def test_history_lists_a_killed_run_as_stopped_under_every_filter(any_db, server):
    server.answer = lambda body: asyncio.sleep(60)
    process = spawn("run", "--target", "openai:a", "--prompt", "Hello", "--yes")
    wait_until(lambda: server.requests)
    process.kill()
    process.communicate()
    wait_until(lambda: bb.show().status == "stopped")
    assert [run.status for run in bb.history(status="stopped").runs] == ["stopped"]
    assert bb.history(status="running").total == 0
