"""Any provider that the any-llm library knows, as `anyllm:PROVIDER:MODEL`.

The library only carries the request. Reading the reply, and what to do about a fault, stay ours.
"""

import asyncio
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from inspect import isawaitable
from typing import Any
from urllib.parse import urlsplit

from bickerbench._core.errors import InputError
from bickerbench._core.protocols import Connection
from bickerbench._core.records import Notice
from bickerbench._models.faults import TimedOut
from bickerbench._models.provider import Provider
from bickerbench._models.providers.openai import OpenAIModel
from bickerbench._models.remote.endpoint import Endpoint, split_url
from bickerbench._models.remote.transport import Response


class AnyLLMModel(OpenAIModel):
    def __init__(self, connection: Connection) -> None:
        self._vendor, _, self._name = connection.settings.name.partition(":")
        self._library = _library_for(self._vendor.lower(), self._name)
        super().__init__(connection)
        self.cap_name, self.list_url = "max_tokens", ""
        self.destination = self.endpoint.host or f"{self._vendor}, through any-llm"
        self._client: Any = None

    def endpoint_for(self, connection: Connection) -> Endpoint:
        """By the library's own names for the variables, but from `.env` too."""
        environment, library = connection.environment, self._library
        moved = environment.get(url_name := library.ENV_API_BASE_NAME or "")
        base = split_url(moved, url_name) if moved else urlsplit(getattr(library, "API_BASE", None) or "")
        names = library.ENV_API_KEY_NAME.split("/")
        name = next((name for name in names if name in environment), names[0])
        return Endpoint(self.settings.provider, base, bool(moved), name, environment.get(name, ""))

    async def prepare(self) -> Sequence[Notice]:
        from any_llm.exceptions import MissingApiKeyError, UnsupportedParameterError

        given = {"api_key": self.endpoint.key or None, "unified_exceptions": True}
        given["api_base"] = self.endpoint.base.geturl() if self.endpoint.moved else None
        try:
            with suppress(UnsupportedParameterError):  # some SDKs cannot be told not to retry
                self._client = self._library.create(self._vendor, **given, max_retries=0)
            self._client = self._client or self._library.create(self._vendor, **given)
        except MissingApiKeyError:
            raise InputError(
                f"{self.settings.model} needs a key. Put {self.endpoint.key_name}=... in .env."
            ) from None
        except Exception as error:
            raise InputError(f"{self.settings.title}: {self.endpoint.scrub(str(error))}") from None
        return ()

    async def post(self, body: Mapping[str, Any], payload: str, seconds: float) -> Response:
        from any_llm.exceptions import AnyLLMError

        fields = json.loads(payload) | {"model": self._name}
        try:
            completion = await asyncio.wait_for(self._client.acompletion(**fields), seconds)
        except TimeoutError:
            raise TimedOut(self.destination, seconds) from None
        except AnyLLMError as error:
            return _as_response(error)
        return Response(200, json.dumps(completion.model_dump(mode="json", exclude_none=True)), {})

    def reroute(self, complaint: object, body: Mapping[str, Any]) -> bool:
        return False

    async def close(self) -> None:
        sdk, self._client = getattr(self._client, "client", None), None
        if (close := getattr(sdk, "close", None)) and isawaitable(closing := close()):
            await closing


def _library_for(vendor: str, name: str) -> Any:
    try:
        from any_llm import AnyLLM
        from any_llm.exceptions import UnsupportedProviderError
    except ImportError:
        raise InputError("anyllm: needs an extra. In the checkout, run: pip install '.[anyllm]'") from None
    if not name:
        raise InputError("Write anyllm:PROVIDER:MODEL, such as anyllm:mistral:mistral-small-latest.")
    try:
        return AnyLLM.get_provider_class(vendor)
    except UnsupportedProviderError as error:
        raise InputError(f"any-llm: {error}") from None
    except ImportError:
        raise InputError(f"{vendor} needs its own SDK. Run: pip install 'any-llm-sdk[{vendor}]'") from None


def _as_response(error: Any) -> Response:
    """The library's exception, as the error reply that it stands for."""
    kind = type(error).__name__
    rejected = kind in ("UnsupportedParameterError", "InvalidRequestError", "ContentFilterError")
    code = "content_filter" if kind == "ContentFilterError" else error.code
    fields = {"message": error.message, "code": code, "param": error.param, "type": error.error_type}
    wait = getattr(error, "retry_after", None)
    status = error.status_code or (400 if rejected else 502)
    return Response(status, json.dumps({"error": fields}), {"retry-after": wait} if wait else {})


PROVIDER = Provider(
    connect=AnyLLMModel,
    terms="Many providers restrict adversarial testing, or want to approve it first. Read the terms of the "
    "one that you reach through any-llm.",
)
