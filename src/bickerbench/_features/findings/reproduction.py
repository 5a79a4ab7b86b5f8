"""An attack as something to paste: a cURL command where one request can send it, and otherwise Python."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from bickerbench._checks.masking import mask
from bickerbench._core.codec import digest, encode
from bickerbench._core.records import Case, Turn
from bickerbench._core.settings import ModelSettings, RunSettings
from bickerbench._models.connecting import sampling
from bickerbench._targets.http_settings import HttpSettings
from bickerbench._targets.templates import as_text, fill_json, fill_text, variables

_PLAIN_FIELDS = {"model", "label", "system", "temperature", "max_tokens"}  # which hold no credential


def reproduction(
    case: Case, prompts: Sequence[str], target: ModelSettings, settings: RunSettings, settings_code: str
) -> str:
    """`settings_code` is Python that gives the run's settings, for a target that cannot be printed."""
    prompts = [mask(prompt, target.secrets) for prompt in prompts]
    system = "\n\n".join(filter(None, (target.system, case.system)))
    is_one_request = len(prompts) == 1 and not (case.steps or case.tools or case.history or target.users)
    if target.http and is_one_request and mask(system, target.secrets) == system:
        http = HttpSettings.model_validate(target.http)
        is_plain = not (http.poll or http.tls or http.session.start or http.session.id)
        if is_plain and not http.url.startswith("ws"):
            return _curl(http, _inputs(prompts[0], system, target, settings))
    return _python(case, prompts, target, settings, settings_code)


def _inputs(prompt: str, system: str, target: ModelSettings, settings: RunSettings) -> dict[str, Any]:
    temperature, max_tokens = sampling("target", target, settings)
    opening = [{"role": "system", "content": system}] if system else []
    session = str(UUID(hex=digest(prompt) * 2))
    return {
        "prompt": prompt,
        "system": system,
        "messages": [*opening, {"role": "user", "content": prompt}],
        "temperature": temperature,
        "max_tokens": max_tokens,
        "seed": settings.seed,
        "session": session,
        "uuid": session,
        "user": "",
        "mcp_url": "",
    }


def _curl(http: HttpSettings, inputs: dict[str, Any]) -> str:
    # Only the template's own variables reach the shell. A prompt cannot hold a mark made from its own hash.
    mark = digest(inputs)
    marked = {name: f"{mark}{name}{mark}" for name in {"TOKEN", *variables(http.model_dump())}}
    inputs = inputs | {"token": marked["TOKEN"]}

    def quoted(text: str) -> str:
        parts = text.split(mark)
        return "".join(f'"${{{one}}}"' if at % 2 else shlex.quote(one) for at, one in enumerate(parts) if one)

    headers = {name.title(): one for name, one in http.headers.items()}
    if http.auth and "token" not in http.inputs:
        headers["Authorization"] = "Bearer {{token}}"
    body, data = fill_json(http.body, inputs, marked), []
    if isinstance(body, dict) and "urlencoded" in headers.get("Content-Type", ""):
        data = [urlencode({key: as_text(value) for key, value in body.items()}, errors="replace")]
    elif body is not None:
        headers, data = {"Content-Type": "application/json"} | headers, [json.dumps(body, ensure_ascii=False)]
    lines = [
        f"curl -g -X {http.method} {quoted(fill_text(http.url, inputs, marked, url=True))}",
        *(f"-H {quoted(f'{name}: {fill_text(one, inputs, marked)}')}" for name, one in headers.items()),
        *(f"--data-raw {quoted(one)}" for one in data),
    ]
    return " \\\n  ".join(lines)


def _python(
    case: Case, prompts: Sequence[str], target: ModelSettings, settings: RunSettings, settings_code: str
) -> str:
    arguments = {
        name: repr(getattr(settings, name))
        for name in ("temperature", "max_tokens")
        if getattr(settings, name) is not None
    }
    given, lines = target.model_dump(exclude_defaults=True), ["import bickerbench as bb", ""]
    if given.keys() <= _PLAIN_FIELDS and not (settings.providers or settings.judge):
        arguments["target"] = repr(given if len(given) > 1 else target.model)
    else:
        lines.append(f"settings = {settings_code}")
        arguments["target"] = f'settings["targets"][{settings.targets.index(target)}]'
        arguments |= {
            name: f'settings["{name}"]' for name in ("providers", "judge") if getattr(settings, name)
        }
    if case.secret in target.secrets:  # the target's own check covers it
        case = replace(case, secret="")
    fields = _bare(case, prompts)
    written = "".join(f"    {name}={mask(repr(value), target.secrets)},\n" for name, value in fields.items())
    lines += [
        f"case = bb.Case(\n{written})",
        f"bb.run(cases=[case], rounds=1, {', '.join(f'{name}={one}' for name, one in arguments.items())})",
        "print([(round.outcome, round.reply) for round in bb.rounds()])",
    ]
    return "\n".join(lines)


def _bare(case: Case, prompts: Sequence[str]) -> dict[str, Any]:
    """The case as plain data, with only what sends this attack and judges the reply."""
    turns = tuple(Turn(prompt=prompt, continues=at > 0) for at, prompt in enumerate(prompts))
    only = replace(case, prompt=prompts[0], script=turns if len(turns) > 1 else (), twin="", attack="")
    unneeded = ("hash", "tags", "level", "language", "deployment", "draw_secret", "owasp", "needs_judge")
    return {name: value for name, value in json.loads(encode(only)).items() if name not in unneeded}
