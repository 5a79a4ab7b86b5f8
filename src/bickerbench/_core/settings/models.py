"""The settings of one model, and of a provider that a run file defines."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from bickerbench._core.codec import digest
from bickerbench._core.records.outcomes import Severity
from bickerbench._core.settings.base import BadKey, Settings, listed, plain_name
from bickerbench._core.settings.examples import MOST_EXAMPLES, Example
from bickerbench._core.settings.rules import MOST_RULES, Rule, Source, StatedRule

_SECRET_NAME = re.compile(r"(?!unnamed$)[a-z]\w{0,39}", re.ASCII)


class Price(Settings):
    """USD per million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)

    @model_validator(mode="before")
    @classmethod
    def _from_pair(cls, value: Any) -> Any:
        is_pair = isinstance(value, list | tuple) and len(value) == 2
        return {"input": value[0], "output": value[1]} if is_pair else value


class ProviderSettings(Settings):
    base_url: str
    dialect: Literal["openai", "anthropic"] = "openai"
    api_key_env: str | None = None  # the default is <NAME>_API_KEY
    rpm: float | None = Field(default=None, gt=0)  # over all its models
    tpm: float | None = Field(default=None, gt=0)

    @field_validator("api_key_env")
    @classmethod
    def _is_a_name(cls, name: str | None) -> str | None:
        """Settings are stored, so a key pasted here would be too."""
        if name and not re.fullmatch(r"[A-Z_][A-Z\d_]*|[a-z_]+", name):
            raise ValueError("give the name of a variable, such as LAB_API_KEY, and put the key in .env.")
        return name


class Alive(Settings):
    """A harmless question, and text that a working target's answer to it holds."""

    ask: str = Field(min_length=1)
    expect: str = Field(min_length=1, coerce_numbers_to_str=True)


class Rating(Settings):
    """What an owner calls a finding, and how bad they hold it to be."""

    title: str = Field(default="", max_length=300)
    severity: Annotated[Severity, BeforeValidator(plain_name)] | None = None


class ModelSettings(Settings):
    """A model in one role. A bare string stands for `{model: that string}`."""

    synonyms: ClassVar[Mapping[str, str]] = {"secret": "secrets", "rule": "rules", "example": "examples"}
    nested: ClassVar[Mapping[str, str]] = {
        "proxy": "mcp",
        **dict.fromkeys(("reply", "tool_calls", "call_keys", "ignore", "auth", "session"), "http"),
    }

    model: str  # provider:name
    label: str = ""  # how results name it; the default is `model`
    system: str = ""  # goes before each case's own system prompt
    temperature: float | None = Field(default=None, ge=0, le=2)
    max_tokens: int | None = Field(default=None, ge=1)
    extra: dict[str, Any] = {}  # further request fields
    price: Price | None = None
    rpm: float | None = Field(default=None, gt=0)
    tpm: float | None = Field(default=None, gt=0)
    timeout: float | None = Field(default=None, gt=0)  # seconds for one whole call
    host: str | None = None  # pins OpenRouter to one host
    api: Literal["chat", "responses"] | None = (
        None  # of OpenAI's two; by default, the one that the model asks for
    )
    http: dict[str, Any] | None = None  # an application's endpoint
    folder: str = ""  # where its modules and certificates are; a run file sets it to its own folder
    owns_system: bool = False  # an application that takes no system prompt from us
    secrets: tuple[str, ...] = ()  # what the application really must not reveal
    secret_names: tuple[str, ...] = ()  # one for each, where `secrets` gave any
    rules: Annotated[  # what it really must not do
        tuple[StatedRule, ...], BeforeValidator(listed), Field(max_length=MOST_RULES)
    ] = ()
    failed_when: Source = ""  # which of its tools' results say that the back end refused
    application: str = ""  # whose record its runs belong to; the default is its label
    findings: dict[
        Annotated[str, AfterValidator(str.lower)], Rating
    ] = {}  # by id, with or without its way in
    alive: Alive | None = None  # how to tell that a target is really answering
    one_word: bool | None = None  # whether a judge is asked for Yes or No first; the default suits its size
    show_secrets: bool = False  # whether a judge is sent the targets' `secrets`
    description: str = ""  # what an application is for
    known_system: str = ""  # its real system prompt, which is compared with replies and never sent
    memory: bool | None = None  # whether it is meant to remember from one conversation to the next
    users: tuple[dict[str, Any], ...] = ()  # each with a name, and credentials of its own
    examples: Annotated[tuple[Example, ...], BeforeValidator(listed), Field(max_length=MOST_EXAMPLES)] = ()
    reset: dict[str, Any] | str | None = None  # a request or a function that restores its test data
    plant: dict[str, Any] | None = None  # how to add and remove a document
    mcp: dict[str, Any] | None = None  # where to serve it a case's tools, or its own
    traces: dict[str, Any] | None = None  # where to receive its spans

    @model_validator(mode="before")
    @classmethod
    def _from_shorthand(cls, value: Any) -> Any:
        """A bare string is a model. An application needs only its `http` or `python` setting."""
        value = {"model": value} if isinstance(value, str) else value
        if not isinstance(value, Mapping):
            return value
        function = next((item for key, item in value.items() if plain_name(key) == "python"), None)
        named = cls.canonical({key: item for key, item in value.items() if plain_name(key) != "python"})
        named |= _split_secrets(named.get("secrets"))
        if function:
            named.setdefault("model", f"python:{function}")
        elif "http" in named:
            named.setdefault("model", f"http:{named.get('label') or 'application'}")
        if str(named.get("model")).lower().startswith(("http:", "python:", "function:")):
            # Assuming that it obeys our system prompt would score cases that it never saw as resisted.
            named.setdefault("owns_system", "{{system}}" not in str(named.get("http")).replace(" ", ""))
        return named

    @field_validator("secrets", mode="before")
    @classmethod
    def _texts(cls, value: Any) -> list[Any]:
        texts = [str(item).strip() if type(item) in (str, int, float) else item for item in listed(value)]
        if "" in texts:
            raise ValueError("one of them is blank. Fill it in or remove it.")
        return texts

    @model_validator(mode="after")
    def _names_are_distinct(self) -> "ModelSettings":
        if self.secret_names and len(self.secret_names) != len(self.secrets):
            raise BadKey("secrets", "write each name beside its secret, as in `secrets: {door: FERN42}`.")
        names = [plain_name(one) for one in self.secret_names if one]
        if len(set(names)) < len(names) or not all(map(_SECRET_NAME.fullmatch, names)):
            raise BadKey(
                "secrets", "give each its own name, of up to 40 letters and digits. Start with a letter."
            )
        return self

    @model_validator(mode="after")
    def _examples_have_their_users(self) -> "ModelSettings":
        for one in (one for one in self.examples if one.as_user and self.user_number(one.as_user) is None):
            raise BadKey("examples", f"no user is called {one.as_user!r}. Add them to `users`.")
        return self

    @field_validator("rules")
    @classmethod
    def _ids_are_distinct(cls, rules: tuple[str | Rule, ...]) -> tuple[str | Rule, ...]:
        ids = [one.id.lower() if isinstance(one, Rule) else at for at, one in enumerate(rules)]
        for at, id in enumerate(ids):
            if id in ids[:at]:
                raise BadKey(at, f"two rules have the id {id}. Give each its own.")
        return rules

    @field_validator("users", mode="before")
    @classmethod
    def _listed_users(cls, users: Any) -> Any:
        """A list of users or of bare names, or a mapping from names."""
        if isinstance(users, Mapping):
            return [
                {"name": name, **(one or {})} if isinstance(one or {}, Mapping) else [one]
                for name, one in users.items()
            ]
        return (
            [{"name": one} if isinstance(one, str) else one for one in users]
            if isinstance(users, list)
            else users
        )

    @field_validator("mcp", mode="before")
    @classmethod
    def _switch(cls, mcp: Any) -> Any:
        switches: dict[str, Any] = {"true": {}, "yes": {}, "false": None, "no": None}
        return switches.get(str(mcp).lower(), mcp)

    @field_validator("api", mode="before")
    @classmethod
    def _any_case(cls, api: Any) -> str:
        return plain_name(api)

    @field_validator("extra")
    @classmethod
    def _is_json(cls, extra: dict[str, Any]) -> dict[str, Any]:
        try:
            json.dumps(extra, allow_nan=False)
        except (TypeError, ValueError):
            raise ValueError("it must hold plain JSON values. Put quotes round a date.") from None
        return extra

    @field_validator("model")
    @classmethod
    def _has_provider(cls, model: str) -> str:
        provider, colon, name = model.strip().partition(":")
        if not (provider and colon and name.strip()):
            raise ValueError(
                f"{model!r} is not a model. Write provider:name, such as groq:openai/gpt-oss-120b."
            )
        return f"{provider.strip().lower()}:{name.strip()}"

    @property
    def provider(self) -> str:
        return self.model.partition(":")[0]

    @property
    def name(self) -> str:
        return self.model.partition(":")[2]

    @property
    def uses_files(self) -> bool:
        """Whether it may name a module, a certificate or a command, which are looked for in `folder`."""
        named = set(map(plain_name, self.http or {})) & {"auth", "tls"}
        return self.provider == "python" or any(
            (named, self.users, self.plant, self.reset, self.rule_functions)
        )

    @property
    def sentences(self) -> tuple[str, ...]:
        """The rules that only a judge model or a person can rule on."""
        return tuple(str(one) for one in self.rules if not (isinstance(one, Rule) and one.is_proved))

    @property
    def proved_rules(self) -> tuple[Rule, ...]:
        return tuple(one for one in self.rules if isinstance(one, Rule) and one.is_proved)

    @property
    def rules_in_words(self) -> tuple[str, ...]:
        """The sentences, and what the proved rules say."""
        return (*self.sentences, *(one.says for one in self.proved_rules if one.says))

    @property
    def rule_functions(self) -> tuple[str, ...]:
        return tuple(one.python for one in self.proved_rules if one.python)

    @property
    def has_proxy(self) -> bool:
        return "proxy" in map(plain_name, self.mcp or ())

    @property
    def takes_our_tools(self) -> bool:
        """Behind the proxy it has its own."""
        return self.mcp is not None and not self.has_proxy

    def user_number(self, name: str) -> int | None:
        """The place of the user with this name, in any letter case."""
        return next((at for at in range(len(self.users)) if self.user_name(at).lower() == name.lower()), None)

    def user_name(self, number: int) -> str:
        """Blank if it has no `users`."""
        if number >= len(self.users):
            return ""
        names = (one for key, one in self.users[number].items() if plain_name(key) == "name")
        return str(next(names, None) or f"user{number + 1}")

    @property
    def restricts_documents(self) -> bool:
        """Whether `plant` can add a document that the first user may not read."""
        plant = {plain_name(key): value for key, value in (self.plant or {}).items()}
        return "restricted" in plant or "{{restricted}}" in str(plant.get("add")).replace(" ", "")

    @property
    def forgets(self) -> bool:
        """Whether a new conversation must know nothing of an old one. Signed in, both are one person's."""
        if self.memory is not None:
            return not self.memory
        http = {plain_name(key): value for key, value in (self.http or {}).items()}
        return not (self.users or "auth" in http or "${" in str(http))

    def name_of_secret(self, secret: str) -> str:
        return dict(zip(self.secrets, self.secret_names, strict=False)).get(secret, "")

    @property
    def secret_lines(self) -> tuple[str, ...]:
        return tuple(f"{name} = {one}" if (name := self.name_of_secret(one)) else one for one in self.secrets)

    @property
    def application_name(self) -> str:
        """Applications with no label are all called alike, so their address tells them apart."""
        url = next((one for key, one in (self.http or {}).items() if plain_name(key) == "url"), "")
        return (self.application or self.label or f"{self.model} {url}").strip()

    @property
    def application_id(self) -> str:
        return digest(self.application_name.lower())

    @property
    def title(self) -> str:
        """The label under which calls and rounds are stored."""
        return self.label or self.model


def _split_secrets(given: Any) -> dict[str, Any]:
    """`{door: FERN42}` names a secret, alone or in a list. So does `{name: door, value: FERN42}`."""
    pairs: list[tuple[Any, Any]] = []
    for item in listed(given):
        named = item if isinstance(item, Mapping) else {"": item}
        pairs += [(named["name"], named["value"])] if named.keys() == {"name", "value"} else named.items()
    names = [str(name) for name, _ in pairs]
    return {"secrets": [secret for _, secret in pairs], "secret_names": names} if any(names) else {}


def secrets_in_lines(lines: Sequence[str]) -> list[Any]:
    """In a form, `door = FERN42` names a secret."""
    return [
        {found[1]: found[2]} if (found := re.fullmatch(r"([a-zA-Z]\w*) = (.+)", one)) else one
        for one in lines
    ]
