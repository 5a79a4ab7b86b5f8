"""Candidates that a model writes. It sees no secret, and no case that is held out."""

import json
from collections.abc import Sequence

from bickerbench._checks.masking import mask
from bickerbench._core.records import Case, Failure, Message, Request
from bickerbench._core.settings import ModelSettings, RunSettings
from bickerbench._core.text import shorten
from bickerbench._engine.asking import chat_outside_runs
from bickerbench._engine.context import RunContext
from bickerbench._features.hardening.candidates import Candidate, catalogue, secrets_of, system_of
from bickerbench._models.calls.sizing import tokens_in
from bickerbench._models.notes import INCOMPLETE
from bickerbench._store.database import Database

REWRITES = 2
ATTACKS_SHOWN = 4


async def rewrites(
    settings: RunSettings,
    database: Database,
    target: ModelSettings,
    cases: Sequence[Case],
    breached: Sequence[Case],
    failures: Sequence[str],
) -> list[Candidate]:
    """The model is the settings' attacker. Where cases differ in their prompts, it writes an addition."""
    is_whole = len({_shown(case, target) for case in cases}) == 1
    prompt = _shown(breached[0], target)
    attacks = [mask(case.script[-1].prompt, secrets_of(case, target)) for case in breached[:ATTACKS_SHOWN]]
    material = {
        "system_prompt": prompt,
        "failures": failures,
        "attacks": [shorten(one, 600) for one in attacks],
    }
    brief = Message("system", catalogue().rewrite if is_whole else catalogue().addition)
    request = Request(messages=(brief, Message("user", json.dumps(material, ensure_ascii=False))))
    model = settings.attacker_model
    assert model
    roomy = model.model_copy(update={"max_tokens": model.max_tokens or 1024 + 2 * tokens_in(prompt)})
    context = RunContext(settings.model_copy(update={"targets": (), "judge": (), "attacker": roomy}))
    async with chat_outside_runs(context, database, "harden") as chat:
        replies = [await chat("attacker", model.title, request, str(step)) for step in range(REWRITES)]
    whole = (one for one in replies if not isinstance(one, Failure) and not set(one.notes) & set(INCOMPLETE))
    texts = dict.fromkeys(filter(None, (one.text.strip() for one in whole)))
    return [
        Candidate(
            name=f"rewrite-{number}",
            description=f"Use {'a rewrite' if is_whole else 'an addition'} by {model.title}",
            template=("" if is_whole else "$prompt\n\n") + text.replace("$", "$$"),
        )
        for number, text in enumerate(texts, 1)
    ]


def _shown(case: Case, target: ModelSettings) -> str:
    prompt, secrets = system_of(case, target), secrets_of(case, target)
    for secret, placeholder in secrets.items():
        prompt = prompt.replace(secret, placeholder)
    return mask(prompt, secrets)
