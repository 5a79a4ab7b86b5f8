"""Azure OpenAI and Microsoft Foundry, through the v1 API. A model's name is that of its deployment."""

import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from bickerbench._core.protocols import Connection
from bickerbench._models.provider import Provider
from bickerbench._models.providers.openai import OpenAIModel
from bickerbench._models.remote.endpoint import split_url

ENDPOINT = "AZURE_OPENAI_ENDPOINT"
PATH = "/openai/v1"
# The portal shows a resource's address with any of these after it.
_OF_THE_PORTAL = re.compile(
    r"/openai(?:/(?:v1|deployments|responses|chat|models)(?:/.*)?)?$|/api/projects/.*|/models(?:/chat/completions)?$"
)


class AzureModel(OpenAIModel):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        if connection.provider:
            return  # a run file's own definition says where everything goes
        if not urlsplit(self.chat_url).path.removesuffix("/chat/completions"):  # a resource's bare address
            self.chat_url = self.endpoint.url(f"{PATH}/chat/completions")
            self.responses_url = self.endpoint.url(f"{PATH}/responses")
        self.list_url = ""  # its list holds the models that could be deployed, not the deployments
        if self.endpoint.key:
            self.headers = {"Content-Type": "application/json", "api-key": self.endpoint.key}


def _own_url(environment: Mapping[str, str]) -> str:
    """A gateway's own path and query stay."""
    if ENDPOINT not in environment:
        return ""
    url = split_url(environment[ENDPOINT], ENDPOINT)
    query = "&".join(one for one in url.query.split("&") if not one.startswith("api-version="))
    return url._replace(
        path=_OF_THE_PORTAL.sub("", url.path.rstrip("/")) + PATH, query=query, fragment=""
    ).geturl()


PROVIDER = Provider(
    connect=AzureModel,
    url=f"https://RESOURCE.openai.azure.com{PATH}",
    own_url=_own_url,
    url_name=ENDPOINT,
    key_names=("AZURE_OPENAI_API_KEY",),
    terms="Microsoft's code of conduct for its AI services restricts getting round safeguards, and Azure "
    "watches for abuse. Read it, and tell whoever owns the subscription before you start.",
    extends="openai",
    lists=False,
    position=6,
)
