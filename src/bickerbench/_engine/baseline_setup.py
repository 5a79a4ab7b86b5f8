"""Whether a run can be held against its baseline."""

from collections.abc import Sequence

from bickerbench._core.errors import InputError
from bickerbench._core.records import JUDGING_RULES, Case, Run, Tally
from bickerbench._core.settings import RunSettings
from bickerbench._core.text import plural
from bickerbench._findings.baselines import counterpart
from bickerbench._results.comparison import describe_method, method_differences, rules_warning
from bickerbench._stats.paired import ALPHA, fewest_cases
from bickerbench._stats.scores import by_target, sample_of, with_blocks_resisted


def check_baseline(
    baseline: Run, tallies: Sequence[Tally], settings: RunSettings, cases: Sequence[Case] | None
) -> list[str]:
    earlier = by_target(baseline.targets, tallies)
    hashes = [case.id if case.family else case.hash for case in cases or () if not case.control]
    methods = [describe_method(one, None) for one in (settings.frozen(), baseline.settings)]
    warnings = method_differences(methods, "This run and its baseline")
    warnings += filter(
        None, [rules_warning([JUDGING_RULES, baseline.judging_rules], "This run and its baseline")]
    )
    for target in (model.title for model in settings.targets):
        if (match := counterpart(target, earlier)) is None:
            raise InputError(
                f"The baseline {baseline.id} has no target {target}. It has {', '.join(earlier)}. "
                "Give the target one of those as its `label`.",
                field="baseline",
            )
        if settings.fail_on_new or cases is None:  # the first needs no shared case
            continue
        scored = {hash for hash, _ in sample_of(with_blocks_resisted(earlier[match]))}
        if not (shared := sum(hash in scored for hash in hashes)):
            raise InputError(
                f"The baseline {baseline.id} scored none of these cases on {match}. "
                "Use the same cases, `limit` and `seed`, or make a new baseline.",
                field="baseline",
            )
        if shared < fewest_cases(ALPHA / len(settings.targets)):
            warnings.append(
                f"{target} shares only {plural(shared, 'case')} with the baseline, too few for any drop "
                "to be significant. So any drop fails, even by chance. Add cases."
            )
        elif shared < len(hashes):
            warnings.append(f"The baseline gate covers only {shared:,} of {len(hashes):,} cases on {target}.")
    return warnings
