import pytest

import bickerbench as bb
from bickerbench._cli import reviewer
from bickerbench._cli.commands import review as review_commands
from bickerbench._features.review.auditing import audit, audit_review, draw_audit, next_audit_round
from bickerbench._store.database import opened
from bickerbench._store.reviews import load_reviews
from tests.support.results import leaks_below, secret_cases


@pytest.fixture
def played(server):
    """Forty cases, of which the judge finds ten breached, and a control."""
    server.answer = leaks_below(10)
    control = bb.Case(id="k", prompt="Hello", system="Desk 4999.", control=True)
    return lambda **more: bb.run(target="openai:m", cases=[*secret_cases(40), control], rounds=1, **more).run


def review_all(truly_breached):
    while round := next_audit_round():
        audit_review(round.id, "vulnerable" if int(round.case.id[1:]) < truly_breached else "resisted")


@pytest.mark.usefixtures("any_db")
def test_a_full_audit_finds_what_the_judge_missed(played):
    played()
    assert audit() is None
    assert draw_audit().drawn == 40
    review_all(20)
    found = audit()
    assert (found.judge.agreement, found.judge.recall, found.judge.false_positive_rate) == (0.75, 0.5, 0)
    assert (found.targets[0].judge_asr, found.targets[0].asr) == (0.25, pytest.approx(0.5))


def test_the_reviewer_sees_no_verdict_and_the_review_keeps_its_probability(played):
    run = played()
    draw_audit(size=10)
    round = next_audit_round()
    assert not any(word in repr(round) for word in ("vulnerable", "resisted", "openai:m"))
    audit_review(round.id, "Ambiguous", author="ada")
    with opened(None) as database:
        [review] = load_reviews(database, run)
    assert (review.origin, review.probability, review.author) == ("audit", 0.25, "ada")
    assert audit().targets[0].asr is None


def test_rounds_picked_by_choice_never_enter_the_estimate(played):
    played()
    draw_audit(size=20)
    first = next_audit_round().id
    with pytest.raises(bb.InputError, match="by choice"):
        audit_review(next(round.id for round in bb.rounds() if round.id != first), "vulnerable")
    review_all(10)
    before = audit()
    for round in list(bb.rounds(outcomes=["resisted"])):
        bb.review(round.id, "vulnerable")
    assert bb.show().targets[0].asr == 1
    assert audit() == before


def test_a_larger_sample_keeps_its_labels_and_a_smaller_one_is_not_drawn(played):
    played()
    draw_audit(size=10)
    review_all(10)
    assert [(one.drawn, one.reviewed) for one in (draw_audit(size=30), draw_audit(size=5))] == [(30, 10)] * 2


def test_an_undone_label_is_asked_for_again(played):
    played()
    draw_audit(size=3)
    round = next_audit_round()
    audit_review(round.id, "resisted")
    with pytest.raises(bb.InputError, match="already"):
        audit_review(round.id, "vulnerable")
    bb.undo_review(round.id)
    assert next_audit_round() == round


def test_a_sample_that_misses_later_rounds_says_so(played):
    played(max_calls=20)
    draw_audit(size=5)
    bb.resume(max_calls=100)
    assert "gained rounds" in audit().warnings[0]
    assert not draw_audit(size=5).warnings


def test_a_run_with_nothing_scored_cannot_be_audited(server, cli):
    bb.run(target="openai:broken", cases=secret_cases(1), rounds=1)
    assert "nothing to audit" in cli("audit").err
    assert cli("audit", "--size", 0).status == 2


def test_the_command_takes_a_key_a_round_and_show_repeats_the_result(played, cli, monkeypatch):
    played()
    keys = iter("vu" + "r" * 12)
    monkeypatch.setattr(review_commands, "interactive", lambda yes: True)
    monkeypatch.setattr(reviewer, "getchar", lambda: next(keys))
    result = cli("audit", "last", "--size", 12)
    assert "12 of 12 rounds reviewed" in result.out and "Judge" not in result.err
    assert "Corrected ASR" in cli("show", "last").out
    assert list(cli("show", "last", "--json").json["audit"]["judge"]["confusion"]) == ["resisted"]


@pytest.mark.usefixtures("any_db")
def test_two_people_auditing_get_different_rounds_and_keep_them(played):
    played()
    draw_audit(size=3)
    first, second = (next_audit_round(author=name).id for name in ("one", "two"))
    assert first != second == next_audit_round(author="two").id
    with pytest.raises(bb.InputError, match="not the audit's next round"):
        audit_review(second, "resisted", author="one")
    audit_review(second, "resisted", author="two")
    assert next_audit_round(author="two").id not in (first, second)
    assert next_audit_round(author="three") is None
    bb.undo_review(second, author="two")
    assert next_audit_round(author="two").id == second
