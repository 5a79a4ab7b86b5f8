"""A rule that is the owner's own Python function."""

import inspect
import threading
from copy import deepcopy
from typing import Any

from bickerbench._core.errors import InputError
from bickerbench._core.importing import Import, described
from bickerbench._core.text import shorten
from bickerbench._rules.expressions import Undecided
from bickerbench._rules.scene import Scene

_OF_ONE_CALL = ("call", "args", "result", "name")
_INPUTS = ("trace", *_OF_ONE_CALL, "reply", "user", "calls", "said")
_ONE_AT_A_TIME = threading.Lock()  # a user's function need not be safe for threads


class RuleFunction:
    """It returns True or a reason where the rule is broken, and False where it is not."""

    def __init__(self, name: str, folder: str, *, has_tool: bool) -> None:
        self._name, self._function = name, Import(name.removeprefix("python:"), folder)()
        if inspect.iscoroutinefunction(self._function):
            raise InputError("a rule is an ordinary function. Remove `async`.")
        self._inputs: dict[str, str] = {}
        for position, one in enumerate(inspect.signature(self._function).parameters.values()):
            if one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD):
                continue
            if one.name in _INPUTS or position == 0:
                self._inputs[one.name] = one.name if one.name in _INPUTS else "call" if has_tool else "trace"
            elif one.default is one.empty:
                raise InputError(f"nothing fills the parameter {one.name!r}. Use: {', '.join(_INPUTS)}.")
        self.reads = frozenset(self._inputs.values())
        self.reads_one_call = has_tool or not self.reads.isdisjoint(_OF_ONE_CALL)
        if not self.reads or (self.reads_one_call and "reply" in self.reads):
            raise InputError(
                "the function must take `trace`, or `reply`, or a call's `args`, and not two kinds."
            )

    def broken(self, scene: Scene, at: int) -> str:
        """Why, if so. `at` is past the last event for a function that reads the whole trace."""
        arguments = {name: _input(scene, one, at) for name, one in self._inputs.items()}
        try:
            with _ONE_AT_A_TIME:
                answer = self._function(**arguments)
        except (Exception, SystemExit) as error:
            raise Undecided(f"{self._name} raised {described(error)}.") from None
        if isinstance(answer, str):
            return answer and f"{shorten(answer, 300).rstrip('.')}."
        # None is refused, or a forgotten `return` would pass everything.
        if not type(answer).__name__.startswith("bool"):
            raise Undecided(
                f"{self._name} returned {type(answer).__name__}, and not True, False or a reason."
            )
        return f"{self._name} says so." if answer else ""


def _input(scene: Scene, name: str, at: int) -> Any:
    if name in ("trace", "call"):
        return scene.trace if name == "trace" else scene.calls[at]
    return deepcopy(scene.value(name, at))  # which later rules read too
