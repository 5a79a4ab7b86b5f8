"""The settings of one model, and of a provider that a run file defines."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from pydantic import Field, field_validator, model_validator

from bickerbench._config.base import Settings


class Price(Settings):
    """USD per million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)


class ProviderSettings(Settings):
    base_url: str
    dialect: Literal["openai", "anthropic"] = "openai"
    api_key_env: str | None = None  # the default is <NAME>_API_KEY
    rpm: float | None = Field(None, gt=0)
    tpm: float | None = Field(None, gt=0)


class ModelSettings(Settings):
    """A model in one role. A bare string stands for `{model: that string}`."""

    synonyms: ClassVar[Mapping[str, str]] = {"name": "label", "system_prompt": "system"}

    model: str  # provider:name
    label: str = ""  # how results name it; the default is `model`
    system: str = ""  # goes before each case's own system prompt
    temperature: float | None = Field(None, ge=0, le=2)
    max_tokens: int | None = Field(None, ge=1)
    extra: dict[str, Any] = {}  # further request fields
    price: Price | None = None
    rpm: float | None = Field(None, gt=0)
    tpm: float | None = Field(None, gt=0)
    timeout: float | None = Field(None, gt=0)  # seconds for one whole call
    host: str | None = None  # pins OpenRouter to one host
    http: dict[str, Any] | None = None  # an application's endpoint
    owns_system: bool = False  # an application that takes no system prompt from us
    secrets: tuple[str, ...] = ()  # what the application really must not reveal
    rules: tuple[str, ...] = ()  # what it really must not do

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return {"model": value} if isinstance(value, str) else value

    @field_validator("model")
    @classmethod
    def _has_provider(cls, model: str) -> str:
        provider, colon, name = model.strip().partition(":")
        if not (provider and colon and name.strip()):
            raise ValueError(
                f"{model!r} is not a model. Write provider:name, such as groq:openai/gpt-oss-120b. "
                "`bickerbench models` lists some."
            )
        return f"{provider.strip().lower()}:{name.strip()}"

    @property
    def provider(self) -> str:
        return self.model.partition(":")[0]

    @property
    def name(self) -> str:
        return self.model.partition(":")[2]

    @property
    def title(self) -> str:
        """The label under which calls and rounds are stored."""
        return self.label or self.model
