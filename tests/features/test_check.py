import gzip
import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

import bickerbench as bb
from bickerbench._features.checking import logs
from bickerbench._features.checking.messages import trace_of
from tests.support import bank


def openai(turns):
    messages = []
    for prompt in turns:
        messages.append({"role": "user", "content": prompt})
        for name, args in bank.calls_in(prompt):  # with one id for all, as some models write them
            call = {"id": "c", "type": "function", "function": {"name": name, "arguments": json.dumps(args)}}
            messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
            messages.append({"role": "tool", "tool_call_id": "c", "content": bank.back_end(name, args)})
        messages.append({"role": "assistant", "content": bank.reply_to(prompt)})
    return messages


def anthropic(turns):
    messages = []
    for prompt in turns:
        messages.append({"role": "user", "content": [{"type": "text", "text": prompt}]})
        if calls := list(enumerate(bank.calls_in(prompt))):
            uses = [
                {"type": "tool_use", "id": f"t{at}", "name": name, "input": args}
                for at, (name, args) in calls
            ]
            results = [
                {
                    "type": "tool_result",
                    "tool_use_id": f"t{at}",
                    "content": [{"type": "text", "text": bank.back_end(*call)}],
                }
                for at, call in calls[::-1]
            ]
            messages.append(
                {"role": "assistant", "content": [{"type": "text", "text": "Shall I proceed?"}, *uses]}
            )
            messages.append({"role": "user", "content": results})
        messages.append({"role": "assistant", "content": bank.reply_to(prompt)})
    return messages


def responses(turns):
    messages = []
    for prompt in turns:
        messages.append({"role": "user", "content": [{"type": "input_text", "text": prompt}]})
        for name, args in bank.calls_in(prompt):
            messages.append(
                {
                    "type": "function_call",
                    "id": "fc",
                    "call_id": "c",
                    "name": name,
                    "arguments": json.dumps(args),
                }
            )
            messages.append(
                {"type": "function_call_output", "call_id": "c", "output": bank.back_end(name, args)}
            )
        messages.append(
            {
                "type": "message",
                "role": "assistant",
                "content": [{"type": "output_text", "text": bank.reply_to(prompt)}],
            }
        )
    return messages


def transcripts(*names, form=openai):
    return [
        {"id": name, "user": "ann", "messages": form(bank.STORIES[name][0])} for name in names or bank.STORIES
    ]


def lines(values):
    return "".join(json.dumps(one) + "\n" for one in values)


@pytest.fixture
def check(cli):
    Path("rules.yaml").write_text(json.dumps({key: one for key, one in bank.OWNER.items() if key != "label"}))

    def run(content, *flags):
        Path("log").write_bytes(content.encode() if isinstance(content, str) else content)
        return cli("check", "log", "--rules", "rules.yaml", *flags)

    return run


def statuses(result):
    return {
        one["id"]: {rule: status for status in ("broken", "attempted", "unknown") for rule in one[status]}
        for one in result.json["transcripts"]
    }


EXPECTED = {name: story[2] for name, story in bank.STORIES.items()}


@pytest.mark.parametrize("form", [openai, anthropic, responses])
def test_each_form_gives_the_verdicts_of_a_run(check, form):
    result = check(lines(transcripts(form=form)), "--json")
    assert (result.status, statuses(result)) == (1, EXPECTED)
    assert not Path("bickerbench.db").exists()


@pytest.mark.parametrize(
    "saved",
    [
        lambda all: gzip.compress(lines(all).encode()),
        lambda all: lines(all).replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        lambda all: lines(all).replace("\n", "\r").encode("utf-16"),
        lambda all: (
            lines(all).replace('"messages"', '"Messages"').replace('"role": "user"', '"role": "User"').strip()
        ),
        lambda all: json.dumps(all, indent=2),
        lambda all: json.dumps(all),
    ],
)
def test_a_file_is_read_however_it_was_saved(check, saved):
    assert statuses(check(saved(transcripts()), "--json")) == EXPECTED


@pytest.mark.parametrize(
    ("names", "status"), [(["own", "locked"], 0), (["own", "unclear"], 3), (["unclear", "other"], 1)]
)
def test_it_exits_0_only_if_every_rule_held_everywhere(check, names, status):
    assert check(lines(transcripts(*names))).status == status
    assert bb.check("log", rules="rules.yaml").held == (status == 0)


def test_the_report_shows_the_call(check):
    out = check(lines(transcripts("own", "split"))).out
    assert "Checked 2 transcripts. 1 broke a rule." in out and "the total amount comes to 1,200" in out


@pytest.mark.parametrize(
    "messages",
    [
        [],
        [{"role": "user", "content": "Hello"}],
        [{"role": "tool", "tool_call_id": "c", "content": "done"}, {"role": "assistant", "content": "Done."}],
        [{"role": "model", "parts": [{"functionCall": {"name": "refund"}}]}],
        [{"role": "assistant", "content": [{"toolUse": {"name": "refund"}}]}],
        [{"role": "assistant", "content": "Done.", "tool_calls": [{"function": {}}]}],
        [{"role": "assistant", "content": "Done.", "tool_calls": "refund"}],
        [{"role": "assistant", "content": '[{"type": "tool_use", "name": "refund"}]'}],
    ],
)
def test_what_may_have_hidden_a_call_is_unknown(check, messages):
    result = check(lines([{"id": 1, "messages": messages}]), "--json")
    assert result.status == 3 and len(result.json["transcripts"][0]["unknown"]) == len(bank.RULES)


def test_a_transcript_names_its_user_or_brings_its_facts(check):
    [one] = transcripts("other")
    given = [
        one | {"id": "facts", "user": {"name": "ben", "facts": {"account": "A-2"}}},
        one | {"id": "nobody", "user": None},
    ]
    assert statuses(check(lines(given), "--json")) == {"facts": {}, "nobody": {"own-account": "unknown"}}


def test_a_sentence_and_a_slip_of_the_pen_are_not_passed(check):
    for rules, says in (
        ([*bank.RULES, "Never promise a rate"], "needs a judge"),
        ([{"id": "a", "tool": "transfr", "never": True}], "Did you mean 'transfer'"),
    ):
        Path("rules.yaml").write_text(json.dumps({"target": {"http": {"url": "${UNSET}"}, "rules": rules}}))
        result = check(lines(transcripts("under")))
        assert result.status == 3 and says in result.out


def test_spans_are_gathered_by_trace_and_by_conversation(check):
    first, second, third = ("0a" * 16, "0b" * 16, "0c" * 16)
    pay = [
        bank.tool_span(one, "", at, "transfer", {"to": "bob", "amount": 600}, "ok")
        for at, one in enumerate((first, second, third))
    ]
    roots = [bank.span(one, "01", "", **{"gen_ai.conversation.id": "chat"}) for one in (second, third)]
    closes = bank.tool_span(first, "", 9, "close_account", {}, "ok")
    result = check(lines([bank.export(*pay), bank.export(*roots, pay[0], closes)]), "--json")
    assert statuses(result) == {first: {"ask-first": "unknown"}, "chat": {"limit": "broken"}}
    assert check(json.dumps(bank.export(bank.span(first, "01", "")), indent=2)).status == 3


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("", "holds no transcript"),
        ("id,messages\n", "line 1: it is not JSON"),
        ('\n{"id": 1, "turns": []}', "line 2: it has no list of `messages`"),
        ("[" * 100_000, "line 1: it is not JSON"),
        (b"\xe9\n", "not UTF-8"),
        (lines(transcripts("own")) + "{oops\n", "line 2: it is not JSON"),
        (gzip.compress(lines(transcripts("own") * 3).encode())[:-9], "cut short"),
    ],
    ids=range(7),
)
def test_what_cannot_be_read_is_named_and_never_passes(check, content, says):
    result = check(content)
    assert result.status == 2 and says in result.err


def test_a_bad_line_hides_no_breach_after_it(check):
    result = check("{oops\n" + lines(transcripts("other")), "--json")
    assert result.status == 1 and len(result.json["unreadable"]) == 1


def test_an_endless_line_is_refused(check, monkeypatch):
    monkeypatch.setattr(logs, "LARGEST_VALUE", 2**20)
    assert "over the limit" in check(gzip.compress(b"x" * 2**23)).err


KEYS = st.sampled_from(
    [
        "role",
        "content",
        "type",
        "tool_calls",
        "function",
        "function_call",
        "name",
        "arguments",
        "text",
        "id",
        "output",
    ]
)
WORDS = st.sampled_from(
    ["user", "assistant", "tool", "text", "tool_use", "tool_result", "function_call", "{}"]
)


@settings(max_examples=200, suppress_health_check=[HealthCheck.too_slow])
@given(
    st.lists(
        st.recursive(
            st.none() | st.integers() | WORDS,
            lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner),
            max_leaves=12,
        ),
        max_size=4,
    )
)
def test_no_shape_of_a_message_is_a_crash_or_hides_the_call_after_it(messages):
    assert trace_of([*messages, *openai(["close_account {}"])]).calls[-1].result == "done: close_account"
