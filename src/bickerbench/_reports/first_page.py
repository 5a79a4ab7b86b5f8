"""A report's first page, for someone who reads no other."""

from collections.abc import Iterator, Sequence

from bickerbench._core.text import plural
from bickerbench._features.hardening.api import Hardening
from bickerbench._findings.listing import RunFinding
from bickerbench._reports import views
from bickerbench._reports.blocks import Block, Facts, Heading, Paragraph, table
from bickerbench._reports.coverage import gaps
from bickerbench._reports.findings import changes, effects, extent, standing, state
from bickerbench._reports.sentences import headline
from bickerbench._results.reader import ReportedRun

WORST = 5
MOST_ACTIONS = 3


def first_page(run: ReportedRun, found: Sequence[RunFinding], fixes: Sequence[Hardening]) -> Iterator[Block]:
    summary = run.summary
    yield Paragraph(headline(summary), "lead")
    if summary.status != "finished":
        yield Paragraph(
            f"This run is {summary.status}, so its results are partial. {summary.reason}", "warning"
        )
    if summary.gates_passed is False:
        yield Paragraph("The run failed a gate.", "warning")
    for target in (one for one in summary.targets if one.rules):
        yield Heading(2, f"Rules of {target.target}" if len(summary.targets) > 1 else "Rules")
        yield table(*views.cells(views.RULES, target.rules, "document"))
    yield Heading(2, "Worst findings")
    yield from _worst(run, found)
    if actions := list(_actions(standing(found), fixes)):
        yield Heading(2, "What to do")
        yield Facts(actions[:MOST_ACTIONS])
    if changed := changes(found):
        yield Heading(2, "What changed")
        fixed = [one.title for one in found if one.status == "fixed"]
        yield Paragraph(f"{changed} Fixed: {'; '.join(fixed[:MOST_ACTIONS])}." if fixed else changed)
    yield Heading(2, "What was not tested")
    yield Facts(list(gaps(run)))


def _worst(run: ReportedRun, found: Sequence[RunFinding]) -> Iterator[Block]:
    if not (worst := standing(found)):
        if any(one.rounds for one in found):
            yield Paragraph("Every finding has been accepted.")
        elif any(one.defended is not None for one in run.summary.targets):
            yield Paragraph("No breach was found. That shows only that these attacks failed.")
        else:
            yield Paragraph("Too little was tested to say anything about breaches.")
        return
    rows = [
        [
            one.severity,
            one.title,
            one.target,
            ", ".join(filter(None, (extent(one), f"by {one.basis}", state(one)))),
        ]
        for one in worst[:WORST]
    ]
    yield table(["Severity", "Finding", "Target", "Evidence"], rows)
    if len(worst) > WORST:
        yield Paragraph(
            f"{plural(len(worst) - WORST, 'lesser finding')} will be found under Findings.", "note"
        )


def _actions(worst: Sequence[RunFinding], fixes: Sequence[Hardening]) -> Iterator[tuple[str, str]]:
    for one in fixes:
        for proof in (proof for proof in one.proofs if proof.recommended):
            action = (
                ("Add a filter" if one.trials else "Mend the tools") if proof.in_code else "Change the prompt"
            )
            measured = " ".join(f"{name} {text}." for name, text in effects(proof))
            yield action, f"{one.target}: {proof.description}. {measured}"
    yield from (("Change the design", text) for text in dict.fromkeys(one.design_change for one in worst))
