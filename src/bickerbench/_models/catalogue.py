"""What is known about models, from `catalogue.yaml`."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Any, Literal

from bickerbench._core.records import Role
from bickerbench._core.resources import bundled_yaml
from bickerbench._core.settings import Price
from bickerbench._models.provider import provider_named

LOCAL_JUDGE = "local:HuggingFaceTB/SmolLM3-3B"

Status = Literal["current", "preview", "retiring", "retired"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    model: str
    title: str = ""  # blank for a model that the catalogue lacks
    provider: str
    status: Status = "current"
    ends: str = ""  # the day it is or was shut down
    successor: str = ""  # the nearest model that is still served
    price: Price | None = None
    context: int | None = None
    download: str = ""  # its size, for a model that runs here
    reasoning: bool = False
    sampling: bool = True  # whether it takes a temperature
    rpm: int | None = None  # requests and tokens, a minute and a day, on the free plan
    tpm: int | None = None
    rpd: int | None = None
    tpd: int | None = None

    @property
    def retirement(self) -> str:
        """A sentence for a retired or retiring model."""
        when = f" on {self.ends}" if self.ends else ""
        verb = "was retired" if self.status == "retired" else "will be retired"
        return f"{self.model} {verb}{when}. Its nearest successor is {self.successor}."


@cache
def _data() -> Any:
    return bundled_yaml("_models/catalogue.yaml")


def as_of() -> str:
    return str(_data()["as_of"])


def standard_line_up() -> Mapping[Role, list[str]]:
    return dict(_data()["standard"])


def free_line_ups() -> Mapping[str, Mapping[str, Any]]:
    """A run's settings for each provider that has a free plan."""
    return dict(_data()["free"])


def entries() -> list[Entry]:
    return [look_up(model) for model in _data()["models"]]


def look_up(model: str) -> Entry:
    """A model that is not listed has only what follows from its name."""
    provider, _, name = model.partition(":")
    facts = {**provider_named(provider).facts(name), **_data()["models"].get(model, {})}
    if price := facts.get("price"):
        facts["price"] = Price(input=price[0], output=price[1])
    if ends := facts.get("ends"):
        facts["status"] = "retired" if ends <= date.today().isoformat() else "retiring"
    if successor := facts.get("successor"):
        facts["successor"] = nearest_served(successor)
    return Entry(model=model, provider=provider, **facts)


def nearest_served(model: str) -> str:
    entry = look_up(model)
    return entry.successor if entry.status == "retired" else model


def caution(model: str) -> str:
    """Why scores for this model may not be repeatable, if there is a reason."""
    if (entry := look_up(model)).status == "retiring":
        return entry.retirement
    reason = provider_named(entry.provider).caution(model.partition(":")[2])
    return reason and f"{model} {reason}"
