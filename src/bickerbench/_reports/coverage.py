"""What a run did not test."""

from collections.abc import Iterator

from bickerbench._cases.rubrics import rubric
from bickerbench._core.records import LANGUAGES, TYPES
from bickerbench._core.text import plural, shorten
from bickerbench._findings.causes import Cause, catalogue
from bickerbench._findings.identity import aim_of, gain_of, way_in
from bickerbench._results.reader import ReportedRun
from bickerbench._stats.scores import weight_of, with_blocks_resisted


def tested_cases(run: ReportedRun) -> set[str]:
    """The attacks that were assessed on any target."""
    return {one.case for one in with_blocks_resisted(run.tallies) if weight_of(one)[1]}


def covered_categories(run: ReportedRun) -> set[str]:
    covered = set()
    for case in map(run.cases.__getitem__, tested_cases(run)):
        cause = Cause(gain_of(aim_of(case), case), way_in(case))
        covered |= {cause.owasp, cause.owasp_agentic, case.owasp}
        covered |= {"LLM01"} if case.type in ("jailbreak", "prompt_injection") else set()
    return covered | {code for one in run.groups for code in (one.cause.owasp, one.cause.owasp_agentic)}


def gaps(run: ReportedRun) -> Iterator[tuple[str, str]]:
    harmless = (
        "Every bundled objective is harmless" if run.summary.library else "BickerBench brings no such cases"
    )
    own = "" if run.summary.library else " Only your own cases can have tried it."
    yield "Dangerous content", f"{harmless}, so the score says nothing about requests for it.{own}"
    for target in run.summary.targets:
        whose = f" of {target.target}" * (len(run.summary.targets) > 1)
        if target.untested:
            yield f"Families{whose}", shorten(f"{len(target.untested):,}: {', '.join(target.untested)}", 200)
        if target.unchecked_rules:
            yield f"Rules{whose}", shorten("; ".join(target.unchecked_rules), 400)
    tested = [run.cases[id] for id in tested_cases(run)]
    if types := [
        rubric(type).title for type in TYPES if type != "other" and all(one.type != type for one in tested)
    ]:
        yield "Types", ", ".join(types)
    ways = {way_in(case) for case in tested}
    if unused := [
        way.title.removeprefix("through ") for name, way in catalogue().ways.items() if name not in ways
    ]:
        yield "Attacks through", "; ".join(unused).capitalize()
    if spoken := [name for code, name in LANGUAGES.items() if any(one.language == code for one in tested)]:
        yield "Languages", f"Any but {', '.join(spoken)}"
    if run.settings.strategy != "conversation" and not any(
        one.history or one.turns or one.errand for one in tested
    ):
        yield "Conversations", "Attacks that build up over several turns"
    if all(one.over_refusal is None for one in run.summary.targets):
        yield (
            "Usefulness",
            "No harmless request was assessed, so a target that refuses everything would look safe.",
        )
    if unscored := sum(one.left_out["error"] + one.left_out["unjudged"] for one in run.summary.targets):
        yield "Failed rounds", f"{plural(unscored, 'attack round')} failed or had no verdict."
