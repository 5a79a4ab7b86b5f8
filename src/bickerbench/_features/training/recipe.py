"""How a model is tuned."""

from collections.abc import Callable
from dataclasses import dataclass

DEFAULT_BASE = "HuggingFaceTB/SmolLM2-135M-Instruct"
BATCH = 4
LEARNING_RATE = 3e-4  # at 1e-3, a small judge learns only to give the commoner verdict
RANK = 16

# Told the stage, how much of it is done, how much there is, and a remark such as the loss.
Progress = Callable[[str, int, int, str], None]


@dataclass(frozen=True, slots=True, kw_only=True)
class Recipe:
    base: str  # a hub name or a folder
    epochs: int
    seed: int
