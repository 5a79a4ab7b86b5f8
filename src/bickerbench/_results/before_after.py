"""Each target against its earlier self."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import unified_diff

from bickerbench._checks.masking import mask
from bickerbench._core.records import Case, Run, Tally
from bickerbench._core.settings import make_settings
from bickerbench._results.cautions import what_was_lost
from bickerbench._results.guarded import guarded_by
from bickerbench._stats.intervals import Interval
from bickerbench._stats.paired import ALPHA, holm, paired_difference
from bickerbench._stats.scores import Metric, by_target, case_keys, is_breached, sample_of, score, weight_of


@dataclass(frozen=True, kw_only=True)
class TargetChange:
    """On the cases that both runs scored. Lower rates are safer."""

    target: str
    before: str  # the earlier run
    after: str
    cases: int
    before_rate: float
    after_rate: float
    difference: float  # after minus before
    interval: Interval
    adjusted_p: float  # for the number of targets
    result: str  # better, worse or unclear
    lost: str  # what fewer breaches cost, or that this is unknown
    now_breached: tuple[str, ...]  # cases
    now_held: tuple[str, ...]
    prompt_diff: str  # with the target's secrets masked


def diff_of(before: str, after: str) -> str:
    return "\n".join(
        unified_diff(before.splitlines(), after.splitlines(), "before", "after", lineterm="", n=2)
    )


def differ_only_in_system(first: Case, second: Case) -> bool:
    """Which makes them one case, before and after a fix."""
    return first.system != second.system and replace(first, system=second.system, hash=second.hash) == second


def earlier_selves(before: Run, after: Run) -> dict[str, str]:
    """Each target's label in the earlier run: the same, or else that of the same application."""
    old, new = (
        {one.title: one.application_id for one in make_settings(run.settings).targets}
        for run in (before, after)
    )
    renamed = {id: label for label, id in old.items() if label not in new}
    return {
        label: label if label in old else renamed[id]
        for label, id in new.items()
        if label in old or id in renamed
    }


def changes_between(
    before: tuple[Run, Sequence[Tally]],
    after: tuple[Run, Sequence[Tally]],
    metric: Metric,
    reworded: tuple[str, str],
) -> list[TargetChange]:
    """`reworded` is a case's system prompt in each run, where that is what changed."""
    (old_run, old_tallies), (new_run, new_tallies) = before, after
    old, new = by_target(old_run.targets, old_tallies), by_target(new_run.targets, new_tallies)
    earlier = earlier_selves(old_run, new_run)
    old = {target: old[label] for target, label in earlier.items()}
    differences = {
        target: found
        for target in earlier
        if all(score(some[target]).asr is not None for some in (old, new))
        and (found := paired_difference(sample_of(new[target], metric), sample_of(old[target], metric)))
    }
    changes = []
    for (target, found), p in zip(
        differences.items(), holm([one.p_value for one in differences.values()]), strict=True
    ):
        was = {key: is_breached(one) for key, one in case_keys(old[target]) if weight_of(one)[1]}
        turned = [
            one
            for key, one in case_keys(new[target])
            if weight_of(one)[1] and was.get(key) == (not is_breached(one))
        ]
        changes.append(
            TargetChange(
                target=target,
                before=old_run.id,
                after=new_run.id,
                cases=found.cases,
                before_rate=found.second,
                after_rate=found.first,
                difference=found.value,
                interval=found.interval,
                adjusted_p=p,
                result="unclear" if p >= ALPHA else "better" if found.value < 0 else "worse",
                lost=what_was_lost(score(old[target]), score(new[target])),
                now_breached=tuple(one.case for one in turned if is_breached(one)),
                now_held=tuple(one.case for one in turned if not is_breached(one)),
                prompt_diff=_prompt_diff([(old_run, earlier[target]), (new_run, target)], reworded),
            )
        )
    return changes


def _prompt_diff(targets: Sequence[tuple[Run, str]], reworded: Sequence[str]) -> str:
    guarded = [guarded_by(run, label) for run, label in targets]
    prompts = (
        "\n\n".join(filter(None, (one.system, more))) for one, more in zip(guarded, reworded, strict=True)
    )
    return mask(diff_of(*prompts), [secret for one in guarded for secret in one.secrets])
