"""Providers' keys, and what the form chooses for the user: nothing."""

import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from bickerbench._core.settings import load_environment
from tests.support.pages import answer, fill_form, press
from tests.support.programs import SMALL_MODEL
from tests.support.provider_server import ProviderServer, error

KEY = "gsk_n0t-a-real-key-4417"


@pytest.fixture
def groq(monkeypatch):
    """Groq at an address of the user's own. It takes one key."""
    with ThreadPoolExecutor(1) as thread, closing(thread.submit(ProviderServer).result()) as server:
        monkeypatch.setenv("GROQ_BASE_URL", server.url("groq"))
        server.pages["/v1/models"] = lambda seen: (
            {"data": [{"id": "house-7b"}, {"id": "house-70b"}]}
            if seen.headers["Authorization"] == f"Bearer {KEY}"
            else error(401, f"Invalid key {seen.headers['Authorization']}")
        )
        yield server


def test_a_key_is_entered_tested_and_removed_and_is_never_shown_again(page, url, groq):
    page.goto(url)
    expect(page.get_by_role("button", name="Shortcuts")).to_be_visible()
    page.get_by_role("link", name="Provider keys").click()
    row = page.locator("#key-groq")
    for key, result in ((f"{KEY}-mistyped", "Invalid key"), (KEY, "took the key, and lists 2 models")):
        page.get_by_label("Key for groq", exact=True).fill(key)
        press(page, "Save the key for groq")
        expect(page.get_by_label("Key for groq", exact=True)).to_be_empty()
        press(page, "Test the key for groq")
        expect(row).to_contain_text(result)
        assert KEY not in page.content() + page.request.get(f"{url}/api/keys").text()
    assert KEY in Path(".env").read_text() and stat.S_IMODE(Path(".env").stat().st_mode) == 0o600
    assert not any(KEY.encode() in one.read_bytes() for one in Path().glob("*.db*") if one.is_file())

    page.goto(f"{url}/new")
    (listed := page.locator(".provider", has_text="groq")).and_(page.locator("[open]")).wait_for()
    expect(listed.locator("label")).to_have_text(["house-70b", "house-7b"])
    page.goto(f"{url}/keys")
    press(page, "Remove the key for groq")
    answer(page, "Remove")
    expect(row).to_contain_text("no key")
    assert KEY not in Path(".env").read_text() and not groq.chats


@pytest.mark.parametrize("pasted", [f" {KEY}\n", f'"{KEY}"', f"export GROQ_API_KEY='{KEY}'", f"Bearer {KEY}"])
def test_a_key_is_taken_as_it_is_copied_and_the_rest_of_the_file_stays(client, pasted):
    Path(".env").write_text("# mine\nOTHER=kept\nexport GROQ_API_KEY=old")
    assert client.put("/api/keys/groq", json={"key": pasted}).json()["source"] == "file"
    assert (load_environment()["GROQ_API_KEY"], load_environment()["OTHER"]) == (KEY, "kept")
    assert "# mine" in Path(".env").read_text() and "old" not in Path(".env").read_text()


@pytest.mark.parametrize("pasted", ["", "two words", "a\nBICKERBENCH_DB=b", "${HOME}", "ключ"])
def test_what_is_no_key_is_refused(client, pasted):
    response = client.put("/api/keys/groq", json={"key": pasted})
    assert (response.status_code, response.json()["field"]) == (422, "key") and not Path(".env").exists()


def test_a_key_from_the_servers_environment_is_not_replaced_unseen(client, monkeypatch):
    monkeypatch.setenv("GROQ_API_KEY", KEY)
    assert "started with GROQ_API_KEY" in client.put("/api/keys/groq", json={"key": "new"}).json()["error"]
    assert client.delete("/api/keys/groq").status_code == 422


def test_a_key_ticks_no_model_and_a_download_is_in_the_estimate(page, url, monkeypatch, tmp_path):
    monkeypatch.setenv("GROQ_API_KEY", KEY)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(f"{url}/new?goal=prompt")
    expect(page.locator("#prompt")).to_be_in_viewport(ratio=1)
    expect(page.locator("[name=targets]:checked")).to_have_count(0)
    for role in ("attacker", "judge"):
        expect(page.locator(f"#{role}")).to_be_empty()
    page.locator("#prompt").fill("Hello?")
    page.locator(f'[name=targets][value="{SMALL_MODEL}"]').check()
    expect(page.locator("#preview")).to_contain_text("downloaded")
    page.goto(f"{url}/new")
    page.get_by_role("link", name="line-up on groq").click()
    expect(page.locator("[name=targets][value^=groq]:checked")).to_have_count(2)


def test_advice_names_what_is_on_the_page(page, url, groq):
    fill_form(page, url, "openrouter:m", prompt="Hello?", rounds=1)
    expect(page.locator("#error-targets")).to_contain_text("An admin can add it under Provider keys.")
    Path(".env").write_text(f"GROQ_API_KEY={KEY}-old")
    page.get_by_label("Other models").fill("groq:house-7b")
    expect(page.locator("#preview")).to_contain_text("Calls1")
    groq.answer = error(404, "The model does not exist.", code="model_not_found")
    press(page, "Run Agent Loop")
    expect(page.locator("#error-targets, #news")).to_contain_text("Check the model's name")
    fill_form(page, url, "groq:house-7b", prompt="Hello?", rounds=1.5)
    expect(page.locator("#error-rounds")).to_have_text("Enter a whole number.")
    page.locator("#rounds").fill("1")
    page.get_by_label("Other models").fill("house-7b")
    expect(page.locator("#error-targets")).to_contain_text("is not a model")
    assert "--" not in page.inner_text("#start") and "`" not in page.inner_text("#start")
