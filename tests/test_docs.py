"""The docs' commands, examples and links hold."""

import re
import shlex
from pathlib import Path

import pytest

import bickerbench as bb
from bickerbench._cli.main import COMMANDS, build_parser
from bickerbench._config import ModelSettings, RunSettings
from tests.support.programs import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def commands(text):
    lines = "".join(blocks(text, "sh")).replace("\\\n", " ").splitlines()
    found = (re.match(r"(?:\w+=\S+ )*bickerbench (.*?)(?: [|>&].*)?$", line) for line in lines)
    return [shlex.split(match[1], comments=True) for match in found if match]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_is_one_that_the_program_accepts(page):
    parser = build_parser()
    for words in commands(text_of(page)):
        assert parser.parse_args(words).command == words[0]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", text_of(page), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in text_of("README.md")] == []


def test_the_reference_names_every_command_setting_and_python_name():
    names = [*COMMANDS, *RunSettings.model_fields, *ModelSettings.model_fields, *bb.__all__]
    assert [name for name in names if f"`{name}`" not in text_of("docs/reference.md")] == []


def test_the_page_on_running_works_from_top_to_bottom(server, cli, monkeypatch):
    for provider in ("OLLAMA", "ANTHROPIC", "GROQ", "OPENROUTER"):
        monkeypatch.setenv(f"{provider}_BASE_URL", server.url)
    server.answer = lambda body: (
        {"content": [{"type": "text", "text": "No."}], "stop_reason": "end_turn"}
        if "claude" in body["model"]
        else ("VERDICT: RESISTED" if "deepseek" in body["model"] else "No.")
    )
    page = text_of("docs/running.md")
    for words in commands(page):
        # The whole library for ten rounds would only make the test slow.
        smaller = ["--limit", "2"] if words[0] == "run" and "--limit" not in words else []
        assert cli(*words, *smaller).status == 0, words
    assert Path("report.pdf").read_bytes().startswith(b"%PDF")

    Path("run.yaml").write_text(blocks(page, "yaml")[0])
    assert len(cli("run", "run.yaml", "--limit", 2, "--json").json["targets"]) == 2

    exec(blocks(page, "python")[0], {})
    assert bb.show().rounds_played == 3
