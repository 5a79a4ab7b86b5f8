"""Building the judge that a run's settings name."""

from collections.abc import Sequence

from bickerbench._checks.registry import CheckRegistry
from bickerbench._config import RunSettings
from bickerbench._judges.examples import Example, ExampleShelf
from bickerbench._judges.model import ModelJudge
from bickerbench._judges.panel import Panel
from bickerbench._judges.referee import Referee
from bickerbench._plugins import Plugins
from bickerbench._protocols import Judge


def build_judge(settings: RunSettings, plugins: Plugins, examples: Sequence[Example] = ()) -> Judge:
    shelf = ExampleShelf(examples, settings.judge_examples) if examples and settings.judge_examples else None
    models: list[Judge] = [ModelJudge(judge.title, shelf) for judge in settings.judge]
    return Referee(CheckRegistry(plugins), Panel(models) if len(models) > 1 else next(iter(models), None))
