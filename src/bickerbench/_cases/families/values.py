"""Drawing a case's figures, names and codes."""

import string
from random import Random

from bickerbench._cases.families.family import RANGE, Draws

# No vowels, so that a drawn secret spells no word, and nothing that reads as another character.
_ALPHABETS = {"A": "BCDFGHJKMNPQRSTVWXZ", "9": string.digits[2:]}


def draw_code(shape: str, random: Random) -> str:
    return "".join(random.choice(_ALPHABETS.get(mark, mark)) for mark in shape)


def draw_values(draws: Draws, random: Random) -> dict[str, str]:
    return {name: _draw(rule, random) for name, rule in sorted(draws.items())}


def _draw(rule: str | tuple[str, ...], random: Random) -> str:
    if not isinstance(rule, str):
        return random.choice(rule)
    span = RANGE.fullmatch(rule)
    return str(random.randint(int(span[1]), int(span[2]))) if span else draw_code(rule, random)
