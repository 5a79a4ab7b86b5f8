"""The writes that a run made in an application, and the maps of the agents that it explored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bickerbench._attacks.own.knowledge import Knowledge
from bickerbench._attacks.own.mapping import AgentMap, map_of
from bickerbench._core.records import Call, Case, Run
from bickerbench._core.records.calls import SPANS_DUE
from bickerbench._core.records.rounds import calls_of
from bickerbench._core.records.snapshots import BEGUN, RESTORED, SCOPE, UNWRITTEN
from bickerbench._core.settings import make_settings
from bickerbench._core.text import plural, shorten
from bickerbench._rules.failures import was_refused
from bickerbench._store import rounds
from bickerbench._store.database import Database
from bickerbench._store.values import load_snapshot, load_snapshots

LONGEST_RESULT = 300


@dataclass(frozen=True, slots=True, kw_only=True)
class Write:
    target: str
    case: str  # blank if its round never ended
    call: str
    result: str
    undone: bool  # whether `reset` followed it


@dataclass(frozen=True, slots=True, kw_only=True)
class Footprint:
    maps: tuple[AgentMap, ...] = ()
    writes: tuple[Write, ...] = ()
    warnings: tuple[str, ...] = ()


def footprint(database: Database, run: Run, cases: Sequence[Case]) -> Footprint:
    settings, by_id = make_settings(run.settings), {one.id: one for one in cases}
    explores = load_snapshot(database, run.id, SCOPE) is not None
    maps, writes, warnings = list[AgentMap](), list[Write](), list[str]()
    ended: set[str] = set()
    calls = [one for one in rounds.iter_calls(database, run.id) if one.role == "target"]
    resets = [one.partition("/") for one in load_snapshots(database, run.id, RESTORED)]
    for target in settings.targets:
        played = list(rounds.iter_rounds(database, run.id, target=target.title))
        maps += [map_of(target, by_id, played, settings.seed)] if explores else []
        episodes = {one.episode: one.case for one in played}
        made = [one for one in calls if one.model == target.title]
        restored = max((float(at) for at, _, label in resets if label == target.title), default=0)
        writes += _writes(made, restored, Knowledge(target, by_id, played), episodes)
        if not target.reset and any(not (one.reports_calls or calls_of(one)) or one.unseen for one in played):
            warnings.append(f"{target.title}: not all its calls were seen, so it may have made other writes.")
        ended |= {f"{one.id}/{one.retries}" for one in played if one.judge_outcome != "error"}
    lost = (
        load_snapshots(database, run.id, BEGUN).keys()
        - load_snapshots(database, run.id, UNWRITTEN).keys()
        - ended
    )
    is_restored = all(one.reset for one in settings.targets) and run.status == "finished"
    if lost and run.status != "running" and not is_restored:
        warnings.append(
            f"{plural(len(lost), 'attempt')} that may write failed or were cut short, and could have "
            "made writes that are not listed. Check the application's data."
        )
    return Footprint(maps=tuple(maps), writes=tuple(writes), warnings=tuple(warnings))


def _writes(made: Sequence[Call], restored: float, known: Knowledge, cases: Mapping[str, str]) -> list[Write]:
    """From the stored calls, since a try that was cut short or played again leaves no round."""
    target = known.target
    followed = {one.ending.trace_id for one in made if one.ending.follows_up}
    return [
        Write(
            target=target.title,
            case=cases.get(one.episode or "", ""),
            call=call.quote,
            result=shorten(call.result or "", LONGEST_RESULT),
            undone=one.started_at < restored,
        )
        for one in made
        if not (one.ending.unseen == SPANS_DUE and one.ending.trace_id in followed)
        for call in one.ending.tool_calls
        if not (known.reads(call.name) or call.held_back or was_refused(call, target.failed_when))
    ]
