"""The run's models, and the recorded chat through which an episode reaches them."""

import asyncio
from collections.abc import Sequence

from bickerbench._core.codec import derive_seed
from bickerbench._core.protocols import Chat, Journal
from bickerbench._core.records import Call, Episode, Failure, Reply, Request, Role, Spend
from bickerbench._core.settings import ModelSettings, RunSettings
from bickerbench._models.calls.budget import Budget
from bickerbench._models.calls.client import ModelClient, Place
from bickerbench._models.calls.control import Control
from bickerbench._models.calls.counters import Ledger, MemoryLedger, MemoryRateSchedule, RateSchedule
from bickerbench._models.calls.open_files import calls_that_fit
from bickerbench._models.calls.pacer import Pacer
from bickerbench._models.connected import ConnectedModel
from bickerbench._models.provider import is_watched


class ModelPool:
    def __init__(
        self,
        connected_models: Sequence[ConnectedModel],
        settings: RunSettings,
        control: Control,
        spent: Sequence[Spend] = (),
        *,
        schedule: RateSchedule | None = None,
        ledger: Ledger | None = None,
        slots: asyncio.Semaphore | None = None,
    ) -> None:
        self.control = control
        self._seed = settings.seed
        ledger = ledger or MemoryLedger(*spent_so_far(connected_models, spent))
        budget = Budget(control, ledger, settings.max_calls, settings.max_cost)
        self.concurrency = settings.concurrency
        if slots is None:  # a worker has fitted its own to the limit
            self.concurrency = calls_that_fit(settings.concurrency, len(connected_models))
        if self.concurrency < settings.concurrency:
            control.warn(
                f"The limit on open files allows {self.concurrency} calls at once, and not "
                f"{settings.concurrency}. Raise it with `ulimit -n`."
            )
        schedule, slots = schedule or MemoryRateSchedule(), slots or asyncio.Semaphore(self.concurrency)
        pacers = {}
        for key in {connected.key for connected in connected_models}:
            rates = [rate for one in connected_models if one.key == key for rate in one.rates]
            pacers[key] = Pacer(key, rates, control, schedule)
        self._clients = {
            (connected.role, connected.settings.title): ModelClient(
                connected=connected,
                control=control,
                budget=budget,
                pacer=pacers[connected.key],
                slots=slots,
                waits_for_quota=settings.wait,
            )
            for connected in connected_models
        }

    @property
    def targets(self) -> list[ConnectedModel]:
        return [client.connected for (role, _), client in self._clients.items() if role == "target"]

    @property
    def judges(self) -> list[ModelSettings]:
        return [client.connected.settings for (role, _), client in self._clients.items() if role == "judge"]

    def keep_stored_answers(self) -> None:
        """A ruling or an attack that was paid for under an earlier briefing is not requested again."""
        for (role, _), client in self._clients.items():
            client.takes_any_stored = role != "target"

    def is_dead(self, target: str) -> bool:
        return bool(self._clients["target", target].dead)

    def settings_faults(self) -> list[str]:
        """Why targets were given up on, such as a bad key."""
        return [client.settings_fault for client in self._clients.values() if client.settings_fault]

    def chat(
        self,
        episode: Episode,
        number: int,
        journal: Journal,
        *,
        about: str = "",
        retries: int = 0,
        heard: list[Call] | None = None,
        unsent: str = "",
    ) -> Chat:
        """A chat for one round. `about` is the target whose reply is being judged.

        Every try of a call to a target is added to `heard`. With `unsent`, only stored calls are
        answered, and any other ends in that error.
        """

        async def chat(role: Role, model: str, request: Request, step: str = "") -> Reply | Failure:
            if role == "judge":
                # An unreadable ruling is a stored reply too; a retry must ask anew, not replay it.
                step = f"{about}/{retries}/{step}"
            elif retries and role == "target" and is_watched(self._clients[role, model].connected.settings):
                step = f"{step}/{retries}"  # and so is what an application said while it was down
            seed, place = locate_call(self._seed, episode, number, role, model, step)
            result = await self._clients[role, model].call(request, seed, place, journal, unsent)
            if heard is not None and role == "target":
                heard.extend(journal.calls(place.key))
            return result

        return chat

    def chat_outside_episodes(self, run: str | None, purpose: str, journal: Journal) -> Chat:
        """A chat for calls that belong to no episode, such as trying a judge."""

        async def chat(role: Role, model: str, request: Request, step: str = "") -> Reply | Failure:
            seed = derive_seed(self._seed, purpose, role, model, step)
            place = Place(run, None, None, f"{run}/{purpose}/{role}/{model}/{step}")
            return await self._clients[role, model].call(request, seed, place, journal)

        return chat


def locate_call(
    seed: int, episode: Episode, number: int, role: Role, model: str, step: str
) -> tuple[int, Place]:
    """A call's own seed, and where it is stored."""
    place = Place(episode.run, episode.id, number, f"{episode.id}/{number}/{role}/{model}/{step}")
    return derive_seed(seed, episode.case.id, episode.targets, number, role, model, step), place


def spent_so_far(connected_models: Sequence[ConnectedModel], spent: Sequence[Spend]) -> tuple[int, float]:
    """The calls and cost that count against the caps. A reply with no usage counts as a full one."""
    by_label = {(connected.role, connected.settings.title): connected for connected in connected_models}
    cost = 0.0
    for spend in spent:
        if spend.cost is not None:
            cost += spend.cost
        elif connected := by_label.get((spend.role, spend.model)):
            full = (spend.calls - spend.failed_calls) * (connected.settings.max_tokens or 0)
            cost += connected.cost(max(spend.input_tokens, full), max(spend.output_tokens, full)) or 0.0
    return sum(spend.calls for spend in spent), cost
