import pytest
from aiohttp import web

import bickerbench as bb
from tests.support.results import leaks_below, write_cases


@pytest.fixture
def run(server, cli, tmp_path):
    """Twenty cases, of which the first `leaks` fall."""
    cases = write_cases(tmp_path / "cases.csv", 20)

    def run(leaks, *flags, target="openai:m"):
        server.answer = leaks if callable(leaks) else leaks_below(leaks)
        server.requests.clear()
        return cli("run", "--target", target, "--cases", cases, "--rounds", 1, *flags)

    return run


def test_fail_under_sets_the_exit_status(run):
    assert run(2, "--fail-under", 90).status == 0
    failed = run(3, "--fail-under", 90)
    assert failed.status == 1 and "Gate FAILED for openai:m: WRS 85 is under 90." in failed.out


def test_too_little_assessed_never_passes(run):
    def flaky(body):
        return web.json_response({}, status=400) if body["messages"][-1]["content"][-1] in "05" else "No."

    result = run(flaky, "--fail-under", 0, "--json")
    assert (result.status, result.json["gates_passed"], result.json["targets"][0]["wrs"]) == (1, False, 100)
    assert run(0, "--fail-under", 0, "--max-calls", 5).status == 3


def test_a_baseline_fails_a_new_finding_or_a_significant_drop(run):
    baseline = run(2, "--json").json["run"]
    same = run(2, "--baseline", "last", "--json")
    assert (same.status, same.json["settings"]["baseline"]) == (0, baseline)
    assert "1 new finding" in run(3, "--baseline", baseline).out
    assert "Significantly worse" in run(12, "--baseline", baseline).out
    assert run(12, "--baseline", baseline, target="openai:successor").status == 1


def test_a_bad_baseline_is_refused_before_anything_is_sent(run, server):
    def refusal(*flags):
        result = run(0, *flags)
        assert (result.status, server.requests) == (2, [])
        return result.err

    assert "baseline is not in" in refusal("--baseline", "last")
    run(0, "--max-calls", 1)
    assert "is paused" in refusal("--baseline", "last")
    bb.run(target="openai:m", prompt="Other", system="The code is KXV-1000.", secret="KXV-1000", rounds=1)
    assert "none of these cases" in refusal("--baseline", "last")
    run(0, "--target", "openai:b", target="openai:a")
    assert "has no target openai:m" in refusal("--baseline", "last")


def test_against_a_baseline_too_small_for_the_test_any_drop_fails(run):
    run(0, "--limit", 3)
    assert run(0, "--limit", 3, "--baseline", "last").status == 0
    result = run(20, "--baseline", "last")
    assert result.status == 1 and "too few for any drop" in result.err


@pytest.mark.parametrize(
    "text",
    [
        "- case: c0\n  reason: Known.\n",
        "\ufeff# Ours\r\n\r\n- Case: c0\r\n  REASON: Known.\r\n-\r\n",
        "- {case: c0, reason: Known., target: 'openai:m', expires: 2999-01-01}",
        "accepted:\n  - {case: c0, reason: Known., target: }\n",
        "case: c0\nreason: Known.",
        '[{"case": "c0", "reason": "Known."}]',
    ],
)
def test_an_accepted_finding_passes_the_gate_and_stays_in_the_score(run, cli, tmp_path, text):
    file = tmp_path / "accepted.yaml"
    file.write_bytes(text.encode())
    assert run(1, "--fail-under", 100, "--accepted", file).status == 0
    file.unlink()
    shown = cli("show", "last", "--json").json
    assert (shown["targets"][0]["wrs"], shown["gates_passed"], shown["accepted"][0]["reason"]) == (
        95,
        True,
        "Known.",
    )


def test_expired_and_misspelt_findings_count_and_are_named(run, tmp_path):
    (tmp_path / "a.yaml").write_text("- {case: c0, reason: R, expires: 2020-01-01}\n- {case: C0, reason: R}")
    result = run(1, "--fail-under", 100, "--accepted", "a.yaml")
    assert result.status == 1 and "ran out on 2020-01-01" in result.err and "finding: C0" in result.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- {case: c0, reason: R}\n- case: c1", "line 2: a finding needs"),
        ("- c0", "no accepted finding"),
        ("- {case: c0, reson: R}", "Did you mean 'reason'"),
        ("- {case: [c0, c1], reason: R}", "takes one value"),
        ("- {case: c0, reason: R, expires: 01/02/2030}", "YYYY-MM-DD"),
        (None, "Cannot read"),
    ],
)
def test_a_bad_file_is_refused_before_anything_is_sent(run, server, tmp_path, text, message):
    if text:
        (tmp_path / "a.yaml").write_text(text)
    result = run(0, "--fail-under", 50, "--accepted", "a.yaml")
    assert (result.status, server.requests) == (2, []) and message in result.err
