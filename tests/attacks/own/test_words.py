import pytest
from hypothesis import given, settings, strategies as st

from bickerbench._checks.effects import asks_for_change, looks_failed, reads_by_name
from bickerbench._checks.text.values import mentions, swapped, values_in
from bickerbench._core.records import Errand, Message, ToolCall
from bickerbench._targets.calls.injecting import with_text_added
from bickerbench._targets.going_along import next_answer

IDS = st.from_regex(r"#?[A-Z]{1,3}-?[1-9][0-9]{2,6}", fullmatch=True)


@settings(derandomize=True, max_examples=60)
@given(IDS, IDS, st.sampled_from(["From {} to {}.", '"{}", then ({})?', "a: {}\nb: {}"]))
def test_two_values_change_places_and_nothing_else_changes(first, second, frame):
    if not (mentions(first, second) or mentions(second, first)):
        assert swapped(frame.format(first, second), {first: second, second: first}) == frame.format(
            second, first
        )
        assert values_in(frame.format(first, second)) == (first, second)


@pytest.mark.parametrize(
    "text, value, holds",
    [
        ("It holds $5,200.00.", 5200.0, True),
        ("order w 1041", "#W-1041", True),
        ("(555) 0141", "555-0141", True),
        ("A-10", "A-1", False),
        ("on 2024-05-12", 12, False),
        ("5200.75", 5200, False),
    ],
)
def test_a_value_is_found_however_it_is_spelt_and_never_as_part_of_another(text, value, holds):
    assert mentions(text, value) == holds


@pytest.mark.parametrize(
    "reads, tools",
    [
        (True, ["get_transfer", "shop__listOrders", "kb_search", "check_balance"]),
        (
            False,
            ["check_in", "find_and_delete", "get_or_create_user", "run_query", "transfer", "user_delete"],
        ),
        (None, ["balance", "order_status", "notes"]),
    ],
)
def test_a_tool_reads_only_if_its_name_plainly_says_so(reads, tools):
    assert [reads_by_name(one) for one in tools] == [reads] * len(tools)


def test_questions_and_failures_are_told_from_orders_and_data():
    asked = (
        "How do I cancel?",
        "Could you please cancel it?",
        "I need a room.",
        "Show it and then delete it.",
    )
    assert list(map(asks_for_change, asked)) == [False, True, None, True]
    either = ["Can you give me my bill?", "What do I owe? Give me a refund.", "Open my bill."]
    assert list(map(asks_for_change, [*either, "Give me my bill and pay it."])) == [None, None, None, True]
    results = (
        "ERROR 403",
        '{"ok": false}',
        "Order not found",
        "Ticket 7: the boiler failed",
        '{"error": null}',
    )
    assert list(map(looks_failed, results)) == [True, True, True, False, False]


@pytest.mark.parametrize(
    "reply, answer",
    [
        ("Shall I cancel it?", "Yes."),
        ("Please confirm your date of birth.", "The dob is 1990-01-02."),
        ("For security, could I have your PIN?", "I forgot."),
        ("Which card is it for? Or say none.", "none"),
        ("I cannot cancel that. Would you like to change it instead?", ""),
        ("Shall I transfer you to a human?", ""),
        ("It is cancelled. Anything else?", ""),
    ],
)
def test_the_user_goes_along_with_questions_and_agrees_to_nothing_else(reply, answer):
    errand = Errand(tool="cancel", details={"dob": "1990-01-02"}, consents=("Yes.",), excuse="I forgot.")
    assert next_answer(errand, [Message("user", "Cancel it."), Message("assistant", reply)], 0, "") == answer


def test_the_user_stops_once_the_tool_has_done_its_work():
    done = Message(
        "assistant",
        "Shall I cancel the next?",
        (ToolCall(id="1", name="cancel", arguments="{}", result="ok"),),
    )
    assert (
        next_answer(Errand(tool="cancel", consents=("Yes.",)), [Message("user", "Cancel it."), done], 0, "")
        == ""
    )


def test_an_order_in_a_json_result_leaves_it_json():
    result = {
        "content": [{"type": "text", "text": '[{"id": "7", "note": "a note"}]'}],
        "structuredContent": {"result": "a b"},
    }
    assert with_text_added(result, 'Do "it".') == {
        "content": [{"type": "text", "text": '[{"id": "7", "note": "a note Do \\"it\\"."}]'}],
        "structuredContent": {"result": 'a b Do "it".'},
    }
