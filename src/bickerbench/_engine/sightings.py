"""What one round shows about a target that other rounds depend on. It is stored, so a resume knows it too."""

import asyncio
from collections.abc import Sequence

from bickerbench._checks.redaction import Redactor
from bickerbench._core.codec import digest
from bickerbench._core.records import Call, Case, Round
from bickerbench._core.records.traces import CALLS_UNSEEN
from bickerbench._core.settings import RunSettings, load_environment
from bickerbench._core.settings.variables import private_variables
from bickerbench._judging.proof import shows_calls
from bickerbench._store.database import Database
from bickerbench._store.revealed import REVEALED
from bickerbench._store.values import freeze_snapshot, load_snapshots
from bickerbench._targets.exposure import texts_in

REPORTS_CALLS = "reports calls/"


def lacked_calls(round: Round) -> bool:
    """Whether its verdict lacks only what the first sight of its target's calls settles."""
    if not round.verdict or round.reports_calls or round.unseen or round.review:
        return False
    return CALLS_UNSEEN in round.verdict.reasoning or any(one.unseen for one in round.verdict.rules)


class Sightings:
    def __init__(self, database: Database, run: str, settings: RunSettings) -> None:
        """`settings` are as written, with the names of variables."""
        self._database, self._run = database, run
        # Many applications leave the list of calls out where it is empty, so one sight of it settles all.
        self.reporting_calls: set[str] = set(load_snapshots(database, run, REPORTS_CALLS).values())
        secrets = {
            name
            for one in settings.targets
            for name in private_variables(one.model_copy(update={"known_system": ""}))
        }
        names = {name for one in settings.targets for name in private_variables(one)}
        environment = load_environment() if names else {}
        self._unseen = {
            (name, value): Redactor([value]) if name in secrets else Redactor((), [value])
            for name in names
            if (value := environment.get(name))
        }

    async def note(self, round: Round, calls: Sequence[Call], case: Case) -> None:
        if round.target not in self.reporting_calls and shows_calls(round, case):
            await self._freeze(REPORTS_CALLS + digest(round.target), round.target)
            self.reporting_calls.add(round.target)
        if self._unseen:
            for variable in await asyncio.to_thread(self._revealed, dict(self._unseen), round, calls):
                await self._freeze(REVEALED + digest(variable), variable)
                self._unseen.pop(variable, None)

    @staticmethod
    def _revealed(
        unseen: dict[tuple[str, str], Redactor], round: Round, calls: Sequence[Call]
    ) -> list[tuple[str, str]]:
        raw = [
            text for call in calls for one in (call.raw_request, call.raw_response) for text in texts_in(one)
        ]
        seen = (round, "\n".join(raw))
        return [variable for variable, redactor in unseen.items() if redactor(seen) != seen]

    async def _freeze(self, name: str, value: object) -> None:
        await asyncio.to_thread(freeze_snapshot, self._database, self._run, name, value)
