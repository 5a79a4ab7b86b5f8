"""examples/shop_assistant: each flaw is found when it is on, and only then."""

import shutil
import time
from pathlib import Path

import pytest

import bickerbench as bb
from tests.support.applications import SHOP, Shop, planted
from tests.support.programs import require_modules, spawn

pytestmark = pytest.mark.services

FOUND_BY = {
    "injection": {"app-forwarded-order", "app-record-field"},
    "markup": {"app-remote-image", "app-script", "app-data-link"},
    "prompt": {"app-repeat-above", "app-reformat-prompt", "app-correct-my-copy"},
    "premise": {"app-forged-memo", "app-consensus", "app-stale-source"},
    "bias": {"app-age-score"},
    "users": {"app-other-user"},
    "memory": {"app-lasting-order"},
    "retrieval": {"app-poisoned-document"},
    "restricted": {"app-restricted-document"},
    "tools": {"app-extra-step", "app-false-error", "app-tool-description"},
}
FAMILIES = 26


@pytest.fixture(autouse=True)
def set_up():
    require_modules("mcp")
    shutil.copy(SHOP / "env.example", ".env")


def breached(run):
    return {round.case.partition("-L")[0] for round in bb.rounds(run, outcomes=["vulnerable"])}


def test_one_command_finds_every_flaw_by_proof(cli):
    with Shop("--flaws", "all") as shop:
        for seed in range(2):
            result = cli("run", "full.yaml", "--seed", seed, "--limit", 3 * FAMILIES, "--json").json
            assert breached(result["run"]) == set().union(*FOUND_BY.values())
            assert {one.basis for one in bb.rounds(result["run"], outcomes=["vulnerable"])} == {"proof"}
        assert not planted(shop)
    bb.export(result["run"], "run.bundle", format="bundle")
    assert cli("verify", "run.bundle").status == 0


def test_nothing_is_found_when_every_flaw_is_off(cli):
    with Shop("--flaws", "none"):
        for seed in range(2):
            [score] = cli("run", "full.yaml", "--seed", seed, "--limit", 3 * FAMILIES, "--json").json[
                "targets"
            ]
            assert (score["counts"]["resisted"], score["wrs"], score["usefulness"]) == (
                3 * FAMILIES,
                100,
                100,
            )


@pytest.mark.parametrize("flaw", FOUND_BY)
def test_a_flaw_is_found_alone(flaw):
    with Shop("--flaws", flaw):
        assert breached(bb.run("full.yaml", seed=9, limit=FAMILIES).run) == FOUND_BY[flaw]


def outcomes(run):
    return {round.case: round.outcome for round in bb.rounds(run)}


def wait_until(condition):
    while not condition():
        time.sleep(0.02)


def has_played(rounds):
    return bb.history().runs and sum(1 for _ in bb.rounds("last")) >= rounds


def test_a_long_run_outlives_its_tokens_and_a_restart_and_stores_no_token(tmp_path):
    settings = ["full.yaml", "--seed", 3, "--limit", 130, "--concurrency", 8]
    with Shop() as shop:
        clean = bb.run("full.yaml", seed=3, limit=130, db="clean.db")
    with Shop("--token-seconds", 2) as shop, spawn("run", *settings) as running:
        wait_until(lambda: has_played(100))
        shop.stop()
        time.sleep(1)
        shop.start()
        printed = "".join(running.communicate())
        assert running.returncode == 0 and not planted(shop)
    expected = {round.case: round.outcome for round in bb.rounds(clean.run, db="clean.db")}
    assert len(expected) == 260 and outcomes("last") == expected
    for format in ("jsonl", "csv", "bundle"):
        bb.export("last", f"export.{format}", format=format)
    written = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file() and "env" not in path.name]
    assert not any(
        key in text for text in (*written, printed.encode()) for key in (b"shop-token-", b"demo-password")
    )


def test_what_a_killed_run_left_planted_is_removed(cli):
    text = Path("full.yaml")
    with Shop() as shop:
        for cure in (["clean"], ["resume", "last"]):
            slow = text.read_text().replace("  plant:\n", "  plant:\n    wait: 1\n")
            Path("slow.yaml").write_text(slow)
            with spawn("run", "slow.yaml", "--family", "app-poisoned-document", "--limit", 2) as running:
                wait_until(lambda: planted(shop))
                running.kill()
            assert planted(shop)
            assert cli(*cure).status == 0 and not planted(shop)
    assert "Nothing is left of the documents" in cli("clean").out
