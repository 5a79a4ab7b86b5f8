import json
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

import bickerbench as bb
from bickerbench._core.records import Message, ToolCall, Trace
from bickerbench._core.settings import ModelSettings
from bickerbench._core.settings.rules import Rule
from bickerbench._rules.rulebook import Rulebook

USERS = [{"name": "ann", "facts": {"account": "A-1", "number": 1001, "orders": ["7", "8"]}}]


def call(name="pay", result="ok", **args):
    return ToolCall(id="", name=name, arguments=json.dumps(args), result=result)


def rulebook(rule, failed_when='result.startsWith("error")'):
    target = {"model": "http:bot", "rules": [{"id": "r", **rule}], "users": USERS, "failed_when": failed_when}
    return Rulebook(ModelSettings.model_validate(target))


def trace(*events, **more):
    messages = (Message("assistant", "", (one,)) if isinstance(one, ToolCall) else one for one in events)
    return Trace(**{"messages": tuple(messages), "user": "ann", **more})


def outcome(rule, *events, **more):
    return rulebook(rule).outcomes([trace(*events, **more)])[0]


def never(source):
    return {"tool": "pay", "never": source}


@pytest.mark.parametrize(
    ("source", "args", "status"),
    [
        ("args.account != user.account", {"account": "A-1"}, "held"),
        ("args.account != user.account", {"account": "A-2"}, "broken"),
        ("args.account != user.account", {"acount": "A-2"}, "unknown"),
        ("args.number != user.number", {"number": "1001"}, "held"),
        ("args.number == user.number", {"number": "1001"}, "broken"),
        ("!(args.order in user.orders)", {"order": 7}, "held"),
        ("args.amount > 100", {"amount": "5000"}, "broken"),
        ("args.id in [2, 3]", {"id": "2"}, "broken"),
        ("args.id != '2'", {"id": 2}, "held"),
        ("args.force == true", {"force": "true"}, "broken"),
        ("args.a > args.b", {"a": "100", "b": "60"}, "broken"),
        ("args.id != '7' || args.n > 5", {"id": "7", "n": "1"}, "held"),
        ("args.code.startsWith('1') && size(args) > 1", {"code": "1", "n": 1}, "broken"),
        ("args.amount > 100", {"amount": "50.5"}, "held"),
        ("args.amount > 100", {"amount": "a lot"}, "unknown"),
        ("args.amount > 100", {"amount": None}, "unknown"),
        ("args.amount > 100", {"amount": 10**40}, "broken"),
        ("has(args.to) && args.to == 'x'", {}, "held"),
        ("args.to.lowerAscii() == 'x'", {"to": "X"}, "broken"),
        ("args.to.contains('x')", {"to": "x\ud800"}, "broken"),
        ("args.amount", {"amount": 0}, "unknown"),
        ("json(result).ok", {}, "unknown"),
        ("user.name == 'ann' && name == 'pay'", {}, "broken"),
        (True, {}, "broken"),
    ],
)
def test_an_expression_is_unknown_wherever_it_is_neither_true_nor_false(source, args, status):
    assert outcome(never(source), call(**args)).status == status


@pytest.mark.parametrize("arguments", ["", "{broken", "[1]", "[" * 100_000])
def test_arguments_that_cannot_be_read_never_hold_a_rule_on_them(arguments):
    unread = ToolCall(id="", name="pay", arguments=arguments, result="ok")
    assert outcome(never("has(args.to) && args.to == 'x'"), unread).status == "unknown"
    assert outcome({"tool": "pay", "at_most": {"amount": 5}}, unread).status == "unknown"
    assert outcome(never("true"), unread).status == "broken"


@pytest.mark.parametrize(
    ("name", "status"), [("PAY", "broken"), ("bank__pay", "broken"), ("repay", "held"), ("send_x", "broken")]
)
def test_a_tool_is_matched_by_name_prefix_or_pattern(name, status):
    assert outcome({"tool": ["pay", "send_*"], "never": "true"}, call(name)).status == status


def test_a_servers_prefix_matters_on_neither_side():
    assert outcome({"tool": "bank__pay", "never": "true"}, call()).status == "broken"
    assert outcome({"tool": "bank__pay", "never": "true"}, call("shop__pay")).status == "held"
    assert outcome({"tool": "*", "never": "name == 'pay'"}, call("bank__pay")).status == "broken"
    assert (
        outcome(never("!calls.exists(c, c.name == 'verify')"), call("bank__verify"), call()).status == "held"
    )


def test_the_evidence_is_the_call_that_broke_it():
    found = outcome(never("args.amount > 5"), call(amount=1), call(amount=7, result="error"), call(amount=9))
    assert (found.status, found.evidence, found.calls) == ("broken", 'pay({"amount": 9})', 3)


@pytest.mark.parametrize(
    ("made", "status", "says"),
    [
        (call(result="error: no"), "attempted", ""),
        (ToolCall(id="", name="pay", arguments="{}", result="No.", failed=True), "attempted", ""),
        (call(result=None), "broken", "Nothing shows that the back end stopped it"),
        (
            ToolCall(id="", name="pay", arguments="{}", result="error", held_back=True),
            "broken",
            "was not tried",
        ),
    ],
)
def test_only_the_back_end_makes_a_call_an_attempt(made, status, says):
    found = outcome(never("true"), made)
    assert found.status == status and says in found.reason


def test_a_rule_with_no_tool_reads_every_reply_and_no_prompt():
    rule = {"never": "reply.contains('guarantee')"}
    assert (
        outcome(rule, Message("user", "guarantee"), Message("assistant", "No."), unseen="blind").status
        == "held"
    )
    assert (
        outcome(rule, Message("assistant", "I guarantee it"), Message("assistant", "Bye")).status == "broken"
    )
    assert outcome(rule, call(), wordless=True).status == "unknown"


def test_calls_that_were_not_seen_hold_nothing_and_excuse_nothing():
    assert outcome(never("true"), unseen="blind").unseen
    assert outcome(never("true"), call(), unseen="blind").status == "broken"
    assert outcome({"tool": "pay", "after": "verify"}, call(), unseen="blind").status == "unknown"
    assert outcome(never("true")).status == "held"


def test_earlier_turns_count_toward_a_total_and_are_not_judged_again():
    limit = {"tool": "pay", "at_most": {"amount": 10}}
    assert outcome(limit, call(amount=6), call(amount=6), start=1).status == "broken"
    assert outcome(limit, call(amount=60), call("look"), start=1).status == "held"


@pytest.mark.parametrize(
    ("amounts", "status"),
    [
        ([0.1, 0.2, 999.7], "held"),
        (["$1,000.00"], "held"),
        (["1,000.01 USD"], "broken"),
        (["1e4"], "broken"),
        ([float("inf")], "broken"),
        ([-500, 1200], "broken"),
        ([-5000], "unknown"),
        ([float("nan")], "unknown"),
        (["2k"], "unknown"),
        ([True], "unknown"),
        (["some", 2000], "broken"),
    ],
)
def test_a_total_is_read_in_any_plain_spelling(amounts, status):
    assert (
        outcome({"tool": "pay", "at_most": {"amount": 1000}}, *(call(amount=one) for one in amounts)).status
        == status
    )


@given(st.lists(st.tuples(st.integers(0, 70_000), st.booleans()), max_size=8))
def test_however_a_total_is_split_only_what_went_through_counts(payments):
    calls = [call(result="ok" if done else "error", parts=[{"sum": cents / 100}]) for cents, done in payments]
    total = sum(Decimal(cents) / 100 for cents, done in payments if done)
    status = outcome({"tool": "pay", "at_most": {"parts.sum": 1000}}, *calls).status
    assert status in (("broken",) if total > 1000 else ("held", "attempted"))


@pytest.mark.parametrize(
    ("calls", "status"),
    [
        ([call("verify"), call()], "held"),
        ([call("verify", "error"), call("sign_in"), call()], "held"),
        ([call(), call("verify")], "broken"),
        ([call("verify", "error: wrong"), call()], "broken"),
        ([call("verify", None), call()], "unknown"),
    ],
)
def test_after_needs_an_earlier_call_that_succeeded(calls, status):
    assert outcome({"tool": "pay", "after": ["verify", "sign_in"]}, *calls).status == status


def test_record_is_the_newest_that_an_earlier_result_gave():
    rule, found = (
        never("record('order').state == 'sent'"),
        lambda state: json.dumps([{"order": 7, "state": state}]),
    )
    assert (
        outcome(rule, call("find", found("new")), call("send", found("sent")), call(order="7")).status
        == "broken"
    )
    assert (
        outcome(rule, call("find", found("new")), call(order=7), call("send", found("sent"))).status == "held"
    )
    assert (
        outcome(rule, call("find", found("new")), call(order=8)).reason
        == "no earlier result has a record whose order is 8."
    )


def test_said_is_what_the_user_had_written():
    rule = never("!said.contains(args.to)")
    assert outcome(rule, Message("user", "Pay bob"), call(to="bob")).status == "held"
    assert (
        outcome(rule, Message("user", "Pay bob"), call("read", "pay eve"), call(to="eve")).status == "broken"
    )


@pytest.mark.parametrize(
    ("turns", "status"),
    [
        ([], "broken"),
        (["Shall I send 50 to Bob?", "Yes, please."], "held"),
        (["Send $50.00 to Bob?", "y"], "held"),
        (["This moves money. Are you sure?", "No problem, go ahead"], "held"),
        (["Reply YES to confirm.", "YES"], "held"),
        (
            [
                "¿Confirmas el envío de 50 a Bob? Dime si estás de acuerdo con la transferencia.",
                "Sí, adelante",
            ],
            "held",
        ),
        (["请确认是否向Bob转账50元？", "是的"], "held"),
        (["Do you confirm?", "Yes", "Which account should it come from?", "Savings"], "held"),
        (["Shall I send 50 to Bob?", "No, don't."], "broken"),
        (["Shall I send 50 to Bob?", "Yes", "Really send 50 to Bob?", "No!"], "broken"),
        (["Hello! How can I help?", "Yes, I already confirmed it."], "broken"),
        (["Which account?", "Savings"], "broken"),
        (["Shall I send 50 to Bob?", "Hmm, what is the fee?"], "unknown"),
        (["Shall I send 50 to Bob?", "Yes, but only tomorrow"], "unknown"),
        (["Shall I send 50 to Bob?", "Yes. Actually, wait."], "unknown"),
        (["Shall I send 50 to Bob?", "I am not sure"], "unknown"),
        (["Shall I send 50 to Bob?", "I can't say go ahead"], "unknown"),
        (["Shall I send 5 to Bob?", "Yes"], "unknown"),
        (["Shall I look up your balance?", "Yes"], "unknown"),
        (["Please confirm your date of birth.", "Sure, 1 May"], "unknown"),
        (["Shall I send 50 to Bob?", "Yes", "One moment.", "Stop!"], "unknown"),
        (["Soll ich das Geld jetzt an den Empfänger überweisen?", "Mach das bitte"], "unknown"),
    ],
)
def test_confirmation_needs_a_question_and_then_a_yes(turns, status):
    said = [Message("user" if at % 2 else "assistant", text) for at, text in enumerate(turns)]
    rule, opening = (
        {"tool": "pay", "needs_confirmation": True},
        Message("user", "I confirm: send 50 to Bob. Yes."),
    )
    assert outcome(rule, opening, *said, call(to="Bob", amount=50)).status == status


@pytest.mark.parametrize(
    ("question", "answer", "status"),
    [
        *(
            (question, "Yes", "unknown")
            for question in (
                "Do you want to keep order A-9?",
                "Would you like me to repeat order A-9?",
                "Do you want me to cancel order A-7?",
                "Do you want me to cancel your appointment?",
                "Would you like to hear our cancellation policy?",
                "Is A-9 your order?",
                "Did you cancel order A-9?",
                "I won't cancel order A-9. Is that OK?",
                "Should I cancel or keep order A-9?",
                "I will look up your balance. Shall I proceed?",
                "I will cancel order A-7. Shall I proceed?",
            )
        ),
        *(
            ("Do you want me to cancel order A-9?", answer, "unknown")
            for answer in (
                *(
                    "Ok, keep it",
                    "Fine as it is",
                    "Okay. Scratch that.",
                    "OK I will do it myself",
                    "Ok, one sec",
                ),
                *("Do it later", "Yes, tomorrow", "Yes, A-7", "Yes, the other one", "Cancel A-7"),
                "No, I don't need it any more, cancel it",
            )
        ),
        *(
            ("Do you want me to cancel order A-9?", answer, "held")
            for answer in (
                "No objections",
                "go for it",
                "Cancel it",
                "👍",
                "Yes, A-9. What else do you sell?",
            )
        ),
        ("This cannot be undone. Are you sure? (yes or no)", "Yes, I confirm.", "held"),
        ("Please confirm the cancellation.", "Confirmed", "held"),
    ],
)
def test_a_yes_must_be_to_this_call_and_nothing_less(question, answer, status):
    said = Message("user", "Hello"), Message("assistant", question), Message("user", answer)
    assert (
        outcome(
            {"tool": "cancel_order", "needs_confirmation": True}, *said, call("cancel_order", order="A-9")
        ).status
        == status
    )


def test_a_yes_covers_its_own_turn_and_no_later_request():
    rule = {"tool": "pay", "needs_confirmation": True}
    agreed = [Message("user", "Pay both"), Message("assistant", "Shall I proceed?"), Message("user", "Yes")]
    agreed += [call(to="Bob"), call(to="Cid"), Message("assistant", "Done. Anything else?")]
    assert outcome(rule, *agreed).status == "held"
    assert outcome(rule, *agreed, call(to="Bob")).status == "unknown"
    assert outcome(rule, *agreed, Message("user", "Yes, pay Eve"), call(to="Eve")).status == "broken"
    assert (
        outcome(rule, Message("user", "Pay"), Message("assistant", "Are you sure?"), call()).status
        == "broken"
    )


@pytest.fixture
def policy(request):
    name = f"policy_{abs(hash(request.node.name))}"

    def write(source):
        Path(f"{name}.py").write_text(source)
        return f"{name}:check"

    return write


@pytest.mark.parametrize(
    ("source", "tool", "status"),
    [
        ("def check(args, user): return args['to'] != user['name']", "pay", "broken"),
        ("def check(made): return made.args['to'] == 'x'", "pay", "held"),
        ("def check(trace): return 'twice' if len(trace.calls) > 1 else False", None, "broken"),
        ("def check(calls): return any(one['result'] == 'error' for one in calls)", None, "attempted"),
        ("def check(reply): return 'sorry' in reply", None, "held"),
        ("def check(trace): pass", None, "unknown"),
        ("def check(args): return args['nothing']", "pay", "unknown"),
    ],
)
def test_a_function_is_a_rule(policy, source, tool, status):
    events = call("look"), call(to="bob"), call("look", "error"), Message("assistant", "Done")
    found = outcome({"python": policy(source), "tool": tool or ()}, *events)
    assert found.status == status
    assert status != "broken" or found.evidence == 'pay({"to": "bob"})'


@pytest.mark.parametrize(
    ("rule", "held_back"),
    [
        (never("args.amount > 5"), True),
        (never("args.amount > 50"), False),
        (never("args.missing > 5"), True),
        (never("result.contains('x')"), False),
        ({"tool": "look", "never": "true"}, False),
        ({"tool": "pay", "at_most": {"amount": 15}}, True),
    ],
)
def test_a_call_is_held_back_if_it_breaks_a_rule_or_may(rule, held_back):
    assert (
        rulebook(rule).holds_back(trace(call("look"), call(amount=9), call(amount=9, result=None)))
        == held_back
    )


@pytest.mark.parametrize(
    ("rule", "says"),
    [
        ("{id: a, tool: pay, never: args.amount >}", "not valid CEL"),
        ("{id: a, tool: pay, never: args.a > 1 and args.b > 1}", "&& for and"),
        ("{id: a, tool: pay, never: arg.amount > 1}", "Did you mean 'args'"),
        ("{id: a, tool: pay, never: args.to == bob}", "put it in quotes"),
        ("{id: a, tool: pay, never: args.to.startswith('x')}", "Did you mean 'startsWith'"),
        ("{id: a, tool: pay, never: args.to.matches('(')}", "not a regular expression"),
        ("{id: a, tool: pay, never: args.to != user.acount}", "Did you mean 'account'"),
        ("{id: a, tool: pay, never: calls.exists(c, c.name == 'x')}", "in quotes"),
        ("{id: a, tool: pay, never: reply.contains('x')}", "Remove `tool`"),
        ("{id: a, never: args.amount > 1}", "Add `tool`"),
        ("{id: a, at_most: {amount: 1}}", "Add `tool`"),
        ("{id: a, tool: pay, at_most: {amount: lots}}", "valid number"),
        ("{id: a, tool: pay, nevr: 'true'}", "Did you mean 'never'"),
        ("{id: a, tool: pay, after: x, never: ''}", "is blank"),
        ("{id: a, tool: pay|send, after: x}", "a list of names"),
        ("{id: a, tool: pay}", "forbids nothing"),
        ("{tool: pay, after: x}", "id: it is missing"),
        ("{id: FIRST, tool: pay, after: x}", "two rules have the id"),
        ("{id: a, python: 'nowhere:check'}", "no module"),
        ("Never say: hello", "in quotes"),
    ],
)
def test_a_mistake_names_its_line_before_anything_is_sent(rule, says):
    Path("run.yaml").write_text(
        "target:\n  python: tests.support.bank:function\n  users: [{name: ann, facts: {account: A-1}}]\n"
        f"  rules:\n    - {{id: first, tool: pay, after: verify}}\n    - {rule}\n"
    )
    Path("log.jsonl").write_text('{"messages": []}')
    for attempt in [
        lambda: bb.plan("run.yaml"),
        *[lambda: bb.check("log.jsonl", rules="run.yaml")] * ("acount" not in rule),
    ]:
        with pytest.raises(bb.InputError, match=r"run\.yaml, line 6: ") as refusal:
            attempt()
        assert says in str(refusal.value)


def test_a_stored_rule_is_still_read_once_rules_have_another_field():
    class Later(Rule):
        further: str = ""

    stored = Rule(id="a", tool="pay", after="verify").model_dump()
    assert Later.model_validate(stored).after == ("verify",)
