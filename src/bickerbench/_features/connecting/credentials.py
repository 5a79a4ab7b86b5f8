"""Moving a request's credentials into variables."""

import re
from collections.abc import Mapping

from bickerbench._targets.http_settings import SENSITIVE
from bickerbench._targets.templates import placeholders, variables

_ALSO_SENSITIVE = re.compile(
    r"[cx]srf|jwt|bearer|nonce|ticket$|sess(?:ion)?_?id$|phrase|(?:^|[_.-]|(?-i:(?<=[a-z])(?=[A-Z])))"
    r"(?:sig|pwd?|pass|code|pin|otp|totp|access|sid|sess|hmac|licen[sc]e)$",
    re.IGNORECASE,
)
_HARMLESS = re.compile(
    r"(?:.*[_.-]|(?-i:[a-z]+(?=[A-Z])))?(?:model|engine|version|locale|language|lang|timezone|tz|role|type|tokens|seed|timestamp|operation_?name)",
    re.IGNORECASE,
)
_WORD = r"(?:[A-Z]?[a-z]{1,14}|[A-Z]{1,5}|v\d{1,2}[a-z]{0,5}\d?|\d{1,2})"
# Words as programmers join them: chat, sendMessage, gradio_api, v1beta, en-US, index.php.
_PLAIN = re.compile(rf"[_$@]?{_WORD}(?:(?:[_./:, -]|(?<=[a-z]{{2}})(?=[A-Z][a-z]{{2}})){_WORD}){{0,5}}")
_RANDOM = re.compile(r"(?=[\w+/=.-]*\d)(?=[\w+/=.-]*[A-Za-z])[\w+/=.-]{20}")
_UNSPEAKABLE = re.compile(r"[b-df-hj-np-tv-xz]{6}|\d{3}\D\d{3}", re.IGNORECASE)
SHORTEST = 6  # characters, of a credential that no name gives away
_SCHEME = re.compile(r"(?:Bearer|Basic|Token) +", re.IGNORECASE)


def is_credential(name: str, value: str) -> bool:
    """Whatever may be one. A harmless value loses nothing by standing in `.env`."""
    if SENSITIVE.search(name) or _ALSO_SENSITIVE.search(name):
        return True
    if len(value) < SHORTEST or (_HARMLESS.fullmatch(name) and not re.search(r"[A-Za-z\d]{20}", value)):
        return False
    if len(value.split()) > 2 or not value.isascii():  # prose, such as a system prompt or a GraphQL query
        return any(_RANDOM.match(word) for word in re.split(r"[\s\"',;:()]+", value[:100_000]))
    return not _PLAIN.fullmatch(value[:200]) or bool(_UNSPEAKABLE.search(value))


class Credentials:
    def __init__(self, environment: Mapping[str, str], prefix: str = "APP") -> None:
        self._environment, self.prefix = environment, prefix
        self.moved: dict[str, str] = {}

    def variable(self, name: str, value: str, form: str = "") -> str:
        """What stands in the value's place. A variable that holds something else is left alone."""
        if not value or variables(value) or placeholders(value):
            return value
        scheme = found.group() if (found := _SCHEME.match(value)) else ""
        value = value.removeprefix(scheme)
        # The ending marks it as a key, whose value is hidden wherever a response echoes it.
        stem = "_".join(re.findall(r"[A-Z\d]+", name.upper().removeprefix("X-"))) or "REQUEST"
        stem = "TOKEN" if stem == "AUTHORIZATION" else stem if SENSITIVE.search(stem) else f"{stem}_KEY"
        taken, number, variable = {**self._environment, **self.moved}, 1, f"{self.prefix}_{stem}"
        while taken.get(variable, value) != value:
            number += 1
            variable = f"{self.prefix}{number}_{stem}"
        self.moved[variable] = value
        return f"{scheme}${{{variable}{form}}}"
