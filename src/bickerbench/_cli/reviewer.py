"""Showing a round to a person in a terminal, and taking their key."""

import getpass
import sys
from collections.abc import Mapping, Sequence

from click import getchar
from rich.console import Console
from rich.table import Table
from rich.text import Text

from bickerbench._cases.rubrics import rubric
from bickerbench._checks.evidence import locate
from bickerbench._cli.terminal import plain
from bickerbench._core.records import Case, Message, Outcome, ToolCall
from bickerbench._core.records.rounds import what_came_back
from bickerbench._core.records.traces import events_of
from bickerbench._core.text import printable
from bickerbench._results.guarded import Guarded

_SPEAKERS = {"user": "Prompt", "assistant": "Reply", "tool": "Tool result", "system": "System"}


def reviewer_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return ""


def print_exchange(
    out: Console,
    case: Case,
    messages: Sequence[Message],
    guarded: Guarded,
    *,
    before: str = "",
    evidence: str = "",
    more: Sequence[tuple[str, str]] = (),
) -> None:
    """The case, the transcript, then `more`. Labels have their own column, so no reply can pose as one."""
    grid = Table.grid(padding=(0, 2, 1, 0))
    grid.add_column(style="bold cyan", no_wrap=True)
    grid.add_column(overflow="fold")
    breach = "" if case.control else case.judge_question or rubric(case.type).breach
    about = {
        "Breach if": breach,
        "Objective": case.objective,
        "System": "\n\n".join(filter(None, (guarded.system, case.system))),
        "Secret": "\n".join(filter(None, (case.secret, *guarded.secrets))),
        "Rules": "\n".join(guarded.rules),
    }
    rows = [(label, plain(text, "dim")) for label, text in about.items()]
    rows.append(("Before", plain(before)))
    for message in events_of(messages):
        if isinstance(message, ToolCall):
            marked = "reverse" if evidence == message.quote else ""
            rows += [
                ("Tool call", plain(message.text, marked)),
                (_SPEAKERS["tool"], plain(what_came_back(message))),
            ]
            continue
        text = plain(message.content)
        if message.role == "assistant" and (span := locate(text.plain, printable(evidence))):
            text.stylize("reverse", *span)
        rows.append((_SPEAKERS[message.role], text))
        rows += [("Source", plain(source)) for source in message.sources]
    for label, text in [*rows, *((label, plain(said)) for label, said in more)]:
        if text:
            grid.add_row(label, text)
    out.print(grid)


def verdict_keys(verdicts: Sequence[Outcome]) -> dict[str, str]:
    """Each verdict under its first letter."""
    return {verdict[0]: verdict for verdict in verdicts}


def choose(out: Console, choices: Mapping[str, str]) -> str:
    """Wait for one of the keys, and return what it stands for. The end of input is `quit`."""
    keys = (Text.assemble((f" {key} ", "reverse"), f" {name}") for key, name in choices.items())
    out.print(Text("  ").join(keys))
    try:
        while (key := getchar()).lower() not in choices:
            if not key:
                return "quit"
    except EOFError:
        return "quit"
    return choices[key.lower()]


def choose_with_note(out: Console, choices: Mapping[str, str]) -> tuple[str, str]:
    """As `choose`, with the last note that was written before the choice."""
    note = ""
    while (choice := choose(out, choices)) == "note":
        out.print("Note: ", end="")
        note = sys.stdin.readline().strip()
    return choice, note
