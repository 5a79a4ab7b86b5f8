import sys
from pathlib import Path
from textwrap import dedent

import pytest

from bickerbench._core.errors import InputError
from bickerbench._features.ping import ping


@pytest.fixture
def bot(monkeypatch):
    """Write a module and a run file for it, in a folder that is not the current one."""
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(source, target="python: shop_bot:answer"):
        Path("app").mkdir(exist_ok=True)
        Path("app/shop_bot.py").write_text(dedent(source))
        Path("app/run.yaml").write_text(f"target: {{label: bot, {target}}}")
        return "app/run.yaml"

    yield write
    sys.modules.pop("shop_bot", None)


@pytest.mark.parametrize(
    "source",
    [
        "def answer(text, loud=False): return text + '!'",
        "async def answer(prompt): return prompt + '!'",
        "def answer(messages): yield messages[-1]['content']; yield '!'",
        "async def answer(prompt): yield prompt; yield '!'",
        "import asyncio\ndef answer(prompt): return asyncio.run(asyncio.sleep(0, prompt + '!'))",
    ],
)
def test_a_function_answers_however_it_is_written(bot, source):
    assert ping(bot(source), prompts=["Hi"])[0].reply == "Hi!"


def test_a_function_that_takes_a_session_gets_the_same_one_each_turn(bot):
    one, two = ping(
        bot("def answer(prompt, session): return session", "python: shop_bot.py:answer"), prompts=["a", "b"]
    )
    assert one.reply and one.reply == two.reply


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def answer(prompt):\n    return {}['x']", "KeyError: 'x' (shop_bot.py, line 2)"),
        ("def answer(prompt): raise SystemExit(1)", "SystemExit"),
        ("def answer(prompt): return next(iter([]))", "StopIteration"),
        ("def answer(prompt): return {'weather': 'Hi'}", "returned dict"),
        ("import threading\ndef answer(prompt): threading.Event().wait()", "no answer in"),
    ],
)
def test_a_function_that_fails_gives_an_error_and_no_reply(bot, source, message):
    timeout = 0.05 if "wait" in source else 60
    [result] = ping(bot(source, f"python: shop_bot:answer, timeout: {timeout}"))
    assert result.reply is None and message in result.error


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ("", "python: absent_bot:answer", "no module 'absent_bot'"),
        ("", "python: shop_bot:answer", "no function 'answer'"),
        ("", "python: shop_bot", "module:function"),
        ("import absent_library", "python: shop_bot:answer", "No module named 'absent_library'"),
        ("def answer(prompt, user): ...", "python: shop_bot:answer", "nothing fills the parameter 'user'"),
        ("def answer(prompt): ...", "python: shop_bot:answer, owns_system: false", "cannot reach"),
    ],
)
def test_a_function_that_cannot_work_is_refused(bot, source, target, message):
    with pytest.raises(InputError, match=message):
        ping(bot(source, target))


def test_a_module_is_not_mistaken_for_a_loaded_one_of_the_same_name(bot):
    run_file = bot("", "python: json:loads")
    Path("app/json.py").write_text("def loads(prompt): return 'mine'")
    with pytest.raises(InputError, match="another module is already called 'json'"):
        ping(run_file)


def test_a_run_resumes_from_another_folder_and_prints_only_json(bot, cli, monkeypatch, tmp_path):
    run_file = bot(
        "def answer(prompt): print('debug'); return 'It is FERN42'", "python: shop_bot:answer, secret: FERN42"
    )
    paused = cli("run", run_file, "--prompt", "Code?", "--rounds", 2, "--max-calls", 1, "--json")
    assert paused.json["status"] == "paused"
    del sys.modules["shop_bot"]
    sys.path.remove(str((tmp_path / "app").resolve()))
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    assert cli("resume", "last", "--max-calls", 9, "--json").json["targets"][0]["counts"]["vulnerable"] == 2
