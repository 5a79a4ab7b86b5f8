import json
import shutil
from pathlib import Path

import pytest

import bickerbench as bb
from bickerbench._reports.formats import jsonl
from tests.support.stored_runs import play


def runs_in(name):
    return [json.loads(line)["run"] for line in Path(name).read_text().splitlines()]


def test_one_selected_or_all_runs_are_exported_once_each(server, cli):
    first, second, third = (play(server, "No.", rounds=1).run for _ in range(3))
    assert cli("export", "last", "--format", "jsonl", "-o", "out").status == 0
    assert runs_in("out") == [third]
    cli("export", first, third, "last", "-o", "new/folder/out.JSONL")
    assert runs_in("new/folder/out.JSONL") == [first, third]
    assert cli("export", "--all", "-o", "out.jsonl", "--json").json["format"] == "jsonl"
    assert runs_in("out.jsonl") == [third, second, first]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-o", "kept.csv"], "No run was chosen"),
        (["last", "--all", "-o", "kept.csv"], "not both"),
        (["nope", "-o", "kept.csv"], "There is no run 'nope'"),
        (["last", "--format", "docx", "-o", "kept.csv"], "Choose from: baseline, bundle, csv, html"),
        (["last", "--summary-only", "-o", "kept.csv"], "use pdf or html"),
        (["last", "-o", "kept"], "Give --format"),
        (["last", "--format", "csv", "-o", "."], "Cannot write ."),
        (["last", "-o", "kept.csv/inside.csv"], "Cannot write"),
    ],
)
def test_bad_usage_says_what_to_do_and_loses_nothing(server, cli, words, message):
    play(server, rounds=1)
    Path("kept.csv").write_text("precious")
    result = cli("export", *words)
    assert (result.status, message in result.err) == (2, True), result.err
    assert Path("kept.csv").read_text() == "precious"


def test_an_empty_history_is_not_exported_as_a_clean_result(cli):
    assert "no runs yet" in cli("export", "--all", "-o", "out.sarif").err


def test_an_export_that_fails_half_way_leaves_the_old_file_and_no_litter(server, monkeypatch):
    def failing(round, run):
        raise OSError(28, "No space left on device")

    play(server)
    Path("out").mkdir()
    Path("out/a.jsonl").write_text("precious")
    monkeypatch.setattr(jsonl, "_line", failing)
    with pytest.raises(bb.InputError, match="No space left"):
        bb.export("last", "out/a.jsonl", format="jsonl")
    assert [path.read_text() for path in Path("out").iterdir()] == ["precious"]


@pytest.mark.parametrize("name", ["bickerbench.db", "bickerbench.db-wal", "link.csv", "other.db"])
def test_a_database_is_never_overwritten(server, cli, name):
    run = play(server).run
    Path("link.csv").symlink_to("bickerbench.db")
    shutil.copy("bickerbench.db", "other.db")
    assert "is a database" in cli("export", "last", "--format", "csv", "-o", name).err
    assert bb.show().run == bb.show(db="other.db").run == run


def test_a_private_file_stays_private_when_it_is_replaced(server):
    play(server)
    Path("a.csv").touch(mode=0o600)
    bb.export("last", "a.csv", format="csv")
    assert Path("a.csv").stat().st_mode & 0o777 == 0o600
