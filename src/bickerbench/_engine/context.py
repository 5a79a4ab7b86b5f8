"""A run's settings with its plug-ins and its models. Whatever calls a model starts from here."""

from contextlib import AbstractAsyncContextManager

from bickerbench._core.errors import faults_at
from bickerbench._core.plugins import Plugins
from bickerbench._core.records import Notice, RunKind
from bickerbench._core.settings import RunSettings, load_environment
from bickerbench._core.settings.variables import require_values, with_values
from bickerbench._models.connecting import connect_models, placeholder_keys, prepared
from bickerbench._rules.rulebook import Rulebook


class RunContext:
    """Making one checks the settings, and loads and sends nothing.

    Whoever only queues a run needs no keys, since the workers use their own.
    """

    def __init__(self, settings: RunSettings, kind: RunKind = "attack", *, needs_keys: bool = True) -> None:
        self.settings, self.kind, self.plugins = settings, kind, Plugins()
        self.calls_targets = kind != "rejudge"  # if not, no target or attacker is loaded or needs a key
        environment = load_environment()
        if not needs_keys:
            environment = placeholder_keys(settings) | environment
        elif self.calls_targets:
            require_values(settings, environment)
        for place, target in enumerate(settings.targets):
            with faults_at("targets", place, about=target.title, field="targets"):
                Rulebook(target)
        self.known = settings = with_values(settings, environment)  # with the values of private variables
        if not self.calls_targets:
            settings = settings.model_copy(update={"targets": (), "attacker": "none"})
        self.models = connect_models(settings, environment, self.plugins)

    def opened(self) -> AbstractAsyncContextManager[list[Notice]]:
        """Load and check the models, and close them afterwards."""
        return prepared(self.models)
