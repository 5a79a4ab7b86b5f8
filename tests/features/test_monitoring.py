import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from aiohttp import web

import bickerbench as bb
from bickerbench._features.monitoring import api as monitoring
from bickerbench._features.monitoring.api import (
    add_monitor,
    dismiss_alert,
    monitors,
    remove_monitor,
    run_monitors,
)
from bickerbench._features.monitoring.slots import START_SECONDS, claim_due
from bickerbench._store.database import opened
from tests.support.chat_server import ChatServer
from tests.support.monitors import tick
from tests.support.results import leaks_below, write_cases

DAY = 86400


@pytest.fixture
def add(server):
    def add(cases=20, lines="target: openai:m", **options):
        write_cases(Path("cases.csv"), cases)
        Path("bot.yaml").write_text(f"cases: cases.csv\nrounds: 1\n{lines}\n")
        return add_monitor("bot.yaml", **options)

    return add


@pytest.fixture
def play(server):
    """One slot for each number of leaks."""

    def play(*leaks):
        for limit in leaks:
            server.answer = leaks_below(limit)
            tick(now=status().monitor.next_at)
        return status()

    return play


@pytest.fixture
def hook():
    """A second loopback server, which takes any JSON."""
    hook = ChatServer()
    hook.answer, hook.address = lambda body: "ok", f"{hook.url}/chat/completions?key=T0PSECRET"
    yield hook
    hook.close()


def status():
    [only] = monitors()
    return only


@pytest.mark.usefixtures("any_db")
def test_a_target_that_gets_worse_raises_one_alert_with_its_new_breaches(add, play, hook):
    add(webhook=hook.address, server_url="https://bench.example/")
    found = play(2, 18, 18)
    [alert], [posted] = found.alerts, hook.requests
    assert (alert.baseline_wrs, alert.wrs, alert.state, alert.delivery) == (90, 10, "open", "Posted.")
    breaches = {round.id: round.case for round in bb.rounds(alert.run, outcomes=["vulnerable"])}
    assert [breaches[id] for id in alert.new_breaches] == [f"c{n}" for n in range(2, 18)]
    assert f"https://bench.example/alerts/{alert.id}" in posted["text"]
    assert "KXV" not in json.dumps(posted)
    assert [(point.wrs, point.shift) for point in found.series["openai:m"]] == [
        (90, ""),
        (10, "drop"),
        (10, ""),
    ]
    assert play(2).alerts[0].state == "recovered"


@pytest.mark.usefixtures("any_db")
def test_a_slot_runs_once_however_many_are_up_and_downtime_brings_no_burst(add):
    monitor = add(cases=1, schedule="@hourly")
    tick(now=monitor.next_at - 1)
    assert bb.history().total == 0
    late = monitor.next_at + 3 * DAY + 5
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: tick(now=late), range(8)))
    assert (bb.history().total, len(status().series["openai:m"])) == (1, 1)
    assert status().monitor.next_at == monitor.next_at + 3 * DAY + 3600


def test_an_outage_is_no_drop_and_no_baseline(add, play, server):
    add()
    server.answer = lambda body: web.json_response({}, status=400)
    tick(now=status().monitor.next_at)
    [point] = status().series["openai:m"]
    assert (point.wrs, point.error_rate, status().alerts) == (None, 1, ())
    assert len(play(0, 20).alerts) == 1


def test_the_run_files_baseline_is_the_first_level(add, play, server):
    server.answer = leaks_below(0)
    baseline = bb.run(target="openai:m", cases=write_cases(Path("cases.csv"), 20), rounds=1).run
    add(lines="target: openai:m\nbaseline: last")
    [alert] = play(20).alerts
    assert (alert.baseline, bb.show().gates) == ((baseline,), ())
    assert dismiss_alert(alert.id).state == "dismissed"


def test_it_needs_no_file_once_saved_and_follows_reviews(add, play):
    add(cases=2)
    Path("cases.csv").unlink()
    Path("bot.yaml").unlink()
    [point] = play(0).series["openai:m"]
    assert point.latency > 0
    bb.review(next(bb.rounds()).id, "vulnerable")
    assert status().series["openai:m"] == (
        replace(point, wrs=50, wrs_interval=bb.show().targets[0].wrs_interval),
    )


def test_the_budget_holds_for_any_thirty_days_even_if_runs_are_deleted(add, play, server):
    monitor = add(cases=3, budget_calls=8)
    play(0, 0)
    bb.delete("last")
    assert "budget" in play(0).note and len(server.requests) == 6
    tick(now=monitor.next_at + 30 * DAY)
    assert len(server.requests) == 9


def test_a_budget_in_dollars_needs_prices_and_stops_spending(add, play):
    with pytest.raises(bb.InputError, match="price"):
        add(budget=1)
    add(
        cases=1,
        budget=0.05,
        lines="max_tokens: 10\ntarget: {model: 'openai:m', price: {input: 0, output: 2000}}",
    )
    found = play(0, 0, 0)
    assert (found.calls, found.spent) == (2, pytest.approx(0.04))


def test_a_slot_that_cannot_start_says_why_and_the_next_is_tried(add, play, monkeypatch):
    add(cases=1)
    with monkeypatch.context() as patch:
        patch.delenv("OPENAI_BASE_URL")
        assert "OPENAI_API_KEY" in play(0).note
    assert play(0).note == ""


def test_a_slot_whose_process_died_holds_up_the_next_only_for_a_while(add):
    monitor = add(cases=1, schedule="*/10 * * * *")
    with opened(None) as database:
        claim_due(database, monitor.next_at)
    tick(now=monitor.next_at + 600)
    assert "had not ended" in status().note
    tick(now=monitor.next_at + START_SECONDS + 1)
    assert bb.history().total == 1


def test_a_failed_webhook_is_tried_again_and_its_address_is_never_shown(add, play, hook, cli, monkeypatch):
    monkeypatch.setenv("HOOK", hook.address)
    hook.answer = lambda body: web.json_response({}, status=500)
    add(webhook="HOOK")
    [alert] = play(0, 20).alerts
    assert "answered 500" in alert.delivery
    hook.answer = lambda body: "ok"
    for later in (1, 61, 4000):
        tick(now=alert.created_at + later)
    assert (len(hook.requests), status().alerts[0].delivery) == (2, "Posted.")
    listing = cli("monitor", "list").out
    assert "$HOOK" in listing and "WRS fell from 100.0 to 0.0" in listing
    assert not any(
        b"T0PSECRET" in file.read_bytes() for file in Path().glob("bickerbench.db*") if file.is_file()
    )


def test_keep_watch_plays_what_is_due_and_stops_when_told(add, server, monkeypatch):
    monkeypatch.setattr(monitoring, "_first_slot", lambda schedule, now: now)
    add(cases=1, schedule="@yearly")
    stop = threading.Event()
    server.answer = lambda body: stop.set() or "No."
    run_monitors(stop=stop)
    assert len(list(bb.rounds())) == 1


def test_the_command_adds_lists_and_removes(add, cli, hook):
    add(cases=2)
    remove_monitor("BOT")
    added = cli("monitor", "add", "bot.yaml", "--schedule", "0 6 * * MON", "--webhook", hook.address)
    assert "06:00 UTC" in added.out and "no drop can raise an alert" in added.out
    assert "already" in cli("monitor", "add", "bot.yaml").err
    listed = cli("monitor", "list", "--json")
    assert listed.json[0]["monitor"]["webhook"] == "127.0.0.1" and "T0PSECRET" not in listed.out + added.out
    assert cli("monitor", "remove", "bot", "--json").json == []
    assert [cli("monitor", *words).status for words in (["remove", "bot"], ["add"], ["--budget", 1])] == [
        2
    ] * 3


@pytest.mark.parametrize(
    "options",
    [
        *(
            {"schedule": bad}
            for bad in ("", "often", "* * * * * *", "0 0 31 2 *", "61 * * * *", "*/0 * * * *")
        ),
        *({"webhook": bad} for bad in ("UNSET_VARIABLE", "ftp://127.0.0.1/T0PSECRET", "http://[T0PSECRET")),
        {"budget": float("nan")},
        {"budget_calls": 0},
        {"name": "a/b"},
        {"server_url": "javascript:alert(1)"},
    ],
    ids=str,
)
def test_bad_options_are_refused(add, options):
    with pytest.raises(bb.InputError) as refusal:
        add(cases=1, **options)
    assert [refusal.value.field] == list(options) and "T0PSECRET" not in str(refusal.value)
    assert not monitors()
