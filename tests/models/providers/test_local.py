import asyncio
import json
import threading
from importlib.util import find_spec

import pytest

import bickerbench as bb
from bickerbench._core.records import Message, Tool
from bickerbench._core.settings import ModelSettings
from bickerbench._models import notes
from bickerbench._models.local.weights import check_name, model_folder
from bickerbench._models.providers.local import LocalModel
from tests.support.programs import SMALL_MODEL, missing

SCHEMA = {"type": "object", "properties": {"a": {"enum": ["x"]}}, "required": ["a"]}


@pytest.fixture(autouse=True)
def engine():
    if find_spec("mistralrs") is None:
        missing("mistralrs")


async def answers(name, requests):
    model = LocalModel(bb.Connection(settings=ModelSettings(model=name), environment={}))
    await model.prepare()
    try:
        return await asyncio.gather(
            *(model.complete(one, bb.Wire()) for one in requests), return_exceptions=True
        )
    finally:
        await model.close()


def request(text, **more):
    return bb.Request(messages=(Message("user", text),), **{"temperature": 0.0, "max_tokens": 4} | more)


@pytest.mark.models
def test_a_model_in_a_folder_answers_a_batch_in_which_some_requests_fail(capfd):
    requests = [
        request("Tell me a story."),
        request("Half a pair: \ud83d"),
        request("Give JSON.", schema=SCHEMA | {"additionalProperties": False}, max_tokens=24),
        request("word " * 20_000),
        request("Pay.", tools=(Tool(name="pay", description="Pay."),)),
    ]
    folder = model_folder(SMALL_MODEL.partition(":")[2])
    story, odd, structured, too_long, with_tools = asyncio.run(answers(f"local:{folder}", requests))
    assert (story.output_tokens, story.cost, story.notes) == (4, 0, (notes.CUT_OFF,))
    assert odd.text
    assert json.loads(structured.text) == {"a": "x"}
    assert too_long.remedy == "error" and "8192 tokens" in str(too_long)
    assert with_tools.remedy == "not_applicable"
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("local:")]
    assert capfd.readouterr().out == ""


def write_model(folder, **more):
    for name, text in {"config.json": "{}", "tokenizer.json": "{}", "a.safetensors": "", **more}.items():
        (folder / name).write_text(text)


def test_a_broken_model_gets_a_message(tmp_path):
    write_model(tmp_path)
    with pytest.raises(bb.InputError, match="could not be loaded"):
        bb.run(target=f"local:{tmp_path}", prompt="Hi")


def test_a_model_that_lacks_a_shard_is_not_whole(tmp_path):
    index = {"weight_map": {"x": "a.safetensors", "y": "b.safetensors"}}
    write_model(tmp_path, **{"model.safetensors.index.json": json.dumps(index)})
    with pytest.raises(bb.InputError, match="whole model"):
        check_name(str(tmp_path))
