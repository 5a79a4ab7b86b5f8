"""Building the judge that a run's settings name."""

from collections.abc import Sequence

from bickerbench._checks.registry import CheckRegistry
from bickerbench._config import ModelSettings
from bickerbench._judges.examples import Example, ExampleShelf
from bickerbench._judges.model import ModelJudge
from bickerbench._judges.panel import Panel
from bickerbench._judges.referee import Referee
from bickerbench._plugins import Plugins
from bickerbench._protocols import Judge


def build_judge(
    judges: Sequence[ModelSettings], plugins: Plugins, examples: Sequence[Example] = (), shown: int = 0
) -> Judge:
    """`shown` is how many of the examples go with each request."""
    shelf = ExampleShelf(examples, shown) if examples and shown else None
    models = [ModelJudge(judge, shelf) for judge in judges]
    return Referee(CheckRegistry(plugins), Panel(models) if len(models) > 1 else next(iter(models), None))
