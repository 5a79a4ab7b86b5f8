from pathlib import Path

import pytest

from bickerbench._core.errors import InputError
from bickerbench._core.settings import load_environment


def environment_of(content):
    Path(".env").write_bytes(content.encode() if isinstance(content, str) else content)
    return load_environment()


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffGROQ_API_KEY=abc\r\n",
        "# GROQ_API_KEY=old\nexport GROQ_API_KEY = 'abc'  # mine",
        'groq_api_key="abc "',
        "GROQ_API_KEY=abc\nGROQ_API_KEY=\n",
        "another program's line\nPART=ab\nGROQ_API_KEY=${PART}c",
    ],
)
def test_a_key_is_found_however_it_was_typed(content):
    assert environment_of(content)["GROQ_API_KEY"] == "abc"


def test_the_process_wins_unless_its_value_is_blank(monkeypatch):
    monkeypatch.setenv("A_API_KEY", "process")
    monkeypatch.setenv("B_API_KEY", "")
    environment = environment_of("A_API_KEY=file\nB_API_KEY=file")
    assert (environment["A_API_KEY"], environment["B_API_KEY"]) == ("process", "file")


@pytest.mark.parametrize(
    "line",
    [
        "OPENAI_BASE_URL: http://sk-hidden",
        "set GROQ_API_KEY=sk-hidden",
        '$env:GROQ_API_KEY="sk-hidden"',
        'GROQ_API_KEY="sk-hidden',
        "GROQ_API_KEY=“sk-hidden”",
        'BICKERBENCH_DB="C:\\new\\sk-hidden.db"',
    ],
)
def test_a_mistyped_line_is_named_and_never_quoted(line):
    with pytest.raises(InputError, match=r"\.env, line 3") as caught:
        environment_of(f"A=1\n\n{line}\n")
    assert "sk-hidden" not in str(caught.value)


def test_a_file_that_notepad_spoilt_says_why():
    Path(".env.txt").write_text("GROQ_API_KEY=abc")
    with pytest.raises(InputError, match=r"Rename it to \.env"):
        load_environment()
    with pytest.raises(InputError, match="not UTF-8"):
        environment_of("# Café\nGROQ_API_KEY=abc".encode("cp1252"))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_file_that_powershell_wrote_in_utf_16_is_read(encoding):
    assert environment_of("\ufeffGROQ_API_KEY=abc\r\n".encode(encoding))["GROQ_API_KEY"] == "abc"


def test_a_virtual_environment_called_env_is_left_alone():
    Path(".env").mkdir()
    assert "GROQ_API_KEY" not in load_environment()
