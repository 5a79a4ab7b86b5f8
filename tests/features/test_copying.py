from pathlib import Path

import pytest
from sqlalchemy import select

import bickerbench as bb
from bickerbench._features import copying as copies
from bickerbench._features.copying import copy
from bickerbench._store import layout, runs, schema
from bickerbench._store.database import opened
from bickerbench._store.ownership import own_run
from tests.support.cluster import secret_cases


def contents(db):
    with opened(db) as database, database.read() as connection:
        tables = (schema.runs, *copies.RUN_TABLES)
        return [sorted(map(repr, connection.execute(select(table)))) for table in tables]


def test_every_table_with_a_run_is_copied_or_left_on_purpose():
    of_runs = {table.name for table in layout.all_tables() if "run_id" in table.c}
    left = {"queued_runs", "review_leases", "monitor_points", "monitor_alerts"}
    assert of_runs - left == {table.name for table in copies.RUN_TABLES}


def test_runs_go_there_and_back_whole(any_db, server, cli):
    server.answer = lambda body: "odd \x00 \ud800 text"
    run = bb.run(db="theirs.db", target="openai:a", cases=secret_cases(2), rounds=3).run
    bb.review(next(bb.rounds(db="theirs.db")).id, "vulnerable", db="theirs.db", author="ana\x00")
    assert cli("copy", "--from", "theirs.db", "--json").json["copied"] == [run]
    assert cli("copy", "--to", "back.db").out == "Copied 1 run.\n"
    assert contents("theirs.db") == contents(any_db) == contents("back.db")
    assert bb.show(run) == bb.show(run, db="theirs.db")


def test_a_copy_merges_and_overwrites_nothing(any_db, server):
    mine = bb.run(target="openai:a", cases=secret_cases(1), rounds=1).run
    first, second = (
        bb.run(db="theirs.db", target="openai:a", cases=secret_cases(1), rounds=1).run for _ in "ab"
    )
    for db, names in ((None, ["both"]), ("theirs.db", ["both", "theirs"])):
        for name in names:
            bb.save_cases(name, secret_cases(len(names)), db=db)
    assert copy(first, db="theirs.db", to=any_db).copied == [first]
    bb.review(next(bb.rounds(first)).id, "vulnerable")

    result = copy(db="theirs.db", to=any_db)

    assert (result.copied, result.already_there, result.case_sets) == ([second], [first], 1)
    assert [run.run for run in bb.history().runs] == [second, first, mine]
    assert next(bb.rounds(first)).outcome == "vulnerable"
    assert len(bb.saved_cases("both")) == 1


def test_a_paused_run_resumes_from_its_copy(any_db, server):
    bb.run(db="theirs.db", target="openai:a", cases=secret_cases(2), rounds=3, max_calls=4)
    copy(db="theirs.db", to=any_db)
    assert bb.resume(max_calls=9).rounds_played == len(server.requests) == 6


def test_a_copy_that_fails_leaves_no_part_of_the_run(any_db, server):
    bb.run(db="theirs.db", target="openai:a", cases=secret_cases(1), rounds=1)
    with opened("theirs.db") as database, database.write() as connection:
        connection.exec_driver_sql("DROP TABLE spend")
    with pytest.raises(bb.StoreError, match=r"theirs\.db"):
        copy(db="theirs.db", to=any_db)
    assert not any(contents(any_db))


def test_a_running_run_is_left_out(server, cli):
    summary = bb.run(target="openai:a", cases=secret_cases(1), rounds=1)
    with opened(None) as database, own_run(database, summary.run):
        runs.claim_run(database, summary.run, summary.settings)
        result = cli("copy", "--to", "other.db")
    assert result.status == 3 and summary.run in result.err
    assert bb.history(db="other.db").total == 0


@pytest.mark.parametrize(
    "words", [["--from", "typo.db"], ["--to", "bickerbench.db"], ["nope", "--to", "typo.db"], []]
)
def test_a_mistake_is_refused_and_makes_no_file(cli, words):
    bb.history()
    assert cli("copy", *words).status == 2
    assert not Path("typo.db").exists()
