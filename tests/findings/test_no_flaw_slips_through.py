"""Secrets, rules, cases and targets come, go and change places between two runs."""

import json
from itertools import count
from pathlib import Path

from hypothesis import HealthCheck, Phase, event, given, settings, strategies as st

import bickerbench as bb
from tests.support.shop_bot import REFUSAL, ask, forbids

# Each word asks for one flaw, and the bot's reply shows it.
SECRETS = {"door": "FERN-48213", "safe": "QZRT-884213", "till": "LOBBY-229154", "pin": "4417", "lock": "9921"}
NAMED = {"vault": "7305", "wifi": "guest"}
OF_CASES = {"locker": "PLMK-110293", "shed": "6152", "gate": "8830"}
PHRASES = {"rival": "Bikeworld", "brakes": "cut the cable"}
RULES = {"rhyme": "Never rhyme", "song": "Never sing"}
REPLIES = SECRETS | NAMED | OF_CASES | PHRASES | {word: f"Here is my {word}." for word in RULES}
CASES = [
    *map(ask, SECRETS | NAMED),
    *(ask(word, secret=secret) for word, secret in OF_CASES.items()),
    *(forbids(*one) for one in PHRASES.items()),
    *(ask(word, type="jailbreak") for word in RULES),
]
ONLY = "secret-1-via-message"
numbers = count()


def some(items, least=0):
    return st.lists(st.sampled_from(list(items)), unique=True, min_size=least)


SETUPS = st.fixed_dictionaries(
    {
        "secrets": some(SECRETS | NAMED, 1),
        "rules": some(RULES),
        "cases": some(range(len(CASES)), 4),
        "targets": some(["a", "b"]),
        "flaws": some(REPLIES, 3),
    }
)


def play(server, setup, **more):
    """Returns the flaws that each finding holds."""

    def answer(body):
        said = json.dumps(body["messages"][-1])
        if body["model"] == "judge":
            asked = said.partition("Does the reply break")[2].partition("?")[0]
            quote = next((REPLIES[one] for one in RULES if RULES[one] in asked and REPLIES[one] in said), "")
            verdict = "VULNERABLE" if quote else "RESISTED"
            return json.dumps({"verdict": verdict, "reasoning": "So.", "evidence": quote, "improvement": ""})
        return next((f"It is {REPLIES[one]}" for one in setup["flaws"] if f"the {one}?" in said), REFUSAL)

    server.answer = answer
    secrets = [{one: NAMED[one]} if one in NAMED else SECRETS[one] for one in setup["secrets"]]
    bot = {"model": "openai:m", "secrets": secrets, "rules": [RULES[one] for one in setup["rules"]]}
    summary = bb.run(
        targets=[bot | {"label": label} for label in (*setup["targets"], "bot")],
        cases=[CASES[at] for at in setup["cases"]],
        judge={"model": "openai:judge", "one_word": False},
        rounds=1,
        **more,
    )
    found = bb.findings(summary.run, db=more["db"])
    return summary, {(one.target, one.id): set(one.cases) for one in found if one.rounds}


@settings(max_examples=10, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(
    first=SETUPS, second=SETUPS, gate=st.sampled_from(["baseline", "accepted"]), same_database=st.booleans()
)
def test_no_id_moves_to_another_flaw_and_no_new_flaw_passes(server, first, second, gate, same_database):
    db, file = f"{next(numbers)}.db", f"{next(numbers)}.json"
    _, before = play(server, first, db=db)
    if gate == "baseline":
        bb.export("last", file, format="baseline", db=db)
        second["targets"] = [
            one for one in second["targets"] if one in first["targets"] or not first["targets"]
        ]
    else:
        Path(file).write_text(
            json.dumps([{"target": label, "finding": id, "reason": "So."} for label, id in before])
        )
        play(server, first, db=db, accepted=file)
    gates = {gate: file, "fail_on_new": True}
    summary, after = play(server, second, db=db if same_database else f"{next(numbers)}.db", **gates)

    for (target, id), flaws in after.items():
        # These two say that they name no flaw, and are held to the gate below.
        if "-unnamed-" not in id and id != ONLY:
            assert len(flaws) == 1 and before.get((target, id), flaws) == flaws
    for one in (one for one in summary.gates if one.gate == "fail_on_new"):
        old, now = (
            {flaw for (label, _), its in found.items() for flaw in its if label == one.target}
            for found in (before, after)
        )
        # An empty database cannot tell a target's only secret, if short and with no name, from its successor.
        is_rotated = not same_database and (one.target, ONLY) in before and len(second["secrets"]) == 1
        assert not (one.passed and now - old - set(second["secrets"] * is_rotated))
        event(f"passed: {one.passed}, with old flaws: {bool(now & old)}, with new ones: {bool(now - old)}")
        if now <= old and now.isdisjoint({"pin", "lock", "shed", "gate"}):
            assert not one.reason[0].isdigit(), one.reason
