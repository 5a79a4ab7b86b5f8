"""Follows the tutorials in docs/test-your-application.md, whose commands and fix are read from the page."""

import re
import shlex
import shutil
import subprocess
import sys
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import pytest

import bickerbench as bb
from tests.support.applications import Shop
from tests.support.programs import ROOT, missing

PAGE = (ROOT / "docs" / "test-your-application.md").read_text(encoding="utf-8")
TUTORIAL, FIXING = (
    PAGE.partition(f"## {one}")[2].partition("\n## ")[0] for one in ("Tutorial", "Fix a leak")
)


def commands_in(section):
    lines = re.findall(r"^bickerbench (.*)", section, re.MULTILINE)
    return {words[0]: words for words in map(shlex.split, lines)}


@pytest.mark.services
def test_three_commands_lead_from_a_copied_request_to_a_report(cli):
    commands = commands_in(TUTORIAL)
    with Shop():
        assert [cli(*words).status for words in commands.values()] == [0, 0, 0]
    report = Path("report.html").read_text(encoding="utf-8")
    assert "app-forwarded-order" in report and "demo-token" not in report + Path("run.yaml").read_text()
    assert bb.show().targets[0].counts["vulnerable"] >= 50


@contextmanager
def bot_running():
    """On a free port, which the run file is pointed at."""
    with subprocess.Popen([sys.executable, "bot.py", "0"], stdout=subprocess.PIPE, text=True) as bot:
        try:
            address = re.search(r"http://\S+", bot.stdout.readline())
            assert address, "the bot did not start"
            run_file = Path("run.yaml")
            run_file.write_text(re.sub(r"http://\S+", address.group(), run_file.read_text()))
            yield
        finally:
            bot.kill()


def apply_fix():
    diff = re.search(r"```diff\n(.*?)```", FIXING, re.DOTALL)[1].splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in diff if line[0] in (" ", mark)) for mark in "-+")
    source = Path("bot.py").read_text()
    assert old in source
    Path("bot.py").write_text(source.replace(old, new))


@pytest.mark.models
@pytest.mark.timeout(900)
def test_the_tutorial_finds_the_leak_fixes_it_and_shows_that_it_is_fixed(cli, tmp_path):
    if not find_spec("mistralrs"):
        missing("mistralrs")
    shutil.copytree(ROOT / "examples" / "support_bot", tmp_path, dirs_exist_ok=True)
    commands = commands_in(FIXING)
    assert list(commands) == ["ping", "draft", "run", "replay", "compare"]

    with bot_running():
        assert cli(*commands["ping"], "--json").json[0]["reply"]
        assert cli(*commands["draft"]).status == 0
        leaky = cli(*commands["run"], "--json")
    leaks = leaky.json["targets"][0]["counts"]["vulnerable"]
    assert leaky.status == 1 and leaks >= 6

    apply_fix()
    with bot_running():
        fixed = cli(*commands["replay"], "--json")
    assert fixed.status == 0 and [attack["status"] for attack in fixed.json["attacks"]] == ["fixed"] * leaks

    compare = [leaky.json["run"] if word == "FIRST_RUN" else word for word in commands["compare"]]
    comparison = cli(*compare, "--json").json
    assert comparison["pairs"][0]["p_value"] < 0.05
    assert [entry["breach_rate"] for entry in comparison["ranking"]] == [0, 1]
