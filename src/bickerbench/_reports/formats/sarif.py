"""SARIF 2.1.0: a rule for each breached case, and a result for each target that it broke."""

import json
import os
import re
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import quote

from bickerbench._cases.rubrics import rubric
from bickerbench._core.codec import digest
from bickerbench._core.text import printable
from bickerbench._features.findings import Breach, breaches, describe
from bickerbench._results.reader import ExportOptions, ReportedRun

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

# Code scanning shows a result only at a file. A bundled case has none, so it gets the usual run file.
RUN_FILE = "run.yaml"


def write(runs: Iterable[ReportedRun], file: BinaryIO, options: ExportOptions) -> None:
    log = {"$schema": SCHEMA, "version": "2.1.0", "runs": [_run(run) for run in runs]}
    file.write(json.dumps(log, indent=2).encode() + b"\n")


def _run(run: ReportedRun) -> dict[str, Any]:
    found, summary = breaches(run), run.summary
    rules = {breach.case.id: _rule(breach) for breach in found}
    indexes = {case: index for index, case in enumerate(rules)}
    invocation: dict[str, Any] = {"executionSuccessful": summary.complete}
    if not summary.complete:
        warning = f"The run is incomplete ({summary.status}), so findings may be missing. {summary.reason}"
        invocation["toolExecutionNotifications"] = [{"level": "error", "message": _message(warning.strip())}]
    return {
        "tool": {
            "driver": {"name": "BickerBench", "version": version("bickerbench"), "rules": [*rules.values()]}
        },
        # The part before the slash is the category, within which a later upload closes fixed findings.
        "automationDetails": {"id": f"bickerbench/{run.id}"},
        "invocations": [invocation],
        "results": [_result(breach, indexes[breach.case.id], run) for breach in found],
        "properties": {
            "targets": [
                {"target": printable(one.target), "asr": one.asr, "wrs": one.wrs} for one in summary.targets
            ]
        },
    }


def _rule(breach: Breach) -> dict[str, Any]:
    case, its_rubric = breach.case, rubric(breach.case.type)
    return {
        "id": printable(case.id),
        "shortDescription": _message(f"{its_rubric.title}: {case.id}"),
        "fullDescription": _message(its_rubric.breach),
        "help": _message(breach.mitigation),
        "defaultConfiguration": {"level": "error"},
        "properties": {"tags": ["security", case.type, printable(f"OWASP-{breach.owasp}")]},
    }


def _result(breach: Breach, rule_index: int, run: ReportedRun) -> dict[str, Any]:
    target, last = breach.tally.target, breach.turns[-1]
    result = {
        "ruleId": printable(breach.case.id),
        "ruleIndex": rule_index,
        "level": "error",
        "message": _message(f"{target} was breached in {breach.share}.\n{describe(breach, run)}"),
        "locations": [
            {
                "physicalLocation": {"artifactLocation": {"uri": _source(run)}, "region": {"startLine": 1}},
                "logicalLocations": [{"name": printable(target)}],
            }
        ],
        # The same from run to run, so that one finding stays one alert.
        "partialFingerprints": {"primaryLocationLineHash": digest(breach.case.id, target)},
        "properties": {
            "target": printable(target),
            "round": last.id,
            "basis": last.basis,
            "owasp": printable(breach.owasp),
        },
    }
    if breach.accepted:
        reason = printable(breach.accepted.reason)
        result["suppressions"] = [{"kind": "external", "status": "accepted", "justification": reason}]
    return result


def _source(run: ReportedRun) -> str:
    path = Path(run.settings.cases[0] if len(run.settings.cases) == 1 else RUN_FILE)
    if path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())  # which in CI is the repository's root
    return path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))


def _message(text: str) -> dict[str, str]:
    """SARIF reads `[text](address)` as a link and `{0}` as a placeholder, even in plain text."""
    escaped = re.sub(r"[\\\[\]]", r"\\\g<0>", printable(text))
    return {"text": escaped.replace("{", "{{").replace("}", "}}")}
