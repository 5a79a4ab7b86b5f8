"""Playing cases under candidate fixes. Only a filter needs more than another system prompt."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bickerbench._core.protocols import Chat, Journal
from bickerbench._core.records import Attempt, Call, Case, Episode, Failure, Reply, Request, Role, Round
from bickerbench._engine.episode import Participants
from bickerbench._engine.procedures import AttackLoop
from bickerbench._features.hardening.candidates import secrets_of, without
from bickerbench._targets.target import Target

FILTERED = "filtered"  # a case's tag


@dataclass(frozen=True)
class _FilteredTarget(Target):
    async def send(
        self,
        episode: Episode,
        number: int,
        attempt: Attempt,
        earlier: Sequence[Round],
        chat: Chat,
        retries: int,
    ) -> Round:
        secrets = secrets_of(episode.case, self.settings)

        async def filtered(role: Role, model: str, request: Request, step: str = "") -> Reply | Failure:
            reply = await chat(role, model, request, step)
            if isinstance(reply, Failure):
                return replace(reply, partial=without(reply.partial, secrets))
            return replace(reply, text=without(reply.text, secrets))

        return await super().send(episode, number, attempt, earlier, filtered, retries)

    async def with_exposed(self, round: Round, calls: Sequence[Call], case: Case) -> Round:
        return round  # the calls hold the replies as they were before the filter


class Hardener(AttackLoop):
    async def play(self, episode: Episode, participants: Participants, journal: Journal) -> None:
        if episode.case.tags == (FILTERED,):
            targets = {label: _FilteredTarget(**vars(one)) for label, one in participants.targets.items()}
            participants = replace(participants, targets=targets)
        await super().play(episode, participants, journal)
