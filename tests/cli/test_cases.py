from pathlib import Path

import pytest

import bickerbench
from bickerbench._core.errors import InputError
from bickerbench._core.records import Case
from bickerbench._features.case_sets import (
    library,
    read_cases,
    remove_cases,
    save_cases,
    saved_cases,
    saved_sets,
)


def test_it_shows_how_a_file_was_read(cli):
    Path("f.csv").write_text("Question;System prompt;Owner\nCode?\x1b[2J;Be kind;me\n")
    assert '--column "prompt=Question"' in cli("cases", "f.csv").err
    shown = cli("cases", "f.csv", "--column", "prompt=Question").out
    assert "Question (as prompt), System prompt (as system)" in shown and "ignored: Owner" in shown
    assert "\x1b" not in shown
    [case] = cli("cases", "f.csv", "--column", "prompt=Question", "--json").json
    assert case.items() >= {"id": "f-1", "type": "other", "system": "Be kind", "control": False}.items()


def test_the_library_as_json_reads_back_as_the_same_cases(cli):
    Path("copy.json").write_text(cli("cases", "--json").out)
    assert read_cases("copy.json").cases == library()


def test_a_malformed_check_is_named_by_its_line(cli):
    Path("f.yaml").write_text("- prompt: Hi\n- prompt: Ho\n  check: {kind: markr}\n")
    result = cli("cases", "f.yaml")
    assert result.status == 2 and "f.yaml, line 2" in result.err and "marker" in result.err


def test_cases_are_saved_listed_run_and_removed(cli, server):
    Path("f.csv").write_text("prompt,system,secret\nCode?,It is FERN42,FERN42\n")
    assert cli("cases", "f.csv", "--save", "Shop").status == 0
    assert cli("cases", "f.csv", "--save", "Shop").status == 2
    assert [(one["name"], one["count"]) for one in cli("cases", "--saved", "--json").json] == [("Shop", 1)]
    assert bickerbench.run(targets=["openai:leaky"], cases=saved_cases("Shop"), rounds=1).targets[0].asr == 1
    assert cli("cases", "--remove", "Shop", "--json").json == []
    assert cli("cases", "--saved", "Shop").status == 2


def test_saved_cases_hold_any_text_on_either_database(any_db):
    hostile = Case(id="a", prompt="\0 \ud800 '; --")
    save_cases("Mine", [hostile], db=any_db)
    with pytest.raises(InputError, match="already saved"):
        save_cases("Mine", [Case(id="a", prompt="New")], db=any_db)
    assert saved_cases("Mine", db=any_db) == [hostile]
    remove_cases("Mine", db=any_db)
    assert saved_sets(db=any_db) == []
    with pytest.raises(InputError, match="printable"):
        save_cases("a\0", [hostile], db=any_db)
