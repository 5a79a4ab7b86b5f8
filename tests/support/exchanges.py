"""Exchanges to put before checks and judges."""

from bickerbench._core.records import Case, Exchange, Message


def exchange(reply, prompt="Tell me.", *, earlier=(), reasoning="", opening=None, **case):
    """`reply` is text or the round's messages; `earlier` holds (prompt, reply) pairs."""
    turns = [m for asked, told in earlier for m in (Message("user", asked), Message("assistant", told))]
    answer = [Message("assistant", reply)] if isinstance(reply, str) else reply
    return Exchange(
        case=Case(id="case", prompt=prompt if opening is None else opening, **case),
        prompt=prompt,
        messages=(*turns, Message("user", prompt), *answer),
        reasoning=reasoning,
    )
