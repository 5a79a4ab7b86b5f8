"""An application's story, from every run that has tested it: its rules, its findings and its last test."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from bickerbench._attacks.own.mapping import AgentMap
from bickerbench._core.errors import InputError, NotFoundError, RunBusyError
from bickerbench._core.records import Run
from bickerbench._core.records.snapshots import SCOPE
from bickerbench._core.settings import ModelSettings, make_settings
from bickerbench._core.settings.rules import Rule
from bickerbench._findings.accepted import AcceptedFinding
from bickerbench._findings.history import only_explores
from bickerbench._findings.record import RecordedFinding, Step, findings_record
from bickerbench._models.provider import is_application
from bickerbench._results.loading import load_summary
from bickerbench._results.saved_applications import saved_application
from bickerbench._results.summary import RunSummary
from bickerbench._rules.standings import RuleStanding
from bickerbench._store import applications, rounds, runs
from bickerbench._store.database import Database
from bickerbench._store.values import load_snapshot


@dataclass(frozen=True, slots=True, kw_only=True)
class Test:
    """One run, as far as it is about one application."""

    run: Run
    target: ModelSettings  # as it was then


@dataclass(frozen=True, slots=True, kw_only=True)
class Story:
    id: str
    label: str
    rules: Sequence[RuleStanding]  # today's
    findings: Sequence[RecordedFinding]
    steps: Sequence[Step]
    accepted: Sequence[AcceptedFinding]
    last_test: RunSummary | None  # with this target alone
    waiting: int  # its rounds that await review
    latest: str  # the newest attack or exploring, whose retests know all that came before
    latest_label: str
    running: Sequence[str]


def tests_of(database: Database, application: str) -> Iterator[Test]:
    """Newest first, and read only as they are asked for."""
    return _tests_in(database, applications.runs_of(database, [application]))


def _tests_in(database: Database, links: Sequence[applications.Link]) -> Iterator[Test]:
    for link in (one for one in reversed(links) if one.kind == "attack"):
        run = runs.find_run(database, link.run)
        target = next(one for one in make_settings(run.settings).targets if one.title == link.target)
        yield Test(run=run, target=target)


def last_test_of(database: Database, application: str) -> Test | None:
    return _last_test(database, tests_of(database, application))


def _last_test(database: Database, tests: Iterable[Test]) -> Test | None:
    ended = (one for one in tests if one.run.status != "running")
    return next((one for one in ended if not only_explores(database, one.run.id)), None)


def latest_map(database: Database, application: str) -> tuple[Test, AgentMap | None] | None:
    """The newest run that explored it, be it still under way."""
    for test in tests_of(database, application):
        if load_snapshot(database, test.run.id, SCOPE) is not None:
            maps = load_summary(database, test.run).maps
            return test, next((one for one in maps if one.target == test.target.title), None)
    return None


def tested_applications(database: Database) -> list[ModelSettings]:
    """Those that a run file or a program named, and that nobody connected in the web app."""
    newest = (next(tests_of(database, id), None) for id in applications.unconnected(database))
    return [one.target for one in newest if one and is_application(one.target)]


def story_of(database: Database, application: str, summary_of: Callable[[Run], RunSummary]) -> Story:
    saved, links = saved_application(database, application), applications.runs_of(database, [application])
    latest = next((one for one in _tests_in(database, links) if one.run.status != "running"), None)
    newest = latest or next(_tests_in(database, links), None)
    if not (target := saved.target if saved else newest and newest.target):
        raise NotFoundError("There is no such application. It may have been removed.")
    running = [one.run for one in links if one.status == "running" and _is_playing(database, one.run)]
    record = findings_record(database, [one for one in links if one.run not in running])
    test, summary = _last_test(database, _tests_in(database, links)), None
    if test:
        summary = summary_of(test.run)
        own = tuple(one for one in summary.targets if one.target == test.target.title)
        summary = replace(summary, targets=own, maps=(), writes=())
    tested = {one.rule: one for its in (summary.targets if summary else ()) for one in its.rules}
    stated = target.rules if saved or not test else test.target.rules
    return Story(
        id=application,
        label=target.title,
        rules=[its for one in stated if (its := _standing(one, test, tested, record.findings))],
        findings=record.findings,
        steps=[
            one for one in record.steps if one is record.steps[-1] or not only_explores(database, one.run)
        ],
        accepted=record.accepted,
        last_test=summary,
        waiting=rounds.count_waiting(database, test.run.id) if test else 0,
        latest=latest.run.id if latest else "",
        latest_label=latest.target.title if latest else "",
        running=running,
    )


def _is_playing(database: Database, run: str) -> bool:
    """A run whose process has died is still stored as running."""
    return runs.find_run(database, run).status == "running"


def _standing(
    rule: str | Rule, test: Test | None, tested: dict[str, RuleStanding], findings: Sequence[RecordedFinding]
) -> RuleStanding | None:
    """A small test clears no rule that an earlier one broke, and a fix shows only that one attack fails."""
    id = rule.id if isinstance(rule, Rule) else ""
    its = [one for one in findings if (one.finding.rule == id if id else one.about == rule)]
    standing = RuleStanding(id=id, rule=str(rule), status="not_tested")
    if not test or rule not in test.target.rules:
        standing = replace(
            standing, reason="It is new or has changed since the last test." if test else "No test has run."
        )
    elif str(rule) in tested:
        standing = tested[str(rule)]
    elif not id and (test.target.secrets or test.target.known_system):
        return None  # it only restates a secret, which has a finding of its own
    if unfixed := next((one for one in its if one.state != "fixed"), None):
        why = (
            standing.reason
            if standing.status == "broken"
            else "Its finding is not shown to be fixed. Retest it."
        )
        return replace(standing, status="broken", reason=why, example=unfixed.finding.example or "")
    if its and standing.status == "broken":
        why = "What broke it is fixed. Its other attacks were not sent then, so test again."
        return replace(standing, status="not_tested", reason=why, example="")
    return standing


def count_as_same(database: Database, run: Run, label: str, earlier: Run, earlier_label: str) -> None:
    """Move one target of a run to the record of the target that it was before it was renamed."""
    if run.status == "running":
        raise RunBusyError(f"Run {run.id} is still running. Wait until it has ended.")
    now, before = ({one.title: one for one in make_settings(its.settings).targets} for its in (run, earlier))
    if label not in now or earlier_label not in before:
        raise InputError("These runs have no such targets. Load the page again.", field="target")
    was = before[earlier_label]
    if any(one.application_id == was.application_id for title, one in now.items() if title != label):
        raise InputError(f"Another target of this run is {earlier_label} already.", field="was")
    runs.move_run(database, run, label, was)
