"""The catalogue of models, and which providers can be used from here."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, cast

from bickerbench._core.blocking import block_on
from bickerbench._core.codec import fields_of
from bickerbench._core.errors import InputError
from bickerbench._core.protocols import Connection, ProviderFault
from bickerbench._core.records import Role
from bickerbench._core.settings import ModelSettings, load_environment
from bickerbench._models import catalogue
from bickerbench._models.provider import provider_named, providers_with_urls
from bickerbench._models.remote.endpoint import Endpoint
from bickerbench._models.remote.model import RemoteModel


@dataclass(frozen=True, slots=True, kw_only=True)
class ProviderInfo:
    name: str
    state: Literal["key", "no_key", "moved", "local"]
    key_name: str
    lacks: str = ""  # the variable that must still be set
    address: str
    ready: bool  # whether a run can name it


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelInfo(catalogue.Entry):
    standard: tuple[Role, ...]  # its roles in the standard line-up
    ready: bool
    served: bool | None = None  # None if its provider was not asked, or did not say


@dataclass(frozen=True, slots=True)
class ModelCheck:
    models: Sequence[ModelInfo]
    unlisted: Mapping[str, Sequence[str]]  # for each provider that answered, what the catalogue lacks
    problems: Mapping[str, str]  # for each that did not, why


def catalogue_date() -> str:
    """The day on which the catalogue's facts were gathered."""
    return catalogue.as_of()


def providers() -> list[ProviderInfo]:
    """The providers that have an address of their own. Nothing is sent, and no key is returned."""
    environment = load_environment()
    found = [_provider(Endpoint.of(name, environment)) for name in providers_with_urls()]
    return [
        *found,
        ProviderInfo(name="local", state="local", key_name="", address="this computer", ready=True),
    ]


def _provider(endpoint: Endpoint) -> ProviderInfo:
    state: Literal["key", "no_key", "moved", "local"] = "no_key" if endpoint.lacks else "key"
    if endpoint.moved or provider_named(endpoint.provider).on_this_computer:
        state = "moved" if endpoint.moved else "local"
    return ProviderInfo(
        name=endpoint.provider,
        state=state,
        key_name=endpoint.key_name,
        address=endpoint.host,
        lacks=endpoint.lacks,
        ready=not endpoint.lacks,
    )


def models() -> list[ModelInfo]:
    """Every model in the catalogue, retired ones included."""
    ready = {provider.name for provider in providers() if provider.ready}
    line_up = catalogue.standard_line_up()
    return [
        ModelInfo(
            **fields_of(entry),
            standard=tuple(role for role, names in line_up.items() if entry.model in names),
            ready=entry.provider in ready,
        )
        for entry in catalogue.entries()
    ]


def offered() -> list[ModelInfo]:
    """Those that can be used now. The catalogue says nothing of a server at an address of the user's own."""
    moved = {one.name for one in providers() if one.state == "moved"}
    return [one for one in models() if one.ready and one.status != "retired" and one.provider not in moved]


def check_models() -> ModelCheck:
    """Ask each provider that has a key or an address what it serves. No model is run."""
    return block_on(_check())


def served_by(provider: str) -> set[str] | str:
    """Its models, or why they are not known."""
    return block_on(_served_by(provider))


async def _check() -> ModelCheck:
    listed = models()
    names = [
        one.name for one in providers() if one.state in ("key", "moved") and provider_named(one.name).lists
    ]
    answers = dict(zip(names, await asyncio.gather(*map(_served_by, names)), strict=True))
    served = {name: answer for name, answer in answers.items() if isinstance(answer, set)}
    known = {info.model for info in listed}
    return ModelCheck(
        models=[
            replace(info, served=info.model in served[info.provider]) if info.provider in served else info
            for info in listed
        ],
        unlisted={name: sorted(found - known) for name, found in served.items()},
        problems={name: answer for name, answer in answers.items() if isinstance(answer, str)},
    )


async def _served_by(provider: str) -> set[str] | str:
    connection = Connection(settings=ModelSettings(model=f"{provider}:any"), environment=load_environment())
    try:
        model = cast(RemoteModel, provider_named(provider).connect(connection))
    except InputError as error:
        return str(error)
    try:
        names = await model.served()
    except ProviderFault as fault:
        return str(fault)
    finally:
        await model.close()
    return {f"{provider}:{name}" for name in names if name} or "It lists no models."
