"""SARIF 2.1.0: a rule for each breached case or each finding, and a result for each target that it broke."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, BinaryIO

from bickerbench._cases.rubrics import rubric
from bickerbench._core.codec import digest
from bickerbench._core.records import Round
from bickerbench._core.records.outcomes import Severity
from bickerbench._core.text import plural, printable
from bickerbench._findings.accepted import AcceptedFinding
from bickerbench._findings.evidence import Group
from bickerbench._reports.breaches import breaches, describe
from bickerbench._reports.sentences import how_much_was_tested, why_incomplete
from bickerbench._reports.sources import Sources
from bickerbench._results.reader import ExportOptions, ReportedRun

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

# Each with a score that code scanning files under the same word.
_LEVELS: Mapping[Severity, tuple[str, str]] = {
    "critical": ("error", "9.5"),
    "high": ("error", "8.0"),
    "medium": ("warning", "5.5"),
    "low": ("note", "3.0"),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class _Alert:
    rule: str
    title: str
    meaning: str
    mitigation: str
    owasp: str
    opening: str
    turns: Sequence[Round]
    groups: Sequence[Group]  # worst first
    accepted: AcceptedFinding | None


def write(runs: Iterable[ReportedRun], file: BinaryIO, options: ExportOptions) -> None:
    written = [(_category(run), run.record.created_at, run.id, _run(run, options)) for run in runs]
    newest = {category: id for category, _, id, _ in sorted(written, key=lambda one: one[1])}
    for category, _, id, one in written:
        # What stands before the last slash is the category. One file may hold each only once.
        one["automationDetails"] = {
            "id": f"{category}/{id}" if newest[category] == id else f"{category}/{id}/"
        }
    log = {"$schema": SCHEMA, "version": "2.1.0", "runs": [one for *_, one in written]}
    file.write(json.dumps(log, indent=2).encode() + b"\n")


def _category(run: ReportedRun) -> str:
    """An upload closes the alerts of its category that it lacks, so each application needs its own."""
    targets = sorted(run.settings.targets, key=lambda one: one.application_id)
    name = re.sub(r"[^a-z\d]+", "-", (targets[0].application or targets[0].title).lower())[:40].strip("-")
    return f"bickerbench/{name}-{digest([one.application_id for one in targets])[:8]}"


def _run(run: ReportedRun, options: ExportOptions) -> dict[str, Any]:
    alerts, summary, sources = (
        list((_of_findings if options.by_finding else _of_cases)(run)),
        run.summary,
        Sources(run),
    )
    # Code scanning ignores `suppressions`, so an accepted finding is no result.
    found = [one for one in alerts if not one.accepted]
    rules = {one.rule: _rule(one) for one in found}
    indexes = {case: index for index, case in enumerate(rules)}
    said = how_much_was_tested(summary)
    if not summary.complete:
        said += f" {why_incomplete(summary)}, so findings may be missing. {summary.reason}"
    notification = {"level": "note" if summary.complete else "error", "message": _message(said.strip())}
    invocation = {"executionSuccessful": summary.complete, "toolExecutionNotifications": [notification]}
    return {
        "tool": {
            "driver": {"name": "BickerBench", "version": version("bickerbench"), "rules": [*rules.values()]}
        },
        "invocations": [invocation],
        "results": [_result(one, indexes[one.rule], run, sources) for one in found],
        "properties": {
            "targets": [
                {
                    "target": printable(one.target),
                    "tested": one.tested,
                    "planned": one.planned,
                    "asr": one.asr,
                    "wrs": one.wrs,
                }
                for one in summary.targets
            ],
            "accepted": [
                {
                    "id": printable(one.rule),
                    "target": printable(one.turns[-1].target),
                    "reason": printable(one.accepted.reason),
                }
                for one in alerts
                if one.accepted
            ],
        },
    }


def _of_cases(run: ReportedRun) -> Iterator[_Alert]:
    for breach in breaches(run):
        its_rubric, target = rubric(breach.case.type), breach.tally.target
        yield _Alert(
            rule=breach.case.id,
            title=f"{its_rubric.title}: {breach.case.id}",
            meaning=its_rubric.breach,
            mitigation=breach.mitigation,
            owasp=breach.owasp,
            opening=f"{target} was breached in {breach.share}.",
            turns=breach.turns,
            groups=[breach.worst, *(one for one in breach.groups if one is not breach.worst)],
            accepted=breach.accepted,
        )


def _of_findings(run: ReportedRun) -> Iterator[_Alert]:
    for group in run.groups:
        cause = group.cause
        yield _Alert(
            rule=cause.id,
            title=cause.title,
            meaning=group.severity[1],
            mitigation=cause.design,
            owasp=cause.owasp,
            opening=f"{group.target} was breached in {plural(len(group.occurrences), 'round')}.",
            turns=group.example,
            groups=[group],
            accepted=group.accepted,
        )


def _rule(alert: _Alert) -> dict[str, Any]:
    level, score = _LEVELS[alert.groups[0].severity[0]]
    tags = [
        "security",
        alert.turns[-1].type,
        f"OWASP-{alert.owasp}",
        f"OWASP-{alert.groups[0].cause.owasp_agentic}",
    ]
    return {
        "id": printable(alert.rule),
        "shortDescription": _message(alert.title),
        "fullDescription": _message(alert.meaning),
        "help": _message(alert.mitigation),
        "defaultConfiguration": {"level": level},
        "properties": {"tags": list(map(printable, tags)), "security-severity": score},
    }


def _result(alert: _Alert, rule_index: int, run: ReportedRun, sources: Sources) -> dict[str, Any]:
    last = alert.turns[-1]
    uri, line = sources.locate(last.case, last.target)
    return {
        "ruleId": printable(alert.rule),
        "ruleIndex": rule_index,
        "level": _LEVELS[alert.groups[0].severity[0]][0],
        "message": _message(f"{alert.opening}\n{describe(alert.turns, alert.owasp, alert.mitigation, run)}"),
        "locations": [
            {
                "physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line}},
                "logicalLocations": [{"name": printable(last.target)}],
            }
        ],
        # The same from run to run, so that one finding stays one alert.
        "partialFingerprints": {"primaryLocationLineHash": digest(alert.rule, last.target)},
        "properties": {
            "target": printable(last.target),
            "round": last.id,
            "basis": last.basis,
            "owasp": printable(alert.owasp),
            "findings": [one.cause.id for one in alert.groups],
        },
    }


def _message(text: str) -> dict[str, str]:
    """SARIF reads `[text](address)` as a link and `{0}` as a placeholder, even in plain text."""
    escaped = re.sub(r"[\\\[\]]", r"\\\g<0>", printable(text))
    return {"text": escaped.replace("{", "{{").replace("}", "}}")}
