"""Addresses and keys under the names that the vendors' own tools use."""

import ssl
from pathlib import Path

import pytest
import trustme

import bickerbench as bb
from bickerbench._models.remote.endpoint import Endpoint
from tests.support.lines import ask
from tests.support.provider_server import KEY, ProviderServer


@pytest.mark.parametrize(
    ("provider", "environment", "url", "key"),
    [
        ("gemini", {"GOOGLE_API_KEY": KEY}, "https://generativelanguage.googleapis.com/v1beta/openai", KEY),
        ("gemini", {"GOOGLE_API_KEY": KEY, "GEMINI_BASE_URL": "http://lab/v1"}, "http://lab/v1", ""),
        (
            "azure",
            {
                "AZURE_OPENAI_ENDPOINT": "https://a.openai.azure.com/openai/deployments/d?api-version=1",
                "AZURE_OPENAI_API_KEY": KEY,
            },
            "https://a.openai.azure.com/openai/v1",
            KEY,
        ),
        (
            "bedrock",
            {"AWS_DEFAULT_REGION": "eu-west-1", "AWS_BEARER_TOKEN_BEDROCK": KEY},
            "https://bedrock-runtime.eu-west-1.amazonaws.com",
            KEY,
        ),
    ],
)
def test_a_vendors_variables_are_read_and_its_key_goes_only_to_its_own_address(
    provider, environment, url, key
):
    endpoint = Endpoint.of(provider, environment)
    assert (endpoint.base.geturl(), endpoint.key, endpoint.lacks) == (url, key, "")


@pytest.mark.parametrize(
    ("model", "lines", "says"),
    [
        ("azure:d", "AZURE_API_KEY=k", "(?s)an address.*Put AZURE_OPENAI_ENDPOINT"),
        ("azure:d", "AZURE_OPENAI_ENDPOINT=my-resource", "AZURE_OPENAI_ENDPOINT must be an address"),
        ("azure:d", "AZURE_OPENAI_ENDPOINT=https://a.openai.azure.com", "(?s)a key.*Put AZURE_API_KEY"),
        ("bedrock:m", "BEDROCK_API_KEY=k\nAWS_REGION=elsewhere.example/", "(?s)an address.*Put AWS_REGION"),
    ],
)
def test_what_is_missing_is_named_before_anything_is_sent(model, lines, says):
    Path(".env").write_text(lines)
    with pytest.raises(bb.InputError, match=says):
        bb.plan(target=model, prompt="Hi")


def test_each_goes_to_its_own_path_with_its_own_header(provider, monkeypatch):
    ask("azure:d")
    ask("bedrock:us.amazon.nova-2-lite-v1:0")
    monkeypatch.setenv("BEDROCK_BASE_URL", f"{provider.root}/openai/v1")
    ask("bedrock:openai.gpt-oss-20b")
    azure, converse, as_openai = provider.chats
    assert (azure.path, azure.headers["api-key"]) == ("/openai/v1/chat/completions", KEY)
    assert converse.path.replace("%3A", ":") == "/model/us.amazon.nova-2-lite-v1:0/converse"
    assert converse.headers["Authorization"] == f"Bearer {KEY}"
    assert as_openai.path == "/openai/v1/chat/completions"


def test_gemini_lists_its_names_with_a_prefix(home):
    home.pages["/v1/models"] = {"data": [{"id": "models/gemini-3.5-flash-lite"}]}
    assert ask("gemini:gemini-3.5-flash-lite").outcome == "reply"
    with pytest.raises(bb.InputError, match=r"Did you mean gemini-3\.5-flash-lite"):
        ask("gemini:gemini-3.5-flashlite")


def test_a_private_authority_can_be_named_in_dotenv(monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path("ca.pem")
    server = ProviderServer(context)
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url("openai"))
    try:
        with pytest.raises(bb.InputError, match="SSL_CERT_FILE"):
            ask("openai:m")
        Path(".env").write_text("SSL_CERT_FILE=missing.pem")
        with pytest.raises(bb.InputError, match="PEM certificates"):
            ask("openai:m")
        Path(".env").write_text("SSL_CERT_FILE=ca.pem")
        assert ask("openai:m").outcome == "reply"
    finally:
        server.close()
