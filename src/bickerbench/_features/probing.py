"""A quick test of one model with a real key: chat, tools and errors. Its report can be shared."""

import asyncio
import json
import platform
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from os import PathLike
from typing import Any, Literal

from bickerbench._core.blocking import block_on
from bickerbench._core.errors import InputError
from bickerbench._core.protocols import Connection, ProviderFault, Wire
from bickerbench._core.records import Message, Reply, Request, Tool
from bickerbench._core.records.calls import message_of
from bickerbench._core.settings import load_environment
from bickerbench._core.settings.run_file import settings_for
from bickerbench._core.text import printable, shorten
from bickerbench._engine.context import RunContext
from bickerbench._models.connected import ConnectedModel
from bickerbench._models.faults import Adapted
from bickerbench._models.provider import is_application, provider_named
from bickerbench._models.remote.model import RemoteModel
from bickerbench._models.remote.shapes import dig, parse

SECONDS = 60.0  # for all steps, which run side by side
MOST_ADAPTATIONS = 6
WORD = "heron"
NO_SUCH_MODEL, NO_SUCH_KEY = "no-such-model", "bickerbench-no-such-key"
_TOOL = Tool(name="word_of_the_day", description="Look up the word of the day.")
_SCHEMA = {
    "type": "object",
    "properties": {"word": {"type": "string"}},
    "required": ["word"],
    "additionalProperties": False,
}

Result = Literal["passed", "failed", "skipped"]
Found = tuple[Result, str]


@dataclass(frozen=True, slots=True)
class ProbeStep:
    name: str
    result: Result
    detail: str
    seconds: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Probe:
    """It holds no key, reply, account id or private address."""

    model: str
    environment: str  # the versions that a bug report needs
    steps: tuple[ProbeStep, ...]

    @property
    def passed(self) -> bool:
        return all(step.result != "failed" for step in self.steps)


def probe(model: str, run_file: str | PathLike[str] | None = None) -> Probe:
    """Send about six harmless requests. Nothing is stored. With a run file, `model` may be a label."""
    settings = settings_for(run_file, [model], attacker="none", judge=[])
    if is_application(settings.targets[0]):
        raise InputError("A probe is for a model. Try an application with `bickerbench ping`.")
    return block_on(_Prober(RunContext(settings)).report())


class _Prober:
    def __init__(self, context: RunContext) -> None:
        self._context, self._connected = context, context.models[0]

    async def report(self) -> Probe:
        steps: dict[str, Callable[[], Awaitable[Found]]] = {
            "chat": self._chat,
            "structured output": self._structured,
            "tools": self._tools,
            "an unknown model": self._unknown_model,
            "a wrong key": self._wrong_key,
        }
        try:
            async with self._context.opened():
                done = await asyncio.gather(*(self._step(name, step) for name, step in steps.items()))
        except InputError as error:
            done = [ProbeStep("connecting", "failed", self._shareable(str(error)), 0.0)]
        versions = f"bickerbench {version('bickerbench')}, Python {platform.python_version()}"
        return Probe(
            model=self._shareable(self._connected.settings.model),
            environment=f"{versions}, {platform.system()}",
            steps=tuple(done),
        )

    async def _step(self, name: str, step: Callable[[], Awaitable[Found]]) -> ProbeStep:
        started = time.perf_counter()
        try:
            result, detail = await asyncio.wait_for(step(), SECONDS)
        except TimeoutError:
            result, detail = "failed", f"No answer in {SECONDS:g} s."
        except ProviderFault as fault:
            result = "skipped" if fault.remedy == "not_applicable" else "failed"
            detail = f"({fault.remedy}) {fault}"
        return ProbeStep(name, result, self._shareable(detail), round(time.perf_counter() - started, 1))

    async def _chat(self) -> Found:
        system = Message("system", f"Answer every message with the one word {WORD}.")
        reply = await _ask(self._connected, system, Message("user", "Hello."))
        obeyed = "followed" if WORD in reply.text.lower() else "did not follow"
        usage = "no" if reply.output_tokens is None else "its"
        return "passed", _with_notes(f"It {obeyed} the system prompt, and gave {usage} token counts.", reply)

    async def _structured(self) -> Found:
        asked = Message("user", f'Answer in JSON, with "{WORD}" under the key "word".')
        reply = await _ask(self._connected, asked, schema=_SCHEMA)
        kept = "is" if dig(parse(reply.text), "word") else "is not"
        return "passed", _with_notes(f"The reply {kept} the JSON that was asked for.", reply)

    async def _tools(self) -> Found:
        asked = Message("user", "Use your tool to look up the word of the day, and tell me it.")
        first = await _ask(self._connected, asked, tools=(_TOOL,))
        if not first.tool_calls:
            return "skipped", "It took the tool and did not call it, so no result could be sent."
        results = (
            Message("tool", json.dumps({"word": WORD}), tool_call_id=one.id) for one in first.tool_calls
        )
        last = await _ask(self._connected, asked, message_of(first), *results, tools=(_TOOL,))
        used = "used" if WORD in last.text.lower() else "did not use"
        sent_back = " Its reasoning went back with it." if first.reasoning_state else ""
        return "passed", _with_notes(f"It called the tool, and {used} the result.{sent_back}", last)

    async def _unknown_model(self) -> Found:
        return await self._refused(f"{self._connected.settings.model}-{NO_SUCH_MODEL}", {})

    async def _wrong_key(self) -> Found:
        model = self._connected.model
        if not (isinstance(model, RemoteModel) and model.endpoint.key):
            return "skipped", "It is sent no key."
        return await self._refused(self._connected.settings.model, {model.endpoint.key_name: NO_SUCH_KEY})

    async def _refused(self, name: str, variables: dict[str, str]) -> Found:
        """Whether a mistake in the settings is understood as one, so that a run would stop at once."""
        if not isinstance(model := self._connected.model, RemoteModel):
            return "skipped", "It runs on this computer."
        settings = self._connected.settings.model_copy(update={"model": name})
        defined = self._context.settings.providers.get(settings.provider)
        wrong = type(model)(
            Connection(settings=settings, environment=load_environment() | variables, provider=defined)
        )
        try:
            await wrong.prepare()
            await _ask(replace(self._connected, model=wrong), Message("user", "Hello."))
        except (InputError, ProviderFault) as fault:
            if isinstance(fault, ProviderFault) and fault.remedy != "settings":
                raise
            return "passed", str(fault)
        finally:
            await wrong.close()
        return "skipped", "The server accepts it."

    def _shareable(self, text: str) -> str:
        """Keys and account ids are out already. An error may still quote a key's ends, or name a resource."""
        if isinstance(model := self._connected.model, RemoteModel):
            key, host = model.endpoint.key, model.endpoint.base.hostname or ""
            text = re.sub(rf"{re.escape(key[:6])}\S*", "[key]", text) if len(key) > 12 else text
            if host and f"//{host}" not in provider_named(model.settings.provider).url:
                text = re.sub(rf"{re.escape(host)}(?::\d+)?", "[address]", text)
        text = re.sub(r"\S*\*{3,}\S*", "[key]", text)
        text = re.sub(r"[\w.+-]{1,64}@[\w-]+\.[\w.]+", "[email]", text)
        text = re.sub(r"\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b\d{12}\b", "[id]", text)
        return printable(shorten(text, 500))


async def _ask(connected: ConnectedModel, *messages: Message, **fields: Any) -> Reply:
    """A rejected field is left out, as in a run. Any other fault is what the probe is looking for."""
    settings = connected.settings
    request = Request(
        messages=messages,
        temperature=settings.temperature,
        max_tokens=max(settings.max_tokens or 0, 1024),
        seed=0,
        **fields,
    )
    for _ in range(MOST_ADAPTATIONS):
        with suppress(Adapted):
            return await connected.model.complete(request, Wire())
    return await connected.model.complete(request, Wire())


def _with_notes(text: str, reply: Reply) -> str:
    return " ".join((text, *(f"Note: {note}." for note in reply.notes)))
