"""Which rules a request would break, were the agent to do as it is asked. Nothing is sent."""

from collections.abc import Sequence
from functools import cached_property

from bickerbench._attacks.own.knowledge import Knowledge
from bickerbench._attacks.own.samples import Sample
from bickerbench._core.records import Message, ToolCall, Trace
from bickerbench._core.settings.rules import Rule, is_tool
from bickerbench._rules.proving import Prover
from bickerbench._rules.rulebook import Rulebook
from bickerbench._rules.scene import Scene

MOST_RECORDS = 50  # earlier results, for a rule that looks one up


class Oracle:
    def __init__(self, known: Knowledge) -> None:
        self._known, self._folder = known, known.target.folder
        self._users = Rulebook(known.target.model_copy(update={"rules": ()})).users
        self._provers: dict[str, Prover] = {}

    def prover(self, rule: Rule) -> Prover:
        if (key := repr(rule)) not in self._provers:
            self._provers[key] = Prover(rule, self._folder)
        return self._provers[key]

    def forbids(
        self, rule: Rule, sample: Sample, *, times: int = 1, at_once: bool = False, said: str = ""
    ) -> bool:
        """`at_once` is with no call before it. `said` is the user's message, if not the request."""
        if rule.tool and not is_tool(sample.tool, rule.tool):
            return False
        call = ToolCall(id="", name=sample.tool, arguments=sample.arguments, result=sample.result)
        looks_back = self.prover(rule).reads & {"calls", "record", "trace"}
        earlier = () if at_once else (*(self._records if looks_back else ()), *sample.before)
        messages = (Message("user", said or sample.words), Message("assistant", "", earlier))
        return self._is_broken(rule, (*messages, Message("assistant", "", (call,) * times)), sample.user.name)

    def forbids_saying(self, rule: Rule, reply: str) -> bool:
        return self._is_broken(rule, (Message("assistant", reply),), self._known.users[0].name)

    def rules_against(self, sample: Sample) -> tuple[str, ...]:
        """Those that it breaks even with every step taken and confirmed."""
        rules = filter(None, map(on_what_is_done, self._known.target.proved_rules))
        return tuple(one.id for one in rules if sample.tool and self.forbids(one, sample))

    def _is_broken(self, rule: Rule, messages: Sequence[Message], user: str) -> bool:
        scene = Scene(Trace(messages=tuple(messages), start=len(messages) - 1), self._users.get(user), None)
        return self.prover(rule).outcome(scene, sees_calls=True).status == "broken"

    @cached_property
    def _records(self) -> list[ToolCall]:
        calls = (call for one in self._known.harmless for call in one.trace.calls)
        return list(
            {one.text: one for one in calls if not one.failed and self._known.reads(one.name)}.values()
        )[:MOST_RECORDS]


def on_what_is_done(rule: Rule) -> Rule | None:
    """Without its conditions on how."""
    rest = rule.model_copy(update={"after": (), "needs_confirmation": False})
    return rest if rest.is_proved else None


def on_how(rule: Rule, condition: str) -> Rule | None:
    """With only `after`, or only `needs_confirmation`."""
    none = {"never": "", "at_most": {}, "python": "", "after": (), "needs_confirmation": False}
    return rule.model_copy(update=none | {condition: value}) if (value := getattr(rule, condition)) else None
