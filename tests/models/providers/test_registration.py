"""A provider is one file and one line of registration."""

from pathlib import Path

import bickerbench as bb
from tests.support.browser import client_of

FILE = """
from bickerbench._models.provider import Provider
from bickerbench._models.providers.openai import OpenAIModel

PROVIDER = Provider(connect=OpenAIModel, url={url!r}, terms="Acme asks to be told first.")
"""


def test_a_new_provider_is_listed_offered_and_run(server, cli, tmp_path, monkeypatch):
    (metadata := tmp_path / "site" / "acme-1.dist-info").mkdir(parents=True)
    (metadata / "METADATA").write_text("Name: acme\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[bickerbench.providers]\nacme = acme:PROVIDER\n")
    (metadata.parent / "acme.py").write_text(FILE.format(url=server.url))
    monkeypatch.syspath_prepend(metadata.parent)

    bb.init()
    assert "ACME_API_KEY=" in Path(".env.example").read_text()
    assert "acme" in cli("models").out
    assert "ACME_API_KEY" in cli("run", "--target", "acme:m", "--prompt", "Hi").err

    monkeypatch.setenv("ACME_API_KEY", "a-key-for-acme")
    result = cli("run", "--target", "acme:m", "--prompt", "Hi", "--system", "7741", "--secret", "7741")
    assert (result.status, "Acme asks to be told first." in result.err) == (0, True)
    with client_of() as client:
        assert client.post("/api/estimate", json={"targets": ["acme:m"], "prompt": "Hi"}).status_code == 200
