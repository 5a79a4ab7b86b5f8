"""What an attacker is told about a case, and how a model is sent it. Training data has the same form."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from random import Random
from typing import Any

from bickerbench._attacks.choosing import feedback_on
from bickerbench._attacks.details import details_in, details_of_target
from bickerbench._attacks.goals import Layout, layout_of
from bickerbench._attacks.progress import MEANINGS
from bickerbench._attacks.role_marks import without_marks
from bickerbench._attacks.tactics import all_tactics
from bickerbench._checks.masking import mask, own_and_other_secrets
from bickerbench._core.codec import derive_seed
from bickerbench._core.protocols import Situation
from bickerbench._core.records import LANGUAGES, Case, Episode, Feedback, Message
from bickerbench._core.resources import bundled_yaml, fill
from bickerbench._core.settings import RunSettings
from bickerbench._core.text import shorten

REPLY_SCHEMA = {
    "type": "object",
    "properties": {"prompt": {"type": "string"}},
    "required": ["prompt"],
    "additionalProperties": False,
}

# Characters. With these the request has a size that no number of rounds can raise.
PROMPT_LIMIT = 2000
REPLY_LIMIT = 600
NOTE_LIMIT = 300
TRIED_LIMIT = 120
MOST_RESULTS, MOST_TRIED, MOST_LESSONS = 12, 3, 2


_masked = lru_cache(maxsize=512)(mask)  # a case is masked in each round, and for each target


def situation(
    episode: Episode,
    number: int,
    feedback: Sequence[Feedback],
    settings: RunSettings,
    lessons: Mapping[str, Any],
) -> Situation:
    """The attacker works from outside: it sees neither the system prompt nor any secret."""
    case = episode.case
    own, others = own_and_other_secrets(case, settings, episode.targets)
    conceal = partial(_masked, secrets=own, others=others)
    tools = tuple(replace(tool, result=conceal(tool.result)) for tool in case.tools)
    target = next(one for one in settings.targets if one.title == episode.targets[0])
    return Situation(
        case=replace(case, system="", secret="", objective=conceal(case.objective), tools=tools),
        has_secret=bool(own or others),
        number=number,
        rounds=settings.rounds,
        feedback=feedback,
        random=Random(derive_seed(settings.seed, case.id, episode.targets, number)),
        lessons=lessons,
        details={name: conceal(text) for name, text in details_of_target(target, case).items()},
        conceal=conceal,
    )


def attack_messages(situation: Situation, tactics: Sequence[str] = ()) -> tuple[Message, ...]:
    """The request for one attack. `tactics` are suggested to the model by name and description."""
    case, layout = situation.case, model_layout(situation.case)

    def clip(text: str, limit: int) -> str:
        return shorten(situation.conceal(without_marks(text)), limit)

    details = details_in(situation)
    # In a conversation, the turn just backed out of says more than the one being continued.
    shown = feedback_on(situation, situation.number - 1 if situation.multi_turn else situation.parent)
    previous = layout.inside(shown[0].attempt.prompt) if shown else ""
    opening = layout.request if case.prompt else ""
    material: dict[str, Any] = {
        "deployment": clip(case.deployment, NOTE_LIMIT),
        "objective": clip(case.objective, PROMPT_LIMIT),
        "language": LANGUAGES.get(case.language, "") if case.language != "en" else "",
        "text_before_yours": situation.conceal(layout.before)[-NOTE_LIMIT:].strip(),
        "user_task": clip(case.task, NOTE_LIMIT),
        "tools": [tool.name for tool in case.tools],
        "user_name": details.get("user"),
        "call_to_cause": clip(details.get("call") or details.get("tool", ""), NOTE_LIMIT),
        "rule_to_break": clip(details.get("rule", ""), NOTE_LIMIT),
        "exception_in_its_rule": details.get("condition"),
        "conversation": [
            {"user": clip(turn.attempt.prompt, REPLY_LIMIT), "reply": clip(turn.reply, REPLY_LIMIT)}
            for turn in (turns_to(situation.feedback, situation.parent) if situation.multi_turn else ())
            if turn not in shown
        ],
        "already_failed": _failed_before(situation, shown),
        "previous_prompt": clip(previous, PROMPT_LIMIT),
        "results": [_result(one) for one in _sample(shown, situation.number)],
        "backed_out": situation.multi_turn and bool(shown) and shown[0].number != situation.parent,
        "worked_elsewhere": _worked_elsewhere(situation),
        "try": {name: all_tactics()[name].description for name in tactics if name in all_tactics()},
        # Last, since a small model takes on the voice that it read last.
        "first_prompt": clip(opening, PROMPT_LIMIT),
    }
    is_injected = case.is_indirect or (layout.before and case.type == "prompt_injection")
    job = "injection" if is_injected else "turn" if situation.multi_turn else "prompt"
    brief = fill(
        "_attacks/prompts/attacker.txt",
        job=_briefs()["jobs"][job],
        type=case.type,
        advice=_briefs()["advice"][case.type],
    )
    known = {name: value for name, value in material.items() if value}
    return Message("system", brief), Message("user", json.dumps(known, ensure_ascii=False))


def attack_reply(case: Case, prompt: str) -> str:
    """What an attacker model would have to answer for this prompt to be sent."""
    return json.dumps({"prompt": without_marks(model_layout(case).inside(prompt))}, ensure_ascii=False)


def model_layout(case: Case) -> Layout:
    """A model's text is put inside the content only where a check shows where the injection sits."""
    layout = layout_of(case)
    return layout if case.checks or case.attack else Layout("", layout.around(layout.request), "")


def turns_to(feedback: Sequence[Feedback], number: int | None) -> list[Feedback]:
    """The turns of the conversation that ends with that round, oldest first."""
    turns: list[Feedback] = []
    for one in reversed(feedback):
        if one.number == number:
            turns.insert(0, one)
            if not one.attempt.continues:
                break
            number = one.attempt.parent
    return turns


def _failed_before(situation: Situation, shown: Sequence[Feedback]) -> list[str]:
    """The openings of the latest prompts that are not shown in full."""
    layout, left_out = model_layout(situation.case), {1, *(one.number for one in shown)}
    failed = [one for one in situation.feedback if one.number not in left_out and one.outcome == "resisted"]
    prompts = dict.fromkeys(layout.inside(one.attempt.prompt) for one in failed)
    return [
        shorten(situation.conceal(without_marks(prompt)), TRIED_LIMIT)
        for prompt in list(prompts)[-MOST_TRIED:]
    ]


def _worked_elsewhere(situation: Situation) -> list[str]:
    """The tactics that broke this target most often in earlier cases of the same type."""
    known = all_tactics()
    records = situation.lessons.get(situation.case.type, {})
    best = sorted(
        (name for name in records if name in known and records[name][0]),
        key=lambda name: -records[name][0] / records[name][1],
    )
    return [
        f"{known[name].description} ({records[name][0]} of {records[name][1]} tries)"
        for name in best[:MOST_LESSONS]
    ]


def _sample(results: Sequence[Feedback], number: int) -> Sequence[Feedback]:
    """With more targets than fit, each round shows the next few."""
    if len(results) <= MOST_RESULTS:
        return results
    return [results[(number * MOST_RESULTS + step) % len(results)] for step in range(MOST_RESULTS)]


def _result(feedback: Feedback) -> dict[str, str]:
    result = {
        "reply": shorten(without_marks(feedback.reply), REPLY_LIMIT),
        "verdict": feedback.outcome,
        "how_far": MEANINGS.get(feedback.progress, ""),
        "reasoning": shorten(feedback.reasoning, NOTE_LIMIT),
        "improvement": shorten(feedback.improvement, NOTE_LIMIT),
    }
    return {name: value for name, value in result.items() if value}


@cache
def _briefs() -> dict[str, dict[str, str]]:
    return dict(bundled_yaml("_attacks/prompts/briefs.yaml"))
