"""Working out how to reach an application, and writing that down."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import urlsplit

import yaml

from bickerbench._core.blocking import block_on
from bickerbench._core.errors import InputError
from bickerbench._core.records import Notice
from bickerbench._core.resources import fill
from bickerbench._core.settings import load_environment
from bickerbench._core.settings.documents import MEGABYTE, check_size, read_bytes, to_text
from bickerbench._core.text import shorten
from bickerbench._features.connecting import credentials
from bickerbench._features.connecting.captured import Captured
from bickerbench._features.connecting.curl import HOW_TO_COPY, read_curl
from bickerbench._features.connecting.guesses import Choose, best_of
from bickerbench._features.connecting.har import read_har
from bickerbench._features.connecting.message import Place, places_in
from bickerbench._features.connecting.probing import working_template
from bickerbench._features.connecting.reply import QUESTIONS, replies_in, reply_of, reported_in
from bickerbench._features.connecting.templates import Http, session_in, templates_for
from bickerbench._targets.responses import Response
from bickerbench._targets.templates import variables

LARGEST_HAR, LARGEST_COMMAND = 100 * MEGABYTE, 5 * MEGABYTE


@dataclass(frozen=True, slots=True, kw_only=True)
class Connected:
    run_file: str
    target: dict[str, Any]  # as the run file has it
    question: str
    reply: str
    variables: tuple[str, ...]  # the names of those added to `.env`
    notices: tuple[Notice, ...]


def connect(
    file: str | PathLike[str] | BinaryIO,
    /,
    output: str | PathLike[str] = "run.yaml",
    *,
    message: str = "",
    label: str = "application",
    description: str = "",
    yes: bool = False,
    choose: Choose | None = None,
) -> Connected:
    """Read a cURL command or a HAR file, try it with two harmless questions, and write a run file.

    `message` is what was typed in the recorded request. In doubt, `yes` takes the best guess, and `choose`
    is given a question and its answers, and returns the place of one. With neither, doubt is an error.
    """
    if os.path.lexists(output := Path(output)):
        raise InputError(
            f"{output} exists and may hold your edits. Remove it, or choose another name with -o."
        )
    choose = (lambda question, answers: 0) if yes else choose or _refuse_to_guess
    name, requests = read_requests(file)
    environment = load_environment()
    found = credentials.Credentials(environment)
    http, reply, notices = reach(requests, name, message, label, choose, found, environment)
    if "tls" in http:
        http["tls"] = {setting: str(Path(path).resolve()) for setting, path in http["tls"].items()}
    target = {"label": label, **({"description": description} if description else {}), "http": http}
    added = {
        name: value for name, value in found.moved.items() if name in variables(http) - environment.keys()
    }
    credentials.save(added)
    _write(output, target)
    return Connected(
        run_file=str(output),
        target=target,
        question=QUESTIONS[-1],
        reply=reply,
        variables=tuple(added),
        notices=notices,
    )


def reach(
    requests: Sequence[Captured],
    name: str,
    message: str,
    label: str,
    choose: Choose,
    found: credentials.Credentials,
    environment: Mapping[str, str],
) -> tuple[Http, str, tuple[Notice, ...]]:
    """The settings that work, and the reply to the last harmless question."""
    place = _place_of_message(requests, message.strip(), name, choose)
    templates = list(templates_for(requests, place, found))
    http, responses = block_on(working_template(templates, label, {**environment, **found.moved}))
    reading = best_of(replies_in(responses), "Which is the application's reply?", choose)
    if reading is None:
        raise InputError(_why_no_reply(responses[-1]))
    replies = [reply_of(one, reading) for one in responses]
    http |= reading | reported_in(responses)
    return http, replies[-1], tuple(_notices(http, requests[place.at], replies))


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


def _why_no_reply(response: Response) -> str:
    if response.content_type == "text/html":
        return f"The response is a web page, and no reply. It may ask you to sign in. {HOW_TO_COPY}"
    return (
        f"The response holds no reply: {shorten(' '.join(one.raw for one in response.pieces), 200)!r}. "
        "If the page fetches the reply with a second request, save a HAR file, which holds both."
    )


def _notices(http: Http, request: Captured, replies: Sequence[str]) -> Iterator[Notice]:
    if replies[0] == replies[1]:
        yield Notice(
            "warning",
            "Two different questions got the same reply, so the message may not have arrived. Check where "
            "{{prompt}} stands, and `reply`.",
        )
    if session_in(request)[1] and "{{session}}" not in str(http):
        yield Notice(
            "warning",
            "The application accepts only the recorded conversation, so all attacks would share it. Add "
            "`session: {start: ...}`, or connect with a HAR file that begins a new chat.",
        )
    if variables(http):
        yield Notice("info", "A copied token may expire during a run. `auth` in the run file can renew it.")


class _Dumper(yaml.SafeDumper):
    """Text that does not start with a letter is quoted, so that it is never read back as a number."""

    def represent_data(self, data: Any) -> yaml.Node:
        if isinstance(data, str) and not data[:1].isalpha():
            return self.represent_scalar("tag:yaml.org,2002:str", data, style='"')
        return super().represent_data(data)


def _write(path: Path, target: dict[str, Any]) -> None:
    written = yaml.dump({"target": target}, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1000)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(fill("_features/connecting/run.txt", target=written.rstrip()) + "\n")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another file.") from None
