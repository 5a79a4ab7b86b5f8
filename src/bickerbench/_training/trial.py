"""Trying a judge on held-out reviews, through the same runtime and parser as a run."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from bickerbench._config import ModelSettings
from bickerbench._judges.model import ModelJudge
from bickerbench._protocols import Connection, Model, ProviderFault, Wire
from bickerbench._providers.local import connect
from bickerbench._records import Exchange, Failure, Outcome, Reply, Request, Role
from bickerbench._training.recipe import Progress

IN_FLIGHT = 8
JUDGE_TOKENS = 512


def local_model(name: str) -> Model:
    """Not loaded yet. Raises `InputError` if this platform or this name cannot work."""
    return connect(Connection(settings=ModelSettings.model_validate(f"local:{name}"), environment={}))


async def judge_all(
    name: str, exchanges: Sequence[Exchange], stage: str, progress: Progress
) -> list[Outcome]:
    """The verdicts of the model in a folder, or with a hub name."""
    local = local_model(name)
    slots, done = asyncio.Semaphore(IN_FLIGHT), 0

    async def chat(role: Role, model: str, request: Request, step: str = "") -> Reply | Failure:
        try:
            return await local.complete(replace(request, temperature=0, max_tokens=JUDGE_TOKENS), Wire())
        except ProviderFault as fault:
            return Failure("error", str(fault))

    async def rule(exchange: Exchange) -> Outcome:
        nonlocal done
        async with slots:
            verdict = await ModelJudge(ModelSettings(model=f"local:{name}")).rule(exchange, chat)
        done += 1
        progress(stage, done, len(exchanges), "")
        return verdict.outcome

    try:
        await local.prepare()
        return await asyncio.gather(*map(rule, exchanges))
    finally:
        await local.close()
