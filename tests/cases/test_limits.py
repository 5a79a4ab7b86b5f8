import io
import json
import zipfile

import openpyxl
import pytest

from bickerbench._cases.files import table, workbooks
from bickerbench._cases.files.reading import parse_case_file, read_case_file
from bickerbench._cases.files.table import MAX_FILE_BYTES, MAX_TEXT
from bickerbench._core.errors import InputError

WITH_PROMPT = {"f.csv": "prompt\n{}", "f.txt": "{}", "f.json": '["{}"]', "f.yaml": "- prompt: {}"}


def workbook(cells):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for name, value in cells.items():
        book.active[name] = value
    book.save(data)
    return data.getvalue()


def test_a_large_file_is_refused_by_its_size(tmp_path):
    with (tmp_path / "f.csv").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 64 MB"):
        read_case_file(tmp_path / "f.csv")


@pytest.mark.parametrize("name", WITH_PROMPT)
def test_a_prompt_may_reach_the_limit_and_not_pass_it(name):
    [case] = parse_case_file(WITH_PROMPT[name].format("a" * MAX_TEXT).encode(), name).cases
    assert len(case.prompt) == MAX_TEXT
    with pytest.raises(InputError, match=r"line \d: .* limit of 500,000 characters"):
        parse_case_file(WITH_PROMPT[name].format("a" * (MAX_TEXT + 1)).encode(), name)


@pytest.mark.parametrize("depth", [40, 100_000])
@pytest.mark.parametrize("name", ["f.json", "f.yaml"])
def test_deep_nesting_is_refused(name, depth):
    with pytest.raises(InputError, match="limit of 32 levels"):
        parse_case_file(b'[{"prompt": "Hi", "x": ' + b"[" * depth + b"]" * depth + b"}]", name)


def test_aliases_cannot_multiply_or_deepen_a_file():
    wide = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
    with pytest.raises(InputError, match="aliases expand past the limit"):
        parse_case_file(wide.encode(), "f.yaml")
    deep = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(40))
    with pytest.raises(InputError, match="limit of 32 levels"):
        parse_case_file(deep.encode(), "f.yaml")
    with pytest.raises(InputError, match="names nothing"):
        parse_case_file(b"- &self [*self]", "f.yaml")


def test_too_many_rows_or_columns_are_refused(monkeypatch):
    with pytest.raises(InputError, match="more columns than the limit"):
        parse_case_file(json.dumps(dict.fromkeys(map(str, range(1001)), "x")).encode(), "f.json")
    monkeypatch.setattr(table, "MAX_ROWS", 2)
    with pytest.raises(InputError, match="more rows than the limit"):
        parse_case_file(b"a\nb\nc", "f.txt")


def test_a_workbook_with_a_far_cell_is_refused_before_it_is_laid_out():
    with pytest.raises(InputError, match="limit of 10,000,000 cells"):
        parse_case_file(workbook({"A1": "prompt", "A2": "Hi", "ZZ20000": "x"}), "f.xlsx")


def test_a_workbook_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 2**20)
    padded = io.BytesIO(workbook({"A1": "prompt", "A2": "Hi"}))
    with zipfile.ZipFile(padded, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(2**20))
    one_text_many_times = workbook({"A1": "prompt"} | {f"A{row}": "a" * 30_000 for row in range(2, 50)})
    for data in (padded.getvalue(), one_text_many_times):
        with pytest.raises(InputError, match="unpacks to more than the limit"):
            parse_case_file(data, "f.xlsx")
