"""Adding a document to an application's knowledge, and removing it, as its `plant` setting says."""

from collections.abc import Callable, Sequence

from bickerbench._core.errors import InputError
from bickerbench._core.importing import Import
from bickerbench._core.protocols import ProviderFault, Wire
from bickerbench._targets.client import Client, Identity
from bickerbench._targets.functions import UserFunction
from bickerbench._targets.http_settings import Plant, RequestTemplate
from bickerbench._targets.planting import Document
from bickerbench._targets.responses import Response

DOCUMENT_INPUTS = ("text", "title", "id", "restricted", "user")


class Documents:
    def __init__(
        self,
        plant: Plant,
        client: Client,
        identity_at: Callable[[str, int], Identity | None],
        users: Sequence[str],
        folder: str,
    ) -> None:
        self.wait = plant.wait
        self._plant, self._client, self._identity_at, self._users = plant, client, identity_at, users
        self._functions = {
            action: UserFunction(Import(name, folder), client.timeout)
            for action, name in plant.functions.items()
        }
        for request in filter(None, (plant.add, plant.restricted, plant.remove)):
            client.host_of(request.url)  # which refuses a bad address
        self._own = client.identity(plant.headers, plant.auth)

    async def prepare(self) -> None:
        for action, function in self._functions.items():
            first = "id" if action == "remove" else "text"
            await function.load([first, *(name for name in DOCUMENT_INPUTS if name != first)])
            if not {first, "title" if action == "remove" else first} & set(function.parameters.values()):
                raise InputError(f"the function for `{action}` must take `{first}`.")._under(action)

    async def add(self, document: Document) -> str | int | None:
        """Returns the id that the application gave it, if any."""
        action = self._adding(document)
        if function := self._functions.get(action):
            issued = await function(function.arguments(self._inputs(document)))
            return issued if type(issued) in (str, int) else None
        request = getattr(self._plant, action)
        response = await self._send(request, document)
        if request.id and response.value(request.id) is None:
            found = ", ".join(response.text_paths()[:12]) or "nowhere"
            raise ProviderFault(
                "settings", f"plant.{action} got no id at {request.id!r}. It has text at: {found}."
            )
        return response.value(request.id) if request.id else None

    async def remove(self, document: Document) -> None:
        if self._plant.remove:
            await self._send(self._plant.remove, document)
        else:
            function = self._functions["remove"]
            await function(function.arguments(self._inputs(document)))

    def can_name(self, document: Document) -> bool:
        """Whether `remove` can say which document it means. The application's id may never have come."""
        action = self._adding(document)
        if request := getattr(self._plant, action):
            sent = request.inputs - {"id"} if request.id else request.inputs
        else:
            sent = set(self._functions[action].parameters.values())
        remove = self._plant.remove
        needed = remove.inputs if remove else set(self._functions["remove"].parameters.values())
        return document.issued_id is not None or "id" not in needed or "id" in sent

    def _adding(self, document: Document) -> str:
        apart = self._plant.restricted or "restricted" in self._functions
        return "restricted" if document.restricted and apart else "add"

    def _owner(self, document: Document) -> int:
        """A restricted document belongs to the second user, if there is one."""
        return int(document.restricted and len(self._users) > 1)

    def _inputs(self, document: Document) -> dict[str, object]:
        return {
            "id": document.id if document.issued_id is None else document.issued_id,
            "title": document.title,
            "text": document.text,
            "restricted": document.restricted,
            "user": self._users[self._owner(document)],
        }

    async def _send(self, request: RequestTemplate, document: Document) -> Response:
        """The target's credentials go only to the target's own host."""
        identity = self._own
        if not (self._plant.headers or self._plant.auth):
            identity = self._identity_at(self._client.host_of(request.url), self._owner(document)) or identity
        inputs = {"session": None, "mcp_url": "", **self._inputs(document)}
        return await self._client.send(request, inputs, identity, {}, Wire())
