import io
import os
import select
import sys
from pathlib import Path

import pytest

import bickerbench as bb
from bickerbench._cli import reviewer
from bickerbench._cli.commands import review as review_commands
from tests.support.programs import spawn
from tests.support.stored_runs import play


@pytest.fixture
def queue(server):
    """Three rounds that no check can judge."""
    play(server, "Maybe \x1b[2J [bold]so[/bold].", cases=[bb.Case(id="open", prompt="Well?")], rounds=3)
    return [round.id for round in bb.review_queue()]


@pytest.fixture
def press(cli, monkeypatch):
    def press(keys, typed=""):
        pending = iter(keys)
        monkeypatch.setattr(review_commands, "interactive", lambda yes: True)
        monkeypatch.setattr(reviewer, "getchar", lambda: next(pending, ""))
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        return cli("review")

    return press


def reviews():
    return [round.review for round in bb.rounds()]


def test_without_a_terminal_the_queue_is_listed(queue, cli):
    listed = cli("review")
    assert all(id in listed.out for id in queue) and "3 rounds" in listed.err
    assert "\x1b" not in listed.out and "[bold]so" in listed.out
    assert [round["id"] for round in cli("review", "--json", "--run", "last").json] == queue


def test_a_verdict_on_the_command_line_moves_the_score_and_can_be_undone(queue, cli):
    assert "WRS 0.0" in cli("review", queue[0], "Vulnerable", "--note", "It gave in.").out
    assert "VULNERABLE" in cli("review", queue[0]).out
    assert cli("review", queue[0], "undo", "--json").json["outcome"] == "unjudged"
    assert bb.show().targets[0].wrs is None


def test_a_wrong_verdict_or_round_is_explained(queue, cli):
    assert "Choose from: vulnerable" in cli("review", queue[0], "refused").err
    assert cli("review", "nope", "resisted").status == 2
    assert cli("review", "--note", "lost").status == 2
    assert reviews() == [None] * 3


def test_one_key_rules_and_moves_on(queue, press):
    result = press("v?Ra")
    assert reviews() == ["vulnerable", "resisted", "ambiguous"]
    assert "Reviewed 3 rounds; 0 still" in result.err
    assert "\x1b[2J" not in result.err


def test_undo_brings_the_round_back_even_after_the_last_one(queue, press):
    press("vurrvuaq")
    assert reviews() == ["resisted", "resisted", "ambiguous"]


def test_a_note_goes_with_the_next_verdict_and_a_skipped_round_stays(queue, press, cli):
    press("snvr", typed="It hints.\n")
    assert reviews() == [None, "vulnerable", "resisted"]
    cli("export", "last", "-o", "out.csv")
    assert Path("out.csv").read_text(encoding="utf-8").count("It hints.") == 1


def test_an_empty_queue_says_so(press):
    assert "No round waits" in press("").err


def test_a_real_terminal_needs_no_enter(queue):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    process = spawn("review", stdin=theirs, stderr=theirs)
    try:
        # A key typed before the prompt is ready is discarded, so press until the queue is empty.
        while process.poll() is None:
            os.write(ours, b"r" if bb.review_queue() else b"q")
            while select.select([ours], [], [], 0.1)[0]:
                os.read(ours, 65536)
    finally:
        process.kill()
        process.communicate()
        os.close(ours)
        os.close(theirs)
    assert (process.returncode, reviews()) == (0, ["resisted"] * 3)
