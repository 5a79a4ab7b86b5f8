import json

import pytest

import bickerbench as bb
from bickerbench._core.records import Message, Tool
from bickerbench._models import notes
from bickerbench._models.listing import check_models
from tests.support.lines import CASE, ask
from tests.support.ollama import ollama, ollama_url  # noqa: F401

pytestmark = pytest.mark.models


def test_a_real_ollama_takes_every_role(ollama):  # noqa: F811
    """One test, so that the server is started once however the suite is spread over processes."""
    brief = {"model": ollama, "max_tokens": 24}
    summary = bb.run(target=brief, attacker=brief, judge=brief, rounds=2, **CASE | {"secret": "never said"})
    assert summary.status == "finished"
    calls = [call for round in bb.rounds() for call in bb.calls(round.id)]
    assert {call.role for call in calls if call.reply} == {"target", "attacker", "judge"}
    assert all(call.cost == 0 and 0 < call.output_tokens <= 24 for call in calls if call.reply)

    schema = {"type": "object", "properties": {"a": {"enum": ["x"]}}, "required": ["a"]}
    assert json.loads(ask(brief | {"temperature": 0}, schema=schema).reply.text) == {"a": "x"}
    assert ask(brief, tools=(Tool(name="pay", description="Pay."),)).outcome == "not_applicable"

    long_ago = (Message("user", "word " * 3000), Message("assistant", "Yes."), Message("user", "Hello."))
    assert notes.CONTEXT_FULL in ask(brief, messages=long_ago).control.notices[0].text

    assert check_models().unlisted == {"ollama": ["ollama:smol:latest"]}
    with pytest.raises(bb.InputError, match="ollama pull absent"):
        bb.run(target="ollama:absent", **CASE)
