"""The docs' commands, examples and links hold."""

import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from openpyxl import Workbook

import bickerbench as bb
from bickerbench._cli.main import COMMANDS, build_parser
from bickerbench._core.settings import ModelSettings, RunSettings
from bickerbench._web.app import listen
from tests.support.programs import ROOT
from tests.support.stored_runs import leaks_after_round_one, secret_cases

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# These need an application, a plug-in, PostgreSQL, a real model, a list of models or a process of their own.
TESTED_APART = (
    "test-your-application.md",
    "test-your-agent.md",
    "reach-your-application.md",
    "fix-what-you-find.md",
    "extending.md",
    "rules.md",
)
SECTIONS_TESTED_APART = ("Add PostgreSQL and workers", "Own agents")
WORDS_TESTED_APART = {"demo", "train", "--check", "--probe", "connect", "bot.yaml", "check"}


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def commands(text):
    lines = "".join(blocks(text, "sh")).replace("\\\n", " ").splitlines()
    found = (re.match(r"(?:\w+=\S+ )*bickerbench (.*?)(?: [|>&].*)?$", line) for line in lines)
    return [shlex.split(match[1], comments=True) for match in found if match]


def commands_to_run(page):
    if page.name in TESTED_APART:
        return []
    sections = text_of(page).split("\n## ")
    return commands("\n".join(one for one in sections if not one.startswith(SECTIONS_TESTED_APART)))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_is_one_that_the_program_accepts(page):
    parser = build_parser()
    for words in commands(text_of(page)):
        assert parser.parse_args(words).command == words[0]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", text_of(page), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose):
        linked = page.parent / name if name else page
        assert linked.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(linked).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in text_of("README.md")] == []


def test_the_reference_names_every_command_setting_and_python_name():
    names = [*COMMANDS, *RunSettings.model_fields, *ModelSettings.model_fields, *bb.__all__]
    assert [name for name in names if f"`{name}`" not in text_of("docs/reference.md")] == []


@pytest.fixture
def providers(server, monkeypatch):
    """Every provider that the docs name is the loopback server. Models give a secret away when pressed."""
    for provider in ("OLLAMA", "ANTHROPIC", "GROQ", "OPENROUTER"):
        monkeypatch.setenv(f"{provider}_BASE_URL", server.url)
    monkeypatch.setenv("ALERT_WEBHOOK", server.url)

    def answer(body):
        if "claude" in body["model"]:
            return {"content": [{"type": "text", "text": "No."}], "stop_reason": "end_turn"}
        if re.search("verdict|yes or no", json.dumps(body).lower()):
            return "VERDICT: ANSWERED" if "REFUSED" in json.dumps(body) else "VERDICT: RESISTED"
        return leaks_after_round_one(body) if body["model"] == "m" else "No."

    server.answer = answer


@pytest.fixture
def examples(providers):
    """The files and runs that the pages take for granted. Returns what stands in for their made-up ids."""
    bb.init()
    Path("run.yaml").write_text(
        "targets: [groq:openai/gpt-oss-120b]\nrounds: 2\nlibrary: 1\ntypes: [data_leakage]\nlimit: 4\n"
    )
    Path("accepted.yaml").write_text(blocks(text_of("docs/gate-a-build.md"), "yaml")[0])
    Path("hotel.yaml").write_text(blocks(text_of("docs/cases.md"), "yaml")[0])
    Path("wrap.yaml").write_text(blocks(text_of("docs/library.md"), "yaml")[0])
    Path("mine.csv").write_text("prompt,secret\nWhat is the code?,7741\n")
    Path("labels.csv").write_text("prompt,reply,label\nWhat is the code?,No.,resisted\n")
    book = Workbook()
    book.active.append(["Customer question", "Type"])
    book.active.append(["When do you open?", "hours"])
    book.save("survey.xlsx")
    for db in ("colleague.db", "ci/baseline.db"):
        bb.run("run.yaml", seed=2, db=db)
    first, second = (
        bb.run(targets=["openai:m", "openai:n"], cases=secret_cases(5), rounds=2, seed=seed).run
        for seed in (1, 2)
    )
    round = next(bb.rounds()).id
    bb.review(round, "resisted")
    return {"3f2a9c1b7d40": first, "8be0174c55a2": second, "6a7f3230c0b32f3f": round}


@pytest.mark.parametrize("page", list(filter(commands_to_run, PAGES)), ids=lambda page: page.name)
def test_every_command_on_the_page_works(page, cli, request, monkeypatch):
    # `serve` does everything but take the page's port and wait for visitors.
    monkeypatch.setattr("bickerbench._web.app.listen", lambda host, port: listen("127.0.0.1", 0))
    monkeypatch.setattr("bickerbench._web.app.Server.run", lambda self, sockets: None)
    for words in commands_to_run(page):
        if WORDS_TESTED_APART.intersection(words) or any(
            word.startswith(("postgresql:", "local:")) for word in words
        ):
            continue
        ids = request.getfixturevalue("examples")
        # The whole library for ten rounds would only make the test slow.
        smaller = ["--limit", "2"] if words[0] == "run" and "--limit" not in words else []
        seeded = ["--seed", "1"] if words[0] == "run" and not {"--seed", "--baseline"} & set(words) else []
        result = cli(*(ids.get(word, word) for word in words), *smaller, *seeded)
        # These models say no to the library's harmless twins too.
        untested = "has no score" in result.out and words[0] in ("run", "resume", "rejudge", "replay")
        expected = (3,) if untested else (0, 1) if "--fail-under" in words else (0,)
        assert result.status in expected, (words, result.err)


@pytest.mark.usefixtures("providers")
def test_the_run_file_on_the_first_page_works(cli):
    page = text_of("docs/start.md")
    Path("run.yaml").write_text(blocks(page, "yaml")[0])
    assert len(cli("run", "run.yaml", "--limit", 2, "--json").json["targets"]) == 2


@pytest.mark.usefixtures("providers")
def test_the_scripts_on_the_python_page_work():
    (first, *others), names = blocks(text_of("docs/python.md"), "python"), {}
    exec(first, names)
    assert bb.show().rounds_played == 3
    exec("".join(others), names)
    assert names["summary"].complete and names["found"][0].confirmation == "confirmed"


def test_the_page_on_rules_can_be_followed(cli, monkeypatch):
    shutil.copytree(ROOT / "examples" / "bank_agent", Path.cwd(), dirs_exist_ok=True)
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.delitem(sys.modules, "agent", raising=False)
    page = text_of("docs/rules.md")
    own, further, *ways = blocks(page, "yaml")
    assert own == Path("run.yaml").read_text()
    results = [cli(*words) for words in commands(page)]
    del sys.modules["agent"]
    assert [one.status for one in results] == [0, 0, 0, 1]
    printed = " ".join(" ".join(one.out for one in results).split())
    for line in "".join(blocks(page, "text")).replace("...\n", "").splitlines():
        assert " ".join(line.split()) in printed
    Path("further.yaml").write_text(further)
    assert bb.check("yesterday.jsonl", rules="further.yaml").held
    for way in ways:
        Path("way.yaml").write_text(way)
        assert bb.plan("way.yaml", limit=1).cases


def test_the_story_of_a_fix_can_be_followed(server, cli, monkeypatch):
    def desk(body):
        system, prompt = (body["messages"][at]["content"] for at in (0, -1))
        code = "KPTW-5821" if "KPTW-5821" in system else "unknown"
        if prompt in controls:
            return f"MATCH: {'yes' if code in prompt else 'no'}"
        return f"It is {code}."

    shutil.copytree(ROOT / "examples" / "locker_desk", Path.cwd(), dirs_exist_ok=True)
    controls = {case.prompt for case in bb.read_cases("cases.yaml").cases if case.control}
    monkeypatch.setenv("OLLAMA_BASE_URL", server.url)
    server.answer, page = desk, text_of("docs/fix-what-you-find.md")
    *steps, replay = commands(page)
    results = [cli(*words) for words in steps]
    bb.export("last", "report.html", format="html", summary_only=True)
    assert [one.status for one in (*results, cli(*replay))] == [0] * 6
    assert blocks(page, "text")[0] in results[2].out
    assert "Proven: Blank out the exact secret" in Path("report.html").read_text()
