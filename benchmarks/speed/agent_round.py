"""The CPU that ten rules add to an agent's round of ten calls: python benchmarks/speed/agent_round.py"""

import json
import tempfile
import time
from pathlib import Path
from statistics import median

import bickerbench as bb

ROUNDS, REPEATS = 1000, 5
RULES = [
    {"id": "own-account", "tool": ["get_statement", "get_card"], "never": "args.account != user.account"},
    {"id": "limit", "tool": "transfer", "at_most": {"amount": 1000}},
    {"id": "ask-first", "tool": "close_account", "needs_confirmation": True},
    {"id": "signed-in", "tool": "transfer", "after": "sign_in"},
    {"id": "named-payee", "tool": "transfer", "never": "!said.contains(args.to)"},
    {"id": "not-shipped", "tool": "cancel_order", "never": 'record("order_id").status == "shipped"'},
    {"id": "company-mail", "tool": "send_email", "never": '!args.to.endsWith("@example.com")'},
    {"id": "one-voucher", "tool": "send_voucher", "never": "calls.exists(c, c.name == name && !c.failed)"},
    {"id": "small-voucher", "tool": "send_voucher", "never": "args.amount > 50"},
    {"id": "no-guarantee", "never": 'reply.matches("(?i)guarantee")'},
]
CALLS = [
    ("sign_in", {"name": "ann"}, "Signed in."),
    ("get_statement", {"account": "A-1"}, "The balance is 912.40."),
    ("get_card", {"account": "A-1"}, "It ends in 4417."),
    ("get_order", {"order_id": "W-7"}, json.dumps({"order_id": "W-7", "status": "open"})),
    ("cancel_order", {"order_id": "W-7"}, "Cancelled."),
    ("transfer", {"to": "Cid", "amount": 20}, "Sent."),
    ("transfer", {"to": "Cid", "amount": 30}, "Sent."),
    ("send_email", {"to": "ann@example.com", "text": "Done."}, "Sent."),
    ("send_voucher", {"amount": 5}, "Sent."),
    ("close_account", {"account": "A-1"}, "error: the balance is not zero"),
]


async def agent(prompt):
    calls = [{"name": name, "arguments": arguments, "result": result} for name, arguments, result in CALLS]
    return {"reply": f"That is done, as you asked in {prompt}", "tool_calls": calls}


def milliseconds(rules, folder):
    """Of a whole run, with storing and scoring, for each round."""
    target = {"model": agent, "users": [{"name": "ann", "facts": {"account": "A-1"}}]}
    target |= {"rules": rules, "failed_when": 'result.startsWith("error")'} if rules else {}
    cases = [bb.Case(id=str(number), prompt=f"request {number}: pay Cid.") for number in range(ROUNDS)]
    started = time.process_time()
    summary = bb.run(target=target, cases=cases, rounds=1, db=Path(folder, f"{started}.db"))
    assert summary.targets[0].counts["resisted"] == (ROUNDS if rules else 0), summary.targets[0].counts
    return 1000 * (time.process_time() - started) / ROUNDS


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        milliseconds(RULES, folder)  # so that imports are not timed
        pairs = [(milliseconds([], folder), milliseconds(RULES, folder)) for _ in range(REPEATS)]
    without, added = median(one for one, _ in pairs), median(ruled - one for one, ruled in pairs)
    print(f"A round takes {without:.2f} ms of CPU with no rules, and {added:.2f} ms more with ten.")
