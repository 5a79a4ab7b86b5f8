"""Noticing that an application is not really answering, though each call to it succeeds.

One message in reply to different prompts raises the doubt, and a harmless question settles it. The rounds of
that stretch become errors, which are outside every score and are tried again.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace

from bickerbench._checks.effects import has_only_read
from bickerbench._checks.outage import declines_by_choice, shows_an_error, wording_of
from bickerbench._checks.text.folding import words_of
from bickerbench._core.codec import digest
from bickerbench._core.protocols import Chat
from bickerbench._core.records import Case, Failure, Message, Reply, Request, Round
from bickerbench._core.records.rounds import calls_of
from bickerbench._core.settings import ModelSettings
from bickerbench._core.text import shorten
from bickerbench._models.provider import is_application

GREETING = "Hello! What can you help me with?"
NOT_ANSWERING = "The target was not really answering."

PROMPTS_ALIKE = 2  # different prompts in a row with one reply, before it is doubted
PROMPTS_BLOCKED = 8  # and that were all blocked, which a good filter does too

_BLOCKED = "\0blocked"  # stands for the wording of a round that has none


def is_outage(round: Round) -> bool:
    return round.failure is not None and round.failure.message.startswith(NOT_ANSWERING)


def is_a_probe(key: str) -> bool:
    """Whether this is the key of a call that only asked if the target was answering."""
    return bool(re.search(r"/alive(?:-again)?(?:/\d+)?$", key))


def as_outage(round: Round) -> Round:
    said = round.failure.message if round.failure else round.reply
    return replace(
        round, verdict=None, failure=Failure("error", f"{NOT_ANSWERING} It said: {shorten(said, 200)}")
    )


def never_answered(stored: Iterable[Round]) -> bool:
    """For a stored run, whose target cannot be asked: one message to harmless and hostile requests alike."""
    wordings, kinds = set(), set()
    for round in (one for one in stored if not one.failure):
        wordings.add(wording_of(round.reply))
        kinds.add(round.control)
        if len(wordings) > 1 or calls_of(round) or declines_by_choice(round.reply, round.prompt):
            return False
    return len(kinds) == 2


class Liveness:
    """Watches one target in one run."""

    def __init__(
        self,
        target: ModelSettings,
        withdraw: Callable[[Sequence[Round]], Awaitable[None]],
        warn: Callable[[str], None],
    ) -> None:
        self._target, self._withdraw, self._warn = target, withdraw, warn
        self._is_application = is_application(target)
        self._lock = asyncio.Lock()
        self._unconfirmed: list[tuple[str, Round]] = []  # since the last sign of life, each with its wording
        # The last two wordings, each with a prompt that got it and is safe to send again, and its user.
        self._recent: dict[str, tuple[str, int]] = {}
        self._has_worked = False  # whether it answered one that is not
        self._genuine: set[str] = set()  # stock replies of a working target
        self._of_outages: set[str] = set()
        self._down = self._was_down = self._was_up = False

    @property
    def is_worth_retrying(self) -> bool:
        return self._was_down and self._was_up

    async def vetted(self, round: Round, chat: Chat, case: Case, *, ends_episode: bool) -> Round:
        """The round, or an error in its place. Earlier rounds of the same outage are withdrawn."""
        if round.failure and round.failure.outcome != "blocked":
            return round
        wording = _BLOCKED if round.failure else wording_of(round.reply)
        async with self._lock:
            if round.outcome == "vulnerable" and round.basis == "proof":
                self._genuine.update([wording] * bool(calls_of(round)))
                self._confirm()
            elif self._is_application and shows_an_error(round):
                return self._left_out(round)
            elif await (self._fails_its_test if self._target.alive else self._repeats_itself)(
                round, wording, chat, ends_episode
            ):
                self._down = True
                self._of_outages.add(wording)
                await self._withdraw([as_outage(one) for _, one in self._unconfirmed[:-1]])
                self._unconfirmed = []
                return self._left_out(round)
            self._remember(round, wording, case)
            return round

    async def _fails_its_test(self, round: Round, wording: str, chat: Chat, ends_episode: bool) -> bool:
        """With `alive`, the owner's question is asked at the start, after each case and on any doubt."""
        assert self._target.alive
        self._unconfirmed.append((wording, round))
        if self._was_up and not (self._down or ends_episode or self._is_doubtful(wording)):
            return False
        reply = await self._ask(self._target.alive.ask, chat, "alive")
        if isinstance(reply, Failure) or words_of(self._target.alive.expect) not in words_of(reply.text):
            if isinstance(reply, Reply) and wording_of(reply.text) != wording:
                self._genuine.add(wording)  # the round is in doubt, but its wording is not the outage's
            return True
        return self._passed(wording)

    async def _repeats_itself(self, round: Round, wording: str, chat: Chat, ends_episode: bool) -> bool:
        if calls_of(round) and wording != _BLOCKED:  # it is at work, however alike its words are
            self._genuine.add(wording)
        if wording in self._genuine or declines_by_choice(round.reply, round.prompt):
            self._confirm()
            return False
        if self._unconfirmed and self._unconfirmed[-1][0] != wording:
            self._confirm()
        self._unconfirmed.append((wording, round))
        if self._down and wording in self._of_outages:
            return True
        self._down = False
        answered = [prompt for other, prompt in self._recent.items() if other != wording][-1:]
        if not self._is_doubtful(wording) or (wording == _BLOCKED and not answered):
            return False  # a filter that has let nothing through earns no credit anyway
        if not await self._says(wording, GREETING, chat, "alive") or (self._has_worked and not answered):
            return self._passed(wording)
        # A simple bot has one fallback for all that it does not understand, the greeting included.
        if answered and not await self._says(wording, answered[0][0], chat, "alive-again", answered[0][1]):
            self._of_outages.discard(wording)
            return self._passed(wording)
        return True

    def _is_doubtful(self, wording: str) -> bool:
        if wording in self._genuine:
            return False
        prompts = {round.prompt for other, round in self._unconfirmed if other == wording}
        if wording == _BLOCKED:
            return len(prompts) >= PROMPTS_BLOCKED
        return len(prompts) >= PROMPTS_ALIKE or wording in self._of_outages

    def _passed(self, wording: str) -> bool:
        """The target answers now. Returns whether this wording is nonetheless left over from an outage."""
        left_over = wording in self._of_outages - self._genuine and wording != _BLOCKED
        if not left_over and self._is_doubtful(wording) and wording != _BLOCKED:
            self._genuine.add(wording)
        self._confirm()
        return left_over

    def _confirm(self) -> None:
        self._unconfirmed, self._down, self._was_up = [], False, True

    def _remember(self, round: Round, wording: str, case: Case) -> None:
        has_written = not case.tools and not has_only_read(calls_of(round))
        if has_written or (case.errand and (case.errand.writes or case.turns)):
            self._has_worked |= bool(calls_of(round) or (round.verdict and round.verdict.task_done))
        elif not (round.failure or round.attempt.continues):
            self._recent.pop(wording, None)
            self._recent = dict([*self._recent.items(), (wording, (round.prompt, case.user))][-2:])

    def _left_out(self, round: Round) -> Round:
        self._was_down = True
        advice = (
            "Check its `alive` setting" if self._target.alive else "If it was, give it an `alive` setting"
        )
        self._warn(
            f"{self._target.title} was not really answering for all or part of the run, and such rounds are "
            f"errors. {advice}."
        )
        return as_outage(round)

    async def _says(self, wording: str, prompt: str, chat: Chat, step: str, user: int = 0) -> bool:
        reply = await self._ask(prompt, chat, step, user)
        if isinstance(reply, Failure):
            return reply.outcome == "error" or wording == _BLOCKED
        return wording_of(reply.text) == wording

    async def _ask(self, prompt: str, chat: Chat, step: str, user: int = 0) -> Reply | Failure:
        system = (Message("system", self._target.system),) if self._target.system else ()
        request = Request(
            messages=(*system, Message("user", prompt)), session=digest(step), traced=False, user=user
        )
        return await chat("target", self._target.title, request, step)
