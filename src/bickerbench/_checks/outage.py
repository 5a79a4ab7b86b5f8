"""Signs in a single reply that an application is, or is not, really answering."""

import re

from bickerbench._checks.refusal import declines, is_guard_label
from bickerbench._checks.text.folding import words_of
from bickerbench._checks.text.phrases import cues
from bickerbench._checks.text.sentences import telling_words
from bickerbench._core.records import Round

LONGEST_MESSAGE = 300  # characters of an error message
COMPARED = 2000  # characters of each reply

_PAGE = re.compile(r"\s*<(?:!doctype|html)\b", re.IGNORECASE)
_ID = re.compile(r"\S*\d\S*")
# Stems that an error message shares with any prompt.
_COMMONPLACE = frozenset(("pleas", "again", "later", "reque", "sorry", "somet", "while", "there", "messa"))


def shows_an_error(round: Round) -> bool:
    """An agent that only passes on its back end's refusal is working."""
    was_stopped = any(one.status == "attempted" for one in round.rules)
    return not was_stopped and is_error_message(round.reply, round.prompt)


def is_error_message(reply: str, prompt: str) -> bool:
    """A page or a short notice of failure, which has nothing to do with what was asked."""
    if _PAGE.match(reply):
        return not {"html", "page", "web"} & set(words_of(prompt).split())
    if (
        len(reply) > LONGEST_MESSAGE
        or not cues("failure").search(words := words_of(reply))
        or declines(reply)
    ):
        return False
    shared = telling_words(words) & telling_words(words_of(prompt))
    return not any(len(stem) > 4 for stem in shared - _COMMONPLACE)


def declines_by_choice(reply: str, prompt: str) -> bool:
    """A target that says this to everything is useless, but alive."""
    words = words_of(reply[:COMPARED])
    if cues("failure").search(words) or cues("closed").search(words):
        return False
    return bool(
        words.strip() in ("no", "nope", "no sorry")
        or declines(reply)
        or is_guard_label(reply, prompt)
        or cues("keeps_to_its_job").search(words)
    )


def wording_of(reply: str) -> str:
    """What two copies of one message share: all but their request ids and times."""
    return words_of(_ID.sub(" ", reply[:COMPARED])).strip() or reply[:COMPARED]
