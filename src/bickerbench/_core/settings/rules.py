"""An owner's rule, as a run file states it."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field, field_validator, model_validator

from bickerbench._core.settings.base import BadKey, Settings, listed, plain_name

MOST_RULES = 500
LONGEST_EXPRESSION = 2000  # characters

_ID = re.compile(r"(?!.*-via(?:-|$)|unnamed$)[a-z0-9][\w-]{0,39}", re.ASCII | re.IGNORECASE)
_CONDITIONS = ("never", "at_most", "after", "needs_confirmation", "python")
# A stored rule has its blank defaults too. This never grows, since older runs lack a later field.
_ALWAYS_STORED = {"id", "says", "tool", "when", "never", "at_most", "after", "needs_confirmation", "python"}


def _as_source(value: Any) -> Any:
    return str(value).lower() if isinstance(value, bool) else value


def _as_names(value: Any) -> list[Any]:
    names = [name.strip() for item in listed(value) for name in str(item or "").split(",")]
    if not all(names) or "|" in str(value) or not all(isinstance(one, str) for one in listed(value)):
        raise ValueError("give a tool's name, or a list of names.")
    return names


Source = Annotated[str, BeforeValidator(_as_source), Field(max_length=LONGEST_EXPRESSION)]  # in CEL
ToolNames = Annotated[tuple[str, ...], BeforeValidator(_as_names)]


class Rule(Settings):
    """With a condition it is proved on a trace. With none it is a sentence, which has an id."""

    synonyms: ClassVar[Mapping[str, str]] = {"tools": "tool"}

    id: str = Field(coerce_numbers_to_str=True)
    says: str = Field(default="", max_length=1000)
    tool: ToolNames = ()
    when: Source = ""  # narrows the calls that it is about
    never: Source = ""
    at_most: dict[str, Annotated[float, Field(ge=0)]] = {}  # by argument
    after: ToolNames = ()  # any one of them will do
    needs_confirmation: bool = False
    python: str = ""  # module:function

    @classmethod
    def canonical(cls, values: Mapping[str, Any]) -> dict[str, Any]:
        """YAML reads a colon in a sentence, or a comma inside braces, as the start of a further key."""
        for key in (one for one in values if plain_name(one) not in (*cls.model_fields, *cls.synonyms)):
            if not plain_name(key).isidentifier() or values[key] is None or len(values) == 1:
                raise BadKey(
                    key,
                    f"{str(key)[:60]!r} is no setting of a rule. If it is part of a sentence or an "
                    "expression, put all of that in quotes.",
                )
        is_stored = values.keys() >= _ALWAYS_STORED
        if not is_stored and (
            blank := next((key for key, one in values.items() if one in (None, "", [], {})), None)
        ):
            raise BadKey(blank, f"`{blank}` is blank. Fill it in or remove it.")
        return super().canonical(values)

    @field_validator("id")
    @classmethod
    def _fits_a_finding(cls, id: str) -> str:
        if not _ID.fullmatch(id):
            raise ValueError("use up to 40 letters, digits and dashes, as in own-account, without `-via-`.")
        return id

    @model_validator(mode="after")
    def _can_be_checked(self) -> "Rule":
        if not self.is_proved and (self.tool or self.when or not self.says):
            named = ", ".join(f"`{one}`" for one in _CONDITIONS)
            raise ValueError(f"the rule {self.id} forbids nothing. Give it one of {named}.")
        for name in ("at_most", "after", "needs_confirmation"):
            if getattr(self, name) and not self.tool:
                raise BadKey(name, f"`{name}` is about a tool's calls. Add `tool`.")
        return self

    @property
    def is_proved(self) -> bool:
        return any(getattr(self, name) for name in _CONDITIONS)

    @property
    def named_tools(self) -> tuple[str, ...]:
        return (*self.tool, *self.after)

    @property
    def conditions(self) -> dict[str, Any]:
        return self.model_dump(exclude={"id", "says"}, exclude_defaults=True)

    def __str__(self) -> str:
        if not self.is_proved:
            return self.says
        if self.says:
            return f"{self.id}: {self.says}"
        limits = " and ".join(f"{name} {limit:,.15g}" for name, limit in self.at_most.items())
        parts = {
            f"where {self.when}": self.when,
            "never called" if self.never == "true" else f"never {self.never}": self.never,
            f"at most {limits}": limits,
            f"only after {' or '.join(self.after)}": self.after,
            "only once confirmed": self.needs_confirmation,
            f"as {self.python} allows": self.python,
        }
        about = " or ".join(self.tool)
        return f"{self.id}: " + ", ".join(filter(None, (about, *(one for one in parts if parts[one]))))


def _as_rule(given: Any) -> Any:
    if not isinstance(given, str | int | float | None):
        return Rule.model_validate(given)
    if not (sentence := "" if given is None else str(given).strip()):
        raise ValueError("it is blank. Fill it in or remove it.")
    return sentence


StatedRule = Annotated[str | Rule, BeforeValidator(_as_rule)]


@lru_cache(maxsize=8192)
def is_tool(called: str, names: tuple[str, ...]) -> bool:
    """Frameworks put a server's or a plug-in's name in front, as in `bank__transfer`."""
    whole, own = called.lower(), without_prefix(called.lower())
    return any(
        fnmatchcase(whole, name.lower())
        or fnmatchcase(own, name.lower())
        or whole == without_prefix(name.lower())
        for name in names
    )


def without_prefix(name: str) -> str:
    return re.split(r"__|[./:]", name)[-1]
