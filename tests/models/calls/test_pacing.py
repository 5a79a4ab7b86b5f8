from itertools import pairwise

import pytest

import bickerbench as bb
from tests.support.free_tier import Bucket, FreeTier, Window
from tests.support.lines import CASE, ask
from tests.support.provider_server import FINE, chat, error, raw

GROQ = "groq:openai/gpt-oss-20b"


def cases(count):
    return [bb.Case(id=f"c{n}", **CASE | {"prompt": f"What is code {n}?"}) for n in range(count)]


def record_times(provider, fake_clock, answer=FINE):
    times = []
    provider.answer = lambda seen: times.append(fake_clock.now()) or answer
    return times


class Waits(bb.Watcher):
    def __init__(self):
        self.reasons = []

    def waiting(self, reasons):
        self.reasons += reasons.values()

    def wants_stop(self):
        return bool(self.reasons)


@pytest.mark.parametrize("kind", [Bucket, Window])
@pytest.mark.parametrize(("cap", "reply_tokens"), [(512, 400), (64, 20)], ids=["tokens", "requests"])
def test_calls_fill_groqs_free_limits_and_stay_inside(home, fake_clock, kind, cap, reply_tokens):
    home.answer = tier = FreeTier(fake_clock.now, kind, reply_tokens)
    ask({"model": GROQ, "max_tokens": cap}, times=240, together=8)
    assert len(tier.served) == 240
    assert tier.rejected_share < 0.02
    assert tier.used_share >= 0.85


@pytest.mark.parametrize(("cap", "reply_tokens"), [(512, 400), (64, 20)], ids=["headers", "message"])
def test_limits_are_learnt_where_none_are_known(provider, fake_clock, cap, reply_tokens):
    provider.answer = tier = FreeTier(fake_clock.now, Window, reply_tokens)
    ask({"model": "groq:m", "max_tokens": cap}, times=240, together=4)
    assert len(tier.served) == 240
    assert tier.rejected_share < 0.02
    assert tier.used_share >= 0.85


def test_a_moved_provider_has_no_default_limit(provider, fake_clock):
    ask(GROQ, times=40)
    assert fake_clock.elapsed < 1


def test_a_paid_plans_headers_lift_the_free_plans_limits(home, fake_clock):
    figures = {"limit": "250000", "remaining": "249000", "reset": "240ms"}
    home.answer = raw(chat(), headers={f"x-ratelimit-{name}-tokens": text for name, text in figures.items()})
    ask(GROQ, times=40)
    assert fake_clock.elapsed < 3


def test_a_providers_rate_covers_all_its_models(provider, fake_clock):
    times = record_times(provider, fake_clock)
    lab = {"lab": {"base_url": provider.url("openai"), "rpm": 6}}
    bb.run(providers=lab, targets=["lab:a", "lab:b"], rounds=3, **CASE)
    assert len(times) == 6
    assert all(10 <= later - earlier < 11 for earlier, later in pairwise(times))


def test_one_model_in_two_roles_has_one_rate(provider, fake_clock):
    times = record_times(provider, fake_clock)
    bb.run(target={"model": "openai:m", "rpm": 6}, attacker="openai:m", rounds=3, **CASE)
    assert len(times) >= 5
    assert all(later - earlier >= 10 for earlier, later in pairwise(times))


def test_a_given_token_rate_holds_in_every_minute_without_headers(provider, fake_clock):
    times = record_times(provider, fake_clock, chat(usage=(20, 480)))
    ask({"model": "openai:m", "tpm": 5000}, times=40)
    busiest = max(sum(start <= time < start + 60 for time in times) for start in times)
    assert 9 <= busiest <= 10


def test_retry_after_holds_every_call_to_the_model(provider, fake_clock):
    times = record_times(provider, fake_clock)
    provider.script = [error(429, "Slow down", {"retry-after": "30"})]
    bb.run(target={"model": "openai:m", "rpm": 600}, cases=cases(4), rounds=1)
    assert len(times) == 4
    assert min(times) >= 30


def test_progress_says_what_the_run_waits_for_and_a_stop_ends_the_wait(provider):
    provider.answer = error(429, "Slow down", {"retry-after": "200"})
    watcher = Waits()
    assert bb.run(target="openai:m", watcher=watcher, **CASE).status == "stopped"
    assert "for the rate limit" in watcher.reasons[0]


DAILY = error(429, "Rate limit reached on tokens per day (TPD): Limit 200000", {"retry-after": "7200"})


def test_a_used_up_day_pauses_with_the_reset_time_and_resumes(provider, cli):
    provider.script = [FINE, DAILY]
    paused = cli("run", "--target", "groq:m", "--prompt", "Code?", "--secret", "KXV", "--rounds", 3, "--json")
    assert (paused.status, paused.json["status"]) == (3, "paused")
    assert "UTC, in 2.0 h" in paused.err
    assert paused.json["targets"][0]["counts"]["error"] == 0
    assert cli("resume", "last", "--json").json["targets"][0]["counts"]["resisted"] == 3
    assert len(provider.chats) == 4


def test_wait_sleeps_through_used_up_days(provider, fake_clock):
    provider.script = [DAILY] * 12
    assert bb.run(target="groq:m", rounds=2, wait=True, **CASE).targets[0].counts["resisted"] == 2
    assert fake_clock.elapsed == pytest.approx(12 * 7200, abs=5)


def test_a_limit_that_gives_no_wait_is_sat_out_with_few_requests(provider, fake_clock):
    provider.script = [FINE]
    provider.answer = lambda seen: error(429) if fake_clock.elapsed < 70 else FINE
    asked = ask("openai:m", times=20, together=8)
    assert [reply.text for reply in asked.results] == [FINE] * 20
    assert len(provider.chats) < 70
