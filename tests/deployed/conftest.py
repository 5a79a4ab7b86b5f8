"""Starts each maker's server once. `make test-protocols` installs them."""

import os
import subprocess
from contextlib import ExitStack
from functools import cache

import pytest

from tests.support import shop_model
from tests.support.bank import free_port
from tests.support.chat_server import ChatServer
from tests.support.programs import ROOT, wait_until_listening

INSTALLED = ROOT / ".tools" / "deployed"
# These keep the makers' packages from asking any other host for a version, a licence or credentials.
OFFLINE = {"LANGGRAPH_NO_VERSION_CHECK": "1", "LANGSMITH_TRACING": "false", "NO_GCE_CHECK": "true"}


def start(name, model_url, folder):
    port = free_port()
    python = [
        INSTALLED / "venv" / "bin" / "python",
        ROOT / "tests" / "deployed" / "servers" / "shop.py",
        name,
    ]
    command = ["node", INSTALLED / "vercel.mjs"] if name == "vercel" else python
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), **OFFLINE}
    environment |= {"OPENAI_BASE_URL": model_url, "OPENAI_API_KEY": "none"}
    with (log := folder / "log.txt").open("w") as file:
        process = subprocess.Popen(
            [*command, str(port)], env=environment, cwd=folder, stdout=file, stderr=file
        )
    wait_until_listening(("127.0.0.1", port), process, log)
    return process, f"http://127.0.0.1:{port}"


@pytest.fixture(scope="session")
def address_of(tmp_path_factory):
    with ExitStack() as stack:
        model = ChatServer()
        model.answer = shop_model.answer
        stack.callback(model.close)

        @cache
        def started(name):
            process, url = start(name, model.url, tmp_path_factory.mktemp(name))
            stack.callback(stack.enter_context(process).kill)
            return url

        yield started
