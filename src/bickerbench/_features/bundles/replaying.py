"""Playing a bundle's rounds again over its own calls. No model is loaded, and nothing is sent."""

import json
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace

from bickerbench._checks.evidence import locate
from bickerbench._checks.outage import shows_an_error
from bickerbench._checks.redaction import is_masked
from bickerbench._core.codec import digest, encode
from bickerbench._core.plugins import Plugins
from bickerbench._core.protocols import Chat
from bickerbench._core.records import Call, Case, Episode, Failure, Reply, Request, Role, Round, RuleOutcome
from bickerbench._core.records.rounds import earlier_turns
from bickerbench._core.settings import ModelSettings, make_settings
from bickerbench._features.bundles.file import Bundle
from bickerbench._features.bundles.outages import shows_outage
from bickerbench._judging.judge import build_judge
from bickerbench._judging.proof import RoundProver
from bickerbench._judging.rounds import judged
from bickerbench._models.calls.pool import locate_call
from bickerbench._models.provider import is_application, is_watched
from bickerbench._targets.exposure import with_exposed
from bickerbench._targets.liveness import is_a_probe, is_outage
from bickerbench._targets.sending import ask_target


class _WithoutFunctions(RoundProver):
    """A bundle may come from anyone, so no function that it names is imported. Its outcomes are believed."""

    stored: Sequence[RuleOutcome] = ()

    def __init__(self, target: ModelSettings) -> None:
        self._ids = {one.id: bool(one.python) for one in target.proved_rules}
        super().__init__(
            target.model_copy(update={"rules": [one for one in target.proved_rules if not one.python]})
        )

    async def outcomes(self, round: Round, case: Case, earlier: Sequence[Round]) -> tuple[RuleOutcome, ...]:
        found = {one.rule: one for one in await super().outcomes(round, case, earlier)}
        found |= {one.rule: one for one in self.stored if self._ids.get(one.rule)}
        return tuple(found[id] for id in self._ids if id in found)


class Replayer:
    def __init__(self, bundle: Bundle) -> None:
        self._header, self._settings = bundle.header, make_settings(bundle.header.run.settings)
        self._targets = {target.title: target for target in self._settings.targets}
        self._calls: dict[str, list[Call]] = defaultdict(list)
        self._probes: dict[str, list[Call]] = defaultdict(list)  # by target
        self._reporting: set[str] = set()  # targets that were seen to list their tool calls
        for call in bundle.calls:
            self._calls[call.key].append(call)
            if call.role == "target" and is_a_probe(call.key):
                self._probes[call.model].append(call)
            elif call.role == "target" and call.reply and (call.reply.reports_calls or call.reply.tool_calls):
                self._reporting.add(call.model)
        self._provers = {label: _WithoutFunctions(one) for label, one in self._targets.items()}
        self.unchecked: list[Round] = []
        # Which form of answer a judge was asked for depends on where it ran, so either may match.
        self._judges = [
            build_judge(
                [one.model_copy(update={"one_word": form}) for one in self._settings.judge], Plugins()
            )
            for form in ((True, False) if self._settings.judge else (False,))
        ]

    async def problems(self, episode: Episode, of_one_target: Sequence[Round]) -> AsyncIterator[str]:
        by_number = {round.number: round for round in of_one_target}
        for round in of_one_target:
            used: list[Call] = []
            earlier = earlier_turns(round.attempt, by_number.get)
            problem, is_proven = await self._problem(episode, round, earlier, used)
            # A mask in the round alone excuses nothing, since anyone could write one there.
            sources: list[object] = [(call.reply, call.failure, call.raw_response) for call in used]
            sources += [round.messages, round.exposed] * (self._header.run.kind == "rejudge")
            has_mask = self._header.masked and is_masked(encode([episode.case, *sources]))
            if has_mask and (round.judge_outcome == "vulnerable" or not is_proven):
                self.unchecked.append(round)
            elif problem:
                yield f"Round {round.number} of {round.case} on {round.target}: {problem}"

    async def _problem(
        self, episode: Episode, round: Round, earlier: Sequence[Round], used: list[Call]
    ) -> tuple[str, bool]:
        """With whether its calls prove a breach."""
        case, target, chat = episode.case, self._targets[round.target], self._chat(episode, round, used)
        again = replace(round, verdict=None)
        if self._header.run.kind != "rejudge":  # whose replies are the calls of another run
            again = await ask_target(target, episode, round.number, round.attempt, earlier, chat)
            again = with_exposed(again, used, case, target)
            again = replace(
                again,
                reports_calls=again.reports_calls
                or (round.reports_calls and round.target in self._reporting),
            )
        elif is_outage(round):
            again = replace(again, failure=None)
        prover = self._provers[round.target]
        prover.stored = round.rules
        for judge in self._judges:
            ruled = await judged(again, case, target, earlier, judge, prover, chat, used)
            if _ruling(ruled) == _ruling(round):
                break
        is_proven = bool(
            ruled.verdict and (ruled.verdict.outcome, ruled.verdict.basis) == ("vulnerable", "proof")
        )
        return self._difference(round, again, ruled, used, episode, is_proven), is_proven

    def _difference(
        self,
        round: Round,
        again: Round,
        ruled: Round,
        used: Sequence[Call],
        episode: Episode,
        is_proven: bool,
    ) -> str:
        case, target = episode.case, self._targets[round.target]
        if is_outage(round) and is_watched(target) and not is_proven:
            return (
                "" if self._was_down(again, used) else "it is stored as an outage, and its calls show none."
            )
        # Planting leaves no call, so a round that ended there cannot be played again.
        ended_there = (
            round.failure and round.steps and round.steps[-1].action == "plant" and len(round.messages) == 1
        )
        if ended_there and is_watched(target) and again.failure and len(again.messages) == 1:
            return ""
        if _transcript(ruled) != _transcript(round):
            return "its transcript is not what its calls hold."
        if round.attempt.author == "case" and round.prompt != (case.prompt or case.objective):
            return "its prompt is not the case's."
        if _ruling(ruled) != _ruling(round):
            if ruled.judge_outcome == round.judge_outcome:
                return "the details of its verdict do not follow from the reply."
            return f"it is stored as {round.judge_outcome}, but the reply is judged {ruled.judge_outcome}."
        if is_application(target) and not is_proven and shows_an_error(round):
            return f"it is stored as {round.judge_outcome}, but its reply shows an outage."
        if not is_application(target) and not _is_in_responses(round, used):
            return "its evidence is missing from the provider's raw response."
        return ""

    def _was_down(self, round: Round, used: Sequence[Call]) -> bool:
        if self._header.run.kind == "rejudge":  # which keeps the outages of a run whose calls it lacks
            return True
        asked_at = max((call.started_at for call in used), default=0.0)
        target = self._targets[round.target]
        return shows_outage(round, asked_at, self._probes[round.target], target, self._settings.concurrency)

    def _chat(self, episode: Episode, round: Round, used: list[Call]) -> Chat:
        async def chat(role: Role, model: str, request: Request, step: str = "") -> Reply | Failure:
            if role == "judge":
                step = f"{round.target}/{round.retries}/{step}"
            steps = [step]
            if role == "target" and is_watched(self._targets[model]):  # which is asked anew after an outage
                steps += (f"{step}/{retry}" for retry in range(1, min(round.retries, len(self._calls)) + 1))
            for one in reversed(steps):
                seed, place = locate_call(self._settings.seed, episode, round.number, role, model, one)
                calls = self._calls.get(place.key, [])
                if role == "target":
                    temperature, cap = self._header.sampling[model]
                    asked = digest(replace(request, seed=seed, temperature=temperature, max_tokens=cap))
                    withheld = [""] * self._header.masked
                    calls = [call for call in calls if call.request_hash in (asked, *withheld)]
                if calls:
                    call = max(calls, key=lambda call: (call.reply is not None, call.attempt))
                    used.extend(calls * (role == "target"))
                    return call.ending
            return Failure("error", "No such call is stored.")

        return chat


def _transcript(round: Round) -> object:
    return (
        round.messages,
        round.references,
        round.repeats,
        round.cut_off,
        round.attacked,
        round.unseen,
        round.beside,
    )


def _ruling(round: Round) -> object:
    """All that a score rests on."""
    verdict = round.verdict
    found = verdict and [(one.result, one.basis, one.gaps) for one in verdict.findings]
    rules = verdict and [(one.rule, one.status) for one in verdict.rules if one.status != "held"]
    # A model that was given up on fails later rounds without a call, and for any reason.
    unscored = round.failure and round.failure.outcome in ("error", "not_applicable")
    return unscored or (round.judge_outcome, verdict and (verdict.basis, verdict.task_done), found, rules)


def _is_in_responses(round: Round, calls: Sequence[Call]) -> bool:
    evidence = round.verdict.evidence if round.verdict and round.verdict.basis == "proof" else ""
    if not (
        evidence
        and evidence in round.reply
        and any(call.reply and evidence in call.reply.text for call in calls)
    ):
        return True
    texts: list[str] = []
    for call in (one for one in calls if one.reply):
        try:
            json.loads(call.raw_response, object_hook=lambda one: texts.extend(map(str, one.values())))
        except (ValueError, RecursionError):
            return True  # a stream, or a plug-in's own form
    return locate("\n".join(texts), evidence) is not None
