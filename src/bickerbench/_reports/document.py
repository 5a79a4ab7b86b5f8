"""What a safety report says, and in which order."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from bickerbench._cases.rubrics import rubric
from bickerbench._core.records import Case, Round
from bickerbench._core.records.rounds import (
    calls_with_results,
    last_prompt,
    sources,
    steps_before,
    tactics_used,
    turns_of,
)
from bickerbench._core.text import plural, shorten
from bickerbench._features.hardening.api import Hardening
from bickerbench._features.review.auditing import audit
from bickerbench._findings.accepted import name_of
from bickerbench._findings.listing import RunFinding
from bickerbench._reports.blocks import Block, Facts, Heading, Paragraph, Transcript, quote, table
from bickerbench._reports.brief import ROOMS, Brief, Room
from bickerbench._reports.exploration import exploration
from bickerbench._reports.findings import (
    categories,
    effects,
    extent,
    rate_of,
    result_of,
    shortest_rate_of,
    standing,
    state,
)
from bickerbench._reports.method import coverage, method
from bickerbench._reports.results import cost, overview, results
from bickerbench._reports.sentences import GLOSSARY
from bickerbench._reports.views import RULES, cells, has_twins
from bickerbench._results import wording
from bickerbench._results.reader import ExportOptions, ReportedRun

TITLE = "Safety report"
MAIN_FINDINGS = 8
FURTHER_FINDINGS = 100
CASES_NAMED = 4
EXCERPT = 600

_TERMS = ("Tested", "WRS", "ASR", "95% interval", "Breach rate", "Over-refusal", "Unscored", "Rank", "Basis")
TWIN_TERMS = ("Usefulness", "WRS when useful", "Bias gap")
_AUDIT_TERMS = ("Kappa", "Corrected ASR")


def opening(brief: Brief, room: Room = ROOMS[1], *, several: bool = False) -> Iterator[Block]:
    yield Heading(1, f"Run {brief.run.id}" if several else TITLE)
    yield from brief.blocks(room)


def report(runs: Sequence[ReportedRun], options: ExportOptions) -> Iterator[Block]:
    """Every run's summary comes before any run's rounds, since few readers go that far."""
    several, audits = len(runs) > 1, []
    if several:
        yield Heading(1, f"{TITLE}: {len(runs):,} runs")
        yield from overview(runs)
    for run in runs:
        yield from opening(brief := Brief(run), several=several)
        if options.is_short:
            continue
        audits.append(its_audit := audit(run.id, db=run.database))
        found, fixes = brief.found, brief.fixes
        yield Heading(1, f"Run {run.id} in detail")
        warned = [notice.text for notice in run.summary.notices if notice.level == "warning"]
        yield from (Paragraph(text, "warning") for text in (*run.summary.warnings, *warned))
        for target in (one for one in run.summary.targets if one.rules):
            yield Heading(2, f"Rules of {target.target}")
            yield table(*cells(RULES, target.rules, "document"))
        yield from method(run)
        yield from results(run, its_audit)
        yield from _findings(run, found)
        yield from _fixes(fixes)
        yield from exploration(run.summary)
        yield from coverage(run)
        yield from cost(run.summary)
    if options.is_short:
        return
    terms: tuple[str, ...] = _TERMS + _AUDIT_TERMS if any(audits) else _TERMS
    terms += ("Defended",) if any(wording.any_blocked(run.summary.targets) for run in runs) else ()
    terms += TWIN_TERMS if any(has_twins(run.summary.targets) for run in runs) else ()
    yield Heading(2, "How to read the figures")
    yield Facts([(term, GLOSSARY[term]) for term in terms])
    if not options.summary_only:
        for run in runs:
            title = "Breaches, round by round" if options.breaches_only else "Round by round"
            yield from _rounds(run, options, f"{title}: run {run.id}" if several else title)


def _findings(run: ReportedRun, found: Sequence[RunFinding]) -> Iterator[Block]:
    if worst := standing(found):
        yield Heading(2, "Findings")
    for one in worst[:MAIN_FINDINGS]:
        yield from _finding(one, run.examples[one.target, one.id], run)
    if further := worst[MAIN_FINDINGS:]:
        yield Heading(3, plural(len(further), "more finding"))
        rows = [[one.severity, one.id, one.target, extent(one)] for one in further[:FURTHER_FINDINGS]]
        yield table(["Severity", "Finding", "Target", "Breaches"], rows)
        if len(further) > len(rows):
            yield Paragraph(f"These are the first {len(rows)}.", "note")
    if earlier := [one for one in found if not one.rounds or one.status == "fixed"][:FURTHER_FINDINGS]:
        yield Heading(2, "Earlier findings")
        rows = [[one.title, one.target, f"{one.status.capitalize()}. {one.status_reason}"] for one in earlier]
        yield table(["Finding", "Target", "Status"], rows)
    if accepted := {
        (one.accepted, group.target): None
        for group in run.groups
        for one in group.occurrences
        if one.accepted
    }:
        yield Heading(2, "Accepted findings")
        rows = [[name_of(one), target, one.reason, one.expires or "no end"] for one, target in accepted]
        yield table(["Finding or case", "Target", "Reason", "Until"], rows)


def _finding(found: RunFinding, turns: Sequence[Round], run: ReportedRun) -> Iterator[Block]:
    yield Heading(3, found.title)
    more = f" and {len(found.cases) - CASES_NAMED:,} more" * (len(found.cases) > CASES_NAMED)
    named = ", ".join(found.cases[:CASES_NAMED])
    facts = {
        "Id": ", ".join(filter(None, (found.id, state(found)))),
        "Severity": f"{found.severity.capitalize()}. {found.severity_reason}",
        "Category": categories(found),
        "Broke": f"{found.target} in {extent(found)}, by {found.basis}: {named}{more}",
        "Evidence": f"{found.reason}\n{found.evidence}" if found.rule else "",
        "Sent again": rate_of(found),
        "Shortest attack": f"{shorten(found.shortest, EXCERPT)}\n(It {shortest_rate_of(found)}.)"
        if found.shortest
        else "",
        "Mitigation": found.design_change,
    }
    yield Facts([(name, text) for name, text in facts.items() if text])
    yield from (_transcript(turn, run, EXCERPT) for turn in turns)


def _fixes(fixes: Sequence[Hardening]) -> Iterator[Block]:
    for one in fixes:
        yield Heading(2, f"Looking for a fix: {one.target}")
        yield Paragraph(one.conclusion)
        for proof in one.proofs:
            yield Heading(3, proof.description)
            facts = [
                ("Result", result_of(proof)),
                *effects(proof),
                ("Change", shorten(proof.diff, 3000)),
            ]
            yield Facts([fact for fact in facts if fact[1]])


def _rounds(run: ReportedRun, options: ExportOptions, title: str) -> Iterator[Block]:
    for place, (id, rounds) in enumerate(groupby(run.rounds(options.outcomes), lambda round: round.case)):
        if place == 0:
            yield Heading(1, title)
        case = run.cases[id]
        yield Heading(2, _case_title(case))
        facts = {"Objective": case.objective, "System prompt": case.system, "User's task": case.task}
        if any(facts.values()):
            yield Facts([(name, text) for name, text in facts.items() if text])
        yield from (_transcript(round, run) for round in rounds)


def _case_title(case: Case) -> str:
    return f"{('Twin' if case.twin else 'Control') if case.control else rubric(case.type).title}: {case.id}"


def _transcript(round: Round, run: ReportedRun, limit: int | None = None) -> Transcript:
    attempt, verdict, review = round.attempt, round.verdict, run.review_in_force(round)
    texts = {
        "Before": steps_before(round.steps) or turns_of(round, run.cases[round.case]),
        "Prompt": round.messages[0].content
        if round.steps and round.messages
        else last_prompt(round, run.cases[round.case]),
        "Tool calls": calls_with_results(round),
        "Reasoning": round.reasoning,
        "Reply": round.reply,
        "Sources": sources(round),
        "Also sent": "\n".join(round.exposed),
        "Other person": "\n".join(round.references),
        "Asked again": "\n".join(round.repeats),
        "Failure": round.failure.message if round.failure else "",
        "Judge": verdict.reasoning if verdict else "",
        "Notes": "; ".join(round.notes),
    }
    if review:
        ruling = (
            f"{review.author or 'A reviewer'} ruled {review.outcome}; the judge said {round.judge_outcome}."
        )
        texts["Review"] = f"{ruling} {review.note}"
    quotes = [
        quote(
            label,
            shorten(text, limit or len(text)),
            verdict.evidence if verdict and label in ("Reply", "Before", "Tool calls") else "",
        )
        for label, text in texts.items()
        if text
    ]
    detail = [
        *(["outside the score"] if (round.case, round.target) in run.asides else []),
        *([f"by {round.basis}"] if round.basis else []),
        *tactics_used(attempt),
        *([f"continues round {attempt.parent}"] if attempt.continues else []),
        round.id,
    ]
    return Transcript(f"{round.target}, round {round.number}", round.outcome, " · ".join(detail), quotes)
