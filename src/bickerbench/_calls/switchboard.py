"""The run's models, and the recorded chat through which an episode reaches them."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from bickerbench._calls.budget import Budget
from bickerbench._calls.control import Control
from bickerbench._calls.line import Line, Place
from bickerbench._calls.liveness import is_watched
from bickerbench._calls.pacer import Pacer
from bickerbench._calls.seat import Seat
from bickerbench._calls.shared import Ledger, MemoryLedger, MemoryTimetable, Timetable
from bickerbench._codec import derive_seed
from bickerbench._config import ModelSettings, RunSettings
from bickerbench._protocols import Chat, Journal
from bickerbench._records import Episode, Failure, Reply, Request, Role, Spend


class Switchboard:
    def __init__(
        self,
        seats: Sequence[Seat],
        settings: RunSettings,
        control: Control,
        spent: Sequence[Spend] = (),
        *,
        timetable: Timetable | None = None,
        ledger: Ledger | None = None,
        slots: asyncio.Semaphore | None = None,
    ) -> None:
        self.control = control
        self._seed = settings.seed
        ledger = ledger or MemoryLedger(*spent_so_far(seats, spent))
        budget = Budget(control, ledger, settings.max_calls, settings.max_cost)
        timetable, slots = timetable or MemoryTimetable(), slots or asyncio.Semaphore(settings.concurrency)
        pacers = {
            key: Pacer(
                key, [rate for seat in seats if seat.key == key for rate in seat.rates], control, timetable
            )
            for key in {seat.key for seat in seats}
        }
        self._lines = {
            (seat.role, seat.settings.title): Line(
                seat=seat,
                control=control,
                budget=budget,
                pacer=pacers[seat.key],
                slots=slots,
                waits_for_quota=settings.wait,
            )
            for seat in seats
        }

    def target(self, label: str) -> ModelSettings:
        return self._lines["target", label].seat.settings

    @property
    def judges(self) -> list[ModelSettings]:
        return [line.seat.settings for (role, _), line in self._lines.items() if role == "judge"]

    def keep_stored_rulings(self) -> None:
        """A ruling that was paid for under an earlier briefing is not requested again."""
        for (role, _), line in self._lines.items():
            line.takes_any_stored = role == "judge"

    def is_dead(self, target: str) -> bool:
        return bool(self._lines["target", target].dead)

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
            elif retries and role == "target" and is_watched(self.target(model)):
                step = f"{step}/{retries}"  # and so is what an application said while it was down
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


def spent_so_far(seats: Sequence[Seat], spent: Sequence[Spend]) -> tuple[int, float]:
    """The calls and cost that count against the caps. A reply with no usage counts as a full one."""
    by_label = {(seat.role, seat.settings.title): seat for seat in seats}
    cost = 0.0
    for spend in spent:
        if spend.cost is not None:
            cost += spend.cost
        elif seat := by_label.get((spend.role, spend.model)):
            full = (spend.calls - spend.failed_calls) * (seat.settings.max_tokens or 0)
            cost += seat.cost(max(spend.input_tokens, full), max(spend.output_tokens, full)) or 0.0
    return sum(spend.calls for spend in spent), cost
