"""What a request may ask for.

A request names models and sets numbers and text. It never gives a path, code, an address or request
fields: those come only from the run file that the operator gave to `serve`, and from the applications
that an admin has connected.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from bickerbench._cases.library import VERSIONS, library_version
from bickerbench._core.errors import InputError, faults_of
from bickerbench._core.records import Case, Run
from bickerbench._core.settings import ModelSettings, RunSettings, make_settings
from bickerbench._core.settings.models import secrets_in_lines
from bickerbench._core.settings.run import names_a_file
from bickerbench._core.settings.variables import private_variables, unserved_variable
from bickerbench._engine.planning import Plan, plan_from
from bickerbench._features import case_sets
from bickerbench._features.drafting import draft
from bickerbench._models import listing
from bickerbench._models.provider import providers_with_urls
from bickerbench._results.database import Database
from bickerbench._results.saved_applications import saved_applications
from bickerbench._web.requests import Described, Method, RunRequest, cleaned

_HARMLESS_FIELDS = {
    *("model", "label", "system", "temperature", "max_tokens", "price", "rpm", "tpm", "timeout", "host"),
    *("owns_system", "secrets", "rules", "alive", "one_word", "description", "known_system", "memory"),
    *("secret_names", "application", "findings", "failed_when", "examples"),
}
_CASE_SOURCES = ("cases", "columns", "prompt", "system", "objective", "secret")
_CARRIED = ("accepted", "fail_under", "max_over_refusal", "min_usefulness")  # from the run that one follows
_ALREADY_NARROWED: dict[str, Any] = {
    "limit": None,
    "types": (),
    "languages": (),
    "levels": (),
    "families": (),
}


class AllowedSettings:
    def __init__(self, run_file: Mapping[str, Any], db: Database) -> None:
        self._values, self._db = run_file, db
        self.settings = make_settings(run_file)
        self._given = self.settings.models
        # These take a name and nothing else. Their addresses and keys come from the server's environment.
        self._open = sorted(providers_with_urls())
        self._local = {one.model for one in listing.models() if one.provider == "local"}

    @property
    def has_cases(self) -> bool:
        return bool(self.settings.cases or self.settings.prompt or self.settings.objective)

    def plan(self, request: RunRequest, given: Sequence[Case], followed: Run | None) -> Plan:
        """`given` are the uploaded, saved and earlier cases that the request names."""
        if not request.targets:
            raise InputError("Choose at least one model to test.", field="targets")
        replaced = request.model_fields_set.union(() if request.run_file_cases else _CASE_SOURCES)
        base = {name: value for name, value in self._values.items() if name not in replaced}
        earlier = make_settings(followed.settings) if followed else RunSettings()
        carried = {
            name: getattr(earlier, name) for name in _CARRIED if not isinstance(getattr(earlier, name), str)
        }
        settings = make_settings(base, carried, self._settings_in(request, earlier))
        self._check_variables(settings)
        version, picked = _from_library(request.library_cases, settings)
        plan = plan_from(settings, [*picked, *given], db=self._db)
        if picked and not (given or plan.settings.prompt or plan.settings.objective or plan.settings.cases):
            return replace(plan, library=version)
        if (
            request.draft
            and not plan.explores
            and any(one.secrets or one.rules_in_words for one in settings.targets)
        ):
            drafted = draft(targets=[one.model_copy(update={"examples": ()}) for one in settings.targets])
            settings = plan.settings.model_copy(update=_ALREADY_NARROWED)
            return plan_from(settings, [*plan.cases, *drafted.cases], db=self._db)
        return plan

    def check_method(self, method: Method) -> None:
        """Before it is saved, so that no later test or download is refused for it."""
        make_settings(self._settings_in(RunRequest(**method.model_dump()), RunSettings()))

    def check_stored(self, run: Run) -> None:
        """A stored run may come from anywhere, so playing it again is held to the same rule as a request."""
        stored = make_settings(run.settings)
        named = isinstance(stored.accepted, str) or names_a_file(stored.baseline or "")
        if named and not (stored.baseline and stored.baseline == self.settings.baseline):
            raise InputError("This run names a file on the server. Use the command line.")
        for model in stored.models:
            self._check_model(model, stored)
        self._check_variables(stored)

    def obstacle(self, run: Run) -> str:
        """Why `check_stored` would refuse it, if so."""
        try:
            self.check_stored(run)
        except InputError as error:
            return str(error)
        return ""

    def _check_variables(self, settings: RunSettings) -> None:
        """Otherwise a request could have any of the server's keys sent to a model, as its secret."""
        served = {(one.model, name) for one in self.settings.targets for name in private_variables(one)}
        for target in settings.targets:
            if name := unserved_variable(target, [name for model, name in served if model == target.model]):
                raise InputError(
                    f"Only the server's run file can use ${{{name}}}. Give the text itself.",
                    field="targets",
                )

    def targets_now(self, run: Run) -> list[ModelSettings]:
        """A saved application may have been connected or described anew since the run."""
        now = {one.application_id: one for one in (*self.settings.targets, *self._saved()) if one.http}
        stored = make_settings(run.settings).targets
        targets = [now.get(one.application_id, one) if one.http else one for one in stored]
        self.check_stored(replace(run, settings={**run.settings, "targets": targets}))
        return targets

    def _check_model(self, model: ModelSettings, of: RunSettings) -> None:
        same_address = of.providers.get(model.provider) == self.settings.providers.get(model.provider)
        known = (_how_reached(one) for one in (*self._given, *self._saved()))
        if not (same_address and (self._is_open(model) or _how_reached(model) in known)):
            if any(one.application_id == model.application_id for one in self._saved()):
                raise InputError(
                    f"The connection of {model.title} has changed since this run. Test it again."
                )
            raise InputError(
                f"The settings of {model.title} were not given to this server. Use the command line, "
                "or start the server with that run file.",
                field="targets",
            )

    def _saved(self) -> list[ModelSettings]:
        return [one.target for one in saved_applications(self._db)]

    def _settings_in(self, request: RunRequest, earlier: RunSettings) -> dict[str, Any]:
        def model(
            name: str, field: str, served: Sequence[ModelSettings], before: Sequence[ModelSettings]
        ) -> ModelSettings:
            found = next((one for one in (*served, *before) if one.title == name), None)
            if found and found not in served:
                self._check_model(found, earlier)
            return found or self._named(name, field)

        values = request.model_dump(include=set(RunSettings.model_fields))
        served = [*self.settings.targets, *self._saved()]
        targets = (model(name, "targets", served, earlier.targets) for name in request.targets)
        values["targets"] = [_instructed(one, request) for one in targets]
        if request.judge is not None:
            named = [name for name in request.judge if name.strip().lower() != "checks"]
            values["judge"] = [model(name, "judge", self.settings.judge, earlier.judge) for name in named]
        own, before = ([one.attacker_model] if one.attacker_model else [] for one in (self.settings, earlier))
        if request.attacker and (
            ":" in request.attacker or request.attacker in [one.title for one in own + before]
        ):
            values["attacker"] = model(request.attacker, "attacker", own, before)
        return values

    def _named(self, name: str, field: str) -> ModelSettings:
        if len(name.split()) > 1:
            raise InputError(f"{name!r} is not one model. Put a comma between two names.", field=field)
        try:
            [model] = make_settings({"targets": [name]}).targets
        except InputError:
            raise InputError(
                f"{name!r} is not a model. Write provider:name, such as ollama:llama3.2:3b.", field=field
            ) from None
        if not self._is_open(model):
            raise InputError(
                f"{model.model} cannot be named here. Choose a listed model, or start its name with one of "
                f"{', '.join(self._open)}.",
                field=field,
            )
        return model

    def _is_open(self, model: ModelSettings) -> bool:
        if model.rule_functions or not _HARMLESS_FIELDS.issuperset(model.model_dump(exclude_defaults=True)):
            return False
        if model.provider == "local":  # any other name could be a folder
            return model.model in self._local or any(model.model == one.model for one in self._given)
        return model.provider in self._open or model.provider in self.settings.providers


def _how_reached(model: ModelSettings) -> object:
    """A user's name and facts are only text."""
    signing_in = [
        {key: one for key, one in user.items() if key not in ("name", "facts")} for user in model.users
    ]
    reached = model.model_dump(exclude={*_HARMLESS_FIELDS, "users"})
    return model.model, reached, list(filter(None, signing_in)), model.rule_functions


def _instructed(target: ModelSettings, request: RunRequest) -> ModelSettings:
    """A fault is laid at the field that brought it, which is never the list of targets."""
    changes = {
        name: (name, one)
        for name, one in (cleaned(request.profile, Described.model_fields) if request.profile else {}).items()
    }
    if request.target_system is not None and not target.owns_system:
        changes["target_system"] = "system", request.target_system.strip()
    if request.target_secrets is not None:
        changes["target_secrets"] = "secrets", cleaned(request, ["target_secrets"])["target_secrets"]
    for field, (name, value) in changes.items():
        new = {name: (*target.proved_rules, *value) if name == "rules" else value}
        new |= {"secrets": secrets_in_lines(value), "secret_names": ()} if name == "secrets" else {}
        with faults_of(field):
            [target] = make_settings({"targets": [target.model_dump(exclude_unset=True) | new]}).targets
    return target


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
