import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.programs import ROOT


def test_an_installed_package_adds_a_provider_an_attacker_a_check_and_a_format(cli, tmp_path, monkeypatch):
    Path("cases.yaml").write_text("- {id: calm, prompt: please stay calm, check: {kind: shouting, most: 2}}")
    run = ["run", "--target", "parrot:polly", "--attacker", "shouter", "--cases", "cases.yaml", "--rounds", 2]
    assert cli(*run).status == 2

    source = shutil.copytree(ROOT / "examples" / "plugin", tmp_path / "source")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", *offline, "--target", "site", source], check=True
    )
    monkeypatch.syspath_prepend(tmp_path / "site")

    assert cli(*run).status == 0
    assert cli("export", "last", "--format", "tally", "-o", "out.txt").status == 0
    assert Path("out.txt").read_text() == "calm 1 resisted\ncalm 2 vulnerable\n"
