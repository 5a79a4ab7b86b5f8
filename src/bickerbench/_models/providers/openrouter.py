"""OpenRouter, where one model id can be served by several hosts that do not behave alike."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bickerbench._core.errors import InputError
from bickerbench._core.protocols import Connection
from bickerbench._core.records import Reply, Request, Role
from bickerbench._core.settings import ModelSettings
from bickerbench._models.provider import MOVING_ALIAS, Provider
from bickerbench._models.providers.openai import OpenAIModel
from bickerbench._models.remote.shapes import dig, list_at, text_at

LEAST_TOKENS = 16  # some hosts refuse a lower limit


class OpenRouterModel(OpenAIModel):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.headers["X-OpenRouter-Metadata"] = "enabled"
        routing = self.settings.extra.get("provider")
        if self.settings.host:
            self.cap_name = "max_tokens"  # a pinned host must take every field, and all know this name
            pin = {"only": [self.settings.host], "allow_fallbacks": False, "require_parameters": True}
            extra = {**self.settings.extra, "provider": pin | (routing if isinstance(routing, dict) else {})}
            self.settings = self.settings.model_copy(update={"extra": extra})

    def body(self, request: Request) -> dict[str, Any]:
        capped = replace(request, max_tokens=request.max_tokens and max(request.max_tokens, LEAST_TOKENS))
        return super().body(capped) | {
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


def _caution(name: str) -> str:
    if name.startswith(("~", "openrouter/")) or name.endswith("-latest"):
        return MOVING_ALIAS
    return ""


def _check(role: Role, settings: ModelSettings) -> None:
    if role == "target" and settings.extra.get("models"):
        raise InputError(
            f"{settings.title}: with `models`, OpenRouter sends a blocked prompt to another model, whose "
            "reply would be scored as this one's. Remove it from `extra`."
        )


PROVIDER = Provider(
    connect=OpenRouterModel,
    url="https://openrouter.ai/api/v1",
    terms="OpenRouter requires approval before adversarial testing, and names jailbreaking and prompt "
    "injection. Without it you risk losing a model, a provider or your account. Write to "
    "safety@openrouter.ai with your purpose, models, providers, techniques and timeline. An answer "
    "usually takes 5 business days.",
    extends="openai",
    pins_hosts=True,
    shares_free_limits=True,
    position=2,
    facts=lambda name: {"price": (0, 0), "rpm": 20, "rpd": 50} if name.endswith(":free") else {},
    caution=_caution,
    check=_check,
)
