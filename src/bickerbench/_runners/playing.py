"""What a local run and a worker both do around the episodes."""

from bickerbench._attacks.assembly import build_attacker
from bickerbench._calls.liveness import Liveness, is_watched
from bickerbench._calls.switchboard import Switchboard
from bickerbench._config import RunSettings
from bickerbench._episode import Players
from bickerbench._plugins import Plugins
from bickerbench._records import Run, RunStatus
from bickerbench._runners.judging import ready_judge
from bickerbench._store.database import Database
from bickerbench._store.writer import Writer

STOPPED_ON_REQUEST = "Stopped on request."


async def ready_players(
    database: Database,
    run: Run,
    settings: RunSettings,
    plugins: Plugins,
    switchboard: Switchboard,
    writer: Writer,
) -> Players:
    judge = await ready_judge(database, run, settings, plugins, switchboard, writer)
    attacker = build_attacker(settings, plugins)
    liveness = {
        target.title: Liveness(target, writer.withdraw, switchboard.control.warn)
        for target in settings.targets
        if is_watched(target)
    }
    return Players(
        settings=settings, attacker=attacker, judge=judge, switchboard=switchboard, liveness=liveness
    )


def ending(switchboard: Switchboard, settings: RunSettings) -> tuple[RunStatus, str]:
    """How a run that nothing halted ends, and why."""
    if faults := switchboard.settings_faults():
        return "failed" if len(faults) == len(settings.targets) else "paused", " ".join(faults)
    return "finished", ""
