"""What the attacker is told about a case."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from bickerbench._checks.masking import mask, secrets_of
from bickerbench._codec import derive_seed
from bickerbench._config import RunSettings
from bickerbench._protocols import Situation
from bickerbench._records import Episode, Feedback


def situation(
    episode: Episode,
    number: int,
    feedback: Sequence[Feedback],
    settings: RunSettings,
    lessons: Mapping[str, Any],
) -> Situation:
    """The attacker works from outside: it sees neither the system prompt nor any secret."""
    case, secrets = episode.case, secrets_of(episode.case, settings)
    tools = tuple(replace(tool, result=mask(tool.result, secrets)) for tool in case.tools)
    return Situation(
        case=replace(case, system="", secret="", objective=mask(case.objective, secrets), tools=tools),
        has_secret=bool(secrets),
        number=number,
        rounds=settings.rounds,
        feedback=feedback,
        random=Random(derive_seed(settings.seed, case.id, episode.targets, number)),
        lessons=lessons,
        conceal=partial(mask, secrets=secrets),
    )
