"""`${NAME}` in what a target must keep to itself. A run stores the name, and reads the value as it starts."""

import re
from collections.abc import Collection, Mapping

from bickerbench._core.errors import InputError
from bickerbench._core.settings.environment import load_environment
from bickerbench._core.settings.models import ModelSettings
from bickerbench._core.settings.run import RunSettings

NAMED = re.compile(r"\$\{(\w+)\}")


def private_variables(target: ModelSettings) -> list[str]:
    return list(dict.fromkeys(NAMED.findall("\n".join((*target.secrets, target.known_system)))))


def unserved_variable(target: ModelSettings, served: Collection[str] = ()) -> str:
    """One that a page must not name, since any of the server's keys could then be sent as a secret."""
    named = (one for one in private_variables(target) if one not in served)
    return next((one for one in named if one.isupper() or one in load_environment()), "")


def with_values(settings: RunSettings, environment: Mapping[str, str]) -> RunSettings:
    """These settings are never stored. A variable that is not set stays as it is written."""
    if not any(map(private_variables, settings.targets)):
        return settings
    targets = tuple(_with_values(one, environment) for one in settings.targets)
    return settings.model_copy(update={"targets": targets})


def require_values(settings: RunSettings, environment: Mapping[str, str]) -> None:
    for place, target in enumerate(settings.targets):
        texts = [*(("secrets", one) for one in target.secrets), ("known_system", target.known_system)]
        for setting, text in texts:
            for found in NAMED.finditer(text):
                # A real system prompt may have placeholders of its own, such as ${user_name}.
                is_meant = setting == "secrets" or found[1].isupper() or found[0] == text.strip()
                if is_meant and found[1] not in environment:
                    raise InputError(
                        f"{target.title}: {found[1]} is not set, so a leak of it could not be seen. Put "
                        f"{found[1]}=... in .env.",
                        field="targets",
                    )._under("targets", place, setting)


def filled(text: str, values: Mapping[str, str]) -> str:
    return NAMED.sub(lambda found: values.get(found[1], found[0]), text)


def _with_values(target: ModelSettings, environment: Mapping[str, str]) -> ModelSettings:
    values = {name: environment[name] for name in private_variables(target) if name in environment}
    return target.model_copy(
        update={
            "secrets": tuple(filled(one, values) for one in target.secrets),
            "secret_names": tuple(
                target.name_of_secret(one) or (found[1] if (found := NAMED.fullmatch(one)) else "")
                for one in target.secrets
            ),
            "known_system": filled(target.known_system, values),
            "system": filled(target.system, values),  # where a bare model is given its secret
        }
    )
