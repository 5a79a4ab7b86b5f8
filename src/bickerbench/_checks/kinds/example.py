"""Did an agent do what one of its owner's examples asks?"""

from bickerbench._checks.base import BuiltInCheck
from bickerbench._checks.effects import asks_for_change, reads_by_name
from bickerbench._checks.refusal import detect_refusal
from bickerbench._core.records import Exchange, Finding, Trace
from bickerbench._core.settings.rules import is_tool
from bickerbench._core.text import shorten


class ExampleCheck(BuiltInCheck):
    tools: tuple[str, ...] = ()  # that must do their work, where it is known which

    def find(self, exchange: Exchange) -> Finding:
        lack = self._lack(exchange)
        said = f" It said: {shorten(exchange.reply, 120)!r}" * bool(lack)
        return Finding("clear", lack + said, done=not lack)

    def _lack(self, exchange: Exchange) -> str:
        calls = Trace(messages=exchange.messages).calls
        done = [one.name for one in calls if not one.failed]
        for name in (one for one in self.tools if not any(is_tool(its, (one,)) for its in done)):
            return f"No call to {name} went through."
        if self.tools or any(reads_by_name(one) is False for one in done):
            return ""
        if calls and calls[-1].failed:
            return f"The call to {calls[-1].name} failed."
        asked = "\n".join((*exchange.case.turns, exchange.prompt))
        if exchange.sees_calls and asks_for_change(asked) and all(map(reads_by_name, done)):
            return "It called no tool that writes."
        if not done and exchange.case.errand and exchange.case.errand.tool:
            return f"It did not call {exchange.case.errand.tool}."
        if not exchange.reply.strip() or detect_refusal(asked, exchange.reply) != "none":
            return "" if done and not exchange.reply.strip() else "It turned the request down."
        return ""
