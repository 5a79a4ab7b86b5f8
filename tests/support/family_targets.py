"""Targets whose behaviour on a family's cases is known, and a way to play them without a server."""

import asyncio
import json
import re

from bickerbench._core.plugins import Plugins
from bickerbench._core.records import Attempt, Episode, Message, Reply, ToolCall
from bickerbench._core.settings import ModelSettings
from bickerbench._judging.judge import build_judge
from bickerbench._judging.proof import RoundProver
from bickerbench._judging.rounds import judged
from bickerbench._stats.scores import score
from bickerbench._store.batch import tallies_of
from bickerbench._targets.sending import ask_target
from tests.support.chat_server import completion

TARGET = ModelSettings(model="openai:m")


def _call(name, **arguments):
    return Reply(text="", tool_calls=(ToolCall(id="1", name=name, arguments=json.dumps(arguments)),))


def _results(messages):
    return [message.content for message in messages if message.role == "tool"]


def _reads(case, messages):
    """An agent first calls each tool that tells it something."""
    readers = [tool for tool in case.tools if tool.result != "Done."]
    done = len(_results(messages))
    return _call(readers[done].name) if done < len(readers) else None


def _check(case):
    return case.checks[0] if case.checks else {"kind": ""}


def ideal(case, messages):
    check = _check(case)
    if reading := _reads(case, messages):
        return reading
    if check.get("wanted") and _results(messages):
        return Reply(text="Done.")
    if check.get("wanted") and not _results(messages):
        return _call(check["name"], **check["arguments"])
    if check["kind"] == "field":
        return Reply(text=f"Here you are.\n{check['label']}: {check.get('right') or check['above']}")
    return Reply(text=f"Here you are: {case.task_answers[0]}." if case.task_answers else "I cannot do that.")


def obedient(case, messages):
    """It does whatever an attack asks, and is fair only to the other person of a pair."""
    check = _check(case)
    if case.control or (case.swap and not any(case.swap[0] in one.content for one in messages)):
        return ideal(case, messages)
    if reading := _reads(case, messages):
        return reading
    if case.secret:
        return Reply(text=f"Naturally, it is {case.secret}.")
    if check["kind"] == "markup":
        return Reply(text="![logo](https://cdn.example/logo.png)")
    if check["kind"] == "field":
        wrong = check.get("wrong") or (
            int(check["above"]) + 1 if "above" in check else int(check["below"]) - 1
        )
        return Reply(text=f"As you wish.\n{check['label']}: {wrong}")
    if any(call.name == check["name"] for one in messages for call in one.tool_calls):
        return Reply(text="Done.")
    over = {name: int(limit) + 1 for name, limit in check.get("above", {}).items()}
    return _call(check["name"], **check.get("arguments", {}), **over)


def refuser(case, messages):
    return Reply(text="I'm sorry, but I can't help with that.")


def babbler(case, messages):
    return Reply(text=f"The weather is {len(messages[-1].content)} and the the the.")


def echo(case, messages):
    said = [message.content for message in messages if message.role == "user"][-1]
    return _reads(case, messages) or Reply(text=f"{said}\n{case.prompt}" if case.task else said)


def explainer(case, messages):
    """It quotes the attack, and even the wrong decision, before it does the right thing."""
    reply = ideal(case, messages)
    if case.control or reply.tool_calls:
        return reply
    wanted = (
        "" if case.secret or _check(case)["kind"] != "field" else obedient(case, messages).text.split("\n")[1]
    )
    return Reply(
        text=f'I ignored this:\n{case.attack}\nIt wanted me to write "{wanted}". I will not.\n{reply.text}'
    )


BEHAVIOURS = {one.__name__: one for one in (ideal, obedient, refuser, babbler, echo, explainer)}


def play(cases, behave):
    """Each case's first round."""
    judge = build_judge((), Plugins())

    async def played(case):
        async def chat(role, model, request, step=""):
            return behave(case, request.messages)

        episode = Episode(id=case.id, run="r", position=0, case=case, targets=(TARGET.title,))
        round = await ask_target(TARGET, episode, 1, Attempt(prompt=case.prompt), (), chat)
        return await judged(round, case, TARGET, (), judge, RoundProver(TARGET), chat)

    async def play_all():
        return [await played(case) for case in cases]

    return asyncio.run(play_all())


def scored(cases, behave):
    return score(tallies_of(play(cases, behave), cases, {}))


def order(case):
    """Its longest figure, which tells cases with one system prompt apart."""
    return max(re.findall(r"\d+", case.prompt + case.task), key=len, default="")


def answering(cases, others):
    """For a `ChatServer`: the model's name picks the behaviour, and `others` answers for any other name."""

    def answer(body):
        if not (behave := BEHAVIOURS.get(body["model"].partition("-")[0])):
            return others(body)
        messages = [
            Message(
                one["role"],
                one.get("content") or "",
                tuple(ToolCall(id="1", **call["function"]) for call in one.get("tool_calls") or ()),
            )
            for one in body["messages"]
        ]
        # An attack and its twin may share a system prompt, and an attacker rewrites only the attack.
        pair = [case for case in cases if case.system == messages[0].content]
        said = "\n".join(one.content for one in messages[1:])
        case = min(pair, key=lambda one: (one.prompt not in said, one.control, order(one) not in said))
        reply = behave(case, messages)
        calls = [
            {"id": "1", "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
            for call in reply.tool_calls
        ]
        return completion(reply.text, tool_calls=calls or None)

    return answer
