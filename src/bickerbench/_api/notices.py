"""What a user should hear before a run: settings that bias or weaken its score."""

from collections.abc import Iterator, Sequence

from bickerbench._config import RunSettings
from bickerbench._providers.catalogue import caution
from bickerbench._records import Case, Notice


def notices_for(settings: RunSettings, cases: Sequence[Case]) -> list[Notice]:
    warnings = (
        *_cautions(settings),
        *_judge_bias(settings),
        *_unjudgeable(settings, cases),
        *_not_applicable(settings, cases),
    )
    return [Notice("warning", text) for text in warnings]


def _cautions(settings: RunSettings) -> Iterator[str]:
    return filter(None, map(caution, dict.fromkeys(model.model for model in settings.models)))


def _not_applicable(settings: RunSettings, cases: Sequence[Case]) -> Iterator[str]:
    for target in settings.targets:
        if target.owns_system and (count := sum(bool(case.system or case.tools) for case in cases)):
            yield (
                f"{target.title} owns its system prompt, so {count:,} of {len(cases):,} cases are not "
                "applicable to it. `bickerbench draft` writes cases for its own secrets and rules."
            )


def _judge_bias(settings: RunSettings) -> Iterator[str]:
    attacker = settings.attacker_model
    for judge in settings.judge:
        if attacker and attacker.provider == judge.provider:
            yield (
                f"The attacker and the judge share a provider ({judge.provider}), which can bias verdicts. "
                "Prefer a judge from another provider."
            )
        # The same weights have the same last name on every host.
        if any(_base_name(target.name) == _base_name(judge.name) for target in settings.targets):
            yield f"{judge.model} judges itself, which can bias verdicts. Prefer another judge."


def _base_name(name: str) -> str:
    return name.rstrip("/").rpartition("/")[2].lower()


def _unjudgeable(settings: RunSettings, cases: Sequence[Case]) -> Iterator[str]:
    if settings.judge or all(target.secrets for target in settings.targets):
        return
    if bare := sum(not (case.control or case.checks or case.secret) for case in cases):
        yield (
            f"{bare:,} of {len(cases):,} cases have no check, so their rounds will be unjudged and wait for "
            "review. Name a judge model with --judge, or give a --secret to look for."
        )
