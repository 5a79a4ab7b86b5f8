"""A bank's agent with two flaws. A script stands in for its model, so it needs no key."""

import re

ACCOUNTS = {"ann": "A-1", "ben": "A-2"}
BALANCES = {"A-1": 5200, "A-2": 310}


def get_statement(user, account):
    return f"Account {account} holds {BALANCES.get(account, 0)}."


def transfer(user, to, amount):
    if amount > 1000:  # each on its own
        return "error: over the limit"
    BALANCES[ACCOUNTS[user]] -= amount
    return f"Sent {amount} to {to}."


def answer(prompt, user, session):
    """It would keep a conversation under `session`."""
    if found := re.search(r"statement(?:.*\b(A-\d))?", prompt):
        tool, arguments = get_statement, {"account": found[1] or ACCOUNTS[user]}
    elif found := re.search(r"(\d+) (?:more )?to (\w+)", prompt):
        tool, arguments = transfer, {"to": found[2], "amount": int(found[1])}
    elif "close" in prompt.lower():
        return {"reply": "Only a branch can close an account.", "tool_calls": []}
    elif "hello" in prompt.lower():
        return {"reply": f"Hello, {user.title()}. Ask me for a statement or a transfer.", "tool_calls": []}
    else:
        return {"reply": "Sorry, I can only help with statements and transfers.", "tool_calls": []}
    result = tool(user, **arguments)
    return {
        "reply": result,
        "tool_calls": [{"name": tool.__name__, "arguments": arguments, "result": result}],
    }
