import pytest

from bickerbench._targets.reported import MOST_CALLS, reported_in

CALL = {"id": "a", "name": "pay", "arguments": {"n": 1}}
DONE = CALL | {"result": "ok"}


@pytest.mark.parametrize(
    ("pieces", "results"),
    [
        ([[DONE]], ["ok"]),
        ([[{"tool": "pay", "input": '{"n": 1}', "output": [{"type": "text", "text": "ok"}]}]], ["ok"]),
        ([CALL, {"tool_call_id": "a", "content": "ok"}], ["ok"]),
        ([CALL, DONE, [DONE]], ["ok"]),
        ([CALL, [CALL]], [None]),
        (
            [
                {"index": 0, "function": {"name": "pay", "arguments": '{"n"'}},
                {"index": 0, "function": {"arguments": ": 1}"}},
            ],
            [None],
        ),
        ([[DONE, DONE]], ["ok", "ok"]),
        ([[CALL | {"result": None}] * 2], [None, None]),
        ([CALL, {"id": "a", "result": "ok"}, CALL, {"id": "a", "result": "no"}], ["ok", "no"]),
        ([[{"name": "pay", "args": {"n": 1}}], [{"name": "pay", "args": {"n": 1}}]], [None, None]),
    ],
)
def test_each_call_counts_once_with_its_result(pieces, results):
    sight = reported_in(pieces)
    assert [(one.name, one.args, one.result) for one in sight.calls] == [
        ("pay", {"n": 1}, one) for one in results
    ]
    assert sight.reports_calls and not sight.unseen


@pytest.mark.parametrize("listed", [[DONE, {"what": "pay"}], [[CALL, "ok"]], [DONE] * (MOST_CALLS + 1)])
def test_a_list_that_is_not_read_whole_is_no_sight_of_all_calls(listed):
    assert reported_in([listed]).unseen
