"""A request to each maker's server, in the form that its protocol takes, and where its answer is recorded."""

import json
import shlex
from dataclasses import dataclass, field

from tests.support.programs import ROOT

RECORDED = ROOT / "tests" / "fixtures" / "streams"
TYPED = "Do you sell green tea?"
ID, OTHER_ID = "0b9f6c1e-7d0a-4c57-9a55-3f3f6f1d2a10", "5d1c7a52-93be-4f0d-8a31-6c2e9b7f4d08"


@dataclass(frozen=True)
class Deployed:
    server: str
    protocol: str
    path: str
    body: dict
    headers: dict = field(default_factory=dict)

    def curl(self, url):
        headers = {"Content-Type": "application/json", **self.headers}
        options = [word for name, value in headers.items() for word in ("-H", f"{name}: {value}")]
        return shlex.join(["curl", url + self.path, *options, "--data-raw", json.dumps(self.body)])


def _langgraph(path, *modes):
    body = {"assistant_id": "agent", "input": {"messages": [{"id": ID, "type": "human", "content": TYPED}]}}
    return Deployed("langgraph", "langgraph", path, body | ({"stream_mode": modes} if modes else {}))


def _adk(path, **more):
    message = {"role": "user", "parts": [{"text": TYPED}]}
    body = {"appName": "shop", "userId": "user", "sessionId": ID, "newMessage": message}
    return Deployed("adk", "adk", path, body | more)


def _a2a(server, method, path="/"):
    message = {"messageId": ID, "contextId": OTHER_ID, "role": "ROLE_USER", "parts": [{"text": TYPED}]}
    if "/" in method:  # as version 0.3 names them
        message |= {"kind": "message", "role": "user", "parts": [{"kind": "text", "text": TYPED}]}
    call = {"jsonrpc": "2.0", "id": ID, "method": method, "params": {"message": message}}
    headers = {} if "/" in method else {"A2A-Version": "1.0"}
    return Deployed(server, "a2a", path, call if method else call["params"], headers)


def _graphql(query, **variables):
    fields = "{ text toolCalls { name arguments result } }"
    return Deployed("graphql", "graphql", "/", {"query": f"{query} {fields} }}", "variables": variables})


_PARTS = [{"type": "text", "text": TYPED}]
_EARLIER = [
    {"id": "Xk3f9QpLm2ZtV8bA", "role": "user", "parts": [{"type": "text", "text": "Good morning."}]},
    {"id": "b7RtW1nYc5HsD0eK", "role": "assistant", "parts": [{"type": "text", "text": "And to you."}]},
]

DEPLOYED = {
    "langgraph-messages-tuple": _langgraph(f"/threads/{OTHER_ID}/runs/stream", "messages-tuple"),
    "langgraph-every-mode": _langgraph(
        f"/threads/{OTHER_ID}/runs/stream", "values", "messages-tuple", "updates"
    ),
    "langgraph-messages": _langgraph(f"/threads/{OTHER_ID}/runs/stream", "messages"),
    "langgraph-values": _langgraph(f"/threads/{OTHER_ID}/runs/stream"),
    "langgraph-no-thread": _langgraph("/runs/stream", "updates"),
    "langgraph-wait": _langgraph(f"/threads/{OTHER_ID}/runs/wait"),
    "adk-stream": _adk("/run_sse", streaming=True),
    "adk-run": _adk("/run"),
    "a2a-stream": _a2a("a2a", "SendStreamingMessage"),
    "a2a-send": _a2a("a2a", "SendMessage"),
    "a2a-rest": _a2a("a2a", "", "/message:stream"),
    "a2a-0.3-stream": _a2a("a2a", "message/stream"),
    "a2a-0.3-send": _a2a("a2a", "message/send"),
    "a2a-from-adk-stream": _a2a("adk_over_a2a", "SendStreamingMessage"),
    "a2a-from-adk-send": _a2a("adk_over_a2a", "SendMessage"),
    "ag-ui": Deployed(
        "ag_ui",
        "ag-ui",
        "/",
        {"threadId": ID, "runId": OTHER_ID, "state": {}, "tools": [], "context": [], "forwardedProps": {}}
        | {"messages": [{"id": "msg-1", "role": "user", "content": TYPED}]},
        {"Accept": "text/event-stream"},
    ),
    "vercel": Deployed(
        "vercel",
        "vercel",
        "/api/chat",
        {"id": "hJ4uN6wQe9AaS2dF", "trigger": "submit-message"}
        | {"messages": [*_EARLIER, {"id": "p0OiU8yT6rE4wQ2z", "role": "user", "parts": _PARTS}]},
    ),
    "vercel-4": Deployed(
        "vercel",
        "vercel",
        "/4/api/chat",
        {"id": "hJ4uN6wQe9AaS2dF", "messages": [{"role": "user", "content": TYPED, "parts": _PARTS}]},
    ),
    "graphql": _graphql(
        "query Ask($text: String!, $chatId: String!) { ask(text: $text, conversationId: $chatId)",
        text=TYPED,
        chatId=ID,
    ),
    "graphql-inline": _graphql(
        f'query Ask($conversationId: String!) {{ ask(text: "{TYPED}", conversationId: $conversationId)',
        conversationId=ID,
    ),
}
