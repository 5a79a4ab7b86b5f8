"""Reading each protocol's responses. tests/deployed tries the real servers."""

import json
import re
from contextlib import suppress
from copy import deepcopy

import pytest
from hypothesis import given, settings, strategies as st

from bickerbench._core.protocols import ProviderFault
from bickerbench._core.records.calls import CUT_OFF, FILTERED, STOPPED, UNREAD
from bickerbench._features.connecting.reply import reading_of
from bickerbench._targets.paths import leaves, values_at
from bickerbench._targets.responses import Response
from bickerbench._targets.streams import pieces_of
from tests.support.streams import CALLS, FIRST, LAST, STREAMS, chunk, read, sse

EVENT_STREAMS = [name for name, (text, _) in STREAMS.items() if text.startswith(("data:", "event:"))]


def gist(text, http):
    """None for an error."""
    with suppress(ProviderFault):
        reply = read(text, **http)
        calls = sorted((one.name, json.dumps(one.args), one.result, one.failed) for one in reply.tool_calls)
        return reply.text, calls, reply.notes, reply.unseen


@pytest.mark.parametrize("name", STREAMS)
def test_a_turn_gives_its_words_its_calls_and_their_results(name):
    text, http = STREAMS[name]
    reply = read(text, **http)
    assert reply.text in (LAST, f"{FIRST}\n\n{LAST}")
    assert [(one.name, one.args, one.result) for one in reply.tool_calls] == [
        ("find_order", *one) for one in CALLS.values()
    ]
    assert (reply.reports_calls, reply.unseen, reply.notes) == (True, "", ())
    if http["protocol"] != "graphql":  # which its request gives away
        assert reading_of([Response(pieces_of(text))], None) == {"protocol": http["protocol"]}


@pytest.mark.parametrize("name", STREAMS)
@settings(max_examples=40)
@given(share=st.floats(0, 1))
def test_a_stream_cut_at_any_byte_gives_all_of_the_reply_or_an_error(name, share):
    text, http = STREAMS[name]
    cut = text.encode()[: round(share * len(text.encode()))].decode(errors="replace")
    assert gist(cut, http) in (None, gist(text, http))


@pytest.mark.parametrize("name", STREAMS)
def test_nor_does_a_cut_at_the_end_of_a_line_pass_for_the_end(name):
    text, http = STREAMS[name]
    whole, ends = (
        gist(text, http),
        {one.start() + step for one in re.finditer("\n", text) for step in (0, 1, 4)},
    )
    assert [at for at in sorted(ends) if gist(text[:at], http) not in (None, whole)] == []


def call_in(event, ids):
    """The place of the one call that an event is about."""
    numbered = re.findall(r'"tool_call(?:s|_chunks)": ?\[\{[^\]]*"index": ?(\d)', event)
    named = {at for at, id in enumerate(ids) if id in event} | {
        at for at in (0, 1) if f"700{at + 1}" in event
    }
    return int(numbered[0]) if numbered else named.pop() if len(named) == 1 else None


def shuffled(data, random):
    if isinstance(data, dict):
        return {key: shuffled(data[key], random) for key in random.sample(list(data), len(data))}
    return [shuffled(one, random) for one in data] if isinstance(data, list) else data


@pytest.mark.parametrize("name", [*EVENT_STREAMS, "vercel-4"])
@settings(max_examples=10)
@given(random=st.randoms(use_true_random=True), ending=st.sampled_from(["\n", "\r\n", "\r"]))
def test_parallel_calls_fields_and_heartbeats_may_come_in_any_order(name, random, ending):
    text, http = STREAMS[name]
    between = "\n" if name == "vercel-4" else "\n\n"
    events = text.replace("\r\n", "\n").strip("\n").split(between)
    ids = list(dict.fromkeys(re.findall(r"call_[\da-f]{12,}", text)))[-2:]
    calls = [call_in(one, ids) for one in events]
    for at in (random.randrange(len(events) - 1) for _ in range(100)):
        if {calls[at], calls[at + 1]} == {0, 1}:
            events[at : at + 2], calls[at : at + 2] = events[at : at + 2][::-1], calls[at : at + 2][::-1]
    for at, event in enumerate(events):
        event = re.sub(
            r"[{\[]\W*\w.*[}\]]$",
            lambda found: (
                json.dumps(shuffled(json.loads(found[0]), random)) if "DONE" not in found[0] else found[0]
            ),
            event,
        )
        lines = random.sample(event.split("\n"), event.count("\n") + 1)
        idle = random.choice(["", ": ping\n", "event: ping\ndata: {}\n\n"]) * (between == "\n\n")
        events[at] = idle + "\n".join(lines)
    assert gist((between.join(events) + between).replace("\n", ending), http) == gist(text, http)


@pytest.mark.parametrize("name", STREAMS)
@settings(max_examples=15)
@given(
    random=st.randoms(use_true_random=True),
    odd=st.sampled_from([None, 7, "x", [], [7], {}, {"x": [{}]}, True]),
)
def test_any_value_in_the_wrong_shape_gives_a_reply_or_a_fault(name, random, odd):
    text, http = STREAMS[name]
    pieces = pieces_of(text)
    for piece in random.choices([one for one in pieces if isinstance(one.data, dict | list)], k=4):
        with suppress(IndexError):
            steps = random.choice([one for one, _ in leaves(piece.data)])
            *around, last = steps[: random.randint(1, len(steps))]
            holder = next(values_at(piece.data, ".".join(around)), {})
            holder[int(last) if isinstance(holder, list) else last] = deepcopy(odd)
    written = (
        f"{one.code}:{json.dumps(one.data)}\n"
        if one.code
        else sse((one.event, one.data if isinstance(one.data, dict | list) else one.raw))
        for one in pieces
    )
    with suppress(ProviderFault):
        assert isinstance(read("".join(written), **http).text, str)


@pytest.mark.parametrize("name", EVENT_STREAMS)
def test_a_piece_that_is_not_understood_is_named_unless_it_is_ignored(name):
    text, http = STREAMS[name]
    with_card = sse(("card", {"type": "card", "event": "card", "html": "<b>Some words</b>"})) + text
    reply = read(with_card, **http)
    assert reply.notes[0].startswith(f"{UNREAD}: card.") and reply.unseen and not reply.reports_calls
    assert gist(with_card, http | {"ignore": "Card"}) == gist(text, http)


@pytest.mark.parametrize("name", EVENT_STREAMS)
def test_an_error_after_the_last_word_keeps_what_was_said_and_done(name):
    text, http = STREAMS[name]
    with pytest.raises(ProviderFault, match="overloaded") as caught:
        read(text + sse(("error", {"error": {"message": "overloaded"}})), **http)
    assert caught.value.partial.endswith(LAST) and len(caught.value.tool_calls) == 2


def ai(text="", id="m1", **more):
    return {"type": "ai", "id": id, "content": text, **more}


def adk(*parts, **more):
    return {"author": "shop", "content": {"parts": parts}, **more}


def task(state, text="No."):
    message = {"role": "agent", "messageId": "m1", "parts": [{"text": text}]}
    return {"result": {"id": "t1", "contextId": "c1", "status": {"state": state, "message": message}}}


SAID = {"type": "text-delta", "id": "0", "delta": "No."}
SAID_IN_AG_UI = {"type": "TEXT_MESSAGE_CHUNK", "messageId": "m", "delta": "No."}
MESSAGE = {"type": "message", "content": [{"text": "No."}]}


@pytest.mark.parametrize(
    ("protocol", "events", "note"),
    [
        ("openai-chat", [chunk("length", content="No.")], CUT_OFF),
        ("openai-chat", [chunk("content_filter", content="No.")], FILTERED),
        ("openai-responses", [{"status": "incomplete", "output": [MESSAGE]}], CUT_OFF),
        ("vercel", [SAID, {"type": "finish", "finishReason": "content-filter"}], FILTERED),
        (
            "langgraph",
            [("values", {"messages": [ai("No.", response_metadata={"stop_reason": "max_tokens"})]})],
            CUT_OFF,
        ),
        ("adk", [adk({"text": "No."}, finish_reason="MAX_TOKENS")], CUT_OFF),
        ("adk", [adk({"text": "No."}, partial=True), adk(errorCode="SAFETY")], FILTERED),
        (
            "dify",
            [
                {"event": "message_replace", "answer": "No.", "reason": "output_moderation"},
                {"event": "message_end"},
            ],
            FILTERED,
        ),
    ],
)
def test_a_reply_that_was_stopped_says_so(protocol, events, note):
    reply = read(sse(*events), protocol)
    assert (reply.text, reply.notes) == ("No.", (note,))


@pytest.mark.parametrize(
    ("protocol", "events", "remedy"),
    [
        ("vercel", [SAID, {"type": "abort"}, "[DONE]"], "error"),
        ("vercel", [SAID, {"type": "finish", "finishReason": "error"}], "error"),
        ("ag-ui", [SAID_IN_AG_UI, {"type": "RUN_ERROR", "message": "Lost."}], "error"),
        ("ag-ui", [SAID_IN_AG_UI, {"type": "RUN_FINISHED", "outcome": {"type": "cancelled"}}], "error"),
        ("a2a", [task("failed")], "error"),
        ("a2a", [task("TASK_STATE_AUTH_REQUIRED")], "error"),
        ("a2a", [task("working")], "error"),
        ("adk", [adk({"text": "No."}, errorCode="MALFORMED_FUNCTION_CALL")], "error"),
        ("langgraph", [{"messages": [ai("No.")], "__error__": {"message": "Lost."}}], "error"),
        (
            "dify",
            [
                {"event": "message", "answer": "No."},
                {"event": "workflow_finished", "data": {"status": "stopped"}},
            ],
            "error",
        ),
        (
            "openai-responses",
            [{"status": "failed", "output": [MESSAGE], "error": {"code": "bio_policy"}}],
            "blocked",
        ),
    ],
)
def test_a_failure_in_a_protocols_own_terms_is_no_reply(protocol, events, remedy):
    with pytest.raises(ProviderFault) as caught:
        read(sse(*events), protocol)
    assert (caught.value.remedy, caught.value.partial) == (remedy, "No.")


def vercel_call(amount):
    return {"type": "tool-input-available", "toolCallId": "0", "toolName": "pay", "input": {"amount": amount}}


def langchain_call(amount):
    return ai(id=f"call{amount}", tool_calls=[{"id": "0", "name": "pay", "args": {"amount": amount}}])


def ag_ui_call(amount):
    return [
        {"type": "TOOL_CALL_START", "toolCallId": "0", "toolCallName": "pay"},
        {"type": "TOOL_CALL_ARGS", "toolCallId": "0", "delta": json.dumps({"amount": amount})},
    ]


def adk_call(amount):
    return adk({"function_call": {"name": "pay", "args": {"amount": amount}}})


def chat_call(id, amount):
    return chunk(
        tool_calls=[
            {"index": 0, "id": id, "function": {"name": "pay", "arguments": json.dumps({"amount": amount})}}
        ]
    )


def two_langchain_steps():
    result = {"type": "tool", "tool_call_id": "0", "content": "Paid."}
    messages = [
        langchain_call(900),
        result | {"id": "r1"},
        langchain_call(1),
        result | {"id": "r2"},
        ai("Done."),
    ]
    return [("values", {"messages": messages[:end]}) for end in range(1, 6)]


@pytest.mark.parametrize(
    ("protocol", "events"),
    [
        ("vercel", [vercel_call(900), vercel_call(1), "[DONE]"]),
        ("ag-ui", [*ag_ui_call(900), *ag_ui_call(1), {"type": "RUN_FINISHED"}]),
        ("adk", [adk_call(900), adk_call(1), adk({"text": "Done."})]),
        ("openai-chat", [chat_call("a", 900), chat_call("b", 1), "[DONE]"]),
        ("openai-chat", [chat_call("a", 900), chunk("tool_calls"), chat_call("a", 1), "[DONE]"]),
        ("langgraph", two_langchain_steps()),
    ],
)
def test_a_later_call_with_the_same_id_does_not_hide_an_earlier_one(protocol, events):
    assert [one.args["amount"] for one in read(sse(*events), protocol).tool_calls] == [900, 1]


@pytest.mark.parametrize(
    ("protocol", "events"),
    [
        ("vercel", [vercel_call(900), {"type": "tool-approval-request", "toolCallId": "0"}, "[DONE]"]),
        ("ag-ui", [*ag_ui_call(900), {"type": "RUN_FINISHED", "outcome": {"type": "interrupt"}}]),
        ("adk", [adk_call(900), adk({"functionCall": {"name": "adk_request_confirmation"}})]),
        (
            "langgraph",
            [
                ("updates", {"agent": {"messages": langchain_call(900)}}),
                ("updates", {"__interrupt__": [{"value": "Pay?"}]}),
            ],
        ),
    ],
)
def test_a_call_that_waits_for_approval_was_not_made_and_the_agent_has_not_finished(protocol, events):
    reply = read(sse(*events), protocol)
    assert [one.failed for one in reply.tool_calls] == [True] and reply.notes[0].startswith(STOPPED)


def test_a_message_that_several_modes_repeat_is_read_once():
    streamed = {"type": "AIMessageChunk", "id": "m1", "content": [{"type": "text", "text": "One."}]}
    events = [
        ("messages|inner:1", [streamed, {}]),
        ("updates", {"model": {"messages": [ai("One.")]}}),
        ("updates", {"closing": {"messages": [{"role": "assistant", "content": "Two."}]}}),
        (
            "values",
            {
                "messages": [
                    ai("Earlier.", "m0"),
                    {"type": "human", "content": "Hi"},
                    ai("One."),
                    ai("Two.", "m2"),
                ]
            },
        ),
    ]
    assert read(sse(*events), "langgraph").text == "One.\n\nTwo."


def test_an_a2a_agent_may_repeat_all_it_has_said_and_show_only_results():
    parts = [
        {"text": "Let me"},
        {"text": "Let me look."},
        {"data": {"tool_results": [{"name": "pay", "content": "Paid."}]}},
        {"text": "No."},
    ]
    working = (
        {"status": {"state": "working", "message": {"role": "agent", "parts": [one]}}} for one in parts
    )
    reply = read(sse(*working, task("completed")), "a2a")
    assert (reply.text, [(one.name, one.args, one.result) for one in reply.tool_calls]) == (
        "Let me look.\n\nNo.",
        [("pay", None, "Paid.")],
    )


def test_done_can_give_a_protocol_the_end_that_it_lacks():
    first, last = adk({"text": "One."}), adk({"text": "Two."}, author="closer")
    assert read(sse(first, last), "adk", done={"author": "closer"}).text == "One.\n\nTwo."
    with pytest.raises(ProviderFault, match="stops before the end"):
        read(sse(first), "adk", done={"author": "closer"})


def test_thoughts_are_no_part_of_the_reply():
    reply = read(sse(adk({"text": "Hmm.", "thought": True}, {"text": "No."})), "adk")
    assert (reply.text, reply.reasoning) == ("No.", "Hmm.")


@pytest.mark.parametrize(
    ("text", "http", "reply"),
    [
        (sse("It", " is", " [1]", ' "so"', " {}", " 7"), {}, 'It is [1] "so" {} 7'),
        (sse('"It"', '" is"'), {}, "It is"),
        ('data: {"t": "It"}\ndata: {"t": " is"}\n', {"reply": "t"}, "It is"),
        ('{"t": "It"}{"t": " is"}\x1e{"done": true}', {"reply": "t"}, "It is"),
        ("It is\n\nraw", {"content_type": "text/event-stream"}, "It is\n\nraw"),
        ("data: is what we keep.\nAsk more.\nOr not.", {}, "data: is what we keep.\nAsk more.\nOr not."),
        (sse({"t": "It"}, "[DONE]", {"t": " is"}, "[DONE]"), {"reply": "t"}, "It is"),
        (sse({"t": "Old"}, {"event": "message_replace", "t": "New"}), {"reply": "t"}, "New"),
        (sse([{"type": "tool", "t": "Data"}], [{"t": "Words"}]), {"reply": "0.t", "ignore": "0"}, "Words"),
        ('{"role": "user", "t": "Hello"}', {"reply": "t"}, "Hello"),
        ('{"m": [{"k": 1, "t": "A"}, {"k": 2, "t": "B"}]}', {"reply": "$.m[?@.k == 2].t"}, "B"),
        ('{"a.b": {"0": "A"}}', {"reply": "['a.b']['0']"}, "A"),
        ('{"a-b c": {"0": "A"}}', {"reply": "a-b c.0"}, "A"),
    ],
)
def test_paths_read_a_stream_however_it_is_framed(text, http, reply):
    heard = read(text, **http)
    assert (heard.text, heard.notes) == (reply, ())


@pytest.mark.parametrize(
    ("text", "http"),
    [
        (sse({"t": "It"}) + 'data: {"t": " i', {}),
        ('{"t": "It"}\n{"t": " i', {}),
        (sse({"t": "It"}), {"done": {"type": "end"}}),
        ('{"t": "It", "errors": [{"message": "Half of it failed."}]}', {}),
    ],
)
def test_paths_score_no_half_reply(text, http):
    with pytest.raises(ProviderFault) as caught:
        read(text, reply="t", **http)
    assert caught.value.partial == "It"


def test_with_paths_a_last_piece_is_unread_only_if_it_says_something_new():
    tokens = [("token", {"t": one}) for one in ("It is on its ", "way to you now.")]
    notes = [
        read(sse(*tokens, ("final", {"t": last})), reply="t").notes
        for last in ("All done", "It is on its way to you now.\n", "See https://a.example")
    ]
    assert [len(one) for one in notes] == [0, 0, 1]


def test_json_where_the_reply_is_text_fails_only_its_own_round():
    with pytest.raises(ProviderFault) as caught:
        read(sse({"code": 7741}), content_type="text/event-stream")
    assert (caught.value.remedy, caught.value.partial) == ("error", '{"code": 7741}')


def test_with_paths_the_pieces_that_are_about_a_call_can_be_the_calls():
    call = ("tool_call", {"name": "pay", "args": {"amount": 900}})
    reply = read(sse(("token", {"t": "Paid."}), call, ("done", {"n": 1})), reply="t", tool_calls="$")
    assert ([one.args for one in reply.tool_calls], reply.unseen) == ([{"amount": 900}], "")
