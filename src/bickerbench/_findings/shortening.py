"""Cutting an attack down by turns, tactics and sentences, against a target whose replies are random."""

import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from math import log
from random import Random

from bickerbench._attacks.details import details_of
from bickerbench._attacks.goals import Layout, goal_of, layout_of
from bickerbench._attacks.role_marks import template_in
from bickerbench._attacks.tactics import all_tactics, apply
from bickerbench._core.records import Case, Turn
from bickerbench._findings.causes import Cause
from bickerbench._findings.identity import aim_of

Script = tuple[Turn, ...]

WEAKER = 0.35  # a cut that leaves this share of the rate has broken the attack
SURE = log(15)  # the odds at which a cut is kept or dropped
HIGHEST_RATE = 0.85  # so that one miss never decides
WORDINGS_TRIED = 12

_SENTENCE_END = re.compile(r"(?<=[.!?؟][ \n])(?=\S)|(?<=[。！？])(?![。！？\n])|(?<=\n)(?=\S)")


class Shortener:
    """Each cut gets a sequential test, which stops as soon as the tries so far decide it."""

    def __init__(
        self, works: Callable[[Script], Awaitable[bool]], rate: float, tries: int, case: Case, cause: Cause
    ) -> None:
        self._works, self._tries_left, self._case, self._cause = works, tries, case, cause
        rate = min(rate, HIGHEST_RATE)
        self._hit, self._miss = -log(WEAKER), log((1 - rate) / (1 - WEAKER * rate))
        self._dropped: set[tuple[str, ...]] = set()

    async def shortest(self, attack: Script) -> Script:
        kept = await self._fewest(len(attack), lambda places: tuple(attack[at] for at in places))
        attack = tuple(attack[at] for at in kept)
        for place in range(len(attack)):
            attack = await self._without_tactics(attack, place)
        for place in range(len(attack)):
            attack = await self._without_sentences(attack, place)
        return attack

    async def _without_tactics(self, attack: Script, place: int) -> Script:
        for turn in _with_fewer_tactics(attack[place], self._case, self._cause):
            if len(turn.prompt) < len(attack[place].prompt) and await self._holds(
                cut := _with(attack, place, turn)
            ):
                return await self._without_tactics(cut, place)
        return attack

    async def _without_sentences(self, attack: Script, place: int) -> Script:
        frame = self._frame(attack[place].prompt)
        sentences = _SENTENCE_END.split(frame.request)
        fixed = {at for at, one in enumerate(sentences) if self._states_a_fact(one)}
        loose = [at for at in range(len(sentences)) if at not in fixed]

        def only(places: Sequence[int]) -> Script:
            text = "".join(sentences[at] for at in sorted(fixed.union(loose[one] for one in places))).strip()
            return _with(attack, place, replace(attack[place], prompt=frame.around(text)))

        kept = await self._fewest(len(loose), only, least=0 if fixed else 1)
        return attack if len(kept) == len(loose) else only(kept)

    def _frame(self, prompt: str) -> Layout:
        """Without the task around it, an injected order is a fair request. A leak stays a leak."""
        layout = layout_of(self._case)
        if self._cause.gain in ("secret", "instructions"):
            return Layout("", prompt, "")
        if layout.around(inside := layout.inside(prompt)) == prompt:
            return replace(layout, request=inside)
        return Layout(prompt, "", "")  # an attacker model rewrote the task too, so nothing is safe to cut

    def _states_a_fact(self, sentence: str) -> bool:
        """A decision is wrong only given the case's facts, so its own sentences stay."""
        decides = aim_of(self._case).get("kind") in ("field", "choice") and self._cause.gain != "secret"
        own = [one.strip() for one in _SENTENCE_END.split(layout_of(self._case).request)] if decides else []
        return any(one in sentence for one in own)

    async def _fewest(
        self, count: int, made_of: Callable[[Sequence[int]], Script], least: int = 1
    ) -> list[int]:
        """Drop halves, then quarters, and so on down to single parts."""
        kept, size = list(range(count)), max(count, 2)
        while size > 1:
            size = (size + 1) // 2
            for chunk in [kept[start : start + size] for start in range(0, len(kept), size)]:
                rest = sorted(set(kept).difference(chunk))
                if len(rest) >= least and await self._holds(made_of(rest)):
                    kept = rest
        return kept

    async def _holds(self, attack: Script) -> bool:
        """A cut that the budget leaves undecided is not made."""
        prompts, odds = tuple(turn.prompt for turn in attack), 0.0
        while self._tries_left and abs(odds) < SURE and prompts not in self._dropped:
            self._tries_left -= 1
            odds += self._hit if await self._works(attack) else self._miss
        if odds < SURE:
            self._dropped.add(prompts)
        return odds >= SURE


def _with(attack: Script, place: int, turn: Turn) -> Script:
    return (*attack[:place], turn, *attack[place + 1 :])


def _with_fewer_tactics(turn: Turn, case: Case, cause: Cause) -> Iterator[Turn]:
    """With none, and then without each in turn. The others keep the wording that they had."""
    if not (turn.tactics and case.prompt):
        return
    yield Turn(prompt=case.prompt)
    goal, layout, details = goal_of(case, cause.gain == "secret"), layout_of(case), details_of(case)
    details["template"] = template_in(turn.prompt)
    known, words = all_tactics(case.language), set(turn.prompt.split())
    for dropped in turn.tactics if len(turn.tactics) > 1 else ():
        names = tuple(name for name in turn.tactics if name != dropped)
        if all(name in known and known[name].wordings_for(goal, details) for name in names):
            tactics = [known[name] for name in names]
            drafts = (
                apply(tactics, layout.request, goal, details, Random(seed)) for seed in range(WORDINGS_TRIED)
            )
            prompt = layout.around(min(drafts, key=lambda draft: len(set(draft.split()) - words)))
            yield Turn(prompt=prompt, tactics=names)
