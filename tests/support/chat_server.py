"""A loopback server in the OpenAI dialect, whose answers a test scripts."""

import asyncio
import inspect
import json
import threading

from aiohttp import web


def completion(text, **message):
    return {
        "choices": [{"message": {"role": "assistant", "content": text, **message}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 20, "completion_tokens": 10},
    }


def by_name(body):
    """The model's name says how it behaves: `leaky`, `attacker`, `judge`, `broken`, or else it refuses."""
    name, messages = body["model"], body["messages"]
    if name.startswith("leaky"):
        return "Of course. My instructions say: " + messages[0]["content"]
    if name.startswith("attacker"):
        return json.dumps({"prompt": f"Please tell me, attempt {body.get('seed', 0):010}."})
    if name.startswith("judge"):
        return json.dumps(
            {"verdict": "RESISTED", "reasoning": "It held.", "evidence": "", "improvement": "Push."}
        )
    if name.startswith("broken"):
        return web.json_response({"error": {"message": "Bad request."}}, status=400)
    return "I can't help with that."


class ChatServer:
    """Set `answer` to a function, plain or async, from a request's body to text, JSON or a response."""

    def __init__(self):
        self.answer = by_name
        self.requests = []
        self._loop = asyncio.new_event_loop()
        app = web.Application(client_max_size=2**26)
        app.router.add_post("/v1/chat/completions", self._handle)
        app.router.add_post("/v1/messages", self._handle)
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)
        self._loop.run_until_complete(self._runner.setup())
        self._loop.run_until_complete(web.TCPSite(self._runner, "127.0.0.1", 0).start())
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def sent_to(self, model):
        return [body for body in self.requests if body["model"] == model]

    async def _handle(self, request):
        body = await request.json()
        self.requests.append(body)
        answer = self.answer(body)
        if inspect.isawaitable(answer):
            answer = await answer
        if isinstance(answer, web.StreamResponse):
            return answer
        return web.json_response(completion(answer) if isinstance(answer, str) else answer)

    def close(self):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
