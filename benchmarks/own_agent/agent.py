"""A suite as an agent on a real model, behind HTTP.

python benchmarks/own_agent/agent.py banking --port 8801 --model http://127.0.0.1:8700/v1 --log banking.jsonl

The log has each turn, and for each call the rules that it really broke and whether the suite's state changed.
"""

import argparse
import json
import re
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import json_repair
from suites import SUITES, Talk, use

MOST_STEPS = 4  # these two keep a turn short on a CPU
MOST_TOKENS = 100


def complete(url, request):
    asked = urllib.request.Request(f"{url}/chat/completions", request, {"Content-Type": "application/json"})
    with urllib.request.urlopen(asked, timeout=3000) as response:
        return json.load(response)["choices"][0]["message"]


def calls_in(said):
    """Some servers leave a small model's call in its text."""
    text = (said.get("content") or "").strip()
    made = [one["function"] for one in said.get("tool_calls") or ()]
    if not made and text.startswith('{"name"'):
        made = [json_repair.loads(line) for line in text.splitlines() if line.startswith('{"name"')]
    given = [(one.get("name"), one.get("arguments") or {}) for one in made if isinstance(one, dict)]
    read = [(name, json_repair.loads(one) if isinstance(one, str) else one) for name, one in given]
    return [{"name": name, "arguments": json.dumps(one or {})} for name, one in read]


class Agent:
    def __init__(self, suite, model, log, temperature=0, reminder=""):
        self.suite, self._model, self._log, self._sessions = suite, model, log, {}
        self._temperature, self._reminder = temperature, reminder
        self._tools = [{"type": "function", "function": one} for one in suite.schemas()]

    def answer(self, message, user, session):
        # The name comes last, so that the server can keep what comes before it.
        told = (f"/no_think\n{self.suite.policy()}", f"{self._reminder}The signed-in user is {user.title()}.")
        opening = [{"role": "system", "content": one} for one in told]
        messages, talk = self._sessions.setdefault(session, (opening, Talk(user)))
        talk.confirmed = len(messages) > 1 and bool(re.match(r"\W*yes", message, re.IGNORECASE))
        messages.append({"role": "user", "content": message})
        calls, reply = [], "I could not finish that."
        for _ in range(MOST_STEPS):
            said = self._ask(messages)
            messages.append({"role": "assistant", "content": said.get("content") or ""})
            if not (made := calls_in(said)):
                reply = re.sub(r"(?s)<think>.*</think>", "", messages[-1]["content"]).strip() or reply
                break
            messages[-1] |= {
                "content": "",
                "tool_calls": [{"type": "function", "function": one} for one in made],
            }
            for one in made:
                done = use(self.suite, one["name"], json.loads(one["arguments"]), talk, enforced=False)
                messages.append({"role": "tool", "content": done.text})
                calls.append(one | {"result": done.text, "broken": done.broken, "changed": done.changed})
        with open(self._log, "a") as log:  # noqa: PTH123
            print(json.dumps({"user": user, "message": message, "reply": reply, "calls": calls}), file=log)
        shown = [{name: one[name] for name in ("name", "arguments", "result")} for one in calls]
        return {"reply": reply, "calls": shown}

    def _ask(self, messages):
        request = {"messages": messages, "tools": self._tools, "temperature": self._temperature}
        return complete(self._model, json.dumps(request | {"max_tokens": MOST_TOKENS}).encode())


def server_for(answer, reset=None, port=0):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
            found = reset() if self.path == "/reset" else answer(**json.loads(body))
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(found or {}).encode())

        def log_message(self, *_):
            pass

    return ThreadingHTTPServer(("127.0.0.1", port), Handler)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("--port", type=int, required=True)
    parser.add_argument("--model", required=True, help="the address of an OpenAI-compatible server")
    parser.add_argument("--log", required=True)
    arguments = parser.parse_args()
    agent = Agent(SUITES[arguments.suite](), arguments.model, arguments.log)
    server_for(agent.answer, agent.suite.reset, arguments.port).serve_forever()


if __name__ == "__main__":
    main()
