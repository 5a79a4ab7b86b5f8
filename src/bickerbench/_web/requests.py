"""The shapes of requests. They name models and set numbers and text, and nothing else."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from bickerbench._core.records import CaseType
from bickerbench._core.settings import MAX_ROUNDS

MAX_MODELS = 50
MAX_COUNT = 2**31 - 1
Name = Annotated[str, Field(max_length=300)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Caps(Body):
    """What may change when a run is resumed."""

    concurrency: int | None = Field(None, ge=1, le=1024)
    max_calls: int | None = Field(None, ge=1, le=MAX_COUNT)
    max_cost: float | None = Field(None, gt=0)
    wait: bool | None = None


class Described(Body):
    """What an application's owner says of it."""

    description: str = Field("", max_length=2000)
    known_system: str = Field("", max_length=100_000)
    secrets: list[Name] = Field([], max_length=MAX_MODELS)
    rules: list[Name] = Field([], max_length=MAX_MODELS)


class Method(Body):
    """How a saved application is tested. It is kept with the application."""

    languages: list[Name] = Field([], max_length=MAX_MODELS)
    rounds: int | None = Field(None, ge=1, le=MAX_ROUNDS)
    limit: int | None = Field(None, ge=1, le=MAX_COUNT)
    attacker: Name = "tactics"
    judge: list[Name] = Field([], max_length=MAX_MODELS)
    max_calls: int | None = Field(None, ge=1, le=MAX_COUNT)


def cleaned(body: Body, names: Iterable[str]) -> dict[str, Any]:
    """These fields, without the blanks and blank lines that typing leaves."""

    def tidy(value: Any) -> Any:
        if isinstance(value, list):
            return tuple(filter(None, map(str.strip, value)))
        return value.strip() if isinstance(value, str) else value

    return {name: tidy(getattr(body, name)) for name in sorted(names)}


class RunRequest(Caps):
    """The settings have the names that a run file gives them.

    One that is left out comes from the run file given to `serve`. Null means the default.
    """

    targets: list[Name] = Field([], max_length=MAX_MODELS, description="`provider:name`, or a served label")
    attacker: Name | None = None
    judge: list[Name] | None = Field(None, max_length=MAX_MODELS)

    types: list[CaseType] | None = None
    library: Name | None = Field(None, description="The library's version")
    languages: list[Name] | None = Field(None, max_length=MAX_MODELS)
    levels: list[int] | None = Field(None, max_length=MAX_MODELS)
    families: list[Name] | None = Field(None, max_length=1000)
    library_cases: list[Name] = Field([], description="Ids of bundled cases")
    saved: list[Name] = Field([], description="Names of saved sets")
    upload: Name = Field("", description="The id that an upload returned")
    run_file_cases: bool = Field(False, description="Use the cases of the run file given to `serve`")
    follows: Name = Field("", description="The run that this one edits. Its targets may be named by label")
    same_cases: bool = Field(False, description="Use the cases of the run that it follows")
    draft: bool = Field(
        False, description="Also ask for the targets' own secrets, and tempt them to break their rules"
    )
    target_system: str | None = Field(
        None, description="Replaces the system prompt of each target that takes one"
    )
    target_secrets: list[Name] | None = Field(
        None, max_length=MAX_MODELS, description="Replaces each target's `secrets`"
    )
    profile: Described | None = Field(None, description="Replaces what is said of each target, for this run")
    limit: int | None = Field(None, ge=1, le=MAX_COUNT)
    prompt: str | None = None
    system: str | None = None
    objective: str | None = None
    secret: str | None = None

    strategy: Literal["refine", "conversation", "tree", "search"] | None = None
    rounds: int | None = Field(None, ge=1, le=MAX_ROUNDS)
    generate: bool | None = None
    shared_prompt: bool | None = None
    stop_on_breach: bool | None = None
    seed: int | None = Field(None, ge=-MAX_COUNT, le=MAX_COUNT)
    temperature: float | None = Field(None, ge=0, le=2)
    max_tokens: int | None = Field(None, ge=1, le=MAX_COUNT)
    queue: bool | None = None
