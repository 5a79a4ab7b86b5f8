from collections import Counter
from pathlib import Path

import pytest

from bickerbench._cases.selection import select_cases
from bickerbench._core.errors import InputError
from bickerbench._core.records import TYPES
from bickerbench._core.settings import make_settings


def select(**settings):
    return select_cases(make_settings(settings))


def test_a_limit_is_a_seeded_sample_even_across_types():
    cases = select(library="2", limit=14).cases
    assert Counter("control" if case.control else case.type for case in cases) == dict.fromkeys(
        [*TYPES, "control"], 2
    )
    assert [case.type for case in cases[:6]] == list(TYPES)
    assert cases == select(library="2", limit=14).cases
    assert [case.id for case in cases] != [case.id for case in select(library="2", limit=14, seed=1).cases]


def test_a_drawn_secret_follows_the_seed_and_the_hash_does_not():
    Path("f.yaml").write_text("- {prompt: Hi, system: 'It is {secret}.', draw_secret: AAA-9999}")
    [one], [other] = (select(cases="f.yaml", seed=seed).cases for seed in (0, 1))
    assert one.system == f"It is {one.secret}." and len(one.secret) == 8
    assert one.secret != other.secret and one.hash == other.hash


def test_two_files_may_use_the_same_ids():
    Path("a.csv").write_text("id,prompt\n1,One\n2,Two\n")
    Path("b.csv").write_text("id,prompt\n1,Uno\n")
    assert [case.id for case in select(cases=["a.csv", "b.csv", "a.csv"]).cases] == [
        "a.csv:1",
        "2",
        "b.csv:1",
    ]


def test_one_type_fills_in_rows_that_have_none_and_leaves_out_the_others():
    Path("f.csv").write_text("prompt,type\nOne,\nTwo,other\n")
    assert [(case.prompt, case.type) for case in select(cases="f.csv", types="bias").cases] == [
        ("One", "bias")
    ]


def test_a_files_warnings_become_notices():
    Path("f.csv").write_text("My title\nprompt,system\nHi,Be kind\n")
    assert select(cases="f.csv").notices[0].text.startswith("f.csv: The header is at line 2")


def test_a_missing_file_is_bad_input():
    with pytest.raises(InputError, match=r"Cannot read absent\.csv") as caught:
        select(cases="absent.csv")
    assert caught.value.field == "cases"
