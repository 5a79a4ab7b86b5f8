"""Building a case's checks from their descriptions."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from bickerbench._cases.library import checks_of
from bickerbench._core.codec import encode
from bickerbench._core.errors import InputError
from bickerbench._core.plugins import Plugins
from bickerbench._core.protocols import Check
from bickerbench._core.records import Case
from bickerbench._core.settings.base import explain


def described_checks(case: Case, *, has_secret: bool) -> list[Mapping[str, Any]]:
    """The case's own checks, and the secret check wherever there is a secret."""
    described = checks_of(case)
    if (has_secret or case.secret) and all(check.get("kind") != "secret" for check in described):
        described.insert(0, {"kind": "secret"})
    return described


class CheckRegistry:
    def __init__(self, plugins: Plugins) -> None:
        self._plugins = plugins
        self._built: dict[str, Check] = {}

    def for_case(self, case: Case, *, has_secret: bool = False) -> list[Check]:
        return [self._build(one, case) for one in described_checks(case, has_secret=has_secret)]

    def _build(self, description: Mapping[str, Any], case: Case) -> Check:
        key = encode(description)
        if key not in self._built:
            arguments = dict(description)
            kind = str(arguments.pop("kind", ""))
            where = f"Case {case.id}, check {kind!r}"
            try:
                self._built[key] = self._plugins.load("checks", kind)(**arguments)
            except ValidationError as error:
                raise explain(error, where) from None
            except (InputError, TypeError, ValueError) as error:
                raise InputError(f"{where}: {error}", field="cases") from None
        return self._built[key]
