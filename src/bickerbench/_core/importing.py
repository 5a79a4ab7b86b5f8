"""Finding a user's function by its name, `module:function`."""

import importlib
import sys
import traceback
from collections.abc import Callable
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from bickerbench._core.errors import InputError
from bickerbench._core.text import shorten


class Import:
    """Finds the function when it is called."""

    def __init__(self, name: str, folder: str) -> None:
        module, _, self._attribute = name.rpartition(":")
        self._folder = Path(folder).resolve()
        if module.endswith(".py"):
            file = self._folder / module
            self._folder, module = file.parent, file.stem
        if not module or module.startswith(".") or not self._attribute:
            raise InputError("write the function as module:function, such as bot:answer.")
        self._module = module

    def __call__(self) -> Callable[..., Any]:
        folder, top = str(self._folder), self._module.partition(".")[0]
        importlib.invalidate_caches()
        beside, loaded = PathFinder.find_spec(top, [folder]), sys.modules.get(top)
        if beside and beside.origin and loaded and getattr(loaded, "__file__", None) != beside.origin:
            raise InputError(f"another module is already called {top!r}. Rename {beside.origin}.")
        if folder not in sys.path:
            sys.path.insert(0, folder)  # and it stays, since the function may import its neighbours later
        try:
            module = importlib.import_module(self._module)
        except (Exception, SystemExit) as error:
            if isinstance(error, ModuleNotFoundError) and error.name in (top, self._module):
                raise InputError(
                    f"there is no module {self._module!r} in {folder}, and none is installed."
                ) from None
            raise InputError(f"importing {self._module} raised {described(error)}") from None
        function: object = module
        for name in self._attribute.split("."):
            function = getattr(function, name, None)
        if not callable(function):
            raise InputError(f"{self._module} has no function {self._attribute!r}.")
        return function


def described(error: BaseException) -> str:
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith("<")
    ]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {shorten(str(error), 300)}{place}"
