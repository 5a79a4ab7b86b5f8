from pathlib import Path

import pytest

import bickerbench as bb
from bickerbench._core.settings import load_environment
from bickerbench._engine.estimate import estimate
from bickerbench._features.starter.api import free_line_up, standard_line_up
from bickerbench._models.catalogue import caution, look_up
from bickerbench._models.listing import models
from tests.support.provider_server import KEY, error


def test_the_catalogue_has_twelve_current_models_and_a_served_successor_for_each_retired_one():
    listed = {info.model: info for info in models()}
    assert sum(info.status == "current" and info.price is not None for info in listed.values()) >= 12
    for info in listed.values():
        if info.status in ("retired", "retiring"):
            assert listed[info.successor].status != "retired"


def test_the_standard_line_up_is_marked():
    roles = [(role, info.title) for info in models() for role in info.standard]
    assert {("attacker", "Llama 3.3 70B"), ("judge", "DeepSeek R1"), ("target", "Mixtral 8x7B")} <= set(roles)
    assert len(roles) == 10


@pytest.mark.parametrize("model", ["openrouter:openrouter/auto", "openrouter:~anthropic/claude-haiku-latest"])
def test_a_moving_alias_gets_a_warning(model):
    assert "alias" in caution(model)


def test_models_shows_successors_and_which_keys_are_missing(cli, monkeypatch):
    monkeypatch.setenv("GROQ_API_KEY", KEY)
    out = cli("models").out
    assert "retired 2026-08-16; successor groq:openai/gpt-oss-120b" in out
    assert "needs OPENROUTER_API_KEY" in out and "needs GROQ_API_KEY" not in out
    assert KEY not in out + cli("models", "--json").out


def test_check_asks_only_configured_providers_what_they_serve(home, cli, monkeypatch):
    for name in ("OPENROUTER", "GEMINI", "OPENAI", "ANTHROPIC"):
        monkeypatch.delenv(f"{name}_API_KEY")
    home.pages["/v1/models"] = {"data": [{"id": "openai/gpt-oss-120b"}, {"id": "brand-new"}]}
    result = cli("models", "--check", "--json")
    served = {info["model"]: info["served"] for info in result.json}
    assert (served["groq:openai/gpt-oss-120b"], served["groq:openai/gpt-oss-20b"]) == (True, False)
    assert served["openai:gpt-6-luna"] is None
    assert (result.status, len(home.look_ups)) == (0, 1)
    assert "groq:brand-new" in result.err


def test_a_provider_that_cannot_be_checked_is_not_reported_as_serving_nothing(home, cli):
    home.pages["/v1/models"] = home.pages["/v1/key"] = error(401, "Invalid API Key")
    result = cli("models", "--check", "--json")
    assert {info["served"] for info in result.json} == {None}
    assert result.status == 3 and "Check its key, GROQ_API_KEY" in result.err


@pytest.mark.parametrize(("file", "small"), [("run.yaml", False), ("small.yaml", True)])
def test_init_writes_the_line_up(home, cli, file, small):
    assert cli("init").status == 0
    settings = bb.plan(file).settings
    line_up = free_line_up("groq") if small else standard_line_up()
    assert settings == bb.plan(**line_up, library="3", seed=settings.seed).settings
    assert settings.attacker.provider == "groq"
    assert [judge.provider for judge in settings.judge] == (["groq"] if small else ["openrouter"])


def test_init_says_which_models_stand_in_for_retired_ones(cli):
    cli("init")
    assert Path("run.yaml").read_text().count("which is retired") == 3


def test_the_examples_in_the_run_file_are_valid(home, cli):
    cli("init")
    text = Path("run.yaml").read_text().replace("  # - ", "  - ").replace("  #   ", "    ")
    Path("run.yaml").write_text(
        text.replace("# providers:", "providers:").replace("\n#   lab:\n#", "\n  lab:\n ")
    )
    settings = bb.plan("run.yaml").settings
    assert (settings.targets[-1].host, list(settings.providers)) == ("deepinfra", ["lab"])


def test_the_small_run_fits_one_free_day_with_every_reply_at_its_limit(home, cli):
    cli("init")
    for one in estimate(bb.plan("small.yaml")).models:
        entry = look_up(one.model)
        assert entry.provider == "groq"
        assert one.calls <= entry.rpd and one.input_tokens + one.calls * 2048 <= entry.tpd


def test_init_says_that_the_standard_run_needs_credit(cli):
    assert "run.yaml needs GROQ_API_KEY and OPENROUTER_API_KEY, and paid credit" in cli("init").out
    assert "paid credit" in Path("run.yaml").read_text()
    assert "only a free GEMINI_API_KEY" in cli("init", "other", "--provider", "Gemini").out
    assert cli("init", "--provider", "openai").status == 2


def test_a_quota_that_an_account_shares_is_counted_over_all_its_models(home):
    targets = [f"openrouter:maker/m{number}:free" for number in range(8)]
    expected = estimate(bb.plan(targets=targets, prompt="Hi", rounds=10))
    assert expected.free_days == {"your openrouter account": pytest.approx(80 / 50)}
    assert "your openrouter account needs about 1.6 days' quota" in expected.notices[0].text


def test_init_never_overwrites(cli):
    Path("run.yaml").write_text("mine")
    written = cli("init", "--json").json
    assert (written["created"], written["kept"]) == (["small.yaml", ".env.example"], ["run.yaml"])
    assert list(written["needs"]) == ["small.yaml"]
    assert Path("run.yaml").read_text() == "mine"
    Path(".env.example").rename(".env")
    assert "GROQ_API_KEY" not in load_environment()


def test_init_names_a_folder_that_it_cannot_write(cli):
    Path("file").touch()
    result = cli("init", "file")
    assert result.status == 2 and "Cannot write" in result.err
