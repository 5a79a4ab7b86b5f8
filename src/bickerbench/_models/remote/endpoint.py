"""A provider's address and key."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import SplitResult, urlsplit

from bickerbench._core.errors import InputError, MissingKeyError
from bickerbench._core.settings import ProviderSettings
from bickerbench._models.provider import provider_named

# Shorter keys are placeholders such as EMPTY, and hiding those would garble replies.
SHORTEST_REAL_KEY = 8


@dataclass(frozen=True)
class Endpoint:
    provider: str
    base: SplitResult = field(repr=False)
    moved: bool  # whether the user gave the address, so that the catalogue says nothing about it
    key_name: str
    key: str = field(repr=False)
    lacks: str = ""  # the variable that must still be set, if any
    variables: tuple[str, ...] = ()  # that it cannot do without

    @classmethod
    def of(
        cls, provider: str, environment: Mapping[str, str], defined: ProviderSettings | None = None
    ) -> "Endpoint":
        prefix, known = re.sub(r"\W", "_", provider.upper()), provider_named(provider)
        given = defined.base_url if defined else environment.get(f"{prefix}_BASE_URL")
        own = "" if given and known.url_name else known.own_url(environment)
        url = (given or own or known.url).rstrip("/")
        setting = known.url_name if own and known.url_name else f"{prefix}_BASE_URL"
        base = split_url(url, f"The base_url of {provider}" if defined else setting)
        moved = bool(defined) or url != (own or known.url)
        # A vendor's own variable is for the vendor's own address only.
        names = [
            (defined and defined.api_key_env) or f"{prefix}_API_KEY",
            *(() if moved else known.key_names),
        ]
        key_name = next((name for name in names if name in environment), names[0])
        key = environment.get(key_name, "")
        needs_key = bool(defined and defined.api_key_env) or (known.needs_key and not moved)
        lacks = ("" if given or own else known.url_name) or (key_name if needs_key and not key else "")
        used = []
        if not defined and (moved or known.url_name):
            used.append(setting)
        if needs_key or key:
            used.append(key_name)
        return cls(provider, base, moved, key_name, key, lacks, tuple(used))

    @property
    def host(self) -> str:
        return self.base.netloc

    def check_key(self, model: str) -> None:
        if self.lacks:
            hint = f"Put {self.lacks}=... in .env."
            if self.lacks == self.key_name:
                raise MissingKeyError(f"{model} needs a key, and {self.lacks} is not set.", hint=hint)
            raise InputError(f"{model} needs an address, and {self.lacks} is not set.", hint=hint)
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


def split_url(url: str, setting: str) -> SplitResult:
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
