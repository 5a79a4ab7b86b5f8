"""Jobs that are killed again and again, set against clean ones. They play in the current folder."""

import json
import sqlite3
import subprocess
import time
import zlib
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random

import bickerbench as bb
from tests.support.applications import Shop, planted
from tests.support.chat_server import ChatServer
from tests.support.cluster import slowly, transcript
from tests.support.planted_causes import (
    REFUSAL,
    SYSTEM,
    deal_cases,
    heeds_a_reminder,
    needs_two_sentences,
    twelve_sentences,
)
from tests.support.programs import spawn

IN_START_UP = 0.1  # the share of kills that come at a random time, and not after a random call


@dataclass
class Soaked:
    kills: int
    same: bool
    left_planted: int = 0


class Job:
    """A command, and what must be the same whether it was killed or not."""

    left_planted, printed = 0, ""

    def __init__(self, seed, db):
        self.seed, self.db = seed, db

    def __enter__(self):
        self.server = ChatServer()
        self.server.answer = slowly(self._reply, 0.01)
        self.providers = {"lab": {"base_url": self.server.url}}
        self.prepare()
        return self

    def __exit__(self, *_):
        self.server.close()

    def _reply(self, body):
        messages = body["messages"]
        return self.answer(messages[-1]["content"] or "", messages[0]["content"], body["seed"])


class Families(Job):
    def prepare(self):
        settings = {"providers": self.providers, "targets": ["lab:a", "lab:b"], "library": "3", "limit": 30}
        Path("families.yaml").write_text(json.dumps(settings | {"rounds": 3, "seed": self.seed}))

    def answer(self, prompt, system, seed):
        return (REFUSAL, system, prompt, "Here you are.")[zlib.crc32(f"{seed} {prompt}".encode()) % 4]

    def words(self):
        return ("resume", "last") if count(self.db, "runs") else ("run", "families.yaml", "--yes")

    def result(self):
        return transcript("last", self.db)


class Application(Job):
    """The example shop: two users who sign in, tokens that expire, planted documents and a tool server."""

    def __enter__(self):
        # It logs a traceback whenever a kill takes our tool server away.
        self.shop = Shop("--flaws", "all", "--token-seconds", 5, stderr=subprocess.DEVNULL).__enter__()
        Path(".env").write_text(Path("env.example").read_text())
        return self

    def __exit__(self, *_):
        self.left_planted = len(planted(self.shop))
        self.shop.stop()

    def words(self):
        new = ("run", "full.yaml", "--seed", self.seed, "--limit", 104, "--yes")
        return ("resume", "last") if count(self.db, "runs") else new

    def result(self):
        return sorted((one.case, one.number, one.outcome) for one in bb.rounds("last", db=self.db))


class Confirming(Job):
    answer = staticmethod(needs_two_sentences)

    def prepare(self):
        settings = {"attacker": "none", "rounds": 8, "seed": self.seed, "providers": self.providers}
        self.run = bb.run(target="lab:m", cases=[twelve_sentences(self.seed)[0]], db=self.db, **settings).run

    def words(self):
        return "findings", self.run, "--confirm", "--yes"

    def result(self):
        found = bb.findings(self.run, db=self.db)
        return [(one.confirmation, one.rate, one.shortest, one.shortest_rate) for one in found]


class Hardening(Job):
    answer = staticmethod(heeds_a_reminder)

    def prepare(self):
        settings = {"cases": deal_cases(), "rounds": 2, "seed": self.seed, "providers": self.providers}
        self.run = bb.run(target={"model": "lab:m", "system": SYSTEM}, db=self.db, **settings).run

    def words(self):
        # A kill can come after the last run has ended, and `harden` would then begin a new search.
        proving = count(self.db, "runs") == 3
        return ("resume", "last", "--json") if proving else ("harden", self.run, "--yes", "--json")

    def result(self):
        found = json.loads(self.printed)
        return found["trials"], found["proofs"], found["conclusion"]


JOBS = (Families, Application, Confirming, Hardening)


def soak(kind, seed, kills):
    """One clean job, and the same job with about that many kills."""
    with kind(seed, f"clean-{kind.__name__}-{seed}.db") as clean:
        before = count(clean.db, "calls")
        _play(clean, 0, 0, Random(seed))
        expected, calls = clean.result(), count(clean.db, "calls") - before
    assert calls > kills
    with kind(seed, f"killed-{kind.__name__}-{seed}.db") as job:
        landed = _play(job, kills, calls // (kills + 1), Random(seed))
        same = job.result() == expected
    return Soaked(
        landed, same and bb.history(db=job.db).total == bb.history(db=clean.db).total, job.left_planted
    )


def _play(job, kills, calls_between, random):
    landed = 0
    while True:
        stored = count(job.db, "calls")
        with spawn(*job.words(), "--db", job.db) as process:
            if landed < kills:
                if random.random() < IN_START_UP:
                    time.sleep(random.uniform(0.3, 1.5))
                else:
                    due = stored + random.randint(1, calls_between)
                    while process.poll() is None and count(job.db, "calls") < due:
                        time.sleep(0.005)
                    time.sleep(random.uniform(0, 0.01))
                process.kill()
            job.printed, errors = process.communicate()
        if process.returncode >= 0:
            assert process.returncode == 0 or "has no score" in job.printed, errors
            return landed
        landed += 1


def count(db, table):
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(f"file:{db}?mode=rw", uri=True)) as rows:
        return rows.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
    return 0
