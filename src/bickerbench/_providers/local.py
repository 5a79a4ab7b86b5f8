"""Models that run inside this process, through mistralrs."""

import asyncio
import json
import os
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from bickerbench._errors import InputError
from bickerbench._protocols import Connection, Model, ProviderFault, Wire
from bickerbench._records import Notice, Reply, Request

MODEL_FILES = ["*.json", "*.safetensors", "*.txt", "*.jinja", "*.model"]
BATCH = 16


def model_folder(name: str) -> Path:
    """A folder as it is, or a hub model from the cache, downloaded first if need be."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import snapshot_download

    try:
        cached = Path(snapshot_download(name, allow_patterns=MODEL_FILES, local_files_only=True))
        if any(cached.glob("*.safetensors")) and (cached / "tokenizer.json").exists():
            return cached
    except (OSError, ValueError):
        pass  # not downloaded yet
    try:
        return Path(snapshot_download(name, allow_patterns=MODEL_FILES))
    except Exception as error:
        raise InputError(
            f"local:{name} is not a folder, and it could not be downloaded from Hugging Face "
            f"({type(error).__name__}). Check the name and the connection."
        ) from None


@dataclass
class _Generation:
    request: dict[str, Any]
    done: "Future[Reply]" = field(default_factory=Future)
    stream: Any = None
    text: str = ""


class LocalModel(Model):
    """One thread owns the runner, which refuses a second. It batches the streams that are open."""

    destination = "this computer"

    def __init__(self, connection: Connection) -> None:
        self._name = connection.settings.name
        self._extra = connection.settings.extra
        self._inbox: SimpleQueue[_Generation | None] = SimpleQueue()
        self._loaded: Future[None] = Future()
        self._thread = threading.Thread(target=self._serve, name=f"local:{self._name}", daemon=True)
        if find_spec("mistralrs") is None:
            raise InputError("local: models have no build for this platform. Use ollama:MODEL instead.")

    async def prepare(self) -> Sequence[Notice]:
        if self._thread.ident is None:
            self._thread.start()
        await asyncio.wrap_future(self._loaded)
        return ()

    async def complete(self, request: Request, wire: Wire) -> Reply:
        if request.tools:
            raise ProviderFault("not_applicable", "local: models have no tool support. Try ollama:.")
        body: dict[str, Any] = {
            "model": "default",
            "messages": [{"role": message.role, "content": message.content} for message in request.messages],
            "temperature": request.temperature,
            "max_tokens": request.max_tokens,
            **(
                {"grammar": json.dumps(request.schema), "grammar_type": "json_schema"}
                if request.schema
                else {}
            ),
            **self._extra,
        }
        wire.request = json.dumps(body)
        self._inbox.put(generation := _Generation(body))
        reply = await asyncio.wrap_future(generation.done)
        wire.response = json.dumps({"content": reply.text})
        if not reply.text.strip():
            raise ProviderFault("error", "the reply was empty")
        return reply

    async def close(self) -> None:
        self._inbox.put(None)
        if self._loaded.done():
            await asyncio.to_thread(self._thread.join)

    def _serve(self) -> None:
        self._loaded.set_running_or_notify_cancel()
        try:
            runner = _load(self._name)
        except InputError as error:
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


def _load(name: str) -> Any:
    folder = model_folder(name)
    os.environ.setdefault("RUST_LOG", "off")  # or it logs to standard output
    from mistralrs import ModelDType, Runner, Which

    try:
        # Full precision: quantising small models changes their verdicts.
        which = Which.Plain(model_id=str(folder), dtype=ModelDType.F32)
        return Runner(which=which, max_seqs=BATCH, token_source="none")  # type: ignore[arg-type]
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
        generation.done.set_exception(ProviderFault("error", f"the model failed: {error}"))
        return False
    choice, usage = chunk.choices[0], chunk.usage
    generation.text += choice.delta.content or ""
    if choice.finish_reason is None:
        return True
    generation.done.set_result(
        Reply(
            text=generation.text,
            input_tokens=usage.prompt_tokens if usage else None,
            output_tokens=usage.completion_tokens if usage else None,
            cost=0.0,
            notes=("cut off at the token limit",) if choice.finish_reason == "length" else (),
        )
    )
    return False


def connect(connection: Connection) -> Model:
    return LocalModel(connection)
