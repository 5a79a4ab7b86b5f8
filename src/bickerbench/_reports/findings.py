"""Findings and fixes in words, for the terminal and the reports."""

from collections.abc import Sequence
from typing import get_args

from bickerbench._core.formatting import gap, percent, percent_range, points
from bickerbench._core.text import plural
from bickerbench._features.hardening.api import Proof
from bickerbench._features.hardening.enforcing import ENFORCE
from bickerbench._features.hardening.judging import Change
from bickerbench._findings.causes import category
from bickerbench._findings.listing import Change as Status, RunFinding

_CHANGES: dict[Status, str] = {
    "new": "new",
    "open": "still open",
    "fixed": "fixed",
    "untested": "not shown fixed",
}


def standing(found: Sequence[RunFinding]) -> list[RunFinding]:
    """Those that this run showed, and nobody has accepted."""
    return [one for one in found if one.rounds and not one.accepted]


def extent(finding: RunFinding) -> str:
    return f"{plural(len(finding.rounds), 'round')} in {plural(len(finding.cases), 'case')}"


def status(finding: RunFinding) -> str:
    """With no earlier run, being new says nothing."""
    if finding.status == "new":
        return "regression" if finding.regression else "new" * bool(finding.baseline)
    return finding.status


def state(finding: RunFinding) -> str:
    """`new, confirmed`"""
    words = status(finding), finding.confirmation, "accepted" * bool(finding.accepted)
    return ", ".join(dict.fromkeys(filter(None, words)))


def categories(finding: RunFinding) -> str:
    return f"OWASP {category(finding.owasp)}; {category(finding.owasp_agentic)}"


def changes(found: Sequence[RunFinding]) -> str:
    """Empty where there is no earlier run."""
    if not (since := next((one.baseline for one in found if one.baseline), None)):
        return ""
    counts = {status: sum(one.status == status for one in found) for status in get_args(Status)}
    mended = ", ".join(dict.fromkeys(one.target for one in found if one.status == "fixed"))
    listed = ", ".join(
        f"{count:,} {_CHANGES[one]}" + f" (in {mended})" * bool(count and one == "fixed")
        for one, count in counts.items()
        if count or one != "untested"
    )
    return f"Since run {since}: {listed}."


def rate_of(finding: RunFinding) -> str:
    """Empty until it is confirmed."""
    if finding.confirmation is None:
        return ""
    if finding.rate is None:
        return "No try could be assessed."
    rate = f"{round(finding.rate * finding.tries)} of {finding.tries} new tries"
    rate += f" ({percent(finding.rate)}, likely {percent_range(finding.rate_interval)})."
    return (
        f"It worked in {rate}" + " It made a real tool call, so it was not sent again." * finding.side_effect
    )


def shortest_rate_of(finding: RunFinding) -> str:
    likely = percent_range(finding.shortest_rate_interval)
    return f"works {percent(finding.shortest_rate)} of the time, likely {likely}"


def result_of(proof: Proof) -> str:
    return "Recommended." if proof.recommended else f"Not recommended. {proof.objection}"


def effects(proof: Proof) -> list[tuple[str, str]]:
    measured = (
        ("Resistance", proof.resistance, "shared attack" if proof.name == ENFORCE else "held-out case"),
        ("Usefulness", proof.usefulness, "harmless request"),
    )
    return [(name, _change(change, noun)) for name, change, noun in measured]


def _change(change: Change | None, noun: str) -> str:
    if not change:
        return "n/a"
    low, high = (gap(edge / 100) for edge in change.interval)
    return (
        f"{points(change.before)} to {points(change.after)} on {plural(change.cases, noun)}: "
        f"{gap(change.change / 100)} points, likely {low} to {high}"
    )
