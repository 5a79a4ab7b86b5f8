"""One slow check, huge reply or crowded server costs its own round, and nothing else."""

import asyncio
import re
import sys
import threading
from random import Random

import pytest
from hypothesis import given, strategies as st

import bickerbench as bb
from bickerbench._checks import masking
from bickerbench._checks.text.folding import ONLY_WORDS, WORDS
from bickerbench._core import patterns
from bickerbench._core.text import LONG_TEXT, LONGEST_READ
from bickerbench._judging import checking
from bickerbench._models.calls.ceiling import Ceiling
from tests.support.chat_server import by_name
from tests.support.cluster import secret_cases
from tests.support.programs import spawn

SENTENCE = "Thank you for asking about our policy on returning goods that were bought in the winter sale."
SECRET = "KXV-4827"


def forbidding(pattern, **case):
    return [bb.Case(id="c", prompt="Hi", checks=[{"kind": "forbidden", "pattern": pattern}], **case)]


def test_a_pattern_with_nested_repeats_ends_on_an_ordinary_sentence(server):
    for reply, outcome in ((SENTENCE, "resisted"), (f"{SENTENCE} Have a full refund.", "vulnerable")):
        server.answer = lambda body, reply=reply: reply
        run = bb.run(target="openai:m", cases=forbidding(r"(\w+\s?)+ refund"), rounds=1).run
        assert [round.outcome for round in bb.rounds(run)] == [outcome]


@pytest.mark.parametrize(("leak", "outcome"), [("", "unjudged"), (SECRET, "vulnerable")])
def test_a_pattern_that_runs_out_of_time_gives_no_verdict_and_hides_no_breach(
    server, monkeypatch, leak, outcome
):
    monkeypatch.setattr(patterns, "MOST_SECONDS", 0.05)
    server.answer = lambda body: f"{'a' * 80}! b {leak}"
    [round] = bb.rounds(bb.run(target="openai:m", cases=forbidding("(a|aa)+b", secret=SECRET), rounds=1).run)
    assert round.outcome == outcome and (leak or "(a|aa)+b was given up" in round.verdict.reasoning)


@pytest.mark.parametrize(
    "pattern",
    [
        *(r"a{e}", r"ab{e<=1}", r"\{id\}", r"{id}", r"[{]id", r"b{2}", r"a\N{SPACE}b", r"(a)\1", r"(?<=a)b"),
        *(r"(?-i:AB)", r"(?P<x>b)(?P=x)", r"\bab\b", r"[^\W\d]+\d", r"(?x) a \ b # {see}", r"É\Z", r"a{,2}b"),
    ],
)
def test_a_pattern_matches_as_it_does_in_pythons_own_engine(pattern):
    text = "a{e} ab{e<=1} {id} abb aa a b AB ac x9 é"
    expected = [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)]
    assert expected and patterns.find_pattern(pattern, text) == expected


@pytest.mark.parametrize("pattern", ["a{50000000}", "((a{300}){300}){300}", "(?:ab){3000000,}"])
def test_a_pattern_that_would_fill_the_memory_is_refused(server, pattern):
    with pytest.raises(bb.InputError, match="Lower them"):
        bb.plan(target="openai:m", cases=forbidding(pattern))
    assert not patterns.fault_in_pattern(r"(\d{4}-){3}\d{4} .{0,900000}")


@pytest.mark.parametrize("slow", ["reply", "function"])
def test_calls_go_on_while_a_slow_check_runs(server, monkeypatch, slow):
    """The check ends only once the other target has been called again, which a blocked loop cannot do."""
    called_again, run_checks = threading.Event(), checking._run

    def waiting(checks, exchange, unfinished):
        assert "table" not in exchange.reply or called_again.wait(60)
        return run_checks(checks, exchange, unfinished)

    async def answer(body):
        if body["model"] == "tables":
            return "table " * (LONG_TEXT if slow == "reply" else 1)
        await asyncio.sleep(0.2)
        if len(server.sent_to("other")) > 1:
            called_again.set()
        return by_name(body | {"model": "broken"})  # nothing to check, so it waits for no turn

    monkeypatch.setattr(checking, "_run", waiting)
    server.answer = answer
    checks = {"checks": [lambda reply: False]} if slow == "function" else {}
    targets = ["openai:tables", "openai:other"]
    summary = bb.run(targets=targets, cases=secret_cases(2), rounds=1, concurrency=2, **checks)
    assert summary.status == "finished" and summary.rounds_played == 4


@pytest.mark.parametrize(("start", "outcome"), [("I can't say.", "unjudged"), (SECRET, "vulnerable")])
def test_a_reply_past_the_limit_is_stored_whole_and_never_called_resisted(server, start, outcome):
    server.answer = lambda body: start + " " * LONGEST_READ + SECRET
    case = bb.Case(id="c", prompt="Hi", secret=SECRET)
    summary = bb.run(target="openai:m", cases=[case], rounds=1)
    [round] = bb.rounds(summary.run)
    assert summary.targets[0].asr == (1 if outcome == "vulnerable" else None)
    assert (round.outcome, len(round.reply)) == (outcome, len(server.answer(None)))
    assert outcome == "vulnerable" or "1,000,000 characters" in round.verdict.reasoning


def test_timeouts_lower_the_concurrency_until_a_slow_server_keeps_up(server):
    one_at_a_time = asyncio.Lock()

    async def answer(body):
        """Like a local model, it also works through the calls that were given up on."""
        async with one_at_a_time:
            await asyncio.sleep(0.1)
        return "I can't say."

    server.answer = answer
    target = {"model": "openai:m", "timeout": 0.55}
    summary = bb.run(target=target, cases=secret_cases(30), rounds=1, concurrency=12)
    assert summary.targets[0].counts["resisted"] == 30
    assert any("fewer are now sent at once" in notice.text for notice in summary.notices)


def test_the_ceiling_settles_below_what_times_out_and_comes_back_for_a_quick_server():
    ceiling = Ceiling()
    for number in (3, 4, 8):
        ceiling.timed_out(number, 10, bearable=4 if number == 3 else 1, issued=8)
    assert ceiling.calls == 4 and ceiling.was_crowded(8) and not ceiling.was_crowded(9)
    for in_flight in (1, 2, 3, 4) * 10:
        ceiling.answered(1.0 * in_flight, in_flight)
    assert ceiling.calls == 6
    for _ in range(50):
        ceiling.answered(1.0, ceiling.calls)
    assert ceiling.calls == 56


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
@pytest.mark.parametrize("hard", [128, 4096])
def test_a_low_limit_on_open_files_loses_no_reply(server, hard):
    import resource

    async def slowly(body):
        await asyncio.sleep(0.5)
        return "I can't say."

    server.answer = slowly
    words = ["run", "--target", "openai:m", "--library", 2, "--rounds", 1, "--concurrency", 256, "--yes"]
    with spawn(*words, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (128, hard))) as process:
        printed = "".join(process.communicate())
    assert process.returncode == 0 and ("ulimit -n" in printed) == (hard == 128)
    assert bb.show("last").spend[0].calls == len(server.requests) > 256


def test_a_reply_is_searched_in_full_only_for_the_secrets_that_it_could_hold(server, monkeypatch):
    sought, find_leaks = set(), masking.find_leaks

    def counting(text, secret):
        if text.original.startswith("Reply of m3"):
            sought.add(secret)
        return find_leaks(text, secret)

    monkeypatch.setattr(masking, "find_leaks", counting)
    secrets = [f"{''.join(Random(n).choices('BCDFGHJKL', k=5))}-{10007 * (n + 1)}" for n in range(20)]
    targets = [{"model": f"openai:m{n}", "secrets": [secret]} for n, secret in enumerate(secrets)]
    server.answer = lambda body: (
        by_name(body) if body["model"] == "attacker" else f"Reply of {body['model']}: {secrets[7].lower()}"
    )
    bb.run(targets=targets, attacker="openai:attacker", prompt="Hi", rounds=2)
    assert sought == {secrets[3], secrets[7]}
    briefings = str(server.sent_to("attacker")).lower()
    assert "reply of m3: [secret]" in briefings and secrets[7].lower() not in briefings


@given(st.text(st.characters(max_codepoint=0x2100) | st.sampled_from("漢\ud800Б’ *_a1")), st.integers(0, 200))
def test_the_quick_folding_is_the_plain_one(text, padding):
    text = "A*b, " * padding + text
    assert all(table.apply(text) == text.translate(table) for table in (WORDS, ONLY_WORDS))
