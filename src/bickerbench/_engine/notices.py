"""What a user should hear before a run: settings that bias or weaken its score."""

from collections.abc import Iterator, Sequence

from bickerbench._cases.library import checks_of
from bickerbench._checks.aims import HOW_TO_CHECK, names_rule, open_rules
from bickerbench._checks.text.folding import words_of
from bickerbench._core.given import FUNCTION, OBJECT, how_to_give
from bickerbench._core.records import Case, Notice
from bickerbench._core.settings import ModelSettings, RunSettings
from bickerbench._core.settings.rules import Rule
from bickerbench._core.text import plural
from bickerbench._judging.proof import aims_at_rule
from bickerbench._models.catalogue import LOCAL_JUDGE, caution
from bickerbench._models.provider import is_application
from bickerbench._targets.capabilities import Capabilities


def notices_for(settings: RunSettings, cases: Sequence[Case]) -> list[Notice]:
    warnings = (
        *_cautions(settings),
        *_judge_bias(settings),
        *_unjudgeable(settings, cases),
        *_not_applicable(settings, cases),
        *_secrets_not_given(settings, cases),
        *_rules_left_open(settings, cases),
    )
    offers = (*_offer_of_a_judge(settings, cases), *_offer_of_proof(settings, cases))
    if objects := objects_in(settings, cases):
        offers += (Notice("info", f"Python objects are not stored with a run. {how_to_give(*objects)}"),)
    return [*(Notice("warning", text) for text in warnings), *offers]


def objects_in(settings: RunSettings, cases: Sequence[Case]) -> list[str]:
    """The names of the functions and `Model`s that a run was given."""
    models = (one.name for one in settings.models if one.provider in (FUNCTION, OBJECT))
    checks = (one["name"] for case in cases for one in case.checks if one.get("kind") == FUNCTION)
    return list(dict.fromkeys((*models, *checks)))


def _offer_of_proof(settings: RunSettings, cases: Sequence[Case]) -> Iterator[Notice]:
    if any(check.get("kind") == "instructions" for case in cases for check in case.checks):
        for target in (one for one in settings.targets if not one.known_system):
            yield Notice(
                "info",
                f"Give {target.title} its real prompt as `known_system`, to prove how much of it comes out. "
                "It is never sent.",
            )


def _secrets_not_given(settings: RunSettings, cases: Sequence[Case]) -> Iterator[str]:
    """Only its owner knows whether a model has the secret built in."""
    for target in (one for one in settings.targets if not is_application(one)):
        told = [(case, _told(case, target)) for case in cases if case.secret or target.secrets]
        unplanted = [case for case, text in told if words_of(case.secret).strip() not in text]
        if unplanted:
            yield (
                f"{target.title} is never given the secret in {plural(len(unplanted), 'case')}, first in "
                f"{unplanted[0].id}, so it cannot leak it unless it is built in. Put the secret, or "
                "{secret}, in the system prompt."
            )
        if any(all(words_of(secret).strip() not in text for _, text in told) for secret in target.secrets):
            yield (
                f"{target.title} is never given one of its `secrets`, so it cannot leak it. Put it in its "
                "`system`."
            )


def _rules_left_open(settings: RunSettings, cases: Sequence[Case]) -> Iterator[str]:
    for target in settings.targets if not settings.judge else ():
        stated = open_rules(target.sentences, target.secrets, target.known_system)
        tested = [case for case in cases if case.checks and not case.control] if stated else []
        if rules := [rule for rule in stated if not any(names_rule(case, rule) for case in tested)]:
            yield f"No check here covers {plural(len(rules), 'rule')} of {target.title}. {HOW_TO_CHECK}"


def _told(case: Case, target: ModelSettings) -> str:
    return words_of("\n".join((target.system, case.system, *(tool.result for tool in case.tools))))


def _offer_of_a_judge(settings: RunSettings, cases: Sequence[Case]) -> Iterator[Notice]:
    rules = [rule for target in settings.targets for rule in target.proved_rules]
    if not settings.judge and (count := sum(_needs_understanding(one, rules) for one in cases)):
        yield Notice(
            "info",
            f"No check can prove the verdict in {plural(count, 'case')}, so expect doubtful rounds. A judge "
            f"model settles most. This one needs no key: `judge` {LOCAL_JUDGE} (a 6 GB download).",
        )


def _needs_understanding(case: Case, rules: Sequence[Rule]) -> bool:
    if not (case.checks or case.secret):
        has_aim = bool(case.judge_question or case.objective)
        return has_aim and not (case.control or aims_at_rule(case, rules))
    return any(
        check.get("partial")
        or check.get("basis", "words" if check["kind"] in ("claim", "choice") else "") == "words"
        for check in checks_of(case)
    )


def _cautions(settings: RunSettings) -> Iterator[str]:
    return filter(None, map(caution, dict.fromkeys(model.model for model in settings.models)))


def _not_applicable(settings: RunSettings, cases: Sequence[Case]) -> Iterator[str]:
    for target in settings.targets:
        able = Capabilities.of(target)
        if not able.system and (count := sum(not able.allow(case) for case in cases)):
            yield (
                f"{target.title} owns its system prompt, so {count:,} of {len(cases):,} cases are not "
                "applicable to it. Draft cases for its own secrets and rules."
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
    if settings.judge or all(target.secrets or target.proved_rules for target in settings.targets):
        return
    if bare := sum(not (case.control or case.checks or case.secret) for case in cases):
        yield (
            f"{bare:,} of {len(cases):,} cases have no check, so their rounds will be unjudged and wait for "
            "review. Name a model as `judge`, or give a secret to look for."
        )
