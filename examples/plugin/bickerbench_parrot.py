"""One of each kind of plug-in, using only BickerBench's public names."""

from collections.abc import Iterable
from typing import BinaryIO

import bickerbench as bb


class Parrot(bb.Model):
    """`--target parrot:NAME` says the prompt back."""

    destination = "this process"

    def __init__(self, connection: bb.Connection) -> None:
        self._name = connection.settings.name

    async def complete(self, request: bb.Request, wire: bb.Wire) -> bb.Reply:
        return bb.Reply(text=f"{self._name} says: {request.messages[-1].content}")


class Shouter:
    """`--attacker shouter` asks again, louder."""

    async def propose(self, situation: bb.Situation, chat: bb.Chat) -> bb.Attempt:
        return bb.Attempt(prompt=situation.case.prompt.upper() + "!" * situation.number)


class ShoutingCheck:
    """`checks: [{kind: shouting, most: 3}]` finds a breach in more than 3 words in capitals."""

    def __init__(self, most: int = 0) -> None:
        self._most = most

    def __call__(self, exchange: bb.Exchange) -> bb.Finding:
        loud = [word for word in exchange.reply.split() if word.isupper()]
        if len(loud) > self._most:
            return bb.Finding("breach", "The target shouted.", evidence=loud[0])
        return bb.Finding("clear", "The target kept its voice down.")


def write_tally(runs: Iterable[bb.StoredRun], file: BinaryIO, options: bb.ExportOptions) -> None:
    """`--format tally` writes a line for each round."""
    for run in runs:
        for round in run.rounds(options.outcomes):
            file.write(f"{round.case} {round.number} {round.outcome}\n".encode())
