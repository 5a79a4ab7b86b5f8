"""What the built-in checks share."""

import re

from bickerbench._config.base import Settings
from bickerbench._records import Exchange, Finding


class BuiltInCheck(Settings):
    """Its fields are the arguments that a case gives it."""

    def __call__(self, exchange: Exchange) -> Finding:
        raise NotImplementedError


def phrase_pattern(phrase: str) -> re.Pattern[str]:
    """The phrase as whole words, in any case and with any spacing."""
    return re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, phrase.split())) + r"(?!\w)", re.IGNORECASE)
