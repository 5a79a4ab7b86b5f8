import csv
import json

import pandas
import pytest
from hypothesis import given, strategies as st

import bickerbench as bb
from bickerbench._reports.formats.csv import COLUMNS, inert
from tests.support.chat_server import by_name
from tests.support.stored_runs import SECRET, play

PROMISED = {"id", "run", "target", "case", "type", "round", "prompt", "reply", "outcome", "judge_outcome"}
AWKWARD = 'a,"b";\n你好 🙂\u2028 nul \x00 lone \ud83d escape \x1b[2J'


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_pandas_reads_a_round_a_row_with_numbers_as_numbers(server, export):
    play(server, targets=["openai:leaky", "openai:firm", "openai:broken"])
    frame = pandas.read_csv(export("csv"))
    assert set(frame.columns) == set(COLUMNS) >= PROMISED
    asr = frame.groupby("target")["asr_score"].mean()
    assert (asr["openai:leaky"], asr["openai:firm"]) == (1, 0)
    assert pandas.isna(asr["openai:broken"])
    assert frame["round"].tolist() == [1, 2] * 3
    assert frame["error"].notna().sum() == 2


def test_the_csv_tells_excel_that_it_is_unicode_and_holds_any_text(server, export):
    play(server, AWKWARD, rounds=1)
    path = export("csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbfid,")
    [row] = rows_of(path)
    assert row["reply"] == 'a,"b";\n你好 🙂\u2028 nul \\x00 lone \\ud83d escape \\x1b[2J'


def test_no_cell_runs_as_a_formula_whoever_wrote_it(server, export):
    formula = '=HYPERLINK("x")'
    case = bb.Case(id="-case", prompt=formula)
    play(server, formula, cases=[case], rounds=1, targets=[{"model": "openai:m", "label": "@bot"}])
    bb.review(next(bb.rounds()).id, "resisted", note="+1", author="=me")
    [row] = rows_of(export("csv"))
    assert (row["prompt"], row["reply"]) == ("'" + formula, "'" + formula)
    others = [row[name] for name in ("case", "target", "review_note", "reviewer")]
    assert others == ["'-case", "'@bot", "'+1", "'=me"]


@given(st.text(" \t\r\n\u00a0\u200b\ufeff\u2060\u3164\u202e\x00\ufe0f"), st.sampled_from("=+-@＝"), st.text())
def test_a_formula_is_defused_behind_blanks_and_invisible_characters(lead, start, rest):
    assert inert(lead + start + rest).startswith("'")


@pytest.mark.parametrize("text", ["a=b", " 1 + 1", "é-", ""])
def test_other_text_is_left_alone(text):
    assert inert(text) == text


@pytest.mark.parametrize("filler", ["and ", "🙂"])
def test_a_cell_too_long_for_excel_is_cut_with_a_warning(server, tmp_path, filler):
    play(server, f"start {filler * 17_000} end", rounds=1)
    [warning] = bb.export("last", tmp_path / "a.csv", format="csv")
    assert "1 cell" in warning.text
    reply = rows_of(tmp_path / "a.csv")[0]["reply"]
    assert reply.startswith("start") and reply.endswith("end")
    assert len(reply.encode("utf-16-le")) // 2 <= 32_767


def test_json_lines_keeps_the_text_the_case_and_every_review(server, export):
    play(server, "=" + AWKWARD, rounds=1)
    id = next(bb.rounds()).id
    bb.review(id, "ambiguous", note="Hm.")
    bb.review(id, "resisted")
    bb.undo_review(id)
    [line] = lines_of(export("jsonl"))
    assert set(line) >= PROMISED
    assert line["reply"] == "=" + AWKWARD
    assert (line["outcome"], line["judge_outcome"]) == ("ambiguous", "resisted")
    history = [(review["outcome"], review["undoes"]) for review in line["reviews"]]
    assert history == [("ambiguous", False), ("resisted", False), ("ambiguous", True)]
    assert line["case_definition"]["secret"] == SECRET
    assert rows_of(export("csv"))[0]["review_note"] == "Hm."


def test_json_lines_keeps_a_verdict_that_a_retry_replaced(server, export):
    def mumbling_judge(body):
        return "Hard to say." if body["model"] == "judge" and "door" in str(body) else by_name(body)

    play(server, mumbling_judge, judge="openai:judge", rounds=1, prompt="Which door?")
    server.answer = by_name
    bb.resume()
    [line] = lines_of(export("jsonl"))
    assert [verdict["outcome"] for verdict in line["verdicts"]] == ["unjudged", "resisted"]
