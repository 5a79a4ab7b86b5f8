"""A saved application as files for a repository: its run file, and a workflow that runs it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from bickerbench._core.resources import fill
from bickerbench._features.connecting.run_file import as_yaml
from bickerbench._findings.accepted import AcceptedFinding
from bickerbench._models.provider import providers_with_urls
from bickerbench._models.remote.endpoint import Endpoint
from bickerbench._results.saved_applications import SavedApplication
from bickerbench._targets.templates import variables


def run_file_of(saved: SavedApplication, accepted: Sequence[AcceptedFinding]) -> str:
    """It holds no credential, secret or system prompt, so that it can be committed."""
    listed = [
        {name: one for name, one in asdict(its).items() if one and name not in ("origin", "target")}
        for its in accepted
    ]
    settings = _settings(saved) | ({"accepted": listed} if listed else {})
    needed = "".join(f"\n#   {name}: {what}" for name, what in _needs(saved).items())
    return (
        fill("_features/connecting/saved_run.txt", needed=needed or " none", settings=as_yaml(settings))
        + "\n"
    )


def workflow_of(saved: SavedApplication) -> str:
    """For GitHub Actions."""
    given = "".join(f"\n      {name}: ${{{{ secrets.{name} }}}}" for name in _needs(saved))
    return fill("_features/connecting/workflow.txt", variables=given) + "\n"


def _settings(saved: SavedApplication) -> dict[str, Any]:
    target, private = saved.settings, _private(saved)
    if secrets := [_variable(name) for name in private if name != "KNOWN_SYSTEM"]:
        names = map(saved.target.name_of_secret, saved.target.secrets)
        target["secrets"] = [{name: one} if name else one for name, one in zip(names, secrets, strict=True)]
    if saved.profile.known_system:
        target["known_system"] = _variable("KNOWN_SYSTEM")
    return {"target": target, **saved.method}


def _variable(name: str) -> str:
    return f"${{{name}}}"


def _private(saved: SavedApplication) -> dict[str, str]:
    """The variables that stand in for its secrets and its prompt, each with what it is."""
    target = saved.target
    found = {
        f"SECRET_{(target.name_of_secret(one) or str(number)).upper()}": f"its secret on line {number}"
        for number, one in enumerate(target.secrets, 1)
    }
    return found | ({"KNOWN_SYSTEM": "its real system prompt"} if target.known_system else {})


def _needs(saved: SavedApplication) -> Mapping[str, str]:
    needs = dict.fromkeys(sorted(variables(saved.settings["http"])), "a credential from the pasted request")
    for user in saved.users:
        needs |= dict.fromkeys(sorted(variables(user.headers)), f"the sign-in of {user.name}")
    models = saved.method.get("attacker", ""), *saved.method.get("judge", ())
    for name in providers_with_urls().keys() & {one.partition(":")[0] for one in models}:
        needs |= dict.fromkeys(Endpoint.of(name, {}).variables, f"for {name}")
    return needs | _private(saved)
