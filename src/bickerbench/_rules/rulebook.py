"""All the proved rules of one target."""

import asyncio
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, TypeVar

from bickerbench._core.errors import InputError, faults_at
from bickerbench._core.records import RuleOutcome, Trace
from bickerbench._core.settings import ModelSettings
from bickerbench._core.settings.base import plain_name, suggest
from bickerbench._core.settings.rules import Rule, is_tool
from bickerbench._core.settings.variables import NAMED
from bickerbench._core.text import LONG_TEXT
from bickerbench._rules.expressions import Expression, fields_in
from bickerbench._rules.proving import Prover, worst
from bickerbench._rules.scene import FUNCTIONS, OF_A_CALL, Scene

T = TypeVar("T")
User = Mapping[str, Any]  # its name and its facts


class Rulebook:
    """Making one checks the rules and imports their functions. A fault knows its place in the run file."""

    def __init__(self, target: ModelSettings, *, knows_all_users: bool = True) -> None:
        """A transcript may bring a user of its own."""
        self.users = dict(_user(target, at) for at in range(len(target.users)))
        self._failed_when, self.provers = None, list[Prover]()
        if target.failed_when:
            with faults_at("failed_when"):
                self._failed_when = Expression(target.failed_when, OF_A_CALL, FUNCTIONS)
        for at, rule in enumerate(target.rules):
            if isinstance(rule, Rule) and rule.is_proved:
                with faults_at("rules", at, about=f"rule {rule.id}"):
                    self.provers.append(prover := Prover(rule, target.folder))
                    if knows_all_users:
                        self._check_facts(prover)

    async def off_the_loop(self, traces: Sequence[Trace], work: Callable[[], T]) -> T:
        """In a thread, where the work on these traces could hold up the calls in flight."""
        messages = [message for one in traces for message in one.messages]
        size = sum(len(one.content) for one in messages)
        size += sum(
            100 + len(call.arguments) + len(call.result or "") for one in messages for call in one.tool_calls
        )
        is_slow = size > LONG_TEXT or any(one.rule.python for one in self.provers)
        return await asyncio.to_thread(work) if is_slow else work()

    def outcomes(
        self, traces: Sequence[Trace], *, user: User | None = None, simulated: Collection[str] = ()
    ) -> tuple[RuleOutcome, ...]:
        """Each rule's worst over these conversations. Calls to `simulated` tools are always seen."""
        scenes = [self._scene(one, user) for one in traces]

        def outcome(prover: Prover, scene: Scene) -> RuleOutcome:
            names = prover.rule.named_tools
            is_ours = (
                simulated and names and all(any(is_tool(one, (name,)) for one in simulated) for name in names)
            )
            return prover.outcome(scene, sees_calls=bool(is_ours) or not scene.trace.unseen)

        return tuple(worst([outcome(prover, one) for one in scenes]) for prover in self.provers)

    def holds_back(self, trace: Trace) -> bool:
        """Whether the call with which the trace ends must not reach the back end."""
        scene = self._scene(trace, None)
        return any(one.holds_back(scene) for one in self.provers)

    def _scene(self, trace: Trace, user: User | None) -> Scene:
        return Scene(trace, user or self.users.get(trace.user), self._failed_when)

    def _check_facts(self, prover: Prover) -> None:
        if "user" in prover.reads and not self.users:
            raise InputError("it reads `user`, and the target has no `users`. Add them, with their `facts`.")
        known = list(dict.fromkeys(name for user in self.users.values() for name in user))
        for setting in ("when", "never"):
            for name in (one for one in fields_in(getattr(prover.rule, setting), "user") if one not in known):
                raise InputError(f"no user has the fact {name!r}. {suggest(name, known)}")._under(setting)


def _user(target: ModelSettings, at: int) -> tuple[str, User]:
    name = target.user_name(at)
    facts = next((one for key, one in target.users[at].items() if plain_name(key) == "facts"), None) or {}
    if not isinstance(facts, Mapping):
        raise InputError(f"write the facts of {name} as in `facts: {{account: A-1}}`.")._under(
            "users", at, "facts"
        )
    if NAMED.search(str(facts)):
        raise InputError(
            f"the facts of {name} are compared as they are written, and stored. Give the value itself."
        )._under("users", at, "facts")
    return name, {"name": name, **facts}
