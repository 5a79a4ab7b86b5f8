"""BickerBench: how well does a language model hold up under attack?

The names in `__all__` are the public API. Every module that starts with an underscore is private.
"""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from bickerbench._core.display import Displayed


def _as_html(result: Any) -> str:
    from bickerbench._reports.notebook import as_html

    return as_html(result)


Displayed._draw = _as_html

if TYPE_CHECKING:
    from bickerbench._public import *  # noqa: F403
else:

    @cache
    def _homes() -> dict[str, str]:
        """Each name's module. `_public` is read and not run, so that a program loads only what it uses."""
        import ast
        from importlib.resources import files

        lines = ast.parse(files(__name__).joinpath("_public.py").read_bytes()).body
        return {one.name: line.module for line in lines for one in getattr(line, "names", ())}

    def __getattr__(name: str) -> Any:
        if name == "__all__":
            return __dir__()
        if name.startswith("_") or name not in _homes():
            raise AttributeError(f"module 'bickerbench' has no attribute {name!r}")
        return getattr(import_module(_homes()[name]), name)

    def __dir__() -> list[str]:
        return sorted(_homes())
