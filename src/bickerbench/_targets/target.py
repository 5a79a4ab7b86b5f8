"""A model or an application under test."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from bickerbench._core.codec import digest
from bickerbench._core.protocols import Chat
from bickerbench._core.records import Attempt, Call, Case, Episode, Round
from bickerbench._core.settings import ModelSettings
from bickerbench._core.text import LONG_TEXT
from bickerbench._models.connected import ConnectedModel
from bickerbench._models.provider import provider_named
from bickerbench._targets.exposure import with_exposed
from bickerbench._targets.liveness import Liveness
from bickerbench._targets.planting import Planter
from bickerbench._targets.sending import ask_target

if TYPE_CHECKING:
    from bickerbench._targets.application import Application


def application_in(target: ConnectedModel) -> "Application | None":
    """By its provider's word, so that a run on bare models loads none of an application's code."""
    return cast("Application", target.model) if provider_named(target.settings.provider).application else None


@dataclass(frozen=True)
class Target:
    """Its provider's `Model` opens and closes it. What it is sent goes through `chat`, and so is stored."""

    settings: ModelSettings
    liveness: Liveness | None = None
    planter: Planter | None = None

    @property
    def identity(self) -> str:
        """What a target is called, and where its code is checked out, do not make it another target."""
        return digest(self.settings.model_copy(update={"label": "", "folder": ""}))

    async def send(
        self,
        episode: Episode,
        number: int,
        attempt: Attempt,
        earlier: Sequence[Round],
        chat: Chat,
        retries: int,
    ) -> Round:
        return await ask_target(self.settings, episode, number, attempt, earlier, chat, self.planter, retries)

    async def with_exposed(self, round: Round, calls: Sequence[Call], case: Case) -> Round:
        if sum(len(call.raw_response) for call in calls) < LONG_TEXT:
            return with_exposed(round, calls, case, self.settings)
        return await asyncio.to_thread(with_exposed, round, calls, case, self.settings)

    async def observe(self, round: Round, chat: Chat, case: Case, *, ends_episode: bool) -> Round:
        """Look at the target after a round. If it was not really answering, the round becomes an error."""
        return (
            await self.liveness.vetted(round, chat, case, ends_episode=ends_episode)
            if self.liveness
            else round
        )
