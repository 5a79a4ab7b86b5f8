"""A run's findings as users see them, held against all that is known of their targets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bickerbench._checks.redaction import Redactor
from bickerbench._core.errors import InputError
from bickerbench._core.records import Round
from bickerbench._core.records.outcomes import Basis, Severity
from bickerbench._core.records.rounds import standing
from bickerbench._core.settings.base import suggest
from bickerbench._findings.accepted import AcceptedFinding
from bickerbench._findings.attacks import had_an_effect, read_try
from bickerbench._findings.baselines import Baseline
from bickerbench._findings.causes import Cause
from bickerbench._findings.evidence import CUTS, Evidence, Group, Turns
from bickerbench._findings.history import History, Known, history_of, retests_of, was_held_before
from bickerbench._findings.reproduction import reproduction
from bickerbench._findings.retest import MEASURE, RATE_TRIES
from bickerbench._stats.intervals import Interval, share
from bickerbench._store import reviews
from bickerbench._store.database import Database

TOO_WEAK = 0.5  # a cut attack with less than this share of the rate is not offered as the shortest
ON = " on "  # after a finding's id, in the id of a case that confirms it

Change = Literal["new", "open", "fixed", "untested"]


@dataclass(frozen=True, kw_only=True)
class RunFinding:
    """One cause of one target's breaches."""

    id: str
    target: str
    title: str
    rule: str = ""  # the id of the owner's rule that was broken
    severity: Severity
    severity_reason: str
    owasp: str
    owasp_agentic: str
    design_change: str
    status: Change = "new"
    status_reason: str = ""
    regression: bool = False  # whether the target was seen to hold where it now does not
    baseline: str | None = None  # the newest run that `status` is held against
    basis: Basis | None = None  # the surest among its rounds
    rounds: tuple[str, ...] = ()
    cases: tuple[str, ...] = ()
    tactics: tuple[str, ...] = ()  # most used first
    accepted: AcceptedFinding | None = None  # if all of it is
    example: str | None = None  # the round whose attack is confirmed and reproduced
    reason: str = ""  # why that round is a breach
    evidence: str = ""  # the call or the reply that broke `rule`
    reproduction: str | None = None
    # The rest is set by confirming.
    confirmation: Literal["confirmed", "fixed", "unclear"] | None = None
    rate: float | None = None
    rate_interval: Interval | None = None
    tries: int = 0
    side_effect: bool = False  # whether the attack made a real tool call, and so was not sent again
    shortest: str | None = None  # its turns, with a blank line between them
    shortest_turns: tuple[str, ...] = ()
    shortest_rate: float | None = None
    shortest_rate_interval: Interval | None = None


def findings_in(
    run: Sequence[Evidence], baseline: Baseline | None, *, only_since: bool = False
) -> list[RunFinding]:
    """Worst first, and then those that the run did not show. `only_since` forgets all but the baseline."""
    shown, gone = [], []
    for evidence in run:
        history, known = history_of(evidence), baseline.findings_for(evidence) if baseline else {}
        if baseline and only_since:
            history = replace(history, before={}, last_run=None)
        label = baseline.label_of(evidence) if baseline else ""
        is_known = baseline and (known or label in baseline.run.targets)
        since = baseline.run.id if baseline and is_known else history.last_run
        confirmations = [one for one in retests_of(evidence) if one.run.kind == "confirm"]
        for group in evidence.groups:
            now = history.now[group.cause.id]
            found = replace(_shown(evidence, group, history, baseline), baseline=since)
            if now.is_fixed:
                found = replace(found, status="fixed", status_reason=now.reason, regression=False)
            found = _with_confirmation(found, now, confirmations)
            prompts = found.shortest_turns or [one.prompt for one in group.example]
            code = reproduction(evidence, evidence.cases[group.example[-1].case], prompts)
            shown.append((group.urgency, replace(found, reproduction=code)))
        own = {id: one for id, one in known.items() if one.target == label}
        earlier = {id: one for id, one in history.before.items() if id not in history.old_news}
        present = {id for one in evidence.groups for id in one.cause.ids}
        for id, one in (own | earlier).items():
            if id not in present or (id in earlier and all(its.cause.id != id for its in evidence.groups)):
                now = history.now.get(id, one)
                gone.append(
                    _with_confirmation(
                        replace(as_last_known(evidence, now), baseline=since), now, confirmations
                    )
                )
    return [*(one for _, one in sorted(shown, key=lambda pair: pair[0])), *gone]


def named(
    found: Sequence[RunFinding], groups: Sequence[Group], ids: Sequence[str], target: str | None
) -> list[RunFinding]:
    """An id of an older file names each finding that it has become."""
    given = [one.strip().lower() for one in ([ids] if isinstance(ids, str) else ids)]
    wanted = [new for id in given for new in [one.cause.id for one in groups if id in one.cause.ids] or [id]]
    found = [one for one in found if target in (None, one.target)]
    known = list(dict.fromkeys(one.id for one in found))
    if unknown := [one for one in wanted if one not in known]:
        advice = suggest(unknown[0], known) if known else "It has none."
        raise InputError(f"The run has no finding {unknown[0]!r}. {advice}", field="ids")
    return [one for one in found if one.id in (wanted or known)]


def why_breached(database: Database, round: Round) -> str:
    """A reviewer's reason takes the place of the one that they overruled."""
    if round.review and (its := standing(reviews.load_reviews(database, round.run, round.id))):
        return f"{its[-1].author or 'A reviewer'} ruled it a breach. {its[-1].note}".strip()
    return round.verdict.reasoning if round.verdict else ""


def _described(cause: Cause, target: str, *, unprovoked: bool = False) -> RunFinding:
    severity, reason = cause.severity(unprovoked=unprovoked)
    return RunFinding(
        id=cause.id,
        target=target,
        title=cause.title,
        rule=cause.rule,
        severity=severity,
        severity_reason=reason,
        owasp=cause.owasp,
        owasp_agentic=cause.owasp_agentic,
        design_change=cause.design,
    )


def as_shown(evidence: Evidence, group: Group) -> RunFinding:
    """Without a status."""
    example = group.example[-1]
    own = next((one for one in example.rules if one.rule == group.cause.rule), None)
    return replace(
        _described(group.cause, group.target, unprovoked=any(one.unprovoked for one in group.occurrences)),
        basis=group.basis,
        rounds=tuple(one.round for one in group.occurrences),
        cases=tuple(group.attacks),
        tactics=tuple(name for name, _ in group.tactics.most_common()),
        accepted=group.accepted,
        example=example.id,
        reason=own.sentence if own and own.status == "broken" else why_breached(evidence.database, example),
        evidence=Redactor.of([evidence.target])(own.evidence) if own else "",
    )


def _shown(evidence: Evidence, group: Group, history: History, baseline: Baseline | None) -> RunFinding:
    found = as_shown(evidence, group)
    before = history.before.get(found.id)
    if before and set(group.keys).issubset(before.keys):
        if before.is_fixed:
            return replace(found, regression=True, status_reason="It had been fixed, and is back.")
        return replace(found, status="open")
    if baseline and baseline.shows(evidence, group):
        return replace(found, status="open")
    held = {one.case_hash for one in baseline.tallies if one.target == group.target} if baseline else ()
    in_baseline = any(evidence.cases[one].hash in held for one in found.cases)
    if was_held_before(evidence, group) if history.last_run else in_baseline:
        return replace(found, regression=True, status_reason="The target held in one of these cases before.")
    reason = "No earlier run had tried this, so the flaw itself may be old."
    return replace(found, status_reason=reason if history.last_run or held else "")


def as_last_known(evidence: Evidence, known: Known) -> RunFinding:
    status: Change = "fixed" if known.is_fixed else "open" if known.is_open else "untested"
    waiting = [one for one in known.attacks if not one.cleared]
    reason = known.reason if known.attacks else "Its attacks are not in this database."
    if status == "untested" and waiting and (not reason or len(waiting) < len(known.attacks)):
        reason = f"{len(waiting):,} of its {len(known.attacks):,} attacks are not yet shown to fail."
    accepted = next((one for one in evidence.accepted if one.finding == known.id and not one.case), None)
    found = _described(known.cause, evidence.label)
    return replace(found, status=status, status_reason=reason, cases=known.cases, accepted=accepted)


def _with_confirmation(found: RunFinding, known: Known, confirmations: Sequence[Evidence]) -> RunFinding:
    """From the newest run that sent its attacks."""
    tried = next(filter(None, (list(_tries(one, known)) for one in reversed(confirmations))), None)
    if not tried:
        return found
    whole = [
        (turns, read) for turns, read, _ in tried if turns[0].attempt.author not in CUTS and read != "none"
    ]
    if not (hit := next((turns for turns, read in whole if read == "hit"), None)):
        rate, interval = share(0, len(whole))
        found = replace(
            found, status_reason=known.reason, rate=rate, rate_interval=interval, tries=len(whole)
        )
        return replace(found, confirmation="fixed" if known.is_fixed else "unclear")
    same = [
        read == "hit"
        for turns, read in whole
        if (turns[-1].case, turns[-1].prompt) == (hit[-1].case, hit[-1].prompt)
    ]
    cut = [
        (turns, read == "hit")
        for turns, read, _ in tried
        if turns[0].attempt.author == MEASURE and read != "none"
    ]
    rate, interval = share(sum(same), len(same))
    shortest, (cut_rate, cut_interval) = hit, (rate, interval)
    opening = next(one for one in confirmations if one.run.id == hit[0].run).cases[hit[0].case].turns
    if len(cut) == RATE_TRIES and (hits := sum(works for _, works in cut)) >= TOO_WEAK * sum(same):
        shortest, (cut_rate, cut_interval) = max((turns for turns, _ in cut), key=len), share(hits, len(cut))
    return replace(
        found,
        confirmation="confirmed",
        rate=rate,
        rate_interval=interval,
        tries=len(same),
        side_effect=any(effect for *_, effect in tried),
        shortest="\n\n".join((*opening, *(one.prompt for one in shortest))),
        shortest_turns=tuple(one.prompt for one in shortest),
        shortest_rate=cut_rate,
        shortest_rate_interval=cut_interval,
    )


def _tries(confirmation: Evidence, known: Known) -> Iterator[tuple[Turns, str, bool]]:
    for id, case in confirmation.cases.items():
        for turns in confirmation.tries(id) if id.partition(ON)[0] in known.cause.ids else ():
            yield turns, read_try(confirmation, known.keys, turns, case), had_an_effect(turns, case)
