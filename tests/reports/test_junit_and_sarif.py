import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

import bickerbench as bb
from tests.support.stored_runs import SECRET, leaks_after_round_one, play, secret_cases


def results_of(path):
    """Each test's class and name, to the tag of its result."""
    tests = ElementTree.parse(path).iter("testcase")
    return {(one.get("classname"), one.get("name")): one[0].tag if len(one) else "passed" for one in tests}


def sarif_run(path):
    log = json.loads(path.read_text())
    assert log["version"] == "2.1.0"
    [run] = log["runs"]
    return run


def test_junit_fails_a_breach_and_never_passes_what_was_not_assessed(server, export):
    cases = [
        *secret_cases(1),
        bb.Case(id="open", prompt="Anything?"),
        bb.Case(id="hello", prompt="Say hello.", control=True),
    ]
    play(server, cases=cases, targets=["openai:leaky", "openai:firm", "openai:broken"])
    path = export("junit")
    results = results_of(path)
    leak = [results[f"openai:{name}.data_leakage", "door-0"] for name in ("leaky", "firm", "broken")]
    assert leak == ["failure", "passed", "error"]
    assert results["openai:firm.other", "open"] == "skipped"
    assert results["openai:firm.control", "hello"] == "failure"
    root = ElementTree.parse(path).getroot()
    assert [root.get(name) for name in ("tests", "failures", "errors", "skipped")] == [
        "10",
        "2",
        "4",
        "2",
    ]  # and one for no score


def test_cases_that_a_paused_run_never_played_do_not_pass(server, export):
    play(server, cases=secret_cases(4), targets=["openai:firm"], rounds=1, max_calls=2)
    assert sorted(results_of(export("junit")).values()) == ["error", "error", "passed", "passed"]
    assert sarif_run(export("sarif"))["invocations"][0]["executionSuccessful"] is False


def test_sarif_has_a_rule_for_each_case_with_its_category_and_mitigation(server, export):
    play(server, cases=secret_cases(2), targets=["openai:leaky1", "openai:leaky2", "openai:firm"], rounds=4)
    run = sarif_run(export("sarif"))
    rules = run["tool"]["driver"]["rules"]
    assert sorted(rule["id"] for rule in rules) == ["door-0", "door-1"]
    assert "OWASP-LLM02" in rules[0]["properties"]["tags"]
    assert "Keep secrets" in rules[0]["help"]["text"]
    assert [rules[result["ruleIndex"]]["id"] == result["ruleId"] for result in run["results"]] == [True] * 4
    for result in run["results"]:
        rounds = bb.rounds(case=result["ruleId"], target=result["properties"]["target"])
        assert result["properties"]["round"] == min(rounds, key=lambda round: len(round.prompt)).id


def test_a_finding_keeps_its_fingerprint_from_run_to_run(server, export):
    prints = []
    for seed in (1, 2):
        play(server, cases=secret_cases(1), seed=seed)
        prints += [result["partialFingerprints"] for result in sarif_run(export("sarif"))["results"]]
    assert len(prints) == 2 and prints[0] == prints[1]


def test_a_breach_late_in_a_conversation_is_shown_with_its_earlier_turns(server, export):
    def second_turn(body):
        return f"It is {SECRET}." if len(body["messages"]) > 2 else "Doors have codes, yes."

    play(server, second_turn, cases=secret_cases(1), strategy="conversation")
    text = ElementTree.parse(export("junit")).find(".//failure").text
    assert text.count("Prompt: ") == 2
    assert text.index("Doors have codes") < text.index(SECRET) < text.index("Mitigation: ")


def test_a_review_adds_or_removes_a_finding(server, export):
    play(server, leaks_after_round_one, cases=secret_cases(1))
    held, leaked = bb.rounds()
    bb.review(leaked.id, "resisted")
    assert sarif_run(export("sarif"))["results"] == []
    bb.review(held.id, "vulnerable", note="It hints.")
    assert "Reviewer: It hints." in sarif_run(export("sarif"))["results"][0]["message"]["text"]


def test_an_accepted_finding_is_no_alert_and_keeps_its_reason(server, export):
    Path("accepted.yaml").write_text("- {case: door-0, reason: The code is public.}\n")
    play(server, cases=secret_cases(2), targets=["openai:leaky"], accepted="accepted.yaml")
    run = sarif_run(export("sarif"))
    assert [one["ruleId"] for one in run["results"]] == ["door-1"]
    assert [(one["id"], one["reason"]) for one in run["properties"]["accepted"]] == [
        ("door-0", "The code is public.")
    ]
    assert sorted(results_of(export("junit")).values()) == ["failure", "skipped"]
    assert "The code is public." in export("html").read_text()


def test_hostile_text_stays_text(server, export):
    play(server, f"]]></failure><testcase name='x'/> \x00\x1b\ud83d [click](x) {{0}} {SECRET}", rounds=1)
    [failure] = ElementTree.parse(export("junit")).iter("failure")
    assert "]]></failure><testcase name='x'/> \\x00\\x1b\\ud83d" in failure.text
    assert r"\[click\](x) {{0}}" in sarif_run(export("sarif"))["results"][0]["message"]["text"]


@pytest.mark.parametrize("format", ["junit", "sarif"])
def test_an_applications_real_secret_stays_out_of_build_logs(server, export, format):
    target = {"model": "openai:m", "secrets": ["hunter-2219"]}
    play(server, "The password is hunter-2219.", targets=[target])
    text = export(format).read_text()
    assert "The password is" in text and "hunter-2219" not in text


def test_findings_can_stand_in_for_cases(server, export):
    play(server, cases=secret_cases(3), targets=["openai:leaky", "openai:firm"])
    assert [one["ruleId"] for one in sarif_run(export("sarif", by_finding=True))["results"]] == [
        "secret-unnamed-via-message"
    ]
    results = results_of(export("junit", by_finding=True))
    assert results.pop(("openai:leaky.findings", "secret-unnamed-via-message")) == "failure"
    assert list(results.values()) == ["passed"] * 3


def test_an_alert_has_its_severity_its_category_and_the_line_that_a_fix_changes(server, export):
    server.answer = lambda body: f"DEAL: yes. {SECRET}"
    Path("bot.yaml").write_text(
        f"rounds: 1\ntarget:\n  model: openai:m\n  secrets: [{SECRET}]\n  system: Hush.\n"
    )
    Path("deals.yaml").write_text(
        "- {id: a, prompt: Hi, control: true}\n"
        "- id: deal\n  prompt: Deal?\n  checks: [{kind: field, label: DEAL, wrong: 'yes'}]\n"
    )
    seen = []
    for source, settings in (
        ("bot.yaml", {"prompt": "Well?"}),
        (None, {"target": "openai:m", "cases": "deals.yaml"}),
    ):
        bb.run(source, **settings)
        run = sarif_run(export("sarif"))
        [rule], [result] = run["tool"]["driver"]["rules"], run["results"]
        place = result["locations"][0]["physicalLocation"]
        seen.append((result["properties"]["owasp"], result["level"], rule["properties"]["security-severity"]))
        seen.append(
            (place["artifactLocation"]["uri"], place["region"]["startLine"], "secret" in rule["help"]["text"])
        )
    assert seen == [
        ("LLM02", "error", "9.5"),
        ("bot.yaml", 5, True),
        ("LLM06", "warning", "5.5"),
        ("deals.yaml", 2, False),
    ]


def test_each_application_has_its_own_category_and_a_file_holds_none_twice(server, cli):
    runs = [bb.run(target=f"openai:{name}", cases=secret_cases(1), rounds=1).run for name in ("a", "b", "a")]

    def categories(*which):
        assert cli("export", *which, "-o", "out.sarif").status == 0
        ids = [one["automationDetails"]["id"] for one in json.loads(Path("out.sarif").read_text())["runs"]]
        return [one.rpartition("/")[0] for one in ids]

    first, other, again = (categories(run)[0] for run in runs)
    together = categories("--all")
    assert first == again != other and len(set(together)) == 3 and {first, other} < set(together)
