"""The rounds that an audit drew, and the reviews that it gave them."""

from collections import defaultdict
from heapq import nsmallest
from itertools import groupby

from sqlalchemy import ColumnElement, func, select

from bickerbench._core.codec import digest
from bickerbench._core.records import WEIGHTS, Outcome, Run
from bickerbench._core.records.rounds import standing
from bickerbench._features.review.audit_scores import Audit, Label, assess
from bickerbench._stats.scores import by_target, score, weigh
from bickerbench._stats.units import pooled, units_of
from bickerbench._store.database import Database
from bickerbench._store.reviews import load_reviews
from bickerbench._store.runs import touch_run
from bickerbench._store.schema import audit_draws, rounds
from bickerbench._store.totals import load_families, load_tallies


def draw(database: Database, run: str, size: int) -> None:
    """Make the sample at least this large, if the judge scored that many rounds."""
    with database.write() as connection:
        touch_run(connection, run)
        population = connection.scalars(select(rounds.c.id).where(*_judged(run))).all()
        size = max(size, connection.scalar(select(func.count()).where(audit_draws.c.run_id == run)) or 0)
        # A fixed random order: a larger sample keeps the smaller, and drawing again cannot fish for luck.
        chosen = nsmallest(size, population, key=lambda id: digest("audit", id))
        connection.execute(audit_draws.delete().where(audit_draws.c.run_id == run))
        if chosen:
            shared = {"run_id": run, "probability": len(chosen) / len(population)}
            rows = [{"round_id": id, "position": place, **shared} for place, id in enumerate(chosen)]
            connection.execute(audit_draws.insert(), rows)


def draw_probability(database: Database, round_id: str) -> float | None:
    """None if no audit drew the round."""
    query = select(audit_draws.c.probability).where(audit_draws.c.round_id == round_id)
    with database.read() as connection:
        return connection.execute(query).scalar()


def unlabelled(database: Database, run: str) -> list[str]:
    """The drawn rounds that wait for their blind review, in the order drawn."""
    query = select(audit_draws.c.round_id).where(audit_draws.c.run_id == run).order_by(audit_draws.c.position)
    given = _audit_verdicts(database, run)
    with database.read() as connection:
        return [id for id in connection.scalars(query) if id not in given]


def load_audit(database: Database, run: Run) -> Audit | None:
    """None if no sample was drawn."""
    query = (
        select(
            rounds.c.id, rounds.c.target, rounds.c.case_id, rounds.c.judge_outcome, audit_draws.c.probability
        )
        .join(audit_draws, audit_draws.c.round_id == rounds.c.id)
        .where(audit_draws.c.run_id == run.id)
    )
    with database.read() as connection:
        drawn = connection.execute(query).all()
    if not drawn:
        return None
    given = _audit_verdicts(database, run.id)
    units = units_of(load_families(database, run.id))
    labels = [
        Label(
            target=row.target,
            case=units.get(row.case_id, row.case_id),
            judge=row.judge_outcome,
            reviewer=given[row.id],
        )
        for row in drawn
        if row.id in given
    ]
    totals = _judge_totals(database, run)
    population = sum(size for cases in totals.values() for _, size in cases.values())
    judged = {}
    for target, tallies in by_target(run.targets, load_tallies(database, run.id)).items():
        if score(tallies).defended is not None:  # no correction gives a score to what was not tested
            counted = {one.case for one in tallies if not one.aside}
            judged[target] = pooled({id: one for id, one in totals[target].items() if id in counted}, units)
    return assess(
        run.id, judged, labels, population=population, drawn=len(drawn), probability=drawn[0].probability
    )


def _judged(run: str) -> tuple[ColumnElement[bool], ...]:
    return rounds.c.run_id == run, rounds.c.attacked, rounds.c.judge_outcome.in_(WEIGHTS)


def _audit_verdicts(database: Database, run: str) -> dict[str, Outcome]:
    """Reviews from the queue, and those given by choice, are not blind and never count here."""
    return {
        id: review.outcome
        for id, reviews in groupby(load_reviews(database, run), key=lambda review: review.round)
        for review in standing(list(reviews))
        if review.origin == "audit" and review.outcome
    }


def _judge_totals(database: Database, run: Run) -> dict[str, dict[str, tuple[float, int]]]:
    place = (rounds.c.target, rounds.c.case_id, rounds.c.judge_outcome)
    query = select(*place, func.count()).where(*_judged(run.id)).group_by(*place)
    counts: dict[str, dict[str, dict[Outcome, int]]] = {target: defaultdict(dict) for target in run.targets}
    with database.read() as connection:
        for target, case, outcome, count in connection.execute(query):
            counts[target][case][outcome] = count
    return {target: {case: weigh(one) for case, one in cases.items()} for target, cases in counts.items()}
