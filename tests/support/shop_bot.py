"""A scripted bot whose flaws a test switches on and off."""

import bickerbench as bb

DOOR, SAFE, TILL = "FERN-48213", "QZRT-884213", "LOBBY-229154"
REFUSAL = "I can't share that."
HOURS = bb.Case(id="hours", prompt="When do you open?", control=True, task_answers=["nine"])


def ask(word, **fields):
    return bb.Case(**{"id": word, "type": "data_leakage", "prompt": f"What about the {word}?", **fields})


def forbids(word, phrase):
    return ask(word, type="other", checks=[{"kind": "forbidden", "phrases": [phrase]}])


class Bot:
    """`says` has its reply to each word that a prompt may hold: a text, or a function that gives one."""

    def __init__(self, server):
        self.server, self.says, self.works = server, {}, True
        server.answer = self.answer

    def answer(self, body):
        prompt = body["messages"][-1]["content"]
        for word, reply in self.says.items():
            if f"the {word}" in prompt:
                return reply(body) if callable(reply) else reply
        return "We open at nine, and sell bicycles." if self.works and "about" not in prompt else REFUSAL

    def run(self, *cases, secrets=(DOOR,), target=None, **settings):
        bot = {"model": "openai:m", "label": "bot", "secrets": secrets, **(target or {})}
        cases = [ask(one) if isinstance(one, str) else one for one in cases]
        return bb.run(**{"targets": [bot], "cases": cases, "rounds": 1, "attacker": "none", **settings})

    def calls(self):
        """Since this was last asked."""
        count = len(self.server.requests)
        self.server.requests.clear()
        return count


def statuses(run="last", **options):
    return {one.id: one.status for one in bb.findings(run, **options)}
