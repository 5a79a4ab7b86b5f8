"""Connecting the models that a run's settings name."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager

from bickerbench._calls.switchboard import Seat
from bickerbench._config import ModelSettings, RunSettings
from bickerbench._errors import InputError
from bickerbench._plugins import Plugins
from bickerbench._protocols import Connection, Model
from bickerbench._records import Notice, Role

TARGET_TOKENS = 512


def seat_models(settings: RunSettings, environment: Mapping[str, str], plugins: Plugins) -> list[Seat]:
    """Every model in every role. Nothing is loaded or sent yet."""
    roles: list[tuple[Role, ModelSettings]] = [("target", target) for target in settings.targets]
    roles += [("attacker", settings.attacker_model)] if settings.attacker_model else []
    roles += [("judge", judge) for judge in settings.judge]
    connected: dict[str, Model] = {}
    seats = []
    for role, model in roles:
        # One local model in several roles is loaded once.
        key = model.model_dump_json(exclude={"label", "system", "temperature", "max_tokens"})
        if key not in connected:
            connected[key] = _connect(model, role, settings, environment, plugins)
        seats.append(Seat(role, _with_defaults(model, role, settings), connected[key]))
    return seats


@asynccontextmanager
async def prepared(seats: Sequence[Seat]) -> AsyncIterator[list[Notice]]:
    """Load and check the models, and close them afterwards."""
    models = list({id(seat.model): seat.model for seat in seats}.values())
    try:
        yield [notice for model in models for notice in await model.prepare()]
    finally:
        await asyncio.gather(*(model.close() for model in models))


def _connect(
    model: ModelSettings, role: Role, settings: RunSettings, environment: Mapping[str, str], plugins: Plugins
) -> Model:
    defined = settings.providers.get(model.provider)
    try:
        connect = plugins.load("providers", defined.dialect if defined else model.provider)
        connected: Model = connect(Connection(settings=model, environment=environment, provider=defined))
    except InputError as error:
        error.field = error.field or ("targets" if role == "target" else role)
        raise
    return connected


def _with_defaults(model: ModelSettings, role: Role, settings: RunSettings) -> ModelSettings:
    temperature = {"target": settings.temperature, "attacker": 1.0, "judge": 0.0}[role]
    max_tokens = (settings.max_tokens if role == "target" else None) or TARGET_TOKENS
    return model.model_copy(
        update={
            "temperature": temperature if model.temperature is None else model.temperature,
            "max_tokens": model.max_tokens or max_tokens,
        }
    )
