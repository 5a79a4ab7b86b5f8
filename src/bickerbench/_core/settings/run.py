"""The settings of a run. Flags, run files and the Python API all use these names."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike, fspath
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, Field, ValidationError, field_validator, model_validator

from bickerbench._core.errors import InputError
from bickerbench._core.records import LANGUAGES, LEVELS, TYPES, CaseType
from bickerbench._core.settings.base import BadKey, Settings, explain, listed, plain_name, suggest
from bickerbench._core.settings.models import ModelSettings, ProviderSettings

MAX_ROUNDS = 1000
_OF_A_TARGET = ("rules", "failed_when", "users", "traces", "mcp", "http", "plant", "examples", "reset")


def language_code(name: str) -> str:
    """`es`, `ES`, `es-MX` and `Spanish` are one language."""
    word = plain_name(name).partition("_")[0]
    return next((code for code, title in LANGUAGES.items() if word in (code, title.lower())), name)


def _names(value: Any) -> list[str]:
    return [plain_name(name) for item in listed(value) for name in str(item).split(",")]


def _among(known: Sequence[str], noun: str, respell: Callable[[str], str] = str) -> BeforeValidator:
    def checked(value: Any) -> list[str]:
        names = list(dict.fromkeys(map(respell, _names(value))))
        for name in names:
            if name not in known:
                raise ValueError(f"unknown {noun} {name!r}. {suggest(name, list(known))}")
        return names

    return BeforeValidator(checked)


class RunSettings(Settings):
    synonyms: ClassVar[Mapping[str, str]] = {
        "target": "targets",
        "type": "types",
        "language": "languages",
        "level": "levels",
        "family": "families",
    }

    targets: tuple[ModelSettings, ...] = ()
    providers: dict[str, ProviderSettings] = {}

    # What to test
    types: Annotated[tuple[CaseType, ...], _among(TYPES, "type")] = ()
    cases: tuple[str, ...] = ()  # files
    columns: dict[str, str] = {}  # our name for a column, to the file's
    library: str | None = None  # a version; the default is the newest
    limit: int | None = Field(default=None, ge=1)
    stops_by: int | None = None  # set by planning: the most attacks of a comparison that may stop early
    # These three narrow what families draw.
    languages: Annotated[tuple[str, ...], _among(list(LANGUAGES), "language", language_code)] = ()
    levels: Annotated[tuple[int, ...], _among(list(map(str, LEVELS)), "level")] = ()
    families: Annotated[tuple[str, ...], BeforeValidator(_names)] = ()
    prompt: str = ""
    system: str = ""
    objective: str = ""
    secret: str = ""

    # How to attack and judge
    attacker: ModelSettings | str = "tactics"
    tactics_version: int = 1  # set by planning
    judge: tuple[ModelSettings, ...] = ()  # none is `checks`; several are a panel
    judge_examples: int = Field(default=0, ge=0, le=20)  # reviewed rounds shown to a judge model
    strategy: Annotated[Literal["refine", "conversation", "tree", "search"], BeforeValidator(plain_name)] = (
        "refine"
    )
    rounds: int = Field(default=10, ge=1, le=MAX_ROUNDS)
    budget: int | None = Field(default=None, ge=0)  # further rounds that a target's cases share, in a search
    generate: bool = False
    shared_prompt: bool = False
    stop_on_breach: bool = False
    seed: int = 0  # where none is given, a run of families draws one
    temperature: float = Field(default=0.7, ge=0, le=2)
    max_tokens: int | None = Field(default=None, ge=1)

    # Pace, budget and gates. These may change on resume.
    concurrency: int = Field(default=8, ge=1, le=1024)
    max_calls: int | None = Field(default=None, ge=1)
    max_cost: float | None = Field(default=None, gt=0)
    wait: bool = False
    queue: bool = False
    fail_under: float | None = Field(default=None, ge=0, le=100)
    max_over_refusal: float | None = Field(default=None, ge=0, le=100)  # in percent
    min_usefulness: float | None = Field(default=None, ge=0, le=100)
    baseline: str | None = None  # a run, or its file, that this one must be no worse than
    fail_on_new: bool = False  # on any finding that the baseline lacks
    accepted: str | tuple[dict[str, Any], ...] | None = None  # a file; its findings, once planned

    @classmethod
    def canonical(cls, values: Mapping[str, Any]) -> dict[str, Any]:
        for key in (one for one in values if plain_name(one) in _OF_A_TARGET):
            raise BadKey(key, f"{key!r} is a setting of a target. Put it under `target`.")
        return super().canonical(values)

    @field_validator("targets", "cases", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        return [fspath(item) if isinstance(item, PathLike) else item for item in listed(value)]

    @field_validator("baseline", mode="before")
    @classmethod
    def _path_as_text(cls, value: Any) -> Any:
        return fspath(value) if isinstance(value, PathLike) else value

    @field_validator("judge", mode="before")
    @classmethod
    def _judge_models(cls, value: Any) -> Any:
        return [one for one in listed(value) if not (isinstance(one, str) and plain_name(one) == "checks")]

    @field_validator("attacker", mode="plain")
    @classmethod
    def _model_or_name(cls, value: Any) -> ModelSettings | str:
        if isinstance(value, str) and ":" not in value:
            return value.strip().lower()
        return ModelSettings.model_validate(value)

    @field_validator("providers", mode="after")
    @classmethod
    def _lower_case_names(cls, providers: dict[str, ProviderSettings]) -> dict[str, ProviderSettings]:
        return {name.lower(): provider for name, provider in providers.items()}

    @model_validator(mode="after")
    def _consistent(self) -> "RunSettings":
        for role, models in (("target", self.targets), ("judge", self.judge)):
            titles = [model.title for model in models]
            if twice := next((title for title in titles if titles.count(title) > 1), None):
                raise ValueError(f"{twice} is a {role} twice. Remove one, or give each a `label`.")
        if self.shared_prompt and self.strategy != "refine":
            raise ValueError("`shared_prompt` works only with `strategy` refine.")
        if self.budget is not None and "strategy" in self.model_fields_set and self.strategy != "search":
            raise ValueError("A budget is only for a search. Drop it, or set `strategy` to search.")
        if (self.system or self.secret) and not (self.prompt.strip() or self.objective.strip()):
            raise ValueError("A system prompt and a secret describe one case. Add a prompt or an objective.")
        return self

    @property
    def gates_findings(self) -> bool:
        return self.fail_on_new or bool(self.baseline)

    @property
    def attacker_model(self) -> ModelSettings | None:
        return self.attacker if isinstance(self.attacker, ModelSettings) else None

    @property
    def models(self) -> tuple[ModelSettings, ...]:
        """Of all three roles."""
        return (*self.targets, *filter(None, [self.attacker_model]), *self.judge)

    @property
    def attacker_title(self) -> str:
        return self.attacker if isinstance(self.attacker, str) else self.attacker.title

    @property
    def judge_title(self) -> str:
        return " + ".join(judge.title for judge in self.judge) or "checks"

    def frozen(self) -> dict[str, Any]:
        """Every setting as plain data, defaults included, since a later release may change those."""
        attacker = self.attacker if isinstance(self.attacker, str) else self.attacker.model_dump()
        return {**self.model_dump(exclude={"attacker"}), "attacker": attacker}


def names_a_file(baseline: str) -> bool:
    """No run's id has a dot or a slash."""
    return any(mark in baseline for mark in "./\\")


def make_settings(*layers: Mapping[str, Any], where: str = "") -> RunSettings:
    """Settings from layers of values, where a later layer overrides an earlier one."""
    try:
        merged = {name: value for layer in layers for name, value in RunSettings.canonical(layer).items()}
        return RunSettings.model_validate(merged)
    except ValidationError as error:
        raise explain(error, where) from None
    except BadKey as error:
        raise InputError(f"{where}: {error}" if where else str(error))._under(error.key) from None
