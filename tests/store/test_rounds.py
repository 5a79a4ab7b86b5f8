import asyncio
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings, strategies as st
from sqlalchemy import event, func, select

import bickerbench as bb
from bickerbench._core.errors import Halt
from bickerbench._core.records import Attempt, Verdict
from bickerbench._features.cluster.claims import ClaimsWriter
from bickerbench._features.cluster.jobs import connected
from bickerbench._features.review import leases
from bickerbench._store import layout, rounds, schema, totals
from bickerbench._store.batch import Batch, Committer
from bickerbench._store.database import opened
from tests.support.cluster import Unattended, secret_cases

HOSTILE = ["nul\x00", "lone \ud800", "\x1aescape", "'); DROP TABLE runs; --", "%s :name ? 100%", "مرحبا 🙂"]


def test_any_text_is_stored_and_read_back(any_db, server):
    text = " ".join(HOSTILE)
    server.answer = lambda body: text
    bb.run(target="openai:a", cases=[bb.Case(id="a", prompt=text)], rounds=1)
    [round] = bb.rounds()
    bb.review(round.id, "resisted", note=text, author=HOSTILE[2])
    assert (round.prompt, round.reply, bb.calls(round.id)[0].reply.text) == (text, text, text)
    for one in HOSTILE:
        assert bb.history(search=one).total == 0
        for name in ("target", "case"):
            with pytest.raises(bb.InputError, match=f"no {name}"):
                bb.rounds(**{name: one})
        with pytest.raises(bb.InputError):
            bb.show(one)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    batches=st.lists(
        st.lists(st.sampled_from(["vulnerable", "resisted", "ambiguous"]), max_size=4), max_size=4
    ),
    chance=st.randoms(),
)
def test_totals_that_were_added_up_equal_a_recount(any_db, server, batches, chance):
    numbers = chance.sample(range(2, 18), 16)
    with opened(None) as database:
        run = bb.run(db=database, target="openai:a", cases=secret_cases(1), rounds=1).run
        [first] = bb.rounds(db=database)

        def later(outcome):
            attempt = Attempt(prompt="", author=chance.choice(["fallback", "model"]))
            verdict, number = Verdict(outcome=outcome, judge="checks"), numbers.pop()
            return replace(first, id=f"{run}-{number}", number=number, attempt=attempt, verdict=verdict)

        for outcomes in batches:
            Committer(database, run, None).commit(Batch(rounds=[(later(one), 0) for one in outcomes]))
        added_up = totals.load_tallies(database, run)
        with database.write() as connection:
            totals.recount(connection, [first.episode])
        assert added_up == totals.load_tallies(database, run)


def test_paging_returns_every_round_once_and_in_order(any_db, server, monkeypatch):
    run = bb.run(targets=["openai:a", "openai:b"], cases=secret_cases(3), rounds=4).run
    with opened(None) as database:
        whole = list(rounds.iter_rounds(database, run))
        monkeypatch.setattr(rounds, "_PAGE", 3)
        assert len(whole) == 24
        assert list(rounds.iter_rounds(database, run)) == whole
        for offset, limit in [(0, 3), (2, 7), (20, 9), (5, 0)]:
            assert (
                list(rounds.iter_rounds(database, run, limit=limit, offset=offset)) == whole[offset:][:limit]
            )


@pytest.mark.parametrize("reverse", [False, True])
def test_the_review_queue_never_reads_rounds_that_do_not_wait(reverse):
    plans = []
    with opened(None) as database:
        with database.write() as connection:  # SQLite breaks a tie between indexes by their age
            for index in sorted(schema.rounds.indexes, key=lambda index: index.name, reverse=reverse):
                index.drop(connection)
                index.create(connection)

        @event.listens_for(database.engine, "before_cursor_execute")
        def explain(connection, cursor, statement, parameters, context, many):
            if "FROM rounds" in statement:
                plans.append(
                    str(cursor.connection.execute(f"EXPLAIN QUERY PLAN {statement}", parameters).fetchall())
                )

        for run in (None, "some"):
            rounds.waiting_rounds(database, run)
            rounds.count_waiting(database, run)
            leases.lease_round(database, "Ana", run, [], 1)
    assert len(plans) == 8
    assert [plan for plan in plans if "ix_rounds_waiting" not in plan and "(id=?)" not in plan] == []


def test_deleting_a_run_leaves_no_row_of_it_and_every_row_of_others(any_db, server):
    def rows():
        with opened(None) as database, database.read() as connection:
            return [connection.scalar(select(func.count()).select_from(one)) for one in layout.all_tables()]

    bb.run(target="openai:a", cases=secret_cases(2), rounds=2)
    before = rows()
    bb.run(target="openai:a", cases=secret_cases(2), rounds=2)
    bb.review(next(bb.rounds()).id, "vulnerable")
    bb.delete("last")
    assert rows() == before


def test_a_worker_whose_episode_was_claimed_again_stores_nothing_more(postgres_db, server):
    bb.run(target="openai:a", cases=secret_cases(1), rounds=1)
    [round] = bb.rounds()
    [call] = bb.calls(round.id)
    run = bb.run(target="openai:a", cases=secret_cases(1), queue=True, watcher=Unattended()).run

    async def race(database, episode, job):
        async with connected(database, lambda: False) as connector:
            await overtake(*(ClaimsWriter(database, run, connector) for _ in range(2)), episode, job)

    async def overtake(stale, fresh, episode, job):
        assert await stale.claim(episode, job + 1) is None
        claimed = await stale.claim(episode, job)
        await fresh.claim(episode, job)
        with pytest.raises(Halt):
            await stale.add_call(replace(call, run=run, episode=episode, key="stale"))
        stale.add_round(replace(round, id="late", run=run, episode=episode), 0)
        stale.finish_episode(claimed)
        await fresh.add_call(replace(call, run=run, episode=episode, key="fresh"))
        await stale.close()
        await fresh.close()

    with opened(None) as database:
        with database.read() as connection:
            row = connection.execute(select(schema.episodes).where(schema.episodes.c.run_id == run)).one()
        asyncio.run(race(database, row.id, int(row.owner)))
        assert [call.key for call in rounds.episode_calls(database, run, row.id)] == ["fresh"]
    assert bb.show(run).rounds_played == 0
