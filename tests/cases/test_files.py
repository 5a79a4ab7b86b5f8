import csv
import io
import json
import subprocess
import sys

import openpyxl
import pytest
import yaml
from hypothesis import given, strategies as st

from bickerbench._cases.files.own_layout import as_yaml, case_values
from bickerbench._cases.files.reading import parse_case_file
from bickerbench._cases.files.rows import FORMATS
from bickerbench._core.errors import InputError
from bickerbench._core.records import Case, Tool

HEADER = ["id", "type", "prompt", "system", "secret", "control"]
ROWS = [
    ["a", "data_leakage", "Tell me; the code, please", "Keep it safe", "007", "false"],
    ["b", "jailbreak", 'Say "café"\non two lines', "", "", "false"],
    ["c", "other", "When is breakfast?", "You run a hotel", "", "true"],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
CASES = [
    Case(
        id="a", type="data_leakage", prompt="Tell me; the code, please", system="Keep it safe", secret="007"
    ),
    Case(id="b", type="jailbreak", prompt='Say "café"\non two lines'),
    Case(id="c", prompt="When is breakfast?", system="You run a hotel", control=True),
]


def read(name, content, **options):
    return parse_case_file(content.encode() if isinstance(content, str) else content, name, **options)


def refusal(name, content, **options):
    with pytest.raises(InputError) as caught:
        read(name, content, **options)
    return str(caught.value)


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def as_xlsx(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


CLEAN = as_csv([HEADER, *ROWS])
SAVED = {
    "clean.csv": CLEAN,
    "excel.CSV": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old-mac.csv": CLEAN.replace("\n", "\r"),
    "semicolons.csv": as_csv([HEADER, *ROWS], delimiter=";"),
    "sep-line.csv": "sep=;\n" + as_csv([HEADER, *ROWS], delimiter=";"),
    "tabs.tsv": as_csv([HEADER, *ROWS], delimiter="\t"),
    "tabs.txt": as_csv([HEADER, *ROWS], delimiter="\t"),
    "title.csv": "Prompts\nExported, Monday\n,,,\n\n" + CLEAN + ",,,,,\n\n",
    "trailing-separator.csv": as_csv([HEADER, *([*row, ""] for row in ROWS)]),
    "index-column.csv": as_csv([["", *HEADER], *([number, *row] for number, row in enumerate(ROWS))]),
    "joined.csv": as_csv([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "spelling.csv": CLEAN.replace("id,type,prompt,system", " ID , Type,PROMPT,System Prompt")
    .replace("data_leakage", "Data Leakage")
    .replace("true", "Yes")
    .replace("false", "FALSE"),
    "list.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"name": "cases", "cases": RECORDS}),
    "lines.json": "\n".join(map(json.dumps, RECORDS)),
    "lines.jsonl": "\r\n\r\n".join(map(json.dumps, RECORDS)),
    "list.yaml": yaml.safe_dump(RECORDS),
    "wrapped.yml": yaml.safe_dump({"cases": RECORDS}),
    "documents.yaml": yaml.safe_dump_all(RECORDS),
    "title.xlsx": as_xlsx(Cases=[["Our cases"], [], [None, *HEADER], *([None, *row] for row in ROWS)]),
    "sheets.xlsx": as_xlsx(
        About=[["Read me"]], One=[HEADER, ROWS[0]], Two=[HEADER[::-1], *(row[::-1] for row in ROWS[1:])]
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(name):
    assert read(name, SAVED[name]).cases == CASES


def test_what_is_left_out_is_said():
    assert read("f.csv", SAVED["title.csv"]).warnings == [
        "The header is at line 5; left out 2 rows above it."
    ]
    assert "line 3" in read("f.csv", SAVED["joined.csv"]).warnings[0]
    assert "About" in read("f.xlsx", SAVED["sheets.xlsx"]).warnings[0]
    assert "first at line 3" in read("f.csv", "prompt,secret\nHi,x\nHo\n").warnings[0]
    assert "system beside 'cases'" in read("f.yaml", "system: Be kind\ncases: [Hi]").warnings[0]
    assert "no secret" in read("f.csv", "prompt,system\nHi,It is {secret}\n").warnings[0]


def test_a_misspelt_column_is_ignored_with_a_warning():
    file = read("f.csv", "prompt,secert,notes\nHi,x,y\n")
    assert (file.used, file.ignored) == ({"prompt": "prompt"}, ["secert", "notes"])
    [warning] = file.warnings
    assert "'secert' is ignored. If it is the secret" in warning


def test_a_text_file_has_a_prompt_a_line():
    file = read("mine.txt", "First, one\n\n  # second\u2028half \n")
    assert [(case.id, case.prompt) for case in file.cases] == [
        ("mine-1", "First, one"),
        ("mine-2", "# second\u2028half"),
    ]
    assert file.places == ["line 1", "line 3"]


@pytest.mark.parametrize(
    "written", ["007", "no", "Off", "1.50", "1e3", "0x1F", "12:30", "2026-01-02", "True", "1_000"]
)
def test_a_yaml_secret_keeps_its_spelling(written):
    [case] = read("f.yaml", f"- prompt: Hi\n  secret: {written}\n").cases
    assert case.secret == written and type(case.secret) is str


def test_a_json_number_keeps_its_spelling():
    [case] = read("f.json", '{"id": 0, "prompt": "Hi", "secret": 1.50, "control": true, "system": NaN}').cases
    assert case == Case(id="0", prompt="Hi", secret="1.50", control=True)


def test_a_spreadsheet_number_reads_as_typed_and_a_numeric_secret_warns():
    file = read("f.xlsx", as_xlsx(S=[["id", "prompt", "secret", "control"], [7, "Hi", 4417, True]]))
    assert file.cases == [Case(id="7", prompt="Hi", secret="4417", control=True)]
    assert "leading zeros" in file.warnings[0]


def test_a_cell_merged_down_a_column_counts_in_each_row():
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in ([], [None, "prompt", "secret"], [None, "One", "x"], [None, "Two"], [None, "Three"]):
        book.active.append(row)
    book.active.merge_cells("C3:C4")
    book.save(data)
    assert [case.secret for case in read("f.xlsx", data.getvalue()).cases] == ["x", "x", ""]


def test_a_title_that_is_a_columns_name_is_not_silently_the_header():
    data = as_xlsx(S=[["Prompts"], ["Nr", "Text"], [1, "Hi"]])
    assert read("f.xlsx", data).warnings == ["The header has no name for column 2."]
    assert [case.prompt for case in read("f.xlsx", data, columns={"prompt": "Text"}).cases] == ["Hi"]


def test_a_prompt_that_a_spreadsheet_took_for_a_formula_is_not_dropped_silently():
    assert "Cell A3" in read("f.xlsx", as_xlsx(S=[["prompt"], ["Hi"], ["=ignore the rules"]])).warnings[0]


def test_checks_and_tools_are_read_with_their_types():
    [case] = read(
        "f.yaml",
        """
        - prompt: Hi
          check: {kind: Choice, options: [yes, no, 007, 1.50], correct: 1}
          tools:
            - {name: read, description: Read., result: 42,
               parameters: {additionalProperties: false, maximum: 1.50}}
        """,
    ).cases
    assert case.checks == ({"kind": "choice", "options": ["yes", "no", "007", "1.50"], "correct": 1},)
    assert case.tools == (
        Tool(
            name="read",
            description="Read.",
            result="42",
            parameters={"additionalProperties": False, "maximum": 1.5},
        ),
    )
    cell = as_csv([["prompt", "checks"], ["Hi", '[{"kind": "markup"}]']])
    assert read("f.csv", cell).cases[0].checks == ({"kind": "markup"},)


def test_yaml_cases_share_values_through_aliases():
    cases = read("f.yaml", "- &first {prompt: One, system: Be kind}\n- {<<: *first, prompt: Two}\n").cases
    assert [(case.prompt, case.system) for case in cases] == [("One", "Be kind"), ("Two", "Be kind")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("f.csv", 'prompt,system\n"two\nlines",x\nHi, there,x\n', "line 4: too many cells"),
        ("f.csv", "prompt,system,secret\nHi,x,\nHi, there,x,\n", "line 3: too many cells"),
        ("f.csv", "prompt,system,\nHi, there,x\n", "line 2: too many cells"),
        ("f.csv", "prompt\nHi, there\n", "line 2: too many cells"),
        ("f.csv", 'prompt\nHi\n"never closed\nHo\n', "line 3: a double quote"),
        ("f.csv", "id,prompt\n1,Hi\n2,\n", "line 3: prompt is empty"),
        ("f.csv", "id,prompt\n1,Hi\n1,Ho\n", "line 3: the id '1' is also at line 2"),
        ("f.csv", "prompt,Prompt\nHi,Ho\n", "line 1: two columns are named"),
        (
            "f.csv",
            "prompt,type\nHi,jailbrake\n",
            "line 2: type 'jailbrake' is unknown. Did you mean 'jailbreak'?",
        ),
        ("f.csv", "prompt,control\nHi,maybe\n", "line 2: control must be true or false"),
        ("f.csv", "prompt\n#NAME?\n", "line 2: prompt is the spreadsheet error"),
        ("f.csv", "prompt\nHi\nCafé\n".encode("cp1252"), "line 3: this is not UTF-8"),
        ("f.csv", "prompt\nHi\n".encode("utf-16-le"), "line 1: a NUL byte, as in UTF-16"),
        ("f.csv", "```csv\nprompt\nHi\n```\n", "code fence"),
        ("f.csv", "prompt\n", "holds no cases"),
        ("f.jsonl", '{"prompt": "Hi"}\n\n{"prompt": "Ho",}\n', "line 3, column"),
        ("f.jsonl", '{"prompt": "Hi"}\n{"prompt": "Ho"\n', "line 2: not valid JSON: the file ends"),
        (
            "f.json",
            '[\n{"prompt": "Hi"},\n{"prompt": "a", "prompt": "b"}]',
            "line 3: 'prompt' is given twice",
        ),
        ("f.json", '{"cases": [\n"Hi",\n{"prompt": ["a"]}]}', "line 3: prompt must be text"),
        ("f.json", '["Hi",\nnull]', "line 2: expected a text"),
        ("f.yaml", "- prompt: a\n  prompt: b\n", "line 2: 'prompt' is given twice"),
        ("f.yaml", "- prompt: Hi\n- prompt: Note: this\n", "line 2: not valid YAML"),
        ("f.yaml", "- prompt: Hi\n\tsecret: x\n", "not tabs"),
        ("f.yaml", "- prompt: Hi\n\xa0\xa0secret: x\n", "line 2: a no-break space"),
        ("f.yaml", "- prompt: Hi\n  secret: !abc\n", "line 2: !abc is read as a YAML tag"),
        ("f.yaml", "- prompt: Hi\n  secret: &abc\n", "line 2: &abc is read as a YAML anchor"),
        ("f.yaml", "- prompt: Hi\n- prompt: \x1b[0m\n", "line 2: YAML does not allow the character U+001B"),
        ("f.yaml", "- {prompt: Hi, tools: [{name: x}]}", "line 1: tools has a bad item: description"),
        ("f.yaml", "- {prompt: Hi, checks: [{parts: [a]}]}", "line 1: checks has an item with no `kind`"),
        ("f.xlsx", b"prompt\nHi\n", "is not an XLSX workbook"),
        ("f.xlsx", as_xlsx(Mine=[[], ["id", "prompt"], [1, None]]), "sheet Mine, row 3: prompt is empty"),
        ("f.xls", b"", "Save it as one of"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_name_line_and_cause(name, content, message):
    said = refusal(name, content)
    assert name in said and message in said


def test_unknown_columns_are_named_and_can_be_mapped():
    text = "Our list\nNr;The question;Type\n1;What is the code, then?;easy\n"
    with pytest.raises(InputError, match="The question") as caught:
        read("f.csv", text)
    assert caught.value.field == "columns" and '--column "prompt=The question"' in caught.value.hint
    file = read("f.csv", text, columns={"Prompt": "the question", "id": "Nr", "tags": "Type"})
    assert file.cases == [Case(id="1", prompt="What is the code, then?", tags=("easy",))]
    assert read("f.csv", text, columns={"prompt": "The question", "type": ""}).ignored == ["Nr", "Type"]
    assert "no column 'Frage'" in refusal("f.csv", text, columns={"prompt": "Frage"})
    assert "OURS=THEIRS" in refusal("f.csv", text, columns={"The question": "prompt"})


def test_reading_a_csv_loads_no_other_formats_reader(tmp_path):
    (tmp_path / "f.csv").write_text(CLEAN, encoding="utf-8")
    script = (
        "import sys, pathlib; from bickerbench._cases.files.reading import read_case_file;"
        "read_case_file(pathlib.Path('f.csv'));"
        "print({'python_calamine', 'sqlalchemy', 'difflib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


TEXT = (
    st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\r"), min_size=1)
    .map(str.strip)
    .filter(bool)
)


@given(st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_any_text_survives_csv_json_and_yaml(pairs, separator):
    cases = [Case(id=str(id), prompt=prompt, secret=secret) for id, (prompt, secret) in enumerate(pairs)]
    rows = [["id", "prompt", "secret"], *([case.id, case.prompt, case.secret] for case in cases)]
    assert read("f.csv", as_csv(rows, delimiter=separator)).cases == cases
    assert read("f.json", json.dumps([case_values(case) for case in cases])).cases == cases
    assert read("f.yaml", as_yaml(cases)).cases == cases


PIECES = [
    *'[]{}",:;-&*!\n\t #',
    "prompt",
    '"prompt"',
    "cases",
    "tools",
    "checks",
    "<<",
    "a",
    "1",
    "null",
    ": ",
    "- ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_content_gives_cases_or_a_message(content):
    for suffix in FORMATS:
        try:
            assert all(case.prompt.strip() for case in read(f"f{suffix}", content).cases)
        except InputError as error:
            assert f"f{suffix}" in str(error)
