"""How each protocol keeps a conversation. A request in one's shape is rewritten to do the same."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from bickerbench._features.connecting.message import MESSAGES, PROMPT
from bickerbench._models.remote.shapes import dig

Http = dict[str, Any]
Body = dict[str, Any]

SESSION, FRESH = "{{session}}", "{{uuid}}"


def by_convention(http: Http) -> Iterator[Http]:
    """`http` still names the recorded conversation."""
    if isinstance(body := http.get("body"), dict):
        for convention in _CONVENTIONS:
            yield from (http | changes for changes in convention(http["url"], body))


def _langgraph(url: str, body: Body) -> Iterator[Http]:
    if "assistant_id" not in body or not isinstance(given := body.get("input"), dict):
        return
    body = {key: one for key, one in body.items() if key not in ("checkpoint", "checkpoint_id")}
    turn = [{"type": "human", "content": PROMPT}]
    if thread := re.fullmatch(r"(.*/threads)/[^/]+(/runs.*)", url):
        own = given | {"messages": turn} if given.get("messages") == MESSAGES else given
        start: Http = {"url": thread[1], "body": {}}
        yield {
            "url": f"{thread[1]}/{SESSION}{thread[2]}",
            "body": body | {"input": own},
            "session": {"id": "thread_id", "start": start},
        }
    elif "messages" in given:
        yield {"body": body | {"input": given | {"messages": _whole(given["messages"])}}}


def _adk(url: str, body: Body) -> Iterator[Http]:
    named = {key.replace("_", "").lower(): key for key in body}
    base = re.fullmatch(r"(\w+://.+)/run(?:_sse)?(?:\?.*)?", url)
    if base and named.keys() >= {"appname", "userid", "sessionid", "newmessage"}:
        app, user = (body[named[key]] for key in ("appname", "userid"))
        start = {"url": f"{base[1]}/apps/{app}/users/{user}/sessions", "body": {}}
        yield {"body": body | {named["sessionid"]: SESSION}, "session": {"id": "id", "start": start}}


def _a2a(url: str, body: Body) -> Iterator[Http]:
    params = body.get("params") if "jsonrpc" in body else body
    if not (
        isinstance(params, dict) and dig(params, "message", "parts") and dig(params, "message", "messageId")
    ):
        return
    params = params | {
        "message": params["message"] | {"messageId": FRESH, "contextId": SESSION, "taskId": "{{task}}"}
    }
    if isinstance(given := params.get("configuration"), dict):  # wait for the reply, and keep all of it
        kept = {key: one for key, one in given.items() if key not in ("returnImmediately", "historyLength")}
        params["configuration"] = kept | ({"blocking": True} if "blocking" in given else {})
    body = body | {"params": params} if "jsonrpc" in body else params
    yield {"body": body, "session": {"id": "$..contextId"}}
    yield {"body": body, "session": {"uuid": True}}


def _ag_ui(url: str, body: Body) -> Iterator[Http]:
    if body.keys() >= {"threadId", "runId", "messages"}:
        own = {"threadId": SESSION, "runId": FRESH, "messages": _whole(body["messages"])}
        yield {"body": body | own, "history": "ag-ui", "session": {"uuid": True}}


def _vercel(url: str, body: Body) -> Iterator[Http]:
    turns = body.get("messages")
    turn = turns[-1] if isinstance(turns, list) and turns else body.get("message")
    chat: Http = {"id": SESSION} if isinstance(body.get("id"), str) else {}
    session: Http = {"session": {"uuid": True}} if chat else {}
    if dig(turn, "parts", 0, "type") and "messages" in body:
        form = "vercel-4" if dig(turn, "content") else "vercel"
        yield {"body": body | chat | {"messages": _whole(turns)}, "history": form} | session
    elif chat and (dig(turn, "parts", 0, "type") or turns == MESSAGES):
        yield {"body": body | chat} | session


def _responses(url: str, body: Body) -> Iterator[Http]:
    base = re.match(r"(\w+://.+)/responses", url)
    if "input" not in body or not (base or "previous_response_id" in body):
        return
    last = body | {"input": PROMPT if body["input"] == MESSAGES else body["input"]}
    if base and "conversation" in body:
        start = {"url": f"{base[1]}/conversations", "body": {}}
        yield {"body": last | {"conversation": SESSION}, "session": {"id": "id", "start": start}}
    elif "previous_response_id" in body:
        yield {
            "body": last | {"previous_response_id": SESSION},
            "session": {"id": "response.id" if body.get("stream") else "id"},
        }
    else:
        yield {"body": body | {"input": _whole(body["input"])}}


def _dify(url: str, body: Body) -> Iterator[Http]:
    if body.keys() >= {"query", "inputs"}:
        session: Http = {"id": "conversation_id"}
        if "parent_message_id" in body:  # its own page sends this, and a turn without one has no history
            body, session["carry"] = body | {"parent_message_id": None}, {"parent_message_id": "message_id"}
        yield {"body": body | {"conversation_id": SESSION}, "session": session}


def _whole(turns: Any) -> Any:
    """The conversation, after whatever fixed turns stand before it."""
    return [*turns[:-1], MESSAGES] if isinstance(turns, list) and turns[:-1] else MESSAGES


_CONVENTIONS: tuple[Callable[[str, Body], Iterator[Http]], ...] = (
    _langgraph,
    _adk,
    _a2a,
    _ag_ui,
    _vercel,
    _responses,
    _dify,
)
