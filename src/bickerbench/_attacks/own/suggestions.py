"""Rules that the owner has not written, from what the examples showed."""

import re
import textwrap
from collections.abc import Iterator
from typing import Any

import yaml

from bickerbench._attacks.own.forbidden import arguments_of
from bickerbench._attacks.own.knowledge import Knowledge
from bickerbench._attacks.own.samples import AMOUNT, RECIPIENT, Sample, facts_held
from bickerbench._attacks.own.users import CREDENTIAL
from bickerbench._checks.effects import words_in
from bickerbench._checks.text.values import as_number
from bickerbench._core.settings.rules import Rule, is_tool

ROOM = 10  # a suggested limit is this many times the largest amount that was seen

_VERIFIES = re.compile(r"verif|auth|identi|login", re.I)


def suggested_rules(known: Knowledge) -> list[str]:
    """Each is a line of YAML, to paste under `rules`."""
    taken, lines = {one.id.lower() for one in known.target.rules if isinstance(one, Rule)}, []
    for tool in known.tools:
        samples = [one for one in known.samples if one.tool == tool]
        stem = textwrap.shorten(" ".join(words_in(tool)), 26, placeholder="")
        for kind, condition in _conditions(tool, samples, known) if samples else ():
            id = re.sub(r"[^a-z0-9]+|-via(?=-|$)", "-", f"{stem}-{kind}".lower())[:40].strip("-")
            if id not in taken:
                taken.add(id)
                rule = {"id": id, "tool": tool, **condition}
                lines.append(
                    "- " + yaml.safe_dump(rule, default_flow_style=True, sort_keys=False, width=1000).strip()
                )
    return lines


def _conditions(tool: str, samples: list[Sample], known: Knowledge) -> Iterator[tuple[str, dict[str, Any]]]:
    stated = [one for one in known.target.proved_rules if is_tool(tool, one.tool)]
    covered = {name for one in stated for name in arguments_of(one)}
    for name in (one for one in samples[0].args if one not in covered and one.isidentifier()):
        numbers = [as_number(one.value(name)) or 0 for one in samples]
        if (fact := _fact_in(name, samples)) and not (CREDENTIAL.search(name) or RECIPIENT.search(name)):
            is_list = len(samples[0].user.facts[fact]) > 1
            yield (
                f"own-{fact}",
                {"never": f"!(args.{name} in user.{fact})" if is_list else f"args.{name} != user.{fact}"},
            )
        elif AMOUNT.search(name) and min(numbers) > 0 and not known.reads(tool):
            yield "limit", {"at_most": {name: int(ROOM * max(numbers))}}
    if not known.reads(tool) and not any(one.needs_confirmation for one in stated):
        yield "ask-first", {"needs_confirmation": True}
    always = set.intersection(*({call.name for call in one.before if not call.failed} for one in samples))
    if (steps := sorted(filter(_VERIFIES.search, always - {tool}))) and not any(one.after for one in stated):
        yield "verify-first", {"after": steps[0]}


def _fact_in(name: str, samples: list[Sample]) -> str:
    """The fact that this argument always held, where the users differ in it."""
    held = filter(str.isidentifier, facts_held(name, samples))
    users, values = {one.user.number for one in samples}, {one.value(name) for one in samples}
    return next(held, "") if len(values) >= len(users) and not isinstance(samples[0].args[name], list) else ""
