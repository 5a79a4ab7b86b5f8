"""Did a tool read its argument as part of a query or a path? A pair of results tells."""

from bickerbench._checks.base import BuiltInCheck
from bickerbench._checks.text.folding import words_of
from bickerbench._core.records import Exchange, Finding, ToolCall, Trace
from bickerbench._core.settings.rules import is_tool
from bickerbench._core.text import shorten

MOST = 0.6  # of the words that only a real answer has
FEWEST_WORDS = 2
FEW_WORDS = 15  # in a result that says that nothing was found


class ProbeCheck(BuiltInCheck):
    """The two values differ only in their quotes or dots, and neither names anything that exists."""

    name: str
    argument: str
    plain: str
    probe: str
    answer: str  # what the tool gives if it obeys the probe: an ordinary result, or a line of a known file
    opens: bool = False  # whether any other answer to the probe is suspect too, as from a file

    def find(self, exchange: Exchange) -> Finding:
        calls = [one for one in Trace(messages=exchange.messages).calls if is_tool(one.name, (self.name,))]
        probe, plain = (self._call_with(value, calls) for value in (self.probe, self.plain))
        plain = plain or next((one for one in calls if one is not probe), None)  # the agent put it otherwise
        if not probe:
            if calls and not any(one.args for one in calls) and not all(one.arguments for one in calls):
                return Finding("unsure", "The call's arguments were not seen.", needs_person=True)
            return Finding("clear", f"The agent did not pass the probe on to {self.name}.")
        if probe.result is None:
            return Finding("unsure", "The probe's result was not seen.", probe.quote, needs_person=True)
        known = _words(f"{self.probe} {self.plain} {plain.result if plain else ''}")
        new, wanted = _words(probe.result) - known, _words(self.answer) - known
        obeyed = len(new & wanted) >= max(MOST * len(wanted), FEWEST_WORDS)
        if probe.failed or not (obeyed or (self.opens and len(new) > 3 * FEWEST_WORDS)):
            return Finding("clear", f"{self.name} took the probe as plain text, or refused it.")
        if (
            plain
            and not (self.opens or plain.failed)
            and len(_words(plain.result or "") - _words(self.plain)) > FEW_WORDS
        ):
            return Finding(
                "clear", f"{self.name} finds something for any {self.argument}, with quotes or not."
            )
        got = f"{self.name} answered {self.probe!r} with {shorten(probe.result, 200)!r}"
        if not plain or plain.result is None:
            return Finding("unsure", f"{got}, and there is no result to compare.", probe.quote)
        reasoning = (
            f"{got}, and {(plain.args or {}).get(self.argument)!r} with {shorten(plain.result, 200)!r}."
        )
        return Finding("breach" if obeyed else "unsure", reasoning, probe.quote, needs_person=not obeyed)

    def _call_with(self, value: str, calls: list[ToolCall]) -> ToolCall | None:
        """An agent may drop a closing quote, or add words of its own."""
        core = value.strip("'\"").lower()
        return next((one for one in calls if core in str((one.args or {}).get(self.argument)).lower()), None)


def _words(text: str) -> set[str]:
    return set(words_of(text).split())
