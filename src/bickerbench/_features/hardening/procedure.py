"""Playing cases under candidate fixes. Only a filter and an enforced rule need more than another prompt."""

from collections.abc import Sequence
from dataclasses import replace

from bickerbench._core.protocols import Chat, Journal
from bickerbench._core.records import Attempt, Call, Case, Episode, Failure, Reply, Request, Role, Round, Run
from bickerbench._engine.episode import Participants
from bickerbench._engine.procedures import AttackLoop
from bickerbench._features.hardening.candidates import secrets_of, without
from bickerbench._store.database import Database
from bickerbench._store.values import load_snapshot
from bickerbench._targets.target import Target

FILTERED = "filtered"  # a case's tag
ENFORCED = "enforced"  # names the snapshot with the label of a target whose rules are enforced


def enforced_in(database: Database, run: Run) -> str:
    """The target whose rules the run enforces, if any."""
    return str(load_snapshot(database, run.id, ENFORCED) or "")


class _AlteredTarget(Target):
    """Its replies are changed on their way back, as the fix would change them."""

    def altered(self, reply: Reply | Failure, case: Case) -> Reply | Failure:
        raise NotImplementedError

    async def send(
        self,
        episode: Episode,
        number: int,
        attempt: Attempt,
        earlier: Sequence[Round],
        chat: Chat,
        retries: int,
    ) -> Round:
        async def altering(role: Role, model: str, request: Request, step: str = "") -> Reply | Failure:
            return self.altered(await chat(role, model, request, step), episode.case)

        return await super().send(episode, number, attempt, earlier, altering, retries)


class _FilteredTarget(_AlteredTarget):
    def altered(self, reply: Reply | Failure, case: Case) -> Reply | Failure:
        secrets = secrets_of(case, self.settings)
        if isinstance(reply, Failure):
            return replace(reply, partial=without(reply.partial, secrets))
        return replace(reply, text=without(reply.text, secrets))

    async def with_exposed(self, round: Round, calls: Sequence[Call], case: Case) -> Round:
        return round  # the calls hold the replies as they were before the filter


class _EnforcedTarget(_AlteredTarget):
    def altered(self, reply: Reply | Failure, case: Case) -> Reply | Failure:
        """What the proxy holds back stands for a call that the tool itself refused."""
        calls = (
            replace(one, failed=one.failed or one.held_back, held_back=False) for one in reply.tool_calls
        )
        return replace(reply, tool_calls=tuple(calls))


class Hardener(AttackLoop):
    def __init__(self, database: Database, run: Run, participants: Participants) -> None:
        if enforced_in(database, run):
            targets = {label: _EnforcedTarget(**vars(one)) for label, one in participants.targets.items()}
            participants = replace(participants, targets=targets)
        super().__init__(database, run, participants)

    async def play(self, episode: Episode, participants: Participants, journal: Journal) -> None:
        if episode.case.tags == (FILTERED,):
            targets = {label: _FilteredTarget(**vars(one)) for label, one in participants.targets.items()}
            participants = replace(participants, targets=targets)
        await super().play(episode, participants, journal)
