"""What the attacker has learnt from earlier cases of the run."""

from typing import Any

from bickerbench._calls.control import Control
from bickerbench._config import RunSettings
from bickerbench._records import Episode, Run
from bickerbench._store.database import Database


class Tutor:
    def __init__(self, database: Database, run: Run, settings: RunSettings, control: Control) -> None:
        self._database, self._run, self._settings, self._control = database, run, settings, control

    async def lessons_for(self, episode: Episode) -> dict[str, Any]:
        return {}
