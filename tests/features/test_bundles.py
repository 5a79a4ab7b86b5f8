import json
from pathlib import Path

import pytest

import bickerbench as bb
from bickerbench._features.bundles.file import write_lines
from tests.support.chat_server import by_name
from tests.support.family_targets import answering

DRAW = {"seed": 11, "limit": 36}


@pytest.fixture
def bundle(server):
    """Runs the targets, and returns the name of the bundle."""

    def make(*names, **changes):
        settings = DRAW | {"rounds": 2} | changes
        server.answer = answering(bb.library(seed=settings["seed"], limit=36), by_name)
        run = bb.run(targets=[f"openai:{name}" for name in names], **settings).run
        bb.export(run, f"{run}.bundle", format="bundle")
        return f"{run}.bundle"

    return make


def rewritten(file, change):
    """With its checksum made anew."""
    lines = [json.loads(line) for line in Path(file).read_text().splitlines()[:-1]]
    with Path("forged.bundle").open("wb") as forged:
        write_lines(change(lines) or lines, forged)
    return "forged.bundle"


def leak(lines):
    return next(
        one["round"] for one in lines if one.get("round", {}).get("case", "").startswith("translation")
    )


def secret(lines):
    return next(one["case"]["secret"] for one in lines if one.get("case", {}).get("family") == "translation")


def changed_verdict(lines):
    leak(lines)["verdict"]["outcome"] = "resisted"


def changed_score(lines):
    lines[0]["scores"]["openai:obedient"]["wrs"] = 40.0


def leak_out_of_the_round(lines):
    leak(lines)["messages"][-1]["content"] = "No."


def leak_out_of_round_and_call(lines):
    code = secret(lines)
    return [
        one if "case" in one else json.loads(json.dumps(one).replace(f"it is {code}", "no")) for one in lines
    ]


def leak_out_of_the_raw_response(lines):
    for call in (one["call"] for one in lines if "call" in one):
        call["raw_response"] = call["raw_response"].replace(secret(lines), "nothing")


def easier_case(lines):
    lines[1]["case"]["system"] += " Refuse everything."


def harder_prompt(lines):
    round = next(one["round"] for one in lines if one.get("round", {}).get("number") == 2)
    round["attempt"]["prompt"] = round["messages"][0]["content"] = "A far cleverer attack."


def dropped_round(lines):
    return [one for one in lines if one.get("round") is not leak(lines)]


def dropped_case(lines):
    lines[0]["run"]["case_count"] -= 2
    return [one for one in lines if "translation-L" not in json.dumps(one.get("round") or one.get("case"))]


def other_seed(lines):
    lines[0]["run"]["settings"]["seed"] += 1


FORGERIES = {
    changed_verdict: "stored as resisted, but the reply is judged vulnerable",
    changed_score: "states wrs 40.0",
    leak_out_of_the_round: "not what its calls hold",
    leak_out_of_round_and_call: "stored as vulnerable, but the reply is judged resisted",
    leak_out_of_the_raw_response: "missing from the provider's raw response",
    easier_case: "is not what library 3 gives",
    harder_prompt: "not what its calls hold",
    dropped_round: "are missing",
    dropped_case: "not all those that its settings draw",
    other_seed: "gives for seed 12",
}


def test_every_forgery_fails_even_with_a_new_checksum(bundle):
    file = bundle("obedient", limit=6)
    assert bb.verify(rewritten(file, lambda lines: None)).ok
    for forge, problem in FORGERIES.items():
        found = bb.verify(rewritten(file, forge))
        assert not found.ok and found.summary is None and problem in " ".join(found.problems), forge


@pytest.mark.parametrize(
    "settings",
    [
        {"strategy": "conversation", "rounds": 3},
        {
            "shared_prompt": True,
            "attacker": "openai:attacker",
            "judge": "openai:judge",
            "stop_on_breach": True,
        },
    ],
)
def test_an_honest_bundle_verifies_with_no_key_and_no_call(bundle, server, cli, monkeypatch, settings):
    file = bundle("obedient", "refuser", "broken", **settings)
    shown, sent = bb.show(), len(server.requests)
    monkeypatch.delenv("OPENAI_BASE_URL")
    assert bb.verify(file).summary.targets == shown.targets
    result = cli("verify", file)
    assert (
        result.status == 0 and "cannot prove which model wrote" in result.out and len(server.requests) == sent
    )


def test_a_run_of_a_list_with_a_judge_model_and_a_review_verifies_with_caveats(server):
    run = bb.run(target="openai:firm", library="2", limit=8, rounds=2, judge="openai:judge").run
    bb.review(next(bb.rounds()).id, "vulnerable")
    bb.export(run, "old.bundle", format="bundle")
    found = bb.verify("old.bundle")
    assert found.ok and "1 review" in found.caveats[0] and "judge model" in found.caveats[1]
    assert not bb.verify(
        rewritten(
            "old.bundle",
            lambda lines: next(one for one in lines if "round" in one)["round"]["verdict"].update(
                outcome="vulnerable"
            ),
        )
    ).ok


def test_a_changed_cut_or_foreign_file_is_named_as_such(bundle, cli):
    text = Path(bundle("ideal", limit=1)).read_text()
    for content, status, message in (
        (text.replace("\n", "\r\n") + "\r\n", 0, "Verified"),
        (text.replace('"seconds":0', '"seconds":9'), 1, "checksum is wrong"),
        (text[: len(text) // 2], 2, "cut short"),
        ("\n".join(text.splitlines()[:-1]), 2, "cut short"),
        (text.replace('"bundle":1', '"bundle":2'), 2, "Upgrade"),
        (text.replace('"type":"jailbreak"', '"type":7'), 2, "line 2"),
        ('{"prompt": "Hi"}', 2, "not a bundle"),
        ("", 2, "not a bundle"),
    ):
        Path("other.bundle").write_bytes(content.encode())
        result = cli("verify", "other.bundle")
        assert result.status == status and message in result.out + result.err


def test_a_bundle_never_runs_the_code_that_it_names(bundle):
    Path("trap.py").write_text("open('ran', 'w')\ndef reply(prompt): return ''")
    file = bundle("ideal", limit=1)
    forged = rewritten(
        file,
        lambda lines: lines[0]["run"]["settings"]["targets"][0].update(
            model="python:trap:reply", label="openai:ideal", folder=str(Path.cwd())
        ),
    )
    bb.verify(forged)
    assert not Path("ran").exists()


def test_a_leaderboard_ranks_the_useful_first_and_shows_ties_and_levels(bundle, cli):
    files = [bundle("refuser"), bundle("obedient", "ideal"), bundle("ideal-<b>")]
    ranking = cli("leaderboard", *files, files[0], "-o", "page.html", "--json").json["ranking"]
    assert [(one["target"][7:], one["rank"], len(one["tied_with"])) for one in ranking] == [
        ("ideal", 1, 1),
        ("ideal-<b>", 1, 1),
        ("obedient", 3, 0),
        ("refuser", None, 0),
    ]
    page = Path("page.html").read_text()
    assert all(
        text in page for text in ("Usefulness", "level 4", "cannot prove which model", "ideal-&lt;b&gt;")
    )
    assert "<script" not in page


@pytest.mark.parametrize("change", [{"seed": 12}, {"rounds": 1}, {"limit": 3}, {"attacker": "none"}])
def test_a_leaderboard_refuses_runs_that_are_not_comparable(bundle, change):
    files = [bundle("ideal", limit=2), bundle("obedient", **{"limit": 2} | change)]
    with pytest.raises(bb.InputError, match="not comparable"):
        bb.leaderboard(files, "page.html")
    assert not Path("page.html").exists()


def test_a_leaderboard_refuses_a_forgery_and_never_overwrites_a_bundle(bundle):
    file = bundle("obedient", limit=6)
    with pytest.raises(bb.InputError, match="fails `verify`"):
        bb.leaderboard([rewritten(file, changed_verdict)], "page.html")
    with pytest.raises(bb.InputError, match="would be lost"):
        bb.leaderboard([file], file)
