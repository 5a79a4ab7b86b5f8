"""Connecting the models that a run's settings name."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager

from bickerbench._calls.seat import Rate, Seat
from bickerbench._calls.sizing import DEFAULT_TOKENS, REASONING_TOKENS
from bickerbench._config import ModelSettings, ProviderSettings, RunSettings
from bickerbench._errors import InputError
from bickerbench._plugins import Plugins
from bickerbench._protocols import Connection, Model
from bickerbench._providers.catalogue import Entry, look_up
from bickerbench._providers.limits import Unit
from bickerbench._providers.remote import RemoteModel
from bickerbench._providers.transport import Transport
from bickerbench._providers.weights import is_tuned
from bickerbench._records import Notice, Role

_OF_THE_ROLE = {"label", "system", "temperature", "max_tokens", "price", "rpm", "tpm", "alive", "one_word"}


def seat_models(settings: RunSettings, environment: Mapping[str, str], plugins: Plugins) -> list[Seat]:
    """Every model in every role. Nothing is loaded or sent yet."""
    roles: list[tuple[Role, ModelSettings]] = [("target", target) for target in settings.targets]
    roles += [("attacker", settings.attacker_model)] if settings.attacker_model else []
    roles += [("judge", judge) for judge in settings.judge]
    connected: dict[str, Model] = {}
    transport, seats = Transport(), []
    for role, given in roles:
        try:
            # One local model in several roles is loaded once.
            key = given.model_dump_json(exclude=_OF_THE_ROLE)
            if key not in connected:
                connected[key] = _connect(given, settings, environment, plugins, transport)
            seats.append(seat := _seat(role, given, connected[key], settings))
            _check(seat, settings)
        except InputError as error:
            error.field = error.field or ("targets" if role == "target" else role)
            raise
    return seats


@asynccontextmanager
async def prepared(seats: Sequence[Seat]) -> AsyncIterator[list[Notice]]:
    """Load and check the models, and close them afterwards."""
    models = list({id(seat.model): seat.model for seat in seats}.values())
    try:
        # Providers are asked side by side and first, so a bad key does not wait for a download.
        remote = [model.prepare() for model in models if isinstance(model, RemoteModel)]
        notices: list[Notice] = []
        for result in await asyncio.gather(*remote, return_exceptions=True):
            if isinstance(result, BaseException):
                raise result
            notices += result
        for model in models:
            if not isinstance(model, RemoteModel):
                notices += await model.prepare()
        yield notices
    finally:
        await asyncio.gather(*(model.close() for model in models))


def is_at_home(model: Model) -> bool:
    """Whether it is served by the provider that the catalogue describes."""
    return isinstance(model, RemoteModel) and not model.endpoint.moved


def _connect(
    given: ModelSettings,
    settings: RunSettings,
    environment: Mapping[str, str],
    plugins: Plugins,
    transport: Transport,
) -> Model:
    defined = settings.providers.get(given.provider)
    connect = plugins.load("providers", defined.dialect if defined else given.provider)
    model: Model = connect(Connection(settings=given, environment=environment, provider=defined))
    if isinstance(model, RemoteModel):
        model.transport = transport
    return model


def _seat(role: Role, given: ModelSettings, model: Model, settings: RunSettings) -> Seat:
    entry = look_up(given.model)
    temperature = {"target": settings.temperature, "attacker": 1.0, "judge": 0.0}[role]
    chosen_cap = given.max_tokens or (settings.max_tokens if role == "target" else None)
    defaults: dict[str, object] = {
        "temperature": temperature if given.temperature is None else given.temperature,
        "max_tokens": chosen_cap or (REASONING_TOKENS if entry.reasoning else DEFAULT_TOKENS),
    }
    if role == "judge" and given.one_word is None:
        defaults["one_word"] = _is_small_judge(given, model, entry)
    rates = _rates(given, model, settings.providers.get(given.provider), entry)
    price = given.price or entry.price
    return Seat(role, given.model_copy(update=defaults), model, price, tuple(rates), not chosen_cap)


def _is_small_judge(given: ModelSettings, model: Model, entry: Entry) -> bool:
    """On the user's own machine each token is slow, and at a hosted provider each call is scarce."""
    if given.provider == "local":
        return not is_tuned(given.name)  # which was taught to write whole rulings
    own_server = isinstance(model, RemoteModel) and model.endpoint.moved and not entry.title
    return given.provider == "ollama" or own_server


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
            # OpenRouter counts all its free models together.
            scope = of_provider if given.provider == "openrouter" else of_model
            yield Rate(f"{scope}/{unit}", unit, free, assumed=True)


def _check(seat: Seat, settings: RunSettings) -> None:
    given = seat.settings
    if settings.max_cost is not None and seat.price is None:
        raise InputError(
            f"--max-cost needs the price of {given.title}, which is unknown. Give it in the run file as "
            "`price: {input: 0.15, output: 0.60}` (USD per million tokens), or use --max-calls.",
            field="max_cost",
        )
    if given.host and given.provider != "openrouter":
        raise InputError(f"{given.title}: `host` pins an OpenRouter host. For an address, define a provider.")
    if seat.role == "target" and given.provider == "openrouter" and given.extra.get("models"):
        raise InputError(
            f"{given.title}: with `models`, OpenRouter sends a blocked prompt to another model, whose reply "
            "would be scored as this one's. Remove it from `extra`."
        )
