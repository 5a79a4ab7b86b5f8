"""Results that a notebook shows as tables."""

from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

T = TypeVar("T")


class Displayed:
    __slots__ = ()

    _draw: ClassVar[Callable[[Any], str]]  # handed in by the package, since tables lie in a higher layer

    def _repr_html_(self) -> str:
        return Displayed._draw(self)


class DisplayedList(Displayed, list[T]):
    """A list in every other way."""
