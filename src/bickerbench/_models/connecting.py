"""Connecting the models that a run's settings name."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager

from bickerbench._core.errors import InputError
from bickerbench._core.plugins import Plugins
from bickerbench._core.protocols import Connection, Model
from bickerbench._core.records import Notice, Role
from bickerbench._core.settings import ModelSettings, ProviderSettings, RunSettings
from bickerbench._models.calls.sizing import DEFAULT_TOKENS, REASONING_TOKENS
from bickerbench._models.catalogue import Entry, look_up
from bickerbench._models.connected import ConnectedModel, Rate
from bickerbench._models.local.weights import is_tuned
from bickerbench._models.provider import load_provider, provider_named
from bickerbench._models.providers.openai import OpenAIModel
from bickerbench._models.remote.limits import Unit
from bickerbench._models.remote.model import RemoteModel
from bickerbench._models.remote.transport import Transport

_OF_THE_ROLE = {"label", "system", "temperature", "max_tokens", "price", "rpm", "tpm", "alive", "one_word"}
_OF_APPLICATIONS = ("users", "plant", "mcp", "traces", "examples", "reset")


def connect_models(
    settings: RunSettings, environment: Mapping[str, str], plugins: Plugins
) -> list[ConnectedModel]:
    """Every model in every role. Nothing is loaded or sent yet."""
    roles: list[tuple[Role, ModelSettings]] = [("target", target) for target in settings.targets]
    roles += [("attacker", settings.attacker_model)] if settings.attacker_model else []
    roles += [("judge", judge) for judge in settings.judge]
    shared: dict[str, Model] = {}
    transport, connected_models = Transport(environment), []
    for role, given in roles:
        with _faults_of(role, [one for its, one in roles if its == role].index(given)):
            # One local model in several roles is loaded once.
            key = given.model_dump_json(exclude=_OF_THE_ROLE)
            if key not in shared:
                shared[key] = model = _connect(given, settings, environment, plugins)
                if isinstance(model, RemoteModel):
                    model.transport = transport
            connected_models.append(connected := _in_role(role, given, shared[key], settings))
            _check(connected, settings)
    return connected_models


def placeholder_keys(settings: RunSettings) -> dict[str, str]:
    """For checking settings where no call will be made."""
    names = [f"{model.provider.upper().replace('-', '_')}_API_KEY" for model in settings.models]
    names += [one.api_key_env for one in settings.providers.values() if one.api_key_env]
    return dict.fromkeys(names, "never-sent")


@contextmanager
def _faults_of(role: Role, place: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        setting = "targets" if role == "target" else role
        error.field = error.field or setting
        if error._path:
            error._under(setting, place)
        raise


@asynccontextmanager
async def prepared(connected_models: Sequence[ConnectedModel]) -> AsyncIterator[list[Notice]]:
    """Load and check the models, and close them afterwards."""
    users = {id(connected.model): connected for connected in connected_models}.values()
    models = [connected.model for connected in users]

    async def prepare(user: ConnectedModel) -> Sequence[Notice]:
        with _faults_of(user.role, [one for one in connected_models if one.role == user.role].index(user)):
            return await user.model.prepare()

    try:
        # Providers are asked side by side and first, so a bad key does not wait for a download.
        remote = [prepare(one) for one in users if isinstance(one.model, RemoteModel)]
        notices: list[Notice] = []
        for result in await asyncio.gather(*remote, return_exceptions=True):
            if isinstance(result, BaseException):
                raise result
            notices += result
        for user in (one for one in users if not isinstance(one.model, RemoteModel)):
            notices += await prepare(user)
        yield notices
    finally:
        await asyncio.gather(*(model.close() for model in models))


def is_at_home(model: Model) -> bool:
    """Whether it is served by the provider that the catalogue describes."""
    return isinstance(model, RemoteModel) and not model.endpoint.moved


def _connect(
    given: ModelSettings, settings: RunSettings, environment: Mapping[str, str], plugins: Plugins
) -> Model:
    defined = settings.providers.get(given.provider)
    name = given.provider
    provider = load_provider(
        defined.dialect if defined and defined.dialect != provider_named(name).extends else name, plugins
    )
    return provider.connect(Connection(settings=given, environment=environment, provider=defined))


def sampling(role: Role, given: ModelSettings, settings: RunSettings) -> tuple[float, int]:
    """The temperature and the token limit of a model's requests."""
    temperature = {"target": settings.temperature, "attacker": 1.0, "judge": 0.0}[role]
    usual_cap = REASONING_TOKENS if look_up(given.model).reasoning else DEFAULT_TOKENS
    cap = _chosen_cap(role, given, settings) or usual_cap
    return temperature if given.temperature is None else given.temperature, cap


def _chosen_cap(role: Role, given: ModelSettings, settings: RunSettings) -> int | None:
    return given.max_tokens or (settings.max_tokens if role == "target" else None)


def _in_role(role: Role, given: ModelSettings, model: Model, settings: RunSettings) -> ConnectedModel:
    entry, chosen_cap = look_up(given.model), _chosen_cap(role, given, settings)
    temperature, cap = sampling(role, given, settings)
    defaults: dict[str, object] = {"temperature": temperature, "max_tokens": cap}
    if role == "judge" and given.one_word is None:
        defaults["one_word"] = _is_small_judge(given, model, entry)
    rates = _rates(given, model, settings.providers.get(given.provider), entry)
    price = given.price or entry.price
    return ConnectedModel(role, given.model_copy(update=defaults), model, price, tuple(rates), not chosen_cap)


def _is_small_judge(given: ModelSettings, model: Model, entry: Entry) -> bool:
    """On the user's own machine each token is slow, and at a hosted provider each call is scarce."""
    if provider_named(given.provider).on_this_computer:
        return not is_tuned(given.name)  # which was taught to write whole rulings
    return isinstance(model, RemoteModel) and model.endpoint.moved and not entry.title


def _rates(
    given: ModelSettings, model: Model, defined: ProviderSettings | None, entry: Entry
) -> Iterator[Rate]:
    of_provider, of_model = model.destination, f"{model.destination}/{given.name}"
    limits: tuple[tuple[Unit, float | None, float | None, float | None], ...] = (
        ("requests", given.rpm, defined.rpm if defined else None, entry.rpm),
        ("tokens", given.tpm, defined.tpm if defined else None, entry.tpm),
    )
    for unit, own, shared, free in limits:
        if shared:
            yield Rate(f"{of_provider}/{given.provider}/{unit}", unit, shared)
        if own:
            yield Rate(f"{of_model}/{unit}", unit, own)
        elif free and is_at_home(model):
            provider = provider_named(given.provider)
            scope = of_provider if provider.shares_free_limits else of_model
            yield Rate(f"{scope}/{unit}", unit, free, assumed=True, stated=provider.states_limits)


def _check(connected: ConnectedModel, settings: RunSettings) -> None:
    given, provider = connected.settings, provider_named(connected.settings.provider)
    if settings.max_cost is not None and connected.price is None:
        raise InputError(
            f"`max_cost` needs the price of {given.title}, which is unknown. Use `max_calls`.",
            field="max_cost",
            hint="Or give the run file `price: {input: 0.15, output: 0.60}`, in USD per million tokens.",
        )
    named = [one for one in _OF_APPLICATIONS if getattr(given, one) not in (None, ())]
    if named and not provider.application:
        raise InputError(
            f"{given.title}: `{named[0]}` is for an application. Give it `http` or `python`, or remove that."
        )._under(named[0])
    if given.host and not provider.pins_hosts:
        raise InputError(f"{given.title}: `host` pins an OpenRouter host. For an address, define a provider.")
    if given.api and not isinstance(connected.model, OpenAIModel):
        raise InputError(f"{given.title}: `api` chooses between OpenAI's two APIs. Remove it.")._under("api")
    provider.check(connected.role, given)
