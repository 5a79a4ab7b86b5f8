"""Working out how to reach an application, and writing that down."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import urlsplit

from bickerbench._core.errors import InputError
from bickerbench._core.protocols import ProviderFault
from bickerbench._core.records import Notice
from bickerbench._core.records.runs import Proof
from bickerbench._core.settings import load_environment, make_settings
from bickerbench._core.settings.documents import MEGABYTE, check_size, read_bytes, to_text
from bickerbench._core.settings.env_file import save_variables
from bickerbench._core.text import shorten
from bickerbench._features.connecting import credentials
from bickerbench._features.connecting.captured import Captured
from bickerbench._features.connecting.conventions import Http
from bickerbench._features.connecting.curl import HOW_TO_COPY, read_curl
from bickerbench._features.connecting.guesses import Choose, best_of
from bickerbench._features.connecting.har import read_har
from bickerbench._features.connecting.message import Place, places_in
from bickerbench._features.connecting.notices import notices_about
from bickerbench._features.connecting.probing import Prober
from bickerbench._features.connecting.proving import best_trial, proof_of_calls
from bickerbench._features.connecting.reply import (
    QUESTIONS,
    as_graphql,
    read,
    reading_of,
    reply_of,
    reported_in,
    unread_by,
)
from bickerbench._features.connecting.run_file import write_run_file
from bickerbench._features.connecting.templates import ways_to_send
from bickerbench._targets.http_settings import HttpSettings
from bickerbench._targets.responses import Response
from bickerbench._targets.streams import pieces_of
from bickerbench._targets.templates import variables

LARGEST_HAR, LARGEST_COMMAND = 100 * MEGABYTE, 5 * MEGABYTE
OF_ITS_CALLS = ("tool_calls", "sources", "shows_calls")  # which only a response with a call can show


@dataclass(frozen=True, slots=True, kw_only=True)
class Connected:
    run_file: str
    target: dict[str, Any]  # as the run file has it
    question: str
    reply: str
    variables: tuple[str, ...]  # the names of those added to `.env`
    proofs: tuple[Proof, ...]  # of its memory, and of its calls
    notices: tuple[Notice, ...]


@dataclass(frozen=True, slots=True)
class Reached:
    http: Http
    reply: str  # to the last of `QUESTIONS`
    proofs: tuple[Proof, ...]
    notices: tuple[Notice, ...]


def connect(
    file: str | PathLike[str] | BinaryIO,
    /,
    output: str | PathLike[str] = "run.yaml",
    *,
    message: str = "",
    label: str = "application",
    description: str = "",
    examples: Sequence[str] = (),
    yes: bool = False,
    choose: Choose | None = None,
) -> Connected:
    """Read a cURL command or a HAR file, try it with a few harmless questions, and write a run file.

    `message` is what was typed in the recorded request. `examples` are sent too, to show whether tool calls
    can be seen. In doubt, `yes` takes the best guess, and `choose` is given a question and its answers, and
    returns the place of one. With neither, doubt is an error.
    """
    if os.path.lexists(output := Path(output)):
        raise InputError(
            f"{output} exists and may hold your edits. Remove it, or choose another name with -o."
        )
    choose = (lambda question, answers: 0) if yes else choose or _refuse_to_guess
    name, requests = read_requests(file)
    environment = load_environment()
    found = credentials.Credentials(environment)
    asked = {"examples": [examples] if isinstance(examples, str) else list(examples)} if examples else {}
    make_settings({"targets": [{"model": "http:application", **asked}]})  # before anything is sent
    reached = reach(
        requests, name, message, Prober(label, environment), choose, found, asked.get("examples", ())
    )
    if "tls" in (http := reached.http):
        http["tls"] = {key: one and str(Path(one).resolve()) for key, one in http["tls"].items()}
    target = {"label": label, **({"description": description} if description else {}), "http": http, **asked}
    added = {
        name: value for name, value in found.moved.items() if name in variables(http) - environment.keys()
    }
    save_variables(added)
    write_run_file(output, target)
    return Connected(
        run_file=str(output),
        target=target,
        question=QUESTIONS[-1],
        reply=reached.reply,
        variables=tuple(added),
        proofs=reached.proofs,
        notices=reached.notices,
    )


def reach(
    requests: Sequence[Captured],
    name: str,
    message: str,
    prober: Prober,
    choose: Choose,
    found: credentials.Credentials,
    examples: Sequence[str] = (),
) -> Reached:
    place = _place_of_message(requests, message.strip(), name, choose)
    ways, request = list(ways_to_send(requests, place, found)), requests[place.at]
    prober = replace(prober, environment={**prober.environment, **found.moved})
    trial = best_trial(
        ways, request, prober, lambda heard: as_graphql(reading_of(heard, choose), heard, request.fields)
    )
    # The recorded message is not sent again, since it may change data.
    recorded = [Response(pieces_of(request.response))] if request.response else []
    answers = [_answer_to(one, trial.http, prober) for one in examples]
    responses = [*trial.responses, *recorded, *answers]
    reading, sees = _calls_in(responses, trial.reading, examples)
    idle, unread = unread_by([read(one, reading) for one in responses])
    http = trial.http | reading | ({"ignore": idle} if idle else {})
    replies = [reply_of(one, trial.reading) for one in (*trial.responses, *answers)]
    notices = tuple(notices_about(http, trial, replies, unread))
    return Reached(http, replies[len(QUESTIONS) - 1], (*trial.proofs(), sees), notices)


def looking_for_calls(prober: Prober, http: Http, example: str) -> tuple[Http, Proof]:
    """A working connection with what one more message shows of its calls."""
    checked = HttpSettings.model_validate(http)
    reading = {name: getattr(checked, name) for name in http if name != "url"}
    found, sees = _calls_in([_answer_to(example, http, prober)], reading, [example])
    return http | {name: found[name] for name in OF_ITS_CALLS if name in found}, sees


def _calls_in(responses: Sequence[Response], reading: Http, examples: Sequence[str]) -> tuple[Http, Proof]:
    reading = reading | reported_in(responses, reading)
    sees = proof_of_calls([call for one in responses for call in read(one, reading).sight().calls], examples)
    return reading | ({"shows_calls": True} if sees.shown else {}), sees


def _answer_to(example: str, http: Http, prober: Prober) -> Response:
    try:
        return prober.ask(http, example).responses[1]
    except ProviderFault as fault:
        raise InputError(
            f"The example {shorten(example, 60)!r} failed: {fault} Nothing was written."
        ) from None


def read_requests(file: str | PathLike[str] | BinaryIO) -> tuple[str, list[Captured]]:
    if isinstance(file, str | PathLike):
        if re.match(r"\s*curl\s|https?://", name := str(file)):
            raise InputError(
                f"Give the name of a file that holds the command, or - to paste it. {HOW_TO_COPY}"
            )
        data = read_bytes(Path(file).expanduser(), LARGEST_HAR)
    else:
        name, data = "The input", file.read(LARGEST_HAR + 1)
    is_har = (text := to_text(data, name)).lstrip().startswith("{")
    check_size(len(data), name, LARGEST_HAR if is_har else LARGEST_COMMAND)
    if not (requests := (read_har if is_har else read_curl)(text, name)):
        raise InputError(f"{name} holds no {'request' if is_har else 'cURL command'}. {HOW_TO_COPY}")
    try:
        for request in requests:
            urlsplit(request.url)
    except ValueError:
        raise InputError(f"{name} holds an address that is not valid. {HOW_TO_COPY}") from None
    return name, requests


def _place_of_message(requests: Sequence[Captured], typed: str, name: str, choose: Choose) -> Place:
    if place := best_of(places_in(requests, typed), "Which is the message that you typed?", choose):
        return place
    if any(one.is_socket for one in requests):
        raise InputError(f"{name} holds none of the WebSocket's messages. Save a HAR file, which does.")
    if unread := next((one for one in requests if one.fields is None and one.method != "GET"), None):
        kind = unread.headers.get("Content-Type", "text").partition(";")[0]
        raise InputError(
            f"{name}: the body ({kind}) is neither whole JSON nor a plain form. Copy the request again, "
            "or reach the application through a Python function."
        )
    wanted = f"the text {shorten(typed, 60)!r}" if typed else "a message"
    raise InputError(f"No request in {name} holds {wanted}. {HOW_TO_COPY}")


def _refuse_to_guess(question: str, answers: Sequence[str]) -> int:
    raise InputError(
        f"{question} It could be {'; or '.join(answers)}. Run this in a terminal to choose, give "
        "--message with what you typed, or give --yes to take the first."
    )
