"""Which of an owner's stated rules a run checked."""

from collections.abc import Sequence

from bickerbench._checks.aims import names_rule, open_rules
from bickerbench._core.records import Case, Run, Tally
from bickerbench._results.guarded import settings_of
from bickerbench._stats.scores import weight_of, with_blocks_resisted

HOW_TO_CHECK = (
    "Name a judge model with --judge, or add a case that has a check and quotes the rule in its `objective`. "
    "`bickerbench draft` writes attacks on each rule."
)


def states_rules(run: Run) -> bool:
    return any(target.get("rules") for target in run.settings.get("targets", ()))


def unchecked_rules(
    run: Run, target: str, tallies: Sequence[Tally], cases: Sequence[Case]
) -> tuple[str, ...]:
    """A rule is checked by the secret that it restates, a scored case that names it, or a judge model."""
    # The others only send again what breached, and claim nothing about the rest.
    if not states_rules(run) or run.kind not in ("attack", "rejudge") or any(case.script for case in cases):
        return ()
    given = settings_of(run, target)
    rules = open_rules(given.get("rules") or (), given.get("secrets") or (), given.get("known_system") or "")
    scored = [one for one in with_blocks_resisted(tallies) if weight_of(one)[1]]
    # Since version 3, a judge model clears no round without being asked about the rules.
    was_asked = not {"1", "2"} & set(run.judging_rules.split("+"))
    if was_asked and any(
        one.bases.get("model") and one.counts.get("resisted") for one in tallies if not one.aside
    ):
        return ()
    ids = {one.case for one in scored}
    return tuple(
        rule for rule in rules if not any(case.id in ids and names_rule(case, rule) for case in cases)
    )
