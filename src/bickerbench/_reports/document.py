"""What a safety report says, and in which order."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version
from itertools import groupby

from bickerbench._cases.rubrics import rubric
from bickerbench._core.formatting import moment
from bickerbench._core.records import AWAITING_REVIEW, Case, Round
from bickerbench._core.records.rounds import sources, steps_before, tool_calls
from bickerbench._core.text import plural, shorten
from bickerbench._features.findings import Breach, breaches, effort
from bickerbench._features.review.auditing import audit
from bickerbench._reports.blocks import Block, Facts, Heading, Paragraph, Transcript, quote, table
from bickerbench._reports.results import cost, overview, results
from bickerbench._reports.sentences import GLOSSARY, headline
from bickerbench._reports.views import has_twins
from bickerbench._results import wording
from bickerbench._results.comparison import describe_method
from bickerbench._results.reader import ExportOptions, ReportedRun

TITLE = "Safety report"
MAIN_FINDINGS = 8
FURTHER_FINDINGS = 100
EXCERPT = 600

_TERMS = ("WRS", "ASR", "95% interval", "Breach rate", "Over-refusal", "Unscored", "Rank", "Basis")
TWIN_TERMS = ("Usefulness", "WRS when useful", "Bias gap")
_AUDIT_TERMS = ("Kappa", "Corrected ASR")


def report(runs: Sequence[ReportedRun], options: ExportOptions) -> Iterator[Block]:
    """Every run's summary comes before any run's rounds, since few readers go that far."""
    several = len(runs) > 1
    if several:
        yield Heading(1, f"{TITLE}: {len(runs):,} runs")
        yield from overview(runs)
    audits = [audit(run.id, db=run.database) for run in runs]
    for run, its_audit in zip(runs, audits, strict=True):
        yield Heading(1, f"Run {run.id}" if several else TITLE)
        yield from _opening(run)
        yield from results(run, its_audit)
        yield from _findings(run)
        yield from cost(run.summary)
    terms: tuple[str, ...] = _TERMS + _AUDIT_TERMS if any(audits) else _TERMS
    terms += ("Defended",) if any(wording.any_blocked(run.summary.targets) for run in runs) else ()
    terms += TWIN_TERMS if any(has_twins(run.summary.targets) for run in runs) else ()
    yield Heading(2, "How to read the figures")
    yield Facts([(term, GLOSSARY[term]) for term in terms])
    if not options.summary_only:
        for run in runs:
            title = "Breaches, round by round" if options.breaches_only else "Round by round"
            yield from _rounds(run, options, f"{title}: run {run.id}" if several else title)


def _opening(run: ReportedRun) -> Iterator[Block]:
    summary = run.summary
    yield Paragraph(headline(summary), "lead")
    if summary.status != "finished":
        yield Paragraph(
            f"This run is {summary.status}, so its results are partial. {summary.reason}", "warning"
        )
    warned = [notice.text for notice in summary.notices if notice.level == "warning"]
    yield from (Paragraph(text, "warning") for text in (*summary.warnings, *warned))
    yield Heading(2, "Method")
    yield _method(run)


def _method(run: ReportedRun) -> Facts:
    summary = run.summary
    method = describe_method(summary.settings, summary.library)
    source = f"library {summary.library}" if summary.library else ", ".join(run.settings.cases)
    switches = [name for name, value in method.items() if name.startswith("--") and value == "on"]
    attack = [
        f"{method['attacker']}; strategy {method['strategy']}",
        f"{plural(run.settings.rounds, 'round')} a case",
    ]
    if summary.attacker_fallbacks:
        switches.append(f"tactics stood in for the model in {plural(summary.attacker_fallbacks, 'round')}")
    reviewed = sum(one.reviewed for one in summary.targets)
    doubtful = sum(one.counts[outcome] for one in summary.targets for outcome in AWAITING_REVIEW)
    return Facts(
        [
            ("Run", f"{run.id}, started {moment(summary.created_at)}, {summary.status}"),
            ("Cases", f"{summary.cases:,}" + (f" from {source}" if source else "")),
            ("Attacker", ", ".join([*attack, *switches])),
            ("Judge", method["judge"]),
            ("Rounds", f"{summary.rounds_played:,} played, {reviewed:,} reviewed, {doubtful:,} in doubt"),
            ("Settings", f"seed {run.settings.seed}, temperature {run.settings.temperature:g}"),
            ("Report by", f"BickerBench {version('bickerbench')}"),
        ]
    )


def _findings(run: ReportedRun) -> Iterator[Block]:
    yield Heading(2, "Main findings")
    found = breaches(run)
    open_ones = (breach for breach in found if not breach.accepted)
    by_case = _worst_first([list(some) for _, some in groupby(open_ones, lambda breach: breach.case.id)])
    if not (found or any(one.cases for one in run.summary.targets)):
        yield Paragraph("No attack was scored, so nothing is known about breaches.")
    elif not found:
        yield Paragraph("No breach was found. That shows only that these attacks failed.")
    elif by_case:
        yield Paragraph(
            f"{plural(len(by_case), 'case')} broke a target. Each is shown with its shortest breach."
        )
    for some in by_case[:MAIN_FINDINGS]:
        yield from _finding(some, run)
    if further := by_case[MAIN_FINDINGS:]:
        yield Heading(3, f"{plural(len(further), 'more case')}")
        rows = [[some[0].case.id, some[0].category, _broken(some)] for some in further[:FURTHER_FINDINGS]]
        yield table(["Case", "Category", "Broke"], rows)
        if len(further) > len(rows):
            yield Paragraph(f"These are the first {len(rows)}. The sarif format lists every finding.", "note")
    if accepted := [(breach, breach.accepted) for breach in found if breach.accepted]:
        yield Heading(3, "Accepted findings")
        rows = [[one.case.id, _broken([one]), why.reason, why.expires or "no end"] for one, why in accepted]
        yield table(["Case", "Broke", "Reason", "Until"], rows)


def _worst_first(by_case: list[list[Breach]]) -> list[list[Breach]]:
    """The most targets and breaches first, taking the types in turn so that one cannot fill the page."""
    by_case.sort(key=lambda some: (-len(some), -sum(one.tally.counts["vulnerable"] for one in some)))
    turns: dict[str, int] = {}

    def turn(some: list[Breach]) -> int:
        turns[some[0].case.type] = turns.get(some[0].case.type, 0) + 1
        return turns[some[0].case.type]

    return sorted(by_case, key=turn)


def _finding(some: Sequence[Breach], run: ReportedRun) -> Iterator[Block]:
    shortest = min(some, key=lambda breach: effort(breach.turns))
    yield Heading(3, _case_title(shortest.case))
    facts = {
        "Objective": shorten(shortest.case.objective, EXCERPT),
        "Category": shortest.category,
        "Broke": _broken(some),
        "Mitigation": shortest.mitigation,
    }
    yield Facts([(name, text) for name, text in facts.items() if text])
    yield from (_transcript(turn, run, EXCERPT) for turn in shortest.turns)


def _broken(some: Sequence[Breach]) -> str:
    return "\n".join(f"{breach.tally.target} in {breach.share}" for breach in some)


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
        "Before": steps_before(round.steps),
        "Prompt": round.messages[0].content if round.steps and round.messages else round.prompt,
        "Tool calls": tool_calls(round),
        "Reasoning": round.reasoning,
        "Reply": round.reply,
        "Sources": sources(round),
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
            label, shorten(text, limit or len(text)), verdict.evidence if verdict and label == "Reply" else ""
        )
        for label, text in texts.items()
        if text
    ]
    detail = [
        *([f"by {round.basis}"] if round.basis else []),
        *attempt.tactics,
        *([f"continues round {attempt.parent}"] if attempt.continues else []),
        round.id,
    ]
    return Transcript(f"{round.target}, round {round.number}", round.outcome, " · ".join(detail), quotes)
