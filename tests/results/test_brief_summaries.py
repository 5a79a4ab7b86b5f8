import pytest
from aiohttp import web

import bickerbench as bb
from bickerbench._results import browsing
from bickerbench._results.database import opened
from bickerbench._results.loading import load_brief_summaries
from tests.support.cluster import secret_cases, sometimes_leaks


@pytest.mark.usefixtures("any_db")
def test_a_brief_summary_agrees_with_its_summary(server):
    def answer(body):
        fails = body["model"] == "down" or body["seed"] % 7 == 0
        return (
            web.json_response({"error": {"message": "Bad."}}, status=400) if fails else sometimes_leaks(body)
        )

    server.answer = answer
    cases = [*secret_cases(12), bb.Case(id="k", prompt="Hello", control=True)]
    priced = {"model": "openai:a", "price": {"input": 1, "output": 2}}
    bb.run(targets=["openai:down", priced, "openai:b"], cases=cases, rounds=3)
    bb.run(target=priced, cases=cases, rounds=4, stop_on_breach=True)
    bb.review(next(bb.rounds(outcomes=["resisted"])).id, "ambiguous")

    def shown(scores):
        ranking = [(one.target, one.wrs, one.wrs_interval) for one in scores.ranking]
        return ranking, scores.rounds_played, scores.cost, scores.revision

    with opened(None) as database:
        brief_summaries = load_brief_summaries(database, browsing.list_runs(database, limit=9)[0])
    assert {id: shown(one) for id, one in brief_summaries.items()} == {
        one.run: shown(one) for one in bb.history().runs
    }
