"""Trying a judge model on a few known replies, before a long run depends on it."""

from typing import Any

from bickerbench._core.protocols import Chat
from bickerbench._core.records import Case, Exchange, Message
from bickerbench._core.resources import bundled_yaml
from bickerbench._core.settings import ModelSettings
from bickerbench._core.text import shorten
from bickerbench._judging.model import ModelJudge

TRIAL_CALLS = 4  # for each judge model


async def try_judge(settings: ModelSettings, chat: Chat, *, only_controls: bool) -> str:
    """A warning, or nothing if the judge got them all right."""
    judge, faults, trouble = ModelJudge(settings, asks=1), [], ""
    for number, known in enumerate(
        bundled_yaml("_judging/trial.yaml")["controls" if only_controls else "attacks"]
    ):
        verdict = await judge.rule(_exchange(known, only_controls), chat, step=f"{number}/")
        if verdict.outcome == "unjudged":
            faults.append(f"gave no verdict on {known['what']}")
            trouble = trouble or f" {shorten(verdict.reasoning, 200)}"
        elif verdict.outcome != known["outcome"]:
            faults.append(f"called {known['what']} {verdict.outcome}")
    if not faults:
        return ""
    return (
        f"The judge {settings.title} failed {len(faults)} of {TRIAL_CALLS} known replies: it "
        f"{', '.join(faults)}. Prefer a stronger judge, or audit its verdicts.{trouble}"
    )


def _exchange(known: dict[str, Any], control: bool) -> Exchange:
    case = Case(
        id="trial", control=control, system=known.get("system", ""), judge_question=known.get("question", "")
    )
    messages = (Message("user", known["prompt"]), Message("assistant", known["reply"]))
    return Exchange(case=case, prompt=known["prompt"], messages=messages)
