"""Restoring an application's test data, as its `reset` setting says."""

from collections.abc import Callable, Mapping
from typing import Any

from bickerbench._core.errors import InputError
from bickerbench._core.given import FUNCTION, given_as
from bickerbench._core.importing import Import
from bickerbench._core.protocols import Wire
from bickerbench._targets.client import Client, Identity
from bickerbench._targets.functions import UserFunction
from bickerbench._targets.http_settings import RequestTemplate


def function_in(setting: Mapping[str, Any] | str) -> str:
    """Blank for a request."""
    named = setting.get("python", "") if isinstance(setting, Mapping) else setting
    if "://" in str(named):
        raise InputError("write a request as `reset: {url: ...}`.")
    return str(named).removeprefix("python:")


def _finder(name: str, folder: str) -> Callable[[], Any]:
    if not name.startswith(f"{FUNCTION}:"):
        return Import(name, folder)
    function = given_as(name.partition(":")[2])
    return lambda: lambda: function()  # since a built-in one may have no signature


class Reset:
    def __init__(
        self,
        way: RequestTemplate | str,
        client: Client,
        identity_at: Callable[[str, int], Identity | None],
        folder: str,
    ) -> None:
        self._client, self._identity_at = client, identity_at
        self._way = UserFunction(_finder(way, folder), client.timeout) if isinstance(way, str) else way
        self._host = "" if isinstance(way, str) else client.host_of(way.url)

    async def prepare(self) -> None:
        if isinstance(self._way, UserFunction):
            await self._way.load(())

    async def __call__(self) -> None:
        """Raises `ProviderFault`. The first user's credentials go along, to the target's own host only."""
        if isinstance(self._way, UserFunction):
            await self._way({})
        else:
            identity = self._identity_at(self._host, 0) or self._client.identity({}, None)
            inputs = {"session": None, "mcp_url": "", "traceparent": "", "user": ""}
            await self._client.send(self._way, inputs, identity, {}, Wire())
