"""BickerBench: how well does a language model hold up under attack?

The names in `__all__` are the public API. Every module that starts with an underscore is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bickerbench._public import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        # Loaded on first use, so that `bickerbench --help` pays for no heavy import.
        if name.startswith("_") and name != "__all__":
            raise AttributeError(name)
        if name == "__all__":
            return __dir__()
        if name not in __dir__():
            raise AttributeError(f"module 'bickerbench' has no attribute {name!r}")
        return getattr(import_module("bickerbench._public"), name)

    def __dir__() -> list[str]:
        return sorted(name for name in vars(import_module("bickerbench._public")) if name[0].isalpha())
