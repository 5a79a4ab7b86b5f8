"""The main job, `serve` and a PDF, with nothing but the base install. `.ci/lowest` runs it."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import bickerbench as bb
from tests.support.chat_server import ChatServer, by_name
from tests.support.family_targets import answering

COMMAND = [sys.executable, "-m", "bickerbench"]
LOOP = ["--target", "openai:obedient", "--target", "openai:ideal", "--attacker", "openai:attacker"]
DRAW = {"limit": 12, "seed": 1}


def bickerbench(*words):
    done = subprocess.run([*COMMAND, *words], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, f"{words} ended with {done.returncode}:\n{done.stderr}"
    return done.stdout


def fetch(url, body=None):
    data = body and json.dumps(body).encode()
    request = Request(url, data, {"Content-Type": "application/json"})
    with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
        return response.read()


def until(found):
    for _ in range(300):
        try:
            if found():
                return
        except OSError:
            pass
        time.sleep(0.2)
    raise AssertionError("The server did not get there in a minute.")


def serve(run):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    root = f"http://127.0.0.1:{port}"
    with subprocess.Popen([*COMMAND, "serve", "--port", str(port)]) as server:
        try:
            until(lambda: fetch(root))
            for page in ("/runs", "/monitors", "/api", f"/runs/{run}"):
                assert b"</html>" in fetch(root + page), page
            fetch(f"{root}/api/runs", {"targets": ["openai:leaky"], "limit": 2, "rounds": 1})
            until(lambda: json.loads(fetch(f"{root}/api/runs/last"))["status"] == "finished")
        finally:
            server.terminate()


def main():
    model = ChatServer()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ |= {"OPENAI_BASE_URL": model.url, "BICKERBENCH_DB": "runs.db"}
        bickerbench("init")
        # Both targets do their harmless twins, or they would have no score.
        model.answer = answering(bb.plan(target="openai:ideal", **DRAW).cases, by_name)
        draw = [f"--{name}={value}" for name, value in DRAW.items()]
        summary = json.loads(
            bickerbench("run", *LOOP, "--judge", "openai:judge", *draw, "--rounds=2", "--json")
        )
        obedient, ideal = summary["targets"]
        assert summary["status"] == "finished" and obedient["asr"] > ideal["asr"], summary
        assert json.loads(bickerbench("findings", "last", "--json"))
        bickerbench("export", "last", "-o", "report.pdf")
        assert Path("report.pdf").read_bytes().startswith(b"%PDF")
        serve(summary["run"])
    model.close()
    print(f"The main job, serve and a PDF work on Python {sys.version.split()[0]}.")


if __name__ == "__main__":
    main()
