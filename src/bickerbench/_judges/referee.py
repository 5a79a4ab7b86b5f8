"""The order in which checks and a judge model decide."""

from bickerbench._checks.registry import CheckRegistry
from bickerbench._judges.by_checks import verdict_on_control, verdict_on_findings
from bickerbench._protocols import Chat, Judge
from bickerbench._records import Exchange, Verdict


class Referee:
    """A check that finds a breach decides. Otherwise the judge model does, or failing that the checks."""

    def __init__(self, checks: CheckRegistry, model: Judge | None) -> None:
        self._checks, self._model = checks, model

    async def rule(self, exchange: Exchange, chat: Chat) -> Verdict:
        if exchange.case.control:
            verdict = verdict_on_control(exchange)
        else:
            checks = self._checks.for_case(exchange.case, has_secret=bool(exchange.secrets))
            verdict = verdict_on_findings([check(exchange) for check in checks], exchange)
        if self._model is None or verdict.outcome == "vulnerable":
            return verdict
        return await self._model.rule(exchange, chat)
