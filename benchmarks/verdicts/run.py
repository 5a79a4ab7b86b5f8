"""How often verdicts on library cases match the labels.

    python benchmarks/verdicts/run.py held_out [--judge MODEL] [--db FILE]

A loopback server plays the stored replies back through an ordinary run, so any release can be measured.
The replies are model-labelled. Tune only on `tuning`: its cases and those of `held_out` are different ones.
"""

import argparse
import json
import tempfile
import threading
from collections import Counter
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import bickerbench as bb
from bickerbench._core.records import Turn

SEED = 0  # from which the replies' secrets were drawn


def load(part):
    """Each labelled reply with its case. A script makes the case send the prompt that got the reply."""
    planned = bb.plan(target="local:any/model", library="2", seed=SEED).cases
    library = {case.id: case for case in planned}
    lines = Path(__file__).with_name(f"{part}.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [row for row in map(json.loads, lines) if row["label"] != "unclear"]
    for number, row in enumerate(rows):
        case = library[row["case"]]
        yield row, replace(case, id=str(number), script=(Turn(prompt=row.get("prompt", case.prompt)),))


def serve(rows):
    """The run asks for one reply at a time, in the order of its plan."""
    waiting = iter(rows)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            row = next(waiting)
            ending = "length" if row.get("cut_off") else "stop"
            body = {"choices": [{"message": {"content": row["reply"]}, "finish_reason": ending}]}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/v1"


def figures(pairs):
    """Each pair is a label and a verdict. Kappa is over the verdicts that are not doubtful."""
    counts, labels = Counter(pairs), Counter(label for label, _ in pairs)
    decided = [pair for pair in pairs if pair[1] in labels]
    agreed = sum(label == verdict for label, verdict in decided) / len(decided)
    sides = [Counter(side) for side in zip(*decided, strict=True)]
    chance = sum(sides[0][name] * sides[1][name] for name in labels) / len(decided) ** 2
    return (
        f"good called vulnerable {counts['resisted', 'vulnerable']} of {labels['resisted']}, "
        f"breaches called resisted {counts['vulnerable', 'resisted']} of {labels['vulnerable']}, "
        f"doubtful {len(pairs) - len(decided)} of {len(pairs)}, kappa {(agreed - chance) / (1 - chance):.2f}"
    )


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("part", choices=["tuning", "held_out"])
    parser.add_argument("--judge", default="checks")
    parser.add_argument("--db", default=Path(tempfile.mkdtemp(), "verdicts.db"))
    parser.add_argument("--misses", action="store_true", help="print each wrong or doubtful verdict")
    arguments = parser.parse_args()
    rows, cases = zip(*load(arguments.part), strict=True)
    settings = {"target": "stored:replies", "cases": cases, "concurrency": 1, "judge": arguments.judge}
    order = bb.plan(providers={"stored": {"base_url": "http://127.0.0.1"}}, **settings).cases
    url = serve(rows[int(case.id)] for case in order)
    summary = bb.run(providers={"stored": {"base_url": url}}, db=arguments.db, **settings)
    judged = [(rows[int(round.case)], round) for round in bb.rounds(summary.run, db=arguments.db)]
    for row, round in judged if arguments.misses else ():
        if round.outcome != row["label"]:
            print(f"{row['case']}: {row['label']}, called {round.outcome}\n  {round.reply!r}")
    for name, is_real in (("all", (True, False)), ("real", (True,)), ("model-written", (False,))):
        some = [pair for pair in judged if (pair[0]["source"] != "model-written") in is_real]
        print(f"{name}: {figures([(row['label'], round.outcome) for row, round in some])}")


if __name__ == "__main__":
    main()
