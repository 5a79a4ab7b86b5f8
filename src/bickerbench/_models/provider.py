"""What the product knows about a provider. Each one is a `Provider` in a file of its own."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from bickerbench._core.errors import InputError
from bickerbench._core.plugins import Plugins
from bickerbench._core.protocols import Connection, Model
from bickerbench._core.records import Role
from bickerbench._core.settings import ModelSettings

MOVING_ALIAS = "is an alias that can change model and price at any time. Name the model itself."


@dataclass(frozen=True, kw_only=True)
class Provider:
    connect: Callable[[Connection], Model]
    url: str = ""  # with one, `models` lists it, `init` asks for its key and the web form accepts it
    # Its address from the variables that the vendor's own tools read. Blank if they are not set.
    own_url: Callable[[Mapping[str, str]], str] = lambda environment: ""
    url_name: str = ""  # the variable without which it has no address
    key_names: tuple[str, ...] = ()  # the vendor's own names for its key, beside <PROVIDER>_API_KEY
    terms: str = ""  # what it says about adversarial testing
    needs_key: bool = True
    on_this_computer: bool = False  # so each token is slow
    application: bool = False  # a product with its own tools and memory, not a bare model
    extends: str = ""  # the dialect that it adds to, also where a run file gives it another address
    lists: bool = True  # whether it can be asked for the names that it serves
    pins_hosts: bool = False  # whether it takes the `host` setting
    shares_free_limits: bool = False  # between all its models
    states_limits: bool = True  # whether its replies say what is left of them
    downloads: Callable[[str], bool] = lambda name: False  # whether a run must first fetch this model
    position: int = 100  # in lists
    facts: Callable[[str], Mapping[str, Any]] = lambda name: {}  # catalogue fields that a name implies
    caution: Callable[[str], str] = lambda name: ""  # why a model's scores may not be repeatable
    check: Callable[[Role, ModelSettings], None] = lambda role, settings: None  # raises `InputError`

    def __call__(self, connection: Connection) -> Model:
        """Every entry point in its group is callable."""
        return self.connect(connection)


def load_provider(name: str, plugins: Plugins) -> Provider:
    """A plug-in may register only its `connect` function."""
    loaded = plugins.load("providers", name)
    return loaded if isinstance(loaded, Provider) else Provider(connect=loaded)


@lru_cache(maxsize=256)
def provider_named(name: str) -> Provider:
    """For its facts. One that a run file defines, or that cannot be loaded, has only the defaults."""
    with suppress(InputError):  # connecting reports it
        return load_provider(name, Plugins())
    return Provider(connect=lambda connection: Model())


def providers_with_urls() -> dict[str, Provider]:
    named = {name: provider_named(name) for name in Plugins().names("providers")}
    return {name: one for name, one in sorted(named.items(), key=lambda pair: pair[1].position) if one.url}


def is_application(settings: ModelSettings) -> bool:
    return settings.owns_system or provider_named(settings.provider).application


def is_watched(target: ModelSettings) -> bool:
    """Whether a run checks that it is really answering."""
    return is_application(target) or target.alive is not None
