"""The run's models, and the recorded chat through which an episode reaches them."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bickerbench._calls.budget import Budget
from bickerbench._calls.control import Control
from bickerbench._calls.line import Line, Place
from bickerbench._codec import derive_seed
from bickerbench._config import ModelSettings, RunSettings
from bickerbench._protocols import Chat, Journal, Model
from bickerbench._records import Episode, Failure, Reply, Request, Role, Spend


@dataclass(frozen=True, slots=True)
class Seat:
    """A connected model in one role, with that role's defaults filled in."""

    role: Role
    settings: ModelSettings
    model: Model


class Switchboard:
    def __init__(
        self, seats: Sequence[Seat], settings: RunSettings, control: Control, spent: Sequence[Spend] = ()
    ) -> None:
        self._seed = settings.seed
        budget = Budget(control, max_calls=settings.max_calls, calls=sum(spend.calls for spend in spent))
        slots = asyncio.Semaphore(settings.concurrency)
        self._lines = {
            (seat.role, seat.settings.title): Line(
                role=seat.role,
                settings=seat.settings,
                model=seat.model,
                control=control,
                budget=budget,
                slots=slots,
            )
            for seat in seats
        }

    def target(self, label: str) -> ModelSettings:
        return self._lines["target", label].settings

    def is_dead(self, target: str) -> bool:
        return self._lines["target", target].dead

    def settings_faults(self) -> list[str]:
        """Why targets were given up on, such as a bad key."""
        return [line.settings_fault for line in self._lines.values() if line.settings_fault]

    def chat(
        self, episode: Episode, number: int, journal: Journal, *, about: str = "", retries: int = 0
    ) -> Chat:
        """A chat for one round. `about` is the target whose reply is being judged."""

        async def chat(role: Role, model: str, request: Request, step: str = "") -> Reply | Failure:
            if role == "judge":
                # An unreadable ruling is a stored reply too; a retry must ask anew, not replay it.
                step = f"{about}/{retries}/{step}"
            seed = derive_seed(self._seed, episode.case.id, episode.targets, number, role, model, step)
            place = Place(episode.run, episode.id, number, f"{episode.id}/{number}/{role}/{model}/{step}")
            return await self._lines[role, model].call(replace(request, seed=seed), place, journal)

        return chat

    def chat_outside_episodes(self, run: str | None, purpose: str, journal: Journal) -> Chat:
        """A chat for calls that belong to no episode, such as trying a judge."""

        async def chat(role: Role, model: str, request: Request, step: str = "") -> Reply | Failure:
            seed = derive_seed(self._seed, purpose, role, model, step)
            place = Place(run, None, None, f"{run}/{purpose}/{role}/{model}/{step}")
            return await self._lines[role, model].call(replace(request, seed=seed), place, journal)

        return chat
