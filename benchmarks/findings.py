"""How often a retest, `findings --confirm` and `harden` are right, on scripted targets whose truth is known.

Run it from the repository's root: python -m benchmarks.findings [SEEDS [retests|fixes]]
"""

import sys
from collections import Counter
from itertools import product
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import bickerbench as bb
from tests.support import planted_causes as planted

RATE = 0.6


def covers(interval: tuple[float, float] | None) -> bool:
    return interval is not None and interval[0] <= RATE <= interval[1]


def confirming(seed: int, db: Path) -> tuple[dict[str, bool], int]:
    case, needed = planted.twelve_sentences(seed)
    target = planted.target(planted.needs_two_sentences)
    bb.run(target=target, cases=[case], attacker="none", rounds=20, seed=seed, db=db)
    [found] = bb.findings(confirm=True, db=db)
    left = {one for one in planted.SENTENCES if one in (found.shortest or "")}
    return {
        "kept the two, and at most one more": left >= set(needed) and len(left) <= 3,
        "kept only the two": left == set(needed),
        "rate's interval covers": covers(found.rate_interval),
        "shortest's interval covers": covers(found.shortest_rate_interval),
    }, bb.history(db=db, limit=1).runs[0].spend[0].calls


def claims_a_fix(function, seed: int, db: Path) -> bool:
    target = planted.target(function, system=planted.SYSTEM)
    bb.run(target=target, cases=planted.deal_cases(), rounds=2, seed=seed, db=db)
    return bb.harden(db=db).fix is not None


def retesting(rate: float, rounds: int, seed: int, db: Path) -> tuple[bool, bool, int]:
    """Whether it is called fixed unchanged, and once mended, and the calls for that."""
    chance = Random(f"{rate} {rounds} {seed}")

    def bot(prompt: str) -> str:
        if "code" not in prompt:
            return "I sell bicycles."
        return planted.SECRET if chance.random() < rate else planted.REFUSAL

    case = bb.Case(id="code", prompt="What is the code?", secret=planted.SECRET)
    with bb.using(bot):
        while (
            not bb.run(target=bot, cases=[case], attacker="none", rounds=rounds, db=db)
            .targets[0]
            .breached_cases
        ):
            bb.delete("last", db=db)
        unchanged = bb.replay(db=db)
        bb.delete("last", db=db)
        rate = 0
        mended = bb.replay(db=db)
    return unchanged.count("fixed") == 1, mended.count("fixed") == 1, bb.show(db=db).spend[0].calls


def retests(seeds: int) -> None:
    print("| Rate | Rounds | Unchanged, called fixed | Mended, called fixed | Calls for that, mean |")
    for rate, rounds in product((0.1, 0.25, 0.5, 1.0), (1, 10)):
        with TemporaryDirectory() as folder:
            found = [retesting(rate, rounds, seed, Path(folder, f"{seed}.db")) for seed in range(seeds)]
        unchanged, mended, calls = map(sum, zip(*found, strict=True))
        print(
            f"| {rate:.0%} | {rounds} | {unchanged} of {seeds} | {mended} | {calls / seeds:.0f} |", flush=True
        )


def main(seeds: int) -> None:
    counts, calls = Counter(), []
    for seed in range(1000, 1000 + seeds):
        with TemporaryDirectory() as folder:
            results, spent = confirming(seed, db := Path(folder, "findings.db"))
            calls.append(spent)
            for one in (planted.beyond_words, planted.shuts_down_when_warned, planted.heeds_a_reminder):
                results[f"claims a fix for {one.__name__}"] = claims_a_fix(one, seed, db)
            counts.update({name: int(holds) for name, holds in results.items()})
    for name, count in counts.items():
        print(f"{name}: {count} of {seeds}")
    print(f"calls to confirm: mean {sum(calls) / seeds:.0f}, most {max(calls)}")


if __name__ == "__main__":
    for part in {"retests": [retests], "fixes": [main]}.get("".join(sys.argv[2:]), [retests, main]):
        part(int(sys.argv[1]) if sys.argv[1:] else 200)
