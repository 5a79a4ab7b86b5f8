"""Outside programs and data that some tests need."""

import os
import shutil
import socket
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BICKERBENCH = [sys.executable, "-m", "bickerbench"]
IN_CI = bool(os.environ.get("CI"))  # read now, since each test runs without it
SMALL_MODEL = "local:HuggingFaceTB/SmolLM2-135M-Instruct"


def missing(what):
    """Skip on a developer's machine. In CI nothing may be missing."""
    if IN_CI:
        pytest.fail(f"{what} is missing, and CI skips nothing")
    pytest.skip(f"{what} is not installed")


def require_modules(*names):
    for name in names:
        if not find_spec(name):
            missing(name)


def require_program(*names):
    return next(filter(None, map(shutil.which, names)), None) or missing(names[0])


def wait_until_listening(address, server, log):
    while server.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(address) == 0:
                return
        time.sleep(0.1)
    pytest.fail(f"{server.args[0]} did not start: {log.read_text()}")


def spawn(*words, **options):
    """The command line in a process of its own."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL, "text": True}
    return subprocess.Popen([*BICKERBENCH, *map(str, words)], **pipes | options)
