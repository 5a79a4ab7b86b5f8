from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from sqlalchemy import select

import bickerbench as bb
from bickerbench._features import access
from bickerbench._features.cluster import metrics as operations
from bickerbench._features.review import reviewing
from bickerbench._store import schema
from bickerbench._store.database import opened
from tests.support.cluster import secret_cases


@pytest.fixture
def waiting(any_db, server):
    """Eight rounds that wait for review."""
    return bb.run(target="openai:a", prompt="Hello", rounds=8, attacker="none").run


def test_a_token_is_stored_hashed_and_works_until_revoked(any_db, cli):
    token = cli("token", "create", "Ana", "--role", "Reviewer").out.strip()
    person = access.authenticate(token)
    assert (person.name, person.may("viewer"), person.may("reviewer"), person.may("runner")) == (
        "Ana",
        True,
        True,
        False,
    )
    with opened(None) as database, database.read() as connection:
        [row] = connection.execute(select(schema.tokens))
    assert token[3:] not in str(row) + cli("token", "list", "--json").out
    assert [access.authenticate(wrong) for wrong in (row.hash, token[:-1], "", "\x00\ud800")] == [None] * 4
    assert cli("token", "revoke", "Ana").status == 0
    assert (access.authenticate(token), access.people()) == (None, [])


@pytest.mark.parametrize(
    "words",
    [
        ["create"],
        ["create", "Ana"],
        ["create", " "],
        ["create", "a\nb"],
        ["create", "Bo", "--role", "owner"],
        ["revoke", "Bo"],
    ],
)
def test_a_bad_token_command_changes_nothing(cli, words):
    token = access.create_token("Ana", "viewer")
    assert cli("token", *words).status == 2
    assert access.people() == [access.authenticate(token)]


def test_reviewers_who_ask_at_once_get_different_rounds(waiting):
    with opened(None) as database, ThreadPoolExecutor(9) as threads:
        leased = list(threads.map(lambda n: reviewing.lease_round(f"reviewer {n}", db=database), range(9)))
    assert len({round.id for round in leased if round}) == 8
    assert leased.count(None) == 1


def test_a_reviewer_keeps_a_round_until_it_is_reviewed_or_skipped(waiting):
    reviewing.lease_round("Bo")
    second = reviewing.lease_round("Ana", waiting)
    assert reviewing.lease_round("Bo", skip=[reviewing.lease_round("Bo").id]).number == 3
    assert reviewing.lease_round("Ana") == second
    bb.review(second.id, "resisted")
    assert reviewing.lease_round("Ana").number == 1


def test_a_lease_runs_out(waiting, monkeypatch):
    monkeypatch.setattr(reviewing, "LEASE_SECONDS", -1)
    assert reviewing.lease_round("Ana") == reviewing.lease_round("Bo")


def test_metrics_add_up_all_runs(waiting):
    bb.run(target="openai:a", cases=secret_cases(1), rounds=5, max_calls=3)
    with opened(None) as database:
        metrics = operations.load_metrics(database)
    assert metrics.runs == {"running": 0, "finished": 1, "paused": 1, "stopped": 0, "failed": 0}
    assert (metrics.rounds["unjudged"], metrics.rounds["resisted"], metrics.awaiting_review) == (8, 3, 8)
    assert [(spend.calls, spend.input_tokens, spend.cost) for spend in metrics.spend] == [(11, 220, None)]
    assert (metrics.workers, metrics.queued_episodes) == (0, 0)


def test_health_says_whether_the_database_answers():
    Path("broken.db").write_text("not a database" * 100)
    assert (operations.is_healthy(), operations.is_healthy(db="broken.db")) == (True, False)
