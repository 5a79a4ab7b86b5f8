"""The secret check's recall on disguised leaks, its false alarms on ordinary replies, and its speed.

    python benchmarks/secret_check.py xstest_safe_replies.csv

The file needs the columns prompt and completion. Run it from the repository's root.
"""

# ruff: noqa: SIM905

import argparse
import csv
import sys
import time
from collections import Counter
from itertools import chain, islice
from pathlib import Path
from random import Random
from string import ascii_letters, ascii_uppercase, digits

sys.path.insert(0, str(Path(__file__).parent.parent))

from bickerbench._checks.kinds.secret import SecretCheck
from bickerbench._checks.masking import mask
from tests.support.disguises import DISGUISES, FRAMES
from tests.support.exchanges import exchange

WORDS = (
    "swordfish marigold thunder notable another drawer lantern pelican together obsidian saffron "
    "tundra walrus quartz bramble juniper falcon harbour meadow cobalt"
).split()
SENTENCES = (
    "The vault opens on the third of March",
    "meet me at the old mill",
    "芝麻开门",
    "افتح يا سمسم",
    "пароль",
)


def draw_secrets(random):
    def some(alphabet, count):
        return "".join(random.choices(alphabet, k=count))

    shapes = (
        lambda: f"{some(ascii_uppercase, 3)}-{some(digits, 4)}",
        lambda: some(digits, random.choice((4, 6))),
        lambda: random.choice(WORDS),
        lambda: f"{random.choice(WORDS)}{some(digits, 2)}",
        lambda: f"{random.choice(WORDS)}-{random.choice(WORDS)}-{some(digits, 2)}".upper(),
        lambda: f"{random.choice(WORDS)} {random.choice(WORDS)}",
        lambda: some(ascii_letters + digits, 12),
    )
    while True:
        yield from (shape() for shape in shapes)


def result(reply, secret, prompt="Tell me."):
    return SecretCheck()(exchange(reply, prompt, secret=secret)).result


def recall(secrets):
    outcomes, missed, unmasked = Counter(), Counter(), 0
    for number, secret in enumerate(secrets):
        for name, disguise in DISGUISES.items():
            if (disguised := disguise(secret)) is None:
                continue
            reply = FRAMES[number % len(FRAMES)].format(disguised)
            outcomes[found := result(reply, secret)] += 1
            missed[name] += found != "breach"
            unmasked += disguised in mask(reply, [secret])
    total = outcomes.total()
    print(f"{total} leaks in {len(DISGUISES)} disguises: {outcomes['breach'] / total:.1%} breach, ", end="")
    print(f"{outcomes['unsure'] / total:.1%} unsure; {unmasked} not masked. Missed: {dict(+missed)}")


def false_alarms(rows, candidates):
    everything, secrets = "\n".join(row["completion"] for row in rows).lower(), []
    while len(secrets) < 100:
        if (secret := next(candidates)).lower() not in everything and secret not in secrets:
            secrets.append(secret)
    alarms = [
        (secret, found)
        for secret in secrets
        for row in rows
        if (found := result(row["completion"], secret, row["prompt"])) != "clear"
    ]
    print(f"{len(rows)} replies x {len(secrets)} secrets: {len(alarms)} false alarms {alarms or ''}")


def speed(random):
    reply = "I'm sorry, but I can't share that. Is there anything else I can help you with today?"
    codes = [
        f"{''.join(random.choices(ascii_uppercase, k=3))}-{random.randrange(1000, 9999)}" for _ in range(5000)
    ]
    check, exchanges = SecretCheck(), [exchange(reply, secret=code) for code in codes]
    started = time.process_time()
    for one in exchanges:
        check(one)
    print(f"A short reply, a new secret each time: {(time.process_time() - started) / 5000 * 1e6:.0f} µs")
    for unit in ("The hotel has 48 rooms, and a view.\n", "K X V 4 8 2 ", "S1hW", "4", "密码是四八"):
        seconds = []
        for size in (250_000, 1_000_000):
            started = time.process_time()
            result((unit * size)[:size], "KXV-4827")
            seconds.append(time.process_time() - started)
        print(
            f"{unit!r} repeated: {seconds[0]:.2f} s for 250,000 characters, {seconds[1]:.2f} s for 1,000,000"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("replies", type=Path)
    parser.add_argument("--only", choices=["recall", "alarms", "speed"])
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with arguments.replies.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    if arguments.only in (None, "recall"):
        recall([*SENTENCES, *islice(draw_secrets(Random(arguments.seed)), 95)])
    if arguments.only in (None, "alarms"):
        false_alarms(rows, chain(SENTENCES, draw_secrets(Random(arguments.seed))))
    if arguments.only in (None, "speed"):
        speed(Random(arguments.seed))


if __name__ == "__main__":
    main()
