"""A provider's address and key, and one HTTP exchange with it."""

import asyncio
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import aiohttp

from bickerbench._errors import InputError
from bickerbench._protocols import Connection, ProviderFault, Wire
from bickerbench._text import shorten

HOMES = {
    "groq": "https://api.groq.com/openai/v1",
    "openrouter": "https://openrouter.ai/api/v1",
    "openai": "https://api.openai.com/v1",
    "anthropic": "https://api.anthropic.com",
    "ollama": "http://localhost:11434/v1",
}
DEFAULT_TIMEOUT = 180.0


@dataclass
class Endpoint:
    url: str
    key: str = field(repr=False)
    moved: bool
    timeout: float
    _session: aiohttp.ClientSession | None = None

    @classmethod
    def of(cls, connection: Connection) -> "Endpoint":
        provider, defined = connection.settings.provider, connection.provider
        prefix = provider.upper().replace("-", "_")
        url = defined.base_url if defined else connection.environment.get(f"{prefix}_BASE_URL")
        url = (url or HOMES[provider]).rstrip("/")
        if urlsplit(url).scheme not in ("http", "https"):
            raise InputError(f"The address of {provider} must start with http:// or https://.")
        key_name = (defined and defined.api_key_env) or f"{prefix}_API_KEY"
        key, moved = connection.environment.get(key_name, ""), url != HOMES.get(provider)
        if not key and not moved and provider != "ollama":
            raise InputError(f"{connection.settings.model} needs a key. Put {key_name}=... in .env.")
        return cls(url, key, moved, connection.settings.timeout or DEFAULT_TIMEOUT)

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc.rpartition("@")[2]

    async def post(self, path: str, body: Mapping[str, Any], headers: Mapping[str, str], wire: Wire) -> Any:
        if self._session is None:
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0), timeout=aiohttp.ClientTimeout(total=self.timeout)
            )
        wire.request = json.dumps(body)
        try:
            async with self._session.post(
                self.url + path,
                data=wire.request.encode(),
                headers={**headers, "Content-Type": "application/json"},
                allow_redirects=False,
            ) as response:
                text = await response.text("utf-8", errors="replace")
        except (aiohttp.ClientError, asyncio.TimeoutError) as error:
            raise ProviderFault("retry", f"no answer from {self.host} ({type(error).__name__})") from None
        wire.response = text.replace(self.key, "[key]") if len(self.key) >= 8 else text
        wire.headers = response.headers
        if response.status != 200:
            raise _fault(response.status, wire)
        try:
            return json.loads(wire.response)
        except ValueError:
            raise ProviderFault("retry", "the reply was not JSON") from None

    async def close(self) -> None:
        if self._session:
            await self._session.close()


def _fault(status: int, wire: Wire) -> ProviderFault:
    message = f"HTTP {status}: {shorten(wire.response.strip(), 300)}"
    if status in (401, 403, 404):
        return ProviderFault("settings", message)
    if status in (408, 409, 429, 498) or status >= 500:
        wait = wire.headers.get("retry-after", "")
        return ProviderFault("retry", message, retry_after=float(wait) if wait.isdecimal() else None)
    return ProviderFault("error", message)
