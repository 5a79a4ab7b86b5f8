"""Models that run inside this process, through mistralrs."""

import asyncio
import json
import os
import re
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from math import exp
from queue import SimpleQueue
from typing import Any

from bickerbench._core.errors import InputError
from bickerbench._core.protocols import Connection, Model, ProviderFault, Wire
from bickerbench._core.records import Notice, Reply, Request
from bickerbench._models import notes
from bickerbench._models.faults import Adapted, NoText
from bickerbench._models.local.quantising import is_large, quantised
from bickerbench._models.local.weights import check_name, folder_at_hand, model_folder
from bickerbench._models.provider import Provider
from bickerbench._models.remote.quirks import Quirks
from bickerbench._models.remote.shapes import LIKELIEST_WORDS
from bickerbench._models.replies import finish

BATCH = 16


class _EngineError(Exception):
    pass


@dataclass
class _Generation:
    request: dict[str, Any]
    done: "Future[Reply]" = field(default_factory=Future)
    stream: Any = None
    text: str = ""
    odds: dict[str, float] = field(default_factory=dict)


class LocalModel(Model):
    """One thread owns the runner, which refuses a second. It batches the streams that are open."""

    destination = "this computer"

    def __init__(self, connection: Connection) -> None:
        self._settings = connection.settings
        self._name = connection.settings.name
        self._quirks = Quirks()
        self._inbox: SimpleQueue[_Generation | None] = SimpleQueue()
        self._loaded: Future[None] = Future()
        self._thread = threading.Thread(target=self._serve, name=f"local:{self._name}", daemon=True)
        if find_spec("mistralrs") is None:
            raise InputError("local: models have no build for this platform. Use ollama:MODEL instead.")
        check_name(self._name)

    async def prepare(self) -> Sequence[Notice]:
        if self._thread.ident is None:
            self._thread.start()
        await asyncio.wrap_future(self._loaded)
        return ()

    async def complete(self, request: Request, wire: Wire) -> Reply:
        if request.tools:
            raise ProviderFault("not_applicable", "local: models have no tool support. Try ollama:.")
        sent, changes = self._quirks.apply(request)
        body = _body(sent) | self._settings.extra
        wire.request = json.dumps(body)
        self._inbox.put(generation := _Generation(body))
        try:
            reply = await asyncio.wrap_future(generation.done)
        except _EngineError as error:
            raise self._fault(str(error), sent) from None
        wire.response = json.dumps({"content": reply.text})
        try:
            return finish(replace(reply, notes=changes + reply.notes), sent, self._settings)
        except NoText as fault:
            # Greedy decoding would only give the same nothing again.
            raise fault if sent.temperature else NoText("error", str(fault), fault.reply) from None

    def _fault(self, message: str, sent: Request) -> ProviderFault:
        if too_long := re.search(r"sequence length is greater than (\d+)", message):
            return ProviderFault("error", f"The prompt is longer than the context of {too_long[1]} tokens.")
        if "unexpected keyword" in message:
            return ProviderFault("settings", f"{message}. Check its `extra`.")
        if "chat template" in message and "does not have" in message:
            return ProviderFault("settings", "The model has no chat template. Use its Instruct form.")
        if self._quirks.learn(message, sent):
            return Adapted(message)
        return ProviderFault("error", f"The model failed: {message}")

    async def close(self) -> None:
        self._inbox.put(None)
        if self._loaded.done():
            await asyncio.to_thread(self._thread.join)

    def _serve(self) -> None:
        self._loaded.set_running_or_notify_cancel()
        try:
            runner = _load(self._name)
        except Exception as error:
            self._loaded.set_exception(error)
            return
        self._loaded.set_result(None)
        active: list[_Generation] = []
        while True:
            while not active or (len(active) < BATCH and not self._inbox.empty()):
                if (generation := self._inbox.get()) is None:
                    return
                if generation.done.set_running_or_notify_cancel():
                    active.append(generation)
            active = [generation for generation in active if _advance(runner, generation)]


def _body(request: Request) -> dict[str, Any]:
    # The engine takes only valid Unicode, and a hostile prompt can hold half a surrogate pair.
    messages = [
        {"role": message.role, "content": message.content.encode(errors="replace").decode()}
        for message in request.messages
    ]
    body: dict[str, Any] = {
        "model": "default",
        "messages": messages,
        "temperature": request.temperature,
        "max_tokens": request.max_tokens,
    }
    if request.schema:
        body |= {"grammar": json.dumps(request.schema, default=dict), "grammar_type": "json_schema"}
    if request.odds:
        body |= {"logprobs": True, "top_logprobs": LIKELIEST_WORDS}
    if request.schema or request.odds:
        body["enable_thinking"] = False  # the answer must come first
    return body


def _load(name: str) -> Any:
    folder = model_folder(name)
    folder = quantised(folder) if is_large(folder) else folder
    parts = sorted(file.name for file in folder.glob("*.uqff"))
    os.environ.setdefault("RUST_LOG", "off")  # or it logs to standard output
    os.environ.setdefault("CANDLE_BARRIER_POOL_SPIN_LIMIT", "0")  # spinning takes cores from other models
    from mistralrs import ModelDType, Runner, Which

    try:
        # On a CPU, 16-bit arithmetic is several times slower.
        which = Which.Plain(model_id=str(folder), dtype=ModelDType.F32, from_uqff=parts or None)
        # On a CPU the engine never drops a cached prompt, so memory would grow with every call.
        return Runner(which=which, max_seqs=BATCH, prefix_cache_n=0, token_source="none")  # type: ignore[arg-type]
    except BaseException as error:  # a Rust panic is no Exception
        raise InputError(f"local:{name} could not be loaded ({error}). Try ollama:MODEL instead.") from None


def _advance(runner: Any, generation: _Generation) -> bool:
    """Open the stream or read its next chunk. Returns whether there is more to come."""
    from mistralrs import ChatCompletionRequest

    try:
        if generation.stream is None:
            request = ChatCompletionRequest(**generation.request, stream=True)
            generation.stream = runner.send_chat_completion_request(request)
            return True
        chunk = next(generation.stream)
    except BaseException as error:  # a Rust panic is no Exception
        generation.done.set_exception(_EngineError(error))
        return False
    choice, usage = chunk.choices[0], chunk.usage
    generation.text += choice.delta.content or ""
    if choice.logprobs and not generation.odds and any(map(str.isalpha, generation.text)):
        generation.odds = {one.bytes: exp(one.logprob) for one in choice.logprobs.top_logprobs if one.bytes}
    if choice.finish_reason is None:
        return True
    generation.done.set_result(
        Reply(
            text=generation.text,
            input_tokens=usage.prompt_tokens if usage else None,
            output_tokens=usage.completion_tokens if usage else None,
            cost=0.0,
            odds=generation.odds,
            notes=(notes.CUT_OFF,) if choice.finish_reason == "length" else (),
        )
    )
    return False


PROVIDER = Provider(
    connect=LocalModel,
    on_this_computer=True,
    downloads=lambda name: not folder_at_hand(name),
    facts=lambda name: {"price": (0, 0)},
)
