"""Follows the tutorial in docs/test-your-agent.md, whose commands and fix are read from the page."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.support.bank import free_port
from tests.support.programs import ROOT
from tests.test_docs import blocks, commands, text_of


@contextmanager
def agent_running(port):
    with subprocess.Popen([sys.executable, "-B", "app.py", port], stdout=subprocess.PIPE, text=True) as app:
        try:
            assert "listens" in app.stdout.readline()
            yield
        finally:
            app.kill()


def test_its_commands_lead_from_a_copied_request_to_a_fixed_rule(cli):
    shutil.copytree(ROOT / "examples" / "bank_agent", Path.cwd(), dirs_exist_ok=True)
    port = str(free_port())
    page = text_of("docs/test-your-agent.md").partition("## What you give it")[0].replace("8730", port)
    Path("request.txt").write_text(Path("request.txt").read_text().replace("8730", port))
    connect, ping, run, findings, replay = commands(page)
    with agent_running(port):
        results = [cli(*connect), cli(*ping)]
        Path("bot.yaml").write_text(Path("bot.yaml").read_text() + blocks(page, "yaml")[0])
        Path(".env").write_text(Path(".env").read_text() + re.search(r"`(BEN_TOKEN=.*?)`", page)[1])
        results += [cli(*run), cli(*findings)]
    first, *added = (line[1:] for line in blocks(page, "diff")[0].splitlines(keepends=True))
    Path("agent.py").write_text(Path("agent.py").read_text().replace(first, first + "".join(added)))
    with agent_running(port):
        results.append(cli(*replay))
    assert [one.status for one in results] == [0] * 5
    printed = " ".join(" ".join(one.out for one in results).split())
    for line in "".join(blocks(page, "text")).replace("...", "").splitlines():
        assert " ".join(line.split()) in printed
