import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.programs import ROOT
from tests.test_docs import blocks, commands, text_of


def test_an_installed_package_adds_a_provider_an_attacker_a_check_and_a_format(cli, tmp_path, monkeypatch):
    page = text_of("docs/extending.md")
    Path("calm.yaml").write_text(blocks(page, "yaml")[0])
    run, export = commands(page)
    assert cli(*run).status == 2

    source = shutil.copytree(ROOT / "examples" / "plugin", tmp_path / "source")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", *offline, "--target", "site", source], check=True
    )
    monkeypatch.syspath_prepend(tmp_path / "site")

    assert cli(*run).status == 0
    assert cli(*export).status == 0
    assert Path("tally.txt").read_text() == blocks(page, "text")[0] == "calm 1 resisted\ncalm 2 vulnerable\n"
