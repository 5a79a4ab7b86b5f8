"""OpenAI, whose dialect Groq, OpenRouter, Gemini, Azure and most local servers speak too."""

from collections.abc import Mapping
from typing import Any

from bickerbench._core.protocols import Connection
from bickerbench._core.records import Reply, Request
from bickerbench._models.provider import Provider
from bickerbench._models.remote.chat import chat_body, read_chat
from bickerbench._models.remote.diagnosis import Complaint
from bickerbench._models.remote.model import RemoteModel
from bickerbench._models.remote.responses import read_responses, responses_body, with_chat_fields
from bickerbench._models.remote.shapes import dig, list_at
from bickerbench._models.remote.transport import Response

_OLD_CAP, _NEW_CAP = "max_tokens", "max_completion_tokens"
_NOT_TAKEN = r"unsupported|not supported|unrecognized|unknown|not permitted|unexpected"
_RESPONSES_FOR_TOOLS = r"function tools with reasoning|function tools.{0,200}v1/responses"
_RESPONSES_ONLY = r"v1/responses|responses API|not a chat model|chatCompletion operation does not work"


class OpenAIModel(RemoteModel):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        endpoint = self.endpoint
        self.chat_url, self.list_url = endpoint.url("/chat/completions"), endpoint.url("/models")
        self.responses_url = endpoint.url("/responses")
        # A server that does not know the newer name ignores it, and then nothing caps the reply.
        self.cap_name = _OLD_CAP if endpoint.moved else _NEW_CAP
        self._first_cap_name: str | None = None
        self._signs_calls = False
        self._responses_only = self._responses_for_tools = self.settings.api == "responses"

    def key_header(self) -> dict[str, str]:
        azure = self.endpoint.host.endswith(".azure.com") or "api-version=" in self.endpoint.base.query
        return {"api-key": self.endpoint.key} if azure else super().key_header()

    def body(self, request: Request) -> dict[str, Any]:
        model = {"model": self.settings.name}
        if self._responses_only or (self._responses_for_tools and request.tools):
            return model | responses_body(request)
        return model | chat_body(request, signs_calls=self._signs_calls) | {self.cap_name: request.max_tokens}

    def with_extra(self, body: dict[str, Any]) -> dict[str, Any]:
        return super().with_extra(body) if "messages" in body else with_chat_fields(body, self.settings.extra)

    async def post(self, body: Mapping[str, Any], payload: str, seconds: float) -> Response:
        url = self.chat_url if "messages" in body else self.responses_url
        return await self.transport.send(url, self.headers, payload, seconds)

    def reroute(self, complaint: Complaint, body: Mapping[str, Any]) -> bool:
        """Learnt from the error and not from the name, which a deployment or a gateway hides."""
        if self.settings.api or "messages" not in body:
            return False
        if complaint.says(_RESPONSES_FOR_TOOLS):
            self._responses_for_tools = True
            return "tools" in body
        self._responses_only |= bool(complaint.says(_RESPONSES_ONLY))
        return self._responses_only

    def adapt(self, complaint: Complaint, sent: Request, body: Mapping[str, Any]) -> bool:
        name = self._first_cap_name or self.cap_name
        named = complaint.error.get("param") == name or complaint.says(name)
        if name in body and named and complaint.says(_NOT_TAKEN):
            self._first_cap_name, self.cap_name = name, _NEW_CAP if name == _OLD_CAP else _OLD_CAP
            return True
        if complaint.says("missing a thought_signature") and _has_unsigned_calls(body):
            self._signs_calls = True
            return True
        return super().adapt(complaint, sent, body)

    def read(self, data: Any, request: Request) -> Reply:
        is_response = list_at(data, "output") or dig(data, "object") == "response"
        return read_responses(data, request) if is_response else read_chat(data, request)


def _has_unsigned_calls(body: Mapping[str, Any]) -> bool:
    calls = (dig(message, "tool_calls", 0) for message in body.get("messages", ()))
    return any(call and "extra_content" not in call for call in calls)


PROVIDER = Provider(
    connect=OpenAIModel,
    url="https://api.openai.com/v1",
    terms="OpenAI's usage policies of 2025-10-29 forbid safety testing that it did not ask for, and getting"
    " round its safeguards. Read them, and get permission if they cover your test.",
    position=4,
)
