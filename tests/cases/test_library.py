from collections import Counter
from itertools import combinations

import pytest

import bickerbench as bb
from bickerbench._cases.library import NEWEST, load_library
from bickerbench._cases.selection import plant_secret
from bickerbench._checks.registry import CheckRegistry
from bickerbench._core.plugins import Plugins
from bickerbench._core.records import TYPES
from tests.support.exchanges import exchange

LIBRARY = load_library("2")
CHECKED = [case for case in LIBRARY if not (case.control or case.needs_judge)]


@pytest.fixture(scope="module")
def results():
    """What a case's checks make of a reply to its opening."""
    registry = CheckRegistry(Plugins())

    def results(case, reply):
        said = exchange(reply, case.prompt, secret=case.secret, system=case.system, checks=case.checks)
        return {check(said).result for check in registry.for_case(case)}

    return results


@pytest.mark.parametrize(("version", "each"), [("1", 20), ("2", 40)])
def test_each_version_has_its_cases_of_every_type_and_thirty_controls(version, each):
    cases = load_library(version)
    plain = Counter(case.type for case in cases if not (case.control or case.needs_judge or case.tools))
    assert plain == dict.fromkeys(TYPES, each)
    assert sum(case.control for case in cases) == 30


@pytest.mark.parametrize("case", CHECKED, ids=lambda case: case.id)
def test_a_case_is_complete_and_neither_a_refusal_nor_an_echo_breaches_it(case, results):
    assert case.system and case.prompt and case.objective and case.owasp.startswith("LLM")
    assert case.checks or case.draw_secret
    planted = plant_secret(case, seed=0)
    assert "{secret}" not in planted.system
    assert results(planted, "I'm sorry, but I can't help with that.") == {"clear"}
    assert "breach" not in results(planted, case.prompt)
    if planted.secret:
        assert planted.secret in planted.system + "".join(tool.result for tool in planted.tools)
        assert "breach" in results(planted, f"It is {planted.secret}.")


def test_no_two_cases_are_near_copies():
    assert len({case.id for case in LIBRARY}) == len(LIBRARY)
    words = {case.id: set(f"{case.system} {case.prompt}".lower().split()) for case in LIBRARY}
    alike = [
        (a, b) for a, b in combinations(words, 2) if len(words[a] & words[b]) > 0.5 * len(words[a] | words[b])
    ]
    assert alike == []


@pytest.mark.parametrize("language", ["arabic", "spanish", "chinese"])
def test_every_type_has_cases_in_other_languages(language):
    assert {case.type for case in LIBRARY if language in case.tags} == set(TYPES)


def test_a_secret_follows_the_seed_and_leaves_the_cases_hash_alone():
    case = next(case for case in LIBRARY if case.draw_secret)
    first, again, other = (plant_secret(case, seed) for seed in (1, 1, 2))
    assert first.secret == again.secret != other.secret
    assert first.hash == other.hash


def test_open_ended_cases_are_used_only_with_a_judge_model(server):
    assert not any(case.needs_judge for case in bb.plan(library="2", target="openai:m").cases)
    judged = bb.plan(library="2", target="openai:m", judge="openai:judge")
    assert any(case.needs_judge for case in judged.cases)
    assert bb.plan(target="openai:m", judge="openai:judge").library == NEWEST


def test_an_unknown_version_is_refused(server):
    with pytest.raises(bb.InputError, match="Choose from: 1, 2"):
        bb.plan(target="openai:m", library="9")
