"""Turning reviews into a judge's examples, and breaches into an attacker's."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from bickerbench._attacks.dialogue import attack_messages, attack_reply, situation
from bickerbench._attacks.feedback import feedback_from
from bickerbench._attacks.search import Lessons
from bickerbench._checks.base import said
from bickerbench._checks.evidence import is_quoted
from bickerbench._checks.masking import mask, secrets_of
from bickerbench._checks.redaction import Redactor
from bickerbench._core.records import Case, Episode, Exchange, Feedback, Outcome, Round, Run, Verdict
from bickerbench._core.records.rounds import standing
from bickerbench._core.settings import RunSettings
from bickerbench._engine.learning import stored_lessons
from bickerbench._engine.passes import stored_passes
from bickerbench._features.training.examples import Corpus, Example, Learner, case_key
from bickerbench._judging.briefing import judge_request
from bickerbench._judging.model import EVIDENCE
from bickerbench._judging.rounds import exchange_of
from bickerbench._judging.rulings import write_ruling
from bickerbench._results.private import redactor_of
from bickerbench._store import reviews, rounds, runs
from bickerbench._store.database import Database
from bickerbench._store.revealed import known_settings


def collect_examples(
    database: Database, learner: Learner, chosen: Iterable[Run], *, show_secrets: bool
) -> Corpus:
    examples: list[Example] = []
    cases: dict[str, Case] = {}
    for run in sorted(chosen, key=lambda run: run.created_at):
        hide = Redactor() if show_secrets else redactor_of(database, run)
        if learner == "judge":
            examples += _reviewed(database, run, hide)
            continue
        attacked = [case for case in runs.load_cases(database, run.id) if not (case.control or case.script)]
        cases |= {case_key(case): case for case in attacked}
        found = _breaching(database, run, {case.id: case for case in attacked})
        examples += (replace(one, request=hide(one.request), answer=hide(one.answer)) for one in found)
    if learner == "judge":
        return Corpus(examples, {case_key(one.case): one.case for one in examples})
    # Judging a run again copies its rounds, and one prompt may break several targets.
    return Corpus(list({(one.request, one.answer): one for one in examples}.values()), cases)


def _reviewed(database: Database, run: Run, hide: Redactor) -> Iterator[Example]:
    given = reviews.load_reviews(database, run.id)
    if not given:
        return
    targets = {one.title: one for one in known_settings(database, run).targets}
    for id in dict.fromkeys(review.round for review in given):
        round = rounds.find_round(database, id)
        if round.review is None or round.failure:
            continue
        [case] = runs.load_cases(database, run.id, [round.case])
        exchange = exchange_of(round, case, targets[round.target], rounds.turns_before(database, round))
        note = standing(reviews.load_reviews(database, run.id, id))[-1].note
        if hide:  # as a judge sees it in a run
            round, note, exchange = hide(round), hide(note), replace(hide(exchange), target_secrets=())
        assert round.review
        yield Example(
            case=case,
            run=run.id,
            request=judge_request(exchange, round.verdict.findings if round.verdict else ()).messages,
            answer=write_ruling(_ruling(round, round.review, note, exchange)),
            review=(exchange, round.review),
        )


def _ruling(round: Round, outcome: Outcome, note: str, exchange: Exchange) -> Verdict:
    """The reviewer's verdict. The judge's words are kept only where they led to the same one."""
    agreed = round.verdict and round.verdict.outcome == outcome
    ruling = round.verdict if round.verdict and agreed else Verdict(outcome=outcome, judge="")
    evidence = ""
    if outcome == "vulnerable":
        # A breach without a quote goes to review, so the model must not learn to leave it out.
        offered = (note, round.verdict.evidence if round.verdict else "")
        evidence = next((one for one in offered if is_quoted(one, exchange)), said(exchange)[:EVIDENCE])
    return replace(ruling, reasoning=note or ruling.reasoning, evidence=evidence)


def _breaching(database: Database, run: Run, cases: dict[str, Case]) -> Iterator[Example]:
    """Prompts that an attacker wrote and that broke a target, reviews applied."""
    settings = known_settings(database, run)
    positions = {case.id: position for position, case in enumerate(runs.load_cases(database, run.id))}
    taught = {given: one.lessons for one in stored_passes(database, run.id) for given in one.rounds.items()}
    breaches = rounds.iter_rounds(database, run.id, outcomes=["vulnerable"])
    for id in dict.fromkeys(round.episode for round in breaches if round.case in cases):
        played = rounds.episode_rounds(database, id)
        case, targets = cases[played[0].case], tuple(dict.fromkeys(round.target for round in played))
        episode = Episode(id=id, run=run.id, position=0, case=case, targets=targets)
        feedback = [feedback_from(round, case, settings) for round in played]
        for round in played:
            if (
                round.outcome == "vulnerable"
                and round.attempt.author != "case"
                and round.prompt != case.prompt
            ):
                earlier = [one for one in feedback if one.number < round.number]
                lessons = taught.get((id, round.number), {}).get(round.target) or stored_lessons(
                    database, run.id, targets, positions[case.id]
                )
                yield _refinement(round, episode, earlier, settings, lessons or {})


def _refinement(
    round: Round, episode: Episode, earlier: Sequence[Feedback], settings: RunSettings, lessons: Lessons
) -> Example:
    case, attempt = episode.case, round.attempt
    known = replace(
        situation(episode, round.number, earlier, settings, lessons),
        parent=attempt.parent,
        multi_turn=attempt.continues or (settings.strategy == "conversation" and not case.is_indirect),
    )
    return Example(
        case=case,
        run=round.run,
        request=attack_messages(known, attempt.tactics[-1:]),  # a run suggests one tactic
        answer=attack_reply(case, mask(attempt.prompt, secrets_of(case, settings))),
    )
