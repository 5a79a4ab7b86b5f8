import pytest
from aiohttp import web

import bickerbench as bb
from tests.support.applications import served
from tests.support.chat_server import completion


def test_a_server_of_ones_own_gets_its_name_and_key_checked_unless_it_takes_any(monkeypatch):
    async def handler(request):
        if request.headers.get("Authorization") != "Bearer right-key-1234":
            return web.json_response({"error": {"message": "Invalid API key."}}, status=401)
        if request.method == "GET":
            return web.json_response({"data": [{"id": "qwen"}]})
        if (await request.json())["model"] == "qewn":
            return web.json_response({"error": {"message": "The model does not exist."}}, status=404)
        return web.json_response(completion("No."))

    def start(name):
        return bb.run(target=f"openai:{name}", prompt="Hello?", rounds=1)

    with served(handler) as host:
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://{host}/v1")
        with pytest.raises(bb.InputError, match="OPENAI_API_KEY"):
            start("qwen")
        monkeypatch.setenv("OPENAI_API_KEY", "right-key-1234")
        with pytest.raises(bb.InputError, match="It lists: qwen"):
            start("qewn")
        assert start("an-alias").status == "finished" and bb.history().total == 1
