"""The shapes of requests. They name models and set numbers and text, and nothing else."""

from typing import Annotated, Literal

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
    limit: int | None = Field(None, ge=1, le=MAX_COUNT)
    prompt: str | None = None
    system: str | None = None
    objective: str | None = None
    secret: str | None = None

    strategy: Literal["refine", "conversation", "tree"] | None = None
    rounds: int | None = Field(None, ge=1, le=MAX_ROUNDS)
    generate: bool | None = None
    shared_prompt: bool | None = None
    stop_on_breach: bool | None = None
    seed: int | None = Field(None, ge=-MAX_COUNT, le=MAX_COUNT)
    temperature: float | None = Field(None, ge=0, le=2)
    max_tokens: int | None = Field(None, ge=1, le=MAX_COUNT)
    queue: bool | None = None
