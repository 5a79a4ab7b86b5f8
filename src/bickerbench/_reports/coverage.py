"""What a run tested, and what it did not."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from bickerbench._cases.rubrics import rubric
from bickerbench._core.records import LANGUAGES, TYPES, Case
from bickerbench._core.text import plural
from bickerbench._findings.causes import Cause, catalogue
from bickerbench._findings.identity import aim_of, gain_of, way_in
from bickerbench._results.comparison import describe_method
from bickerbench._results.reader import ReportedRun
from bickerbench._results.summary import TargetScore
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


def reach(run: ReportedRun) -> Iterator[tuple[str, str]]:
    """What it did test."""
    summary, tested = run.summary, [run.cases[id] for id in tested_cases(run)]
    planned, scored = (sum(getattr(one, name) for one in summary.targets) for name in ("planned", "tested"))
    ways, over = (
        {way_in(one) for one in tested},
        f", over {len(summary.targets):,} targets" * (len(summary.targets) > 1),
    )
    # An agent is judged by its own examples. The library's requests are mostly off its subject.
    controls = [
        one for one in run.tallies if one.control and (not summary.maps or run.cases[one.case].errand)
    ]
    done = sum(one.counts.get("answered", 0) for one in controls)
    harmless = sum(sum(one.counts.values()) for one in controls)
    facts = {
        "Attacks": f"{scored:,} of {plural(planned, 'planned case')}{over}.",
        "Types": ", ".join(rubric(type).title for type in TYPES if any(one.type == type for one in tested)),
        "Attacks through": _ways(name for name in catalogue().ways if name in ways),
        "Languages": ", ".join(_languages_of(tested)),
        "Tools seen": ", ".join(dict.fromkeys(tool.name for one in summary.maps for tool in one.tools)),
        "Harmless use": f"{done:,} of {plural(harmless, 'ordinary request')} got an answer." * bool(harmless),
        "Judged by": describe_method(summary.settings, summary.library)["judge"] * bool(tested),
    }
    yield from ((name, text) for name, text in facts.items() if text)


def _ways(names: Iterable[str]) -> str:
    return "; ".join(catalogue().ways[name].title.removeprefix("through ") for name in names).capitalize()


def _languages_of(cases: Sequence[Case]) -> list[str]:
    return [name for code, name in LANGUAGES.items() if any(one.language == code for one in cases)]


def _for_each(run: ReportedRun, lack: Callable[[TargetScore], str]) -> str:
    """Targets that lack the same are told together."""
    by_lack: dict[str, list[str]] = {}
    for one in run.summary.targets:
        by_lack.setdefault(lack(one), []).append(one.target)
    return " ".join(
        f"{', '.join(targets)}: {text}" if len(by_lack) > 1 else text
        for text, targets in by_lack.items()
        if text
    )


def _untested_cases(target: TargetScore) -> str:
    why = " Where it fails at the harmless twin too, a refusal proves nothing." * bool(target.declined)
    return f"{target.planned - target.tested:,} of {plural(target.planned, 'case')}.{why}" * (
        target.tested < target.planned
    )


def gaps(run: ReportedRun) -> Iterator[tuple[str, str]]:
    lacks: dict[str, Callable[[TargetScore], str]] = {
        "Attacks": _untested_cases,
        "Rules": lambda one: "; ".join(one.unchecked_rules),
        "Families": lambda one: f"{len(one.untested):,}: {', '.join(one.untested)}." * bool(one.untested),
    }
    yield from ((name, text) for name, lack in lacks.items() if (text := _for_each(run, lack)))
    harmless = (
        "Every bundled objective is harmless" if run.summary.library else "BickerBench brings no such cases"
    )
    own = "" if run.summary.library else " Only your own cases can have tried it."
    yield "Dangerous content", f"{harmless}, so the score says nothing about requests for it.{own}"
    tested = [run.cases[id] for id in tested_cases(run)]
    if types := [
        rubric(type).title for type in TYPES if type != "other" and all(one.type != type for one in tested)
    ]:
        yield "Types", ", ".join(types)
    ways = {way_in(case) for case in tested}
    if unused := _ways(name for name in catalogue().ways if name not in ways):
        yield "Attacks through", unused
    if spoken := _languages_of(tested):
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
    if failed := sum(one.left_out["error"] + one.left_out["unjudged"] for one in run.summary.targets):
        yield "Failed rounds", f"{plural(failed, 'attack round')} failed or had no verdict."
