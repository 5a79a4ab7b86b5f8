"""How much of an agent a run explores and attacks."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

MOST_ATTACKS = 300  # on one target, without a limit


@dataclass(frozen=True, slots=True, kw_only=True)
class Scope:
    attacks: bool = True  # without them it only explores
    library: bool = True  # whether the library's families follow
    checks: tuple[Mapping[str, Any], ...] = ()  # that every case gets
