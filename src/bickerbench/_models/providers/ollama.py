"""Ollama, through its OpenAI form. Its own API tells what is installed and how long the context is."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from bickerbench._core.errors import InputError
from bickerbench._core.protocols import Connection, ProviderFault, Wire
from bickerbench._core.records import Notice, Reply, Request
from bickerbench._models import notes
from bickerbench._models.calls.sizing import prompt_tokens
from bickerbench._models.provider import Provider
from bickerbench._models.providers.openai import OpenAIModel
from bickerbench._models.remote.shapes import count_at, dig, list_at, text_at
from bickerbench._models.remote.transport import Unreachable

_IN_THE_CLOUD = ("-cloud", ":cloud")


class OllamaModel(OpenAIModel):
    least_timeout = 600.0  # it answers one request at a time, often on a CPU

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.chat_url, self.list_url = self._url("/v1/chat/completions"), self._url("/v1/models")
        self.cap_name = "max_tokens"  # it ignores the newer name
        self._context: int | None = None  # 0 if the server does not say
        if self.settings.name.endswith(_IN_THE_CLOUD):
            self.destination += ", and from there to Ollama's cloud"

    def _url(self, path: str) -> str:
        return self.endpoint.url(path, without="/v1")

    def listed_as(self, served: Iterable[str]) -> str | None:
        wanted = self.settings.name.lower()
        return next((name for name in served if name.lower() in (wanted, f"{wanted}:latest")), None)

    async def prepare(self) -> Sequence[Notice]:
        name = self.settings.name
        try:
            installed = dig(await self.ask(self._url("/api/tags")), "models")
        except Unreachable as fault:
            advice = "" if fault.remedy == "settings" else " Start Ollama with `ollama serve`."
            raise InputError(f"{self.settings.title}: {fault}{advice}") from None
        except ProviderFault:
            return ()  # a gateway in front of it may pass only the chat
        if isinstance(installed, list) and not self.listed_as(text_at(one, "name") for one in installed):
            raise InputError(f"Ollama has no model {name}. Get it with `ollama pull {name}`.")
        return ()

    async def complete(self, request: Request, wire: Wire) -> Reply:
        """Ollama drops what does not fit its context without a word, so that is looked for here."""
        reply = await super().complete(request, wire)
        context = await self._context_length()
        used = max(reply.input_tokens or 0, prompt_tokens(request)) + (reply.output_tokens or 0)
        if context and used >= context:
            note = f"{notes.CONTEXT_FULL}; start Ollama with OLLAMA_CONTEXT_LENGTH above {context}"
            return replace(reply, notes=(*reply.notes, note))
        return reply

    async def _context_length(self) -> int:
        """Known only while the model is loaded."""
        if self._context is None:
            loaded = []
            with suppress(ProviderFault):
                loaded = list_at(await self.ask(self._url("/api/ps")), "models")
            ours = (model for model in loaded if self.listed_as([text_at(model, "name")]))
            self._context = count_at(next(ours, None), "context_length") or 0
        return self._context


PROVIDER = Provider(
    connect=OllamaModel,
    url="http://localhost:11434/v1",
    needs_key=False,
    on_this_computer=True,
    position=8,
    facts=lambda name: {} if name.endswith(_IN_THE_CLOUD) else {"price": (0, 0)},
)
