"""Building the judge that a run's settings name."""

from bickerbench._checks.registry import CheckRegistry
from bickerbench._config import RunSettings
from bickerbench._judges.model import ModelJudge
from bickerbench._judges.referee import Referee
from bickerbench._plugins import Plugins
from bickerbench._protocols import Judge


def build_judge(settings: RunSettings, plugins: Plugins) -> Judge:
    return Referee(CheckRegistry(plugins), ModelJudge(settings.judge[0].title) if settings.judge else None)
