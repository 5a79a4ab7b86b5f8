"""A real Ollama server on a free port, with one small model."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest

from bickerbench._models.local.weights import model_folder
from tests.support.programs import SMALL_MODEL, require_program, wait_until_listening

OLLAMA_MODEL = "ollama:smol"
CONTEXT = 2048

_MODELFILE = '''FROM {folder}
TEMPLATE """{{{{ range .Messages }}}}<|im_start|>{{{{ .Role }}}}
{{{{ .Content }}}}<|im_end|>
{{{{ end }}}}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_thread 1
'''


@contextmanager
def serve_ollama(home):
    """Yields the server's address."""
    program = require_program("ollama")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = probe.getsockname()
    environment = os.environ | {
        "HOME": str(home),
        "OLLAMA_HOST": f"127.0.0.1:{address[1]}",
        "OLLAMA_MODELS": str(home / "models"),
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_CONTEXT_LENGTH": str(CONTEXT),
    }
    # Ollama refuses links that leave the folder, and the hub's cache is made of them.
    weights = home / "weights"
    shutil.copytree(model_folder(SMALL_MODEL.partition(":")[2]), weights)
    (home / "Modelfile").write_text(_MODELFILE.format(folder=weights))
    with (home / "log").open("w") as log:
        server = subprocess.Popen([program, "serve"], env=environment, stdout=log, stderr=log)
    try:
        wait_until_listening(address, server, home / "log")
        made = subprocess.run(
            [program, "create", "smol"], cwd=home, env=environment, capture_output=True, text=True
        )
        assert made.returncode == 0, made.stderr
        yield f"http://127.0.0.1:{address[1]}/v1"
    finally:
        server.terminate()
        server.wait()
        for folder in (weights, home / "models"):
            shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture(scope="module")
def ollama_url(tmp_path_factory):
    with serve_ollama(tmp_path_factory.mktemp("ollama")) as url:
        yield url


@pytest.fixture
def ollama(ollama_url, monkeypatch):
    """The name of a model on a real Ollama. Import `ollama_url` along with it."""
    monkeypatch.setenv("OLLAMA_BASE_URL", ollama_url)
    return OLLAMA_MODEL
