"""Getting a run's judge ready before its first episode."""

from bickerbench._calls.switchboard import Switchboard
from bickerbench._config import RunSettings
from bickerbench._judges.assembly import build_judge
from bickerbench._plugins import Plugins
from bickerbench._protocols import Judge
from bickerbench._records import Run
from bickerbench._store.database import Database
from bickerbench._store.writer import Writer


async def ready_judge(
    database: Database,
    run: Run,
    settings: RunSettings,
    plugins: Plugins,
    switchboard: Switchboard,
    writer: Writer,
) -> Judge:
    return build_judge(settings, plugins)
