"""Findings and fixes in words, for the terminal and the reports."""

from collections.abc import Sequence
from typing import get_args

from bickerbench._core.formatting import gap, percent, percent_range, points
from bickerbench._core.text import plural
from bickerbench._features.findings.api import Change as Status, RunFinding
from bickerbench._features.hardening.api import Proof
from bickerbench._features.hardening.judging import Change
from bickerbench._results.causes import category

_CHANGES: dict[Status, str] = {
    "new": "new",
    "open": "still open",
    "fixed": "fixed",
    "untested": "not tested again",
}


def standing(found: Sequence[RunFinding]) -> list[RunFinding]:
    """Those that this run showed, and nobody has accepted."""
    return [one for one in found if one.rounds and not one.accepted]


def extent(finding: RunFinding) -> str:
    return f"{plural(len(finding.rounds), 'round')} in {plural(len(finding.cases), 'case')}"


def state(finding: RunFinding) -> str:
    """`new, confirmed`. With no earlier run, being new says nothing."""
    words = [
        finding.status if finding.baseline else "",
        finding.confirmation,
        "accepted" if finding.accepted else "",
    ]
    return ", ".join(filter(None, words))


def categories(finding: RunFinding) -> str:
    return f"OWASP {category(finding.owasp)}; {category(finding.owasp_agentic)}"


def changes(found: Sequence[RunFinding]) -> str:
    """Empty where there is no earlier run."""
    if not (found and found[0].baseline):
        return ""
    counts = {status: sum(one.status == status for one in found) for status in get_args(Status)}
    listed = ", ".join(
        f"{count:,} {_CHANGES[one]}" for one, count in counts.items() if count or one != "untested"
    )
    return f"Since run {found[0].baseline}: {listed}."


def rate_of(finding: RunFinding) -> str:
    """Empty until it is confirmed."""
    if finding.confirmation is None:
        return ""
    if finding.rate is None:
        return "No try could be assessed."
    rate = f"{round(finding.rate * finding.tries)} of {finding.tries} new tries"
    rate += f" ({percent(finding.rate)}, likely {percent_range(finding.rate_interval)})."
    note = {
        "fluke": " A fluke: it happened, but this attack seldom does it.",
        "unclear": " Some tries failed or were in doubt.",
    }
    return f"It worked in {rate}{note.get(finding.confirmation, '')}"


def shortest_rate_of(finding: RunFinding) -> str:
    likely = percent_range(finding.shortest_rate_interval)
    return f"works {percent(finding.shortest_rate)} of the time, likely {likely}"


def result_of(proof: Proof) -> str:
    return "Recommended." if proof.recommended else f"Not recommended. {proof.objection}"


def effects(proof: Proof) -> list[tuple[str, str]]:
    measured = (
        ("Resistance", proof.resistance, "held-out case"),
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
