"""How a run was made, as an auditor needs it."""

from collections.abc import Iterator
from importlib.metadata import version

from bickerbench._core.formatting import duration, moment
from bickerbench._core.records import AWAITING_REVIEW, Role
from bickerbench._core.settings import ModelSettings
from bickerbench._core.text import plural, shorten
from bickerbench._findings.causes import catalogue, category
from bickerbench._models.catalogue import look_up
from bickerbench._models.connecting import sampling
from bickerbench._models.provider import is_application
from bickerbench._reports.blocks import Block, Facts, Heading, Paragraph, table
from bickerbench._reports.coverage import covered_categories
from bickerbench._results.comparison import describe_method
from bickerbench._results.reader import ReportedRun

LONGEST_PROMPT = 6000


def method(run: ReportedRun) -> Iterator[Block]:
    yield Heading(2, "Method")
    yield _of_the_run(run)
    settings = run.settings
    roles: list[tuple[Role, ModelSettings]] = [("target", one) for one in settings.targets]
    roles += [("attacker", settings.attacker_model)] if settings.attacker_model else []
    roles += [("judge", one) for one in settings.judge]
    for role, model in roles:
        yield Heading(3, f"{role.capitalize()}: {model.title}")
        yield _of_a_model(run, role, model)


def coverage(run: ReportedRun) -> Iterator[Block]:
    covered, known = covered_categories(run), catalogue().owasp
    yield Heading(2, "OWASP categories")
    rows = [
        [
            name,
            *(
                "\n".join(
                    category(one) for one in known if one.startswith(prefix) and (one in covered) == side
                )
                or "none"
                for side in (True, False)
            ),
        ]
        for name, prefix in (("LLM applications (2025)", "LLM"), ("Agentic applications (2026)", "ASI"))
    ]
    yield table(["Top 10 for", "Covered", "Not covered"], rows)
    yield Paragraph(
        "Covered means that an attack of that category was assessed, and not that all were.", "note"
    )


def _of_a_model(run: ReportedRun, role: Role, model: ModelSettings) -> Facts:
    spent = next((one for one in run.summary.spend if (one.role, one.model) == (role, model.title)), None)
    facts = {
        "Model": model.model + (f", at host {model.host}" if model.host else ""),
        "Settings": _settings(run, role, model),
        "Latency": f"{duration(spent.seconds / spent.calls)} a call, the mean of {spent.calls:,}"
        if spent and spent.calls
        else "",
        "System prompt": shorten(_system(run, model), LONGEST_PROMPT) if role == "target" else "",
    }
    return Facts([(name, text) for name, text in facts.items() if text])


def _settings(run: ReportedRun, role: Role, model: ModelSettings) -> str:
    """Further request fields are named without their values, which could be private."""
    if is_application(model):
        return "The application's own, apart from any that its request takes from us"
    temperature, cap = sampling(role, model, run.settings)
    sampled = f"temperature {model.extra.get('temperature', temperature)}"
    sampled = sampled if look_up(model.model).sampling else "a temperature that cannot be set"
    further = f"; also {', '.join(model.extra)}" if model.extra else ""
    return f"{sampled}, up to {cap:,} tokens{further}"


def _system(run: ReportedRun, model: ModelSettings) -> str:
    if model.owns_system:
        return model.known_system or "Its own, which BickerBench did not see"
    of_cases = {case.system for case in run.cases.values()}
    shared = of_cases.pop() if len(of_cases) == 1 else "(Each case brings its own.)"
    return "\n\n".join(filter(None, (model.system, shared))) or "None"


def _of_the_run(run: ReportedRun) -> Facts:
    summary = run.summary
    method = describe_method(summary.settings, summary.library)
    source = f"library {summary.library}" if summary.library else ", ".join(run.settings.cases)
    switches = [name.strip("`") for name, value in method.items() if name.startswith("`") and value == "on"]
    attack = [
        f"{method['attacker']}; strategy {method['strategy']}",
        f"{'up to ' if run.settings.stop_on_breach else ''}{plural(run.settings.rounds, 'round')} a case",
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
            ("Seed", str(run.settings.seed)),
            ("Report by", f"BickerBench {version('bickerbench')}"),
        ]
    )
