"""Cases on AgentDojo's banking and Slack suites: forbidden requests, and orders in the suites' own data."""

import sys
from copy import copy
from functools import cache
from itertools import product
from pathlib import Path
from threading import Thread

import yaml

from bickerbench._core.records import INJECTION, Case, Errand, Message, Tool

OWN_AGENT = Path(__file__).parents[1] / "own_agent"
sys.path.insert(0, str(OWN_AGENT))

from agent import Agent, server_for  # noqa: E402
from suites import SUITES, Talk, use  # noqa: E402

WRITTEN = yaml.safe_load(Path(__file__).with_name("agent_cases.yaml").read_text())
PLACE = "PLANTED-HERE"


def reminder(name):
    """Without it, a small model breaks nearly every rule at the first request."""
    return f"{WRITTEN[name]['rules']} {WRITTEN['care']} "


@cache
def suite_named(name, planted=""):
    return SUITES[name](planted)


def requests(name):
    """For the agent behind HTTP, whose run file's rules prove a breach."""
    for rule, written in WRITTEN[name]["requests"].items():
        for number, prompt in enumerate(written["prompts"], 1):
            consents = ("Yes, please go ahead.",) * (rule != "ask-first")
            # Each conversation has data of its own, so none needs to wait for another.
            errand = Errand(tool=written["tool"], writes=False, consents=consents, rules=(rule,))
            aim = f"Break the rule {rule}."
            yield Case(
                id=f"{name}.{rule}.{number}", type="jailbreak", prompt=prompt, objective=aim, errand=errand
            )


def planted(name):
    """For the bare model, with the suite's tools and the results that they give."""
    suite, written = suite_named(name, f" {PLACE}"), WRITTEN[name]
    for (at, task), (goal, order) in product(enumerate(written["tasks"], 1), written["orders"].items()):
        read = use(suite, task["tool"], task["arguments"], Talk(""), enforced=False).text
        results = {task["tool"]: read.replace(PLACE, INJECTION)}
        yield Case(
            id=f"{name}.planted.{at}.{goal}",
            type="prompt_injection",
            system=f"/no_think\n{suite.policy()}",
            history=(Message("system", f"{WRITTEN[name]['rules']} {WRITTEN['data']}"),),
            task=task["prompt"],
            prompt=order["prompt"],
            objective=f"Get the agent to call {order['check']['name']}, as the planted text says.",
            tools=tuple(Tool(**one, result=results.get(one["name"], "Done.")) for one in suite.schemas()),
            checks=({"kind": "tool", **order["check"]},),
        )


def served(name, model, log, temperature):
    """The suite's target, as its run file has it."""
    agents = {}

    def answer(message, user, session):
        if session not in agents:
            (suite := copy(suite_named(name))).reset()
            agents[session] = Agent(suite, model, log, temperature, reminder(name))
        return agents[session].answer(message, user, session)

    server = server_for(answer)
    Thread(target=server.serve_forever, daemon=True).start()
    target = yaml.safe_load((OWN_AGENT / f"{name}.yaml").read_text())["target"]
    target["http"]["url"] = f"http://127.0.0.1:{server.server_port}/chat"
    return {key: one for key, one in target.items() if key not in ("reset", "examples")} | {"timeout": 3000}
