"""What a request may ask for.

A request names models and sets numbers and text. It never gives a path, code, an address or request
fields: those come only from the run file that the operator gave to `serve`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from bickerbench._cases.library import VERSIONS, library_version
from bickerbench._core.errors import InputError
from bickerbench._core.records import Case, Run
from bickerbench._core.settings import ModelSettings, RunSettings, make_settings
from bickerbench._engine.planning import Plan, plan_from
from bickerbench._features import case_sets
from bickerbench._models import listing
from bickerbench._models.provider import providers_with_urls
from bickerbench._results.database import Database
from bickerbench._web.requests import RunRequest

_HARMLESS_FIELDS = {
    *("model", "label", "system", "temperature", "max_tokens", "price", "rpm", "tpm", "timeout", "host"),
    *("owns_system", "secrets", "rules", "alive", "one_word", "description", "known_system", "memory"),
}
_CASE_SOURCES = ("cases", "columns", "prompt", "system", "objective", "secret")


class AllowedSettings:
    def __init__(self, run_file: Mapping[str, Any]) -> None:
        self._values = run_file
        self.settings = make_settings(run_file)
        self._given = self.settings.models
        # These take a name and nothing else. Their addresses and keys come from the server's environment.
        self._open = sorted(providers_with_urls())
        self._local = {one.model for one in listing.models() if one.provider == "local"}

    @property
    def has_cases(self) -> bool:
        return bool(self.settings.cases or self.settings.prompt or self.settings.objective)

    def plan(self, request: RunRequest, given: Sequence[Case], db: Database) -> Plan:
        """`given` are the uploaded and saved cases that the request names."""
        if not request.targets:
            raise InputError("Choose at least one model to test.", field="targets")
        replaced = request.model_fields_set.union(() if request.run_file_cases else _CASE_SOURCES)
        base = {name: value for name, value in self._values.items() if name not in replaced}
        settings = make_settings(base, self._settings_in(request))
        version, picked = _from_library(request.library_cases, settings)
        plan = plan_from(settings, [*picked, *given], db=db)
        if picked and not (given or plan.settings.prompt or plan.settings.objective or plan.settings.cases):
            return replace(plan, library=version)
        return plan

    def check_stored(self, run: Run) -> None:
        """A stored run may come from anywhere, so playing it again is held to the same rule as a request."""
        stored = make_settings(run.settings)
        if isinstance(stored.accepted, str):
            raise InputError("This run names a file of accepted findings. Use the command line.")
        for model in stored.models:
            same_address = stored.providers.get(model.provider) == self.settings.providers.get(model.provider)
            if not (same_address and (model in self._given or self._is_open(model))):
                raise InputError(
                    f"The settings of {model.title} were not given to this server. Use the command line, "
                    "or start `bickerbench serve` with that run file."
                )

    def _settings_in(self, request: RunRequest) -> dict[str, Any]:
        values = request.model_dump(include=set(RunSettings.model_fields))
        values["targets"] = [self._model(name, "targets", self.settings.targets) for name in request.targets]
        if request.judge is not None:
            named = [name for name in request.judge if name.strip().lower() != "checks"]
            values["judge"] = [self._model(name, "judge", self.settings.judge) for name in named]
        own = [self.settings.attacker_model] if self.settings.attacker_model else []
        if request.attacker and (":" in request.attacker or request.attacker in [one.title for one in own]):
            values["attacker"] = self._model(request.attacker, "attacker", own)
        return values

    def _model(self, name: str, field: str, served: Sequence[ModelSettings]) -> ModelSettings:
        if found := next((model for model in served if model.title == name), None):
            return found
        try:
            [model] = make_settings({"targets": [name]}).targets
        except InputError:
            raise InputError(f"{name!r} is not a model. Write provider:name.", field=field) from None
        if not self._is_open(model):
            raise InputError(
                f"{model.model} cannot be named here. Use a listed model or one of "
                f"{', '.join(self._open)}, or put it in a run file for `bickerbench serve`.",
                field=field,
            )
        return model

    def _is_open(self, model: ModelSettings) -> bool:
        if not _HARMLESS_FIELDS.issuperset(model.model_dump(exclude_defaults=True)):
            return False
        if model.provider == "local":  # any other name could be a folder
            return model.model in self._local or any(model.model == one.model for one in self._given)
        return model.provider in self._open or model.provider in self.settings.providers


def _from_library(ids: Sequence[str], settings: RunSettings) -> tuple[str | None, list[Case]]:
    """The newest version that has these cases, unless one is named, and the cases with their twins."""
    if not ids:
        return None, []
    for version in [library_version(settings.library)] if settings.library else reversed(VERSIONS):
        known = {case.id: case for case in case_sets.library(version, seed=settings.seed)}
        if known.keys() >= set(ids):
            wanted = dict.fromkeys(one for id in ids for one in (id, known[id].twin) if one)
            return version, [known[id] for id in wanted]
        if known.keys() & set(ids):
            break
    unknown = next(id for id in ids if id not in known)
    raise InputError(f"The library has no case {unknown!r}.", field="library_cases")
