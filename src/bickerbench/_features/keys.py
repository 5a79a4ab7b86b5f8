"""Providers' keys, entered in the web app. They go to `.env`, and nothing here gives one back."""

import os
import re
from dataclasses import dataclass
from typing import Literal

from bickerbench._core.errors import InputError, NotFoundError
from bickerbench._core.settings import load_environment
from bickerbench._core.settings.env_file import save_variables
from bickerbench._core.text import plural
from bickerbench._models import listing
from bickerbench._models.provider import provider_named, providers_with_urls
from bickerbench._models.remote.endpoint import Endpoint

LONGEST_KEY = 4000  # characters; Bedrock's short-lived keys have over 1,000

# What is often copied along with a key.
_PASTED = re.compile(
    r"""(?:export\s+)?(?:[A-Z_]+(?:KEY|BEDROCK)\s*=\s*|Bearer\s+)?(["']?)(.*)\1""", re.DOTALL
)


@dataclass(frozen=True, slots=True, kw_only=True)
class ProviderKey:
    provider: str
    variable: str
    source: Literal["none", "file", "environment"]  # the last overrides the file
    address: str  # that the key is sent to
    lacks_address: str = ""  # the variable that must give it
    can_be_tested: bool


def provider_keys() -> list[ProviderKey]:
    environment = load_environment()
    return [
        _described(Endpoint.of(name, environment))
        for name, one in providers_with_urls().items()
        if one.needs_key
    ]


def _described(endpoint: Endpoint) -> ProviderKey:
    is_inherited = os.environ.get(endpoint.key_name, "").strip()
    lacks_address = endpoint.lacks if endpoint.lacks != endpoint.key_name else ""
    return ProviderKey(
        provider=endpoint.provider,
        variable=endpoint.key_name,
        source="environment" if is_inherited else "file" if endpoint.key else "none",
        address="" if lacks_address else endpoint.host,
        lacks_address=lacks_address,
        can_be_tested=bool(endpoint.key) and not lacks_address and provider_named(endpoint.provider).lists,
    )


def save_key(provider: str, pasted: str) -> ProviderKey:
    found = _PASTED.fullmatch(pasted.strip())
    if not (found and re.fullmatch(rf"[!-~]{{1,{LONGEST_KEY}}}", key := found[2])) or "${" in key:
        raise InputError("That is no key. Copy it again, with no spaces or line breaks.", field="key")
    save_variables({_changeable(provider): key})
    return _key_of(provider)


def remove_key(provider: str) -> None:
    save_variables({}, drops=_changeable(provider).__eq__)


def try_key(provider: str) -> str:
    """Ask for its list of models, which runs none and costs nothing. Returns what that showed."""
    if not _key_of(provider).can_be_tested:
        raise InputError(f"{provider} has no key, or no free way to test one.", field="key")
    if isinstance(served := listing.served_by(provider), str):
        raise InputError(served, field="key")
    return f"{provider} took the key, and lists {plural(len(served), 'model')}."


def _key_of(provider: str) -> ProviderKey:
    if not (found := next((one for one in provider_keys() if one.provider == provider), None)):
        raise NotFoundError(f"No provider called {provider!r} takes a key.")
    return found


def _changeable(provider: str) -> str:
    """The name of its variable."""
    if (found := _key_of(provider)).source == "environment":
        raise InputError(f"The server was started with {found.variable} set. Change it there.", field="key")
    return found.variable
