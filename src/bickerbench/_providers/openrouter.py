"""OpenRouter, where one model id can be served by several hosts that do not behave alike."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bickerbench._protocols import Connection
from bickerbench._providers.openai import OpenAIModel
from bickerbench._providers.shapes import dig, list_at, text_at
from bickerbench._records import Reply, Request

LEAST_TOKENS = 16  # some hosts refuse a lower limit


class OpenRouterModel(OpenAIModel):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.headers = {**self.headers, "X-OpenRouter-Metadata": "enabled"}
        routing = self.settings.extra.get("provider")
        if self.settings.host:
            self.cap_name = "max_tokens"  # a pinned host must take every field, and all know this name
            pin = {"only": [self.settings.host], "allow_fallbacks": False, "require_parameters": True}
            extra = {**self.settings.extra, "provider": pin | (routing if isinstance(routing, dict) else {})}
            self.settings = self.settings.model_copy(update={"extra": extra})

    def body(self, request: Request) -> dict[str, Any]:
        return super().body(request) | {
            self.cap_name: request.max_tokens and max(request.max_tokens, LEAST_TOKENS),
            # Otherwise the middle of a long prompt is cut out, and nobody is told.
            "plugins": [{"id": "context-compression", "enabled": False}],
        }

    def read(self, data: Any, request: Request) -> Reply:
        reply = super().read(data, request)
        if reply.host:
            return reply
        hosts = list_at(data, "openrouter_metadata", "endpoints", "available")
        return replace(
            reply, host=next((text_at(one, "provider") for one in hosts if dig(one, "selected")), "")
        )

    async def served(self) -> dict[str, str]:
        if not self.endpoint.moved:
            await self.ask(self.endpoint.url("/key"))  # the list is public, so it would pass any key
        return await super().served()

    def listed_as(self, served: Mapping[str, str]) -> str | None:
        """A suffix such as `:nitro` only steers the routing, but a `:free` form is a model of its own."""
        stem = self.settings.name.partition(":")[0]
        plain = stem if stem in served and not self.settings.name.endswith(":free") else None
        return super().listed_as(served) or plain
