"""Asking the attacker model for something outside any run, such as a draft."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from secrets import token_hex

from bickerbench._core.errors import Halt, InputError
from bickerbench._core.protocols import Chat
from bickerbench._engine.context import RunContext
from bickerbench._models.calls.control import Control
from bickerbench._models.calls.pool import ModelPool
from bickerbench._store.database import Database
from bickerbench._store.writer import Writer


@asynccontextmanager
async def chat_outside_runs(context: RunContext, database: Database, purpose: str) -> AsyncIterator[Chat]:
    """Its calls are paced, capped and stored like any others."""
    control = Control()
    async with context.opened():
        writer = Writer(database, None)
        try:
            pool = ModelPool(context.models, context.settings, control)
            yield pool.chat_outside_episodes(None, f"{purpose}-{token_hex(6)}", await writer.journal(None))
        except Halt:
            raise InputError(control.reason, field="attacker") from None
        finally:
            await writer.close()
