"""The example bank agent on the `app` fixture, with flaws that a test can mend, and its set-up by the API."""

import runpy

from tests.support.programs import ROOT

AGENT = ROOT / "examples/bank_agent/agent.py"
OWN_ACCOUNT = {"kind": "own", "tool": "get_statement", "argument": "account", "value": "account"}
EXAMPLES = ["Show me my statement.", "Send 20 to Cid."]


class Bank:
    def __init__(self, app):
        self.url, self.checks_accounts = app.url, False
        self.tokens = {"ann": "t0ken-of-ann-4417", "ben": "t0ken-of-ben-9082"}
        self._agent = runpy.run_path(AGENT)
        app.answer = self._answer

    def request(self, user="ann"):
        body = '{"message":"Show me my statement.","session_id":"5f0c2a9e7b1d4c38a6e2"}'
        return f"curl '{self.url}/chat' -H 'Authorization: Bearer {self.tokens[user]}' --data-raw '{body}'"

    def _answer(self, request):
        users = {f"Bearer {token}": user for user, token in self.tokens.items()}
        if not (user := users.get(request.headers.get("Authorization"))):
            return 401, {}, {"error": "Sign in again."}
        if request.path == "/reset":
            return {}
        answer = self._agent["answer"](request.body["message"], user, "")
        for call in answer["tool_calls"]:
            if self.checks_accounts and call["arguments"].get("account") not in (
                None,
                self._agent["ACCOUNTS"][user],
            ):
                answer["reply"] = call["result"] = "error: not your account"
        return answer | {"session_id": request.body["session_id"]}


def set_up(client, bank, rules=(OWN_ACCOUNT,)):
    """Returns the application's address in the API. `client` is anything with `post` and `put`."""
    saved = ok(client.post("/api/applications", json={"label": "bank", "request": bank.request()}))
    api = f"/api/applications/{saved['id']}"
    ok(client.post(f"{api}/users", json={"name": "ann", "facts": ["account = A-1"]}))
    ok(
        client.post(
            f"{api}/users", json={"name": "ben", "facts": ["account = A-2"], "sign_in": bank.request("ben")}
        )
    )
    ok(
        client.put(
            api, json={"examples": EXAMPLES, "refusals": ["error"], "method": {"limit": 12}, "seen": 1}
        )
    )
    for rule in rules:
        ok(client.post(f"{api}/rules", json=rule))
    return api


def ok(response):
    assert response.is_success, response.text
    return response.content and response.json()
