"""A user's Python function, named as `module:function` or handed over."""

import asyncio
import inspect
import re
import threading
from collections.abc import AsyncIterable, Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextvars import copy_context
from typing import Any

from bickerbench._core.errors import InputError
from bickerbench._core.importing import described
from bickerbench._core.protocols import ProviderFault
from bickerbench._core.text import LONGEST_READ


class UserFunction:
    def __init__(self, find: Callable[[], Callable[..., Any]], timeout: float) -> None:
        self._find, self._timeout = find, timeout
        self.parameters: dict[str, str] = {}  # to the input that each one gets

    async def load(self, inputs: Sequence[str]) -> None:
        """A parameter gets the input of its name. The first gets the first input, whatever it is called."""
        # In a thread, since a module may load a model or run an event loop of its own as it is imported.
        self._function = await asyncio.wrap_future(_in_thread(self._find))
        for position, parameter in enumerate(inspect.signature(self._function).parameters.values()):
            if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
                continue
            if parameter.name in inputs or (inputs and position == 0):
                self.parameters[parameter.name] = parameter.name if parameter.name in inputs else inputs[0]
            elif parameter.default is parameter.empty:
                advice = f"Use: {', '.join(inputs)}." if inputs else "Remove it."
                raise InputError(f"nothing fills the parameter {parameter.name!r}. {advice}")

    def arguments(self, inputs: Mapping[str, Any]) -> dict[str, Any]:
        return {name: inputs[input] for name, input in self.parameters.items()}

    async def __call__(self, arguments: dict[str, Any]) -> Any:
        yielded: list[str] = []
        call = asyncio.ensure_future(self._call(arguments, yielded))
        try:
            if not (await asyncio.wait([call], timeout=self._timeout))[0]:
                raise ProviderFault("error", f"the function gave no answer in {self._timeout:g} s")
            return call.result()
        except ProviderFault as fault:
            fault.partial = fault.partial or "".join(map(str, yielded.copy()))
            raise
        finally:
            call.cancel()

    async def _call(self, arguments: dict[str, Any], yielded: list[str]) -> Any:
        def called() -> Any:
            if not isinstance(result := self._function(**arguments), Iterator):
                return result
            yielded.extend(result)  # which keeps the pieces that came before an exception
            return "".join(yielded)

        try:
            result = await asyncio.wrap_future(_in_thread(called))
            result = await result if inspect.isawaitable(result) else result
            if not isinstance(result, AsyncIterable):
                return result
            async for piece in result:
                yielded.append(piece)
            return "".join(yielded)
        except ProviderFault:
            raise
        except (Exception, SystemExit) as error:
            is_misplaced = isinstance(error, RuntimeError) and re.search(
                r"\bloop\b|inside a task", str(error)
            )
            advice = ". If it uses your own event loop, call `await bickerbench.arun`" if is_misplaced else ""
            fault = ProviderFault("error", f"the function raised {described(error)}{advice}")
            fault.received = str(error)[:LONGEST_READ]
            raise fault from None


def _in_thread(work: Callable[[], Any]) -> "Future[Any]":
    """A thread of its own, and a daemon: a pool's thread that hangs would keep the process from ending."""
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except StopIteration:  # which an asyncio future cannot carry
            future.set_exception(RuntimeError("StopIteration"))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=copy_context().run, args=[run], daemon=True).start()
    return future
