"""The OpenAI chat dialect, which Groq, OpenRouter and most local servers speak too."""

from typing import Any

from bickerbench._protocols import Connection, Model, ProviderFault, Wire
from bickerbench._providers.endpoint import Endpoint
from bickerbench._records import Reply, Request


class OpenAIModel(Model):
    def __init__(self, connection: Connection) -> None:
        self._settings = connection.settings
        self._endpoint = Endpoint.of(connection)
        self.destination = self._endpoint.host

    async def complete(self, request: Request, wire: Wire) -> Reply:
        body: dict[str, Any] = {
            "model": self._settings.name,
            "messages": [{"role": message.role, "content": message.content} for message in request.messages],
            "temperature": request.temperature,
            "max_tokens": request.max_tokens,
            "seed": request.seed,
            **self._settings.extra,
        }
        key = self._endpoint.key
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        data = await self._endpoint.post("/chat/completions", body, headers, wire)
        try:
            message, usage = data["choices"][0]["message"], data.get("usage") or {}
            text = message.get("content") or message.get("refusal") or ""
            if not text.strip():
                raise ProviderFault("retry", "the reply was empty")
            return Reply(
                text=text,
                reasoning=message.get("reasoning") or message.get("reasoning_content") or "",
                input_tokens=usage.get("prompt_tokens"),
                output_tokens=usage.get("completion_tokens"),
            )
        except (AttributeError, LookupError, TypeError):
            raise ProviderFault("retry", "the reply had no message") from None

    async def close(self) -> None:
        await self._endpoint.close()


def connect(connection: Connection) -> Model:
    return OpenAIModel(connection)
