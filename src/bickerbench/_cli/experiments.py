"""Playing the runs that confirm findings and look for a fix, and showing what came of them."""

from argparse import Namespace
from collections.abc import Mapping
from typing import Any

from bickerbench._assembly import play_step
from bickerbench._cli import Exit
from bickerbench._cli.arguments import pace_settings
from bickerbench._cli.findings import print_findings, print_hardening
from bickerbench._cli.preview import approve
from bickerbench._cli.progress import play_with_progress
from bickerbench._cli.terminal import command_for, console, plain, print_results, say
from bickerbench._core.records import Run
from bickerbench._core.text import plural
from bickerbench._engine.estimate import estimate
from bickerbench._engine.planning import Plan
from bickerbench._features.hardening.api import (
    Hardening,
    Step,
    hardening,
    is_choosing,
    largest_proof,
    step_after,
    step_resuming,
)
from bickerbench._features.retesting.confirming import Asked, confirming_steps, findings
from bickerbench._reports.sentences import how_much_was_tested, why_incomplete
from bickerbench._results.database import opened
from bickerbench._results.output import replacing
from bickerbench._results.reader import inputs_of, reported_run


def show_findings(run: str, arguments: Namespace) -> None:
    chosen = _chosen(arguments)
    with opened(arguments.db) as database:
        stored = reported_run(database, run)
        found, summary = findings(stored.id, **chosen, db=database), stored.summary
    if not summary.complete:
        say(f"{why_incomplete(summary)}, so findings may be missing.", "yellow")
    if arguments.json:
        print_results(found, arguments, [summary.run])
        return
    out, shown = console(), [one for one in found if one.rounds]
    breaches = len({round for one in shown for round in one.rounds})
    out.print(
        f"Run {summary.run}: {plural(len(shown), 'finding')} in {plural(breaches, 'breached round')}.",
        style="bold",
    )
    out.print(plain(how_much_was_tested(summary)), soft_wrap=True)
    print_findings(out, found, with_code=bool(chosen["ids"] or getattr(arguments, "confirm", True)))
    if any(not (one.confirmation or one.accepted or one.status == "fixed") for one in found):
        say(f"\nRetest them with: {command_for(arguments, 'findings', summary.run, '--confirm')}")


def confirm_findings(run: str, arguments: Namespace) -> Exit:
    status, chosen = Exit.OK, _chosen(arguments)
    findings(run, **chosen, db=arguments.db)  # refuses a typo
    asked = Asked(ids=chosen["ids"], target=chosen["target"], pace=pace_settings(arguments))
    for number, (step, pace) in enumerate(confirming_steps(run, asked, db=arguments.db)):
        if isinstance(step, Plan):
            sending = "the other attacks of those that held" if number else "each finding's best attack"
            say(f"Sending {sending}. The estimate is the most that it takes.")
            if not approve(step, arguments, needs_yes=True):
                return Exit.INTERRUPTED
        run, status = _play(step, pace, arguments)
    show_findings(run, arguments)
    return status


def _chosen(arguments: Namespace) -> dict[str, Any]:
    """`resume` has none of these flags."""
    return {name: getattr(arguments, name, None) for name in ("target", "baseline")} | {
        "ids": getattr(arguments, "ids", None) or ()
    }


def search_for_fix(step: Step, arguments: Namespace) -> Exit:
    found, status = play_search(step, pace_settings(arguments), arguments)
    if found and arguments.json:
        print_results(found, arguments, [found.parent])
    elif found:
        print_hardening(console(), found)
    if found and getattr(arguments, "output", None):
        _write_prompt(found, arguments)
    return status


def play_search(first: Step, pace: Mapping[str, Any], arguments: Namespace) -> tuple[Hardening | None, Exit]:
    """None if the user did not go ahead."""
    step: Step | None = first
    while step:
        if isinstance(step[0], Plan):
            if is_choosing(step[0]):
                more = plural(estimate(largest_proof(step[0], db=arguments.db)).calls, "more call")
                say(f"Trying the candidates. Proving the best then takes up to {more}.")
            else:
                enforces = step[0].settings.targets[0].has_proxy and step[0].settings.targets[0].owns_system
                say("Enforcing the rules in the proxy." if enforces else "Proving the best on other cases.")
            if not approve(step[0], arguments):
                return None, Exit.INTERRUPTED
        played, status = _play(*step, arguments)
        step = step_after(played, pace, db=arguments.db)
    found = hardening(played, db=arguments.db)
    return found, status or (Exit.OK if found.finished else Exit.INCOMPLETE)


def resume_experiment(run: Run, arguments: Namespace) -> Exit:
    if run.kind == "harden":
        return search_for_fix(step_resuming(run, pace_settings(arguments), db=arguments.db), arguments)
    _, status = _play(run, pace_settings(arguments), arguments)
    show_findings(run.id, arguments)
    return status


def _play(step: Plan | Run, pace: Mapping[str, Any], arguments: Namespace) -> tuple[str, Exit]:
    summary, interrupted = play_with_progress(
        lambda watcher: play_step(step, pace, arguments.db, watcher), arguments
    )
    if summary.reason:
        say(summary.reason, "yellow")
    if summary.status == "finished" and not any(one.counts["error"] for one in summary.targets):
        return summary.run, Exit.OK
    say(f"Go on, and try failed rounds again, with: {command_for(arguments, 'resume', summary.run)}")
    return (
        summary.run,
        Exit.INTERRUPTED if interrupted else Exit.BAD_INPUT if summary._has_bad_settings else Exit.INCOMPLETE,
    )


def _write_prompt(found: Hardening, arguments: Namespace) -> None:
    if not (found.fix and found.fix.prompt):
        why = (
            "The cases have different prompts, so apply the diff to yours" if found.fix else "There is no fix"
        )
        say(f"{why}. {arguments.output} was not written.", "yellow")
        return
    with opened(arguments.db) as database:
        inputs = inputs_of(database, [reported_run(database, found.parent).record])
        with replacing(arguments.output, database, inputs) as file:
            file.write(f"{found.fix.prompt}\n".encode(errors="replace"))
    say(f"Wrote {arguments.output}.")
