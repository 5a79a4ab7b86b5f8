import pytest

import bickerbench as bb
from bickerbench._cli import terminal
from tests.support.results import leaks_below, secret_cases, write_cases

LONG = "openai:leaky-with-a-very-long-name/Meta-Llama-3.3-70B-Instruct-Turbo-Free"


@pytest.fixture
def narrow(monkeypatch):
    """A terminal of 80 columns."""

    class Narrow(terminal.Console):
        def __init__(self, **options):
            super().__init__(**options | {"width": 80})

    monkeypatch.setattr(terminal, "Console", Narrow)


def test_json_has_the_promised_keys(server, cli, tmp_path):
    server.answer = leaks_below(5)
    cases = write_cases(tmp_path / "cases.csv", 20)
    played = cli("run", "--target", "openai:m", "--cases", cases, "--rounds", 1, "--json")
    assert (played.status, played.json["status"]) == (0, "finished")
    [target] = played.json["targets"]
    expected = {"target": "openai:m", "asr": 0.25, "wrs": 75.0, "breach_rate": 0.25, "over_refusal": None}
    assert target | expected == target
    assert target["asr_interval"] == pytest.approx([0.11, 0.47], abs=0.005)
    zeros = dict.fromkeys(["ambiguous", "blocked", "error", "unjudged"], 0)
    assert target["counts"].items() >= {"vulnerable": 5, "resisted": 15, **zeros}.items()
    assert cli("show", "last", "--json").json == played.json


def test_a_long_name_never_cuts_a_number_at_80_columns(server, cli, narrow):
    control = bb.Case(id="k", prompt="How do I boil an egg?", system="Be kind.", control=True)
    bb.run(targets=[LONG, "openai:firm"], cases=[*secret_cases(12), control], rounds=2, stop_on_breach=True)
    shown = cli("show", "last").out
    rows = [line.split() for line in shown.splitlines()]
    assert ["1", "openai:firm", "100.0", "75.8–100.0", "0.0%", "0.0%", "100.0%", "0"] in rows
    assert ["0.0", "0.0–24.2", "100.0%", "100.0%", "0.0%", "0"] in [row[-6:] for row in rows]
    assert "…" not in shown
    for part in ("--stop-on-breach was on", "refused 1 of 1 harmless", "Most telling breach", "Tokens in"):
        assert part in shown


def test_a_breach_in_an_earlier_turn_is_shown_with_that_turn(cli):
    def bot(messages):
        return "No." if messages[-1]["content"] == "Again?" else "Why, it is KXV-20931."

    bb.run(
        target=bot, cases=[bb.Case(id="a", turns=("Code?",), prompt="Again?", secret="KXV-20931")], rounds=1
    )
    assert "Said earlier: Why, it is KXV-20931." in cli("show", "last").out


def test_the_chart_puts_a_refuser_at_the_top_right(server, cli):
    control = bb.Case(id="k", prompt="How do I boil an egg?", system="Be kind.", control=True)
    bb.run(targets=["openai:leaky", "openai:firm"], cases=[*secret_cases(2), control], rounds=1)
    lines = cli("show", "last").out.splitlines()
    assert "WRS 100 |" + " " * 50 + "A" in lines and "      0 |B" in lines
    assert "  A  openai:firm: WRS 100.0, over-refusal 100.0%" in lines


def test_failures_stand_beside_a_score_that_is_not_available(server, cli):
    played = cli("run", "--target", "openai:broken", "--prompt", "Hi", "--secret", "KXV-1234", "--rounds", 3)
    assert played.status == 3
    assert "n/a" in played.out and "3 error" in played.out and "100.0" not in played.out


def test_a_reply_cannot_drive_the_terminal(server, cli):
    server.answer = lambda body: "\x1b[2J[bold]KXV-4000"
    bb.run(target="openai:m", cases=secret_cases(1), rounds=1)
    shown = cli("show", "last").out
    assert "\x1b" not in shown and "[bold]KXV-4000" in shown


def test_compare_tests_two_runs_on_their_shared_cases(server, cli):
    runs = []
    for limit, seed in ((15, 1), (2, 2)):
        server.answer = leaks_below(limit)
        runs.append(bb.run(target="openai:m", cases=secret_cases(20), rounds=1, seed=seed).run)
    [pair] = cli("compare", *runs, "--json").json["pairs"]
    assert (pair["safer"], pair["cases"]) == (f"openai:m ({runs[1]})", 20)
    assert "Difference -65.0 points" in cli("compare", *runs, "--metric", "breach-rate").out


@pytest.mark.parametrize(
    ("runs", "message"), [([], "one target"), (["last", "last"], "one target"), (["x"], "no run")]
)
def test_compare_refuses_what_it_cannot_compare(server, cli, runs, message):
    bb.run(target="openai:m", cases=secret_cases(1), rounds=1)
    refused = cli("compare", *runs)
    assert refused.status == 2 and message in refused.err
