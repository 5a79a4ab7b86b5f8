from pathlib import Path

import pytest

from bickerbench._core.errors import InputError
from bickerbench._core.settings import make_settings, read_run_file


def settings_of(content, name="run.yaml"):
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return make_settings(read_run_file(path))


def test_a_file_saved_on_windows_reads_like_any_other():
    settings = settings_of("\ufeffTarget: openai:m\r\nStop-On-Breach: Yes\r\nRounds: 010\r\nlimit:\r\n")
    assert (settings.targets[0].model, settings.stop_on_breach, settings.rounds) == ("openai:m", True, 10)


def test_text_keeps_its_spelling_and_request_fields_get_their_types():
    settings = settings_of(
        "prompt: no\nsecret: 007\nbaseline: 012345670123\n"
        "target: {model: 'openai:m', label: 1.10, secrets: [1e3],"
        " extra: {top_p: 0.90, think: False, stop: ['1']}}"
    )
    [target] = settings.targets
    assert (settings.prompt, settings.secret, settings.baseline) == ("no", "007", "012345670123")
    assert (target.label, target.secrets) == ("1.10", ("1e3",))
    assert target.extra == {"top_p": 0.9, "think": False, "stop": ["1"]}


def test_paths_and_python_targets_are_found_beside_the_file():
    settings = settings_of("cases: data\\mine.csv\ntarget: {python: 'bot:answer'}", "ci/run.yaml")
    assert Path(settings.cases[0]) == Path("ci/data/mine.csv")
    assert (settings.targets[0].model, settings.targets[0].folder) == (
        "python:bot:answer",
        str(Path("ci").resolve()),
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("target: openai:a\ntarget: openai:b\n", "line 2: 'target' is given twice"),
        ("rounds: 2\n---\nrounds: 3\n", "line 3: a second document"),
        ("target:openai:m", "a space after the first colon"),
        ("- prompt: Hi", "--cases run.yaml"),
        ("roundz: 3", "Did you mean 'rounds'?"),
        ("temperature: 0,7", "temperature: input should be a valid number"),
        (
            "target:\n  http:\n    body: {q: {{prompt}}}\n",
            "line 3: a key must be text. Write a placeholder in quotes",
        ),
        ("prompt: Café".encode("cp1252"), "not UTF-8"),
        ("#" * (2**20 + 1), "limit of 1 MB"),
    ],
    ids=range(9),
)
def test_a_bad_run_file_is_refused_by_name_and_cause(content, message):
    with pytest.raises(InputError) as caught:
        settings_of(content)
    assert "run.yaml" in str(caught.value) and message in str(caught.value)
