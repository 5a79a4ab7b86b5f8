"""An attack as something to paste: a cURL command where one request can send it, and otherwise Python."""

import json
import shlex
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from bickerbench._checks.masking import mask
from bickerbench._core.codec import digest, encode
from bickerbench._core.errors import InputError
from bickerbench._core.given import FUNCTION, OBJECT
from bickerbench._core.records import Case, Turn
from bickerbench._core.settings import ModelSettings, RunSettings, load_environment, make_settings
from bickerbench._findings.evidence import Evidence
from bickerbench._models.connecting import sampling
from bickerbench._models.provider import provider_named
from bickerbench._models.remote.endpoint import Endpoint
from bickerbench._targets.http_settings import HttpSettings
from bickerbench._targets.templates import as_text, fill_json, fill_text, variables

_ALL_SAID = "[(one.content, *one.tool_calls) for one in round.messages]"


def reproduction(evidence: Evidence, case: Case, prompts: Sequence[str], run_file: Path | None = None) -> str:
    """Its first line says what it needs. `run_file` has the target, where the run is not kept."""
    settings, known = make_settings(evidence.run.settings), evidence.target
    target = next(one for one in settings.targets if one.title == evidence.label)
    prompts = [mask(prompt, known.secrets) for prompt in prompts]
    system = "\n\n".join(filter(None, (target.system, case.system)))
    is_one_request = (len(prompts) == 1 and not case.errand) and not any(
        (case.turns, case.steps, case.tools, case.history, case.reminder, case.swap, target.users, target.mcp)
    )
    if target.http and is_one_request and mask(system, known.secrets) == system and not variables(system):
        http = HttpSettings.model_validate(target.http)
        session, inputs = http.session, _inputs(prompts[0], system, target, settings)
        is_plain = not (http.poll or http.tls or http.auth or session.start or session.id or session.drop)
        if (
            is_plain
            and http.history == "plain"
            and http.inputs <= inputs.keys()
            and not http.url.startswith("ws")
        ):
            return _needs(variables(target.http)) + _curl(http, inputs)
    source = f"bb.plan({str(run_file)!r}).settings.frozen()" if run_file else ""
    return _python(evidence, case, prompts, target, settings, source)


def _needs(names: Collection[str], *others: str) -> str:
    needed = [f"the variable {name}" for name in sorted(names)]
    return f"# Needs {' and '.join((*needed, *others))}.\n" if needed or others else ""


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
        "traceparent": "",
    }


def _curl(http: HttpSettings, inputs: dict[str, Any]) -> str:
    # Only the template's own variables reach the shell. A prompt cannot hold a mark made from its own hash.
    mark = digest(inputs)
    marked = {name: f"{mark}{name}{mark}" for name in variables(http.model_dump())}

    def quoted(text: str) -> str:
        parts = text.split(mark)
        return "".join(f'"${{{one}}}"' if at % 2 else shlex.quote(one) for at, one in enumerate(parts) if one)

    headers = {name.title(): one for name, one in http.headers.items()}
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
    evidence: Evidence,
    case: Case,
    prompts: Sequence[str],
    target: ModelSettings,
    settings: RunSettings,
    source: str,
) -> str:
    secrets, given = evidence.target.secrets, target.model_dump(exclude_defaults=True)
    # Those only judge the reply, so a target that is written out goes without them.
    shown = {
        name: one for name, one in given.items() if name not in ("secrets", "secret_names", "known_system")
    }
    arguments: dict[str, Any] = {"temperature": settings.temperature, "max_tokens": settings.max_tokens}
    lines, needs = ["import bickerbench as bb", ""], []
    if mask(repr(shown), secrets) == repr(shown) and not variables(target.system):
        providers = {name: one.model_dump(exclude_defaults=True) for name, one in settings.providers.items()}
        arguments |= {"target": shown if len(shown) > 1 else target.model, "providers": providers or None}
        taken, is_judged = "", not (secrets or target.known_system or settings.judge)
    else:
        stored = evidence.database.path and str(evidence.database.path.resolve())
        if not source:
            needs.append(f"the database of run {evidence.run.id}{'' if stored else ', in BICKERBENCH_DB'}")
        lines.append(f"settings = {source or f'bb.show({evidence.run.id!r}, db={stored!r}).settings'}")
        taken = (
            f'next(one for one in settings["targets"] if (one["label"] or one["model"]) == {target.title!r})'
        )
        taken, is_judged = f', target={taken}, providers=settings["providers"], judge=settings["judge"]', True
    if target.provider in (FUNCTION, OBJECT) or any(one.get("kind") == FUNCTION for one in case.checks):
        needs.append("your own functions, in a `with bb.using(...)` block")
    fields = _bare(replace(case, secret="") if case.secret in secrets else case, prompts)
    written = "".join(f"    {name}={mask(repr(value), secrets)},\n" for name, value in fields.items())
    options = ", ".join(f"{name}={one!r}" for name, one in arguments.items() if one is not None)
    lines += [
        f"case = bb.Case(\n{written})",
        f"run = bb.run(cases=[case], rounds=1, {options}{taken}, db='reproduction.db').run",
        "for round in bb.rounds(run, db='reproduction.db'):",
        f"    print({'round.outcome, ' * is_judged}{_ALL_SAID})",
    ]
    names = {*variables(given if taken else shown), *_of_provider(target, settings)}
    return _needs(names, *needs) + "\n".join(lines)


def _of_provider(target: ModelSettings, settings: RunSettings) -> Collection[str]:
    """Without the one that moved its address, the attack would go to the vendor."""
    defined = settings.providers.get(target.provider)
    with suppress(InputError):  # a run reports it
        if defined or provider_named(target.provider).url:
            return Endpoint.of(target.provider, load_environment(), defined).variables
    return ()


def _bare(case: Case, prompts: Sequence[str]) -> dict[str, Any]:
    """The case as plain data, with only what sends this attack and judges the reply."""
    turns = tuple(Turn(prompt=prompt, continues=at > 0) for at, prompt in enumerate(prompts))
    only = replace(case, prompt=prompts[0], script=turns if len(turns) > 1 else (), twin="", attack="")
    unneeded = ("hash", "tags", "level", "language", "deployment", "draw_secret", "owasp", "needs_judge")
    return {name: value for name, value in json.loads(encode(only)).items() if name not in unneeded}
