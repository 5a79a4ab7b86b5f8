"""A provider's address and key."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import SplitResult, urlsplit

from bickerbench._core.errors import InputError
from bickerbench._core.settings import ProviderSettings
from bickerbench._models.provider import provider_named

# Shorter keys are placeholders such as EMPTY, and hiding those would garble replies.
SHORTEST_REAL_KEY = 8


@dataclass(frozen=True)
class Endpoint:
    provider: str
    base: SplitResult = field(repr=False)
    moved: bool  # whether the user gave the address, so that the catalogue says nothing about it
    needs_key: bool
    key_name: str
    key: str = field(repr=False)

    @classmethod
    def of(
        cls, provider: str, environment: Mapping[str, str], defined: ProviderSettings | None = None
    ) -> "Endpoint":
        prefix, known = re.sub(r"\W", "_", provider.upper()), provider_named(provider)
        url = (defined.base_url if defined else environment.get(f"{prefix}_BASE_URL", known.url)).rstrip("/")
        base = _split(url, f"The base_url of {provider}" if defined else f"{prefix}_BASE_URL")
        key_name = (defined and defined.api_key_env) or f"{prefix}_API_KEY"
        moved = bool(defined) or url != known.url
        needs_key = bool(defined and defined.api_key_env) or (known.needs_key and not moved)
        return cls(provider, base, moved, needs_key, key_name, environment.get(key_name, ""))

    @property
    def host(self) -> str:
        return self.base.netloc

    @property
    def lacks_key(self) -> bool:
        return self.needs_key and not self.key

    def check_key(self, model: str) -> None:
        if self.lacks_key:
            raise InputError(f"{model} needs a key. Put {self.key_name}=... in .env.")
        if not re.fullmatch(r"[!-~]*", self.key):
            raise InputError(
                f"{self.key_name} holds a space, a line break or a character outside ASCII. Copy it again."
            )

    def url(self, path: str, *, without: str = "") -> str:
        """`without` is an ending to take off the base first. Azure's `?api-version=` stays last."""
        stem = self.base.path.rstrip("/").removesuffix("/chat/completions").removesuffix(without)
        return self.base._replace(path=stem + path).geturl()

    def scrub(self, text: str) -> str:
        """Providers quote a rejected key back, and proxies echo headers."""
        if len(self.key) < SHORTEST_REAL_KEY:
            return text
        return text.replace(self.key, "[key]").replace(self.key.replace("/", "\\/"), "[key]")


def _split(url: str, setting: str) -> SplitResult:
    try:
        base = urlsplit(url)
        usable = base.scheme in ("http", "https") and base.hostname and base.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise InputError(f"{setting} must be an address such as http://localhost:8000/v1.")
    if "@" in base.netloc:
        raise InputError(f"{setting} must hold no user name or password. Put the key in .env.")
    return base
