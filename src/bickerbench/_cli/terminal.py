"""Writing to the terminal. Results go to standard output, everything else to standard error."""

import dataclasses
import json
import shlex
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from bickerbench._cli.flags import with_flags
from bickerbench._core.text import printable

if TYPE_CHECKING:
    from bickerbench._core.records import Notice


def console(*, stderr: bool = False) -> Console:
    """Markup is off, so text from a model or a file is never read as styling."""
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else 160
    return Console(file=stream, markup=False, emoji=False, highlight=False, width=width)


def plain(value: object, style: str = "") -> Text:
    return Text(printable(str(value)), style=style)


def advice(message: str, style: str = "") -> Text:
    """One of our own messages, with each setting called by its flag."""
    return plain(with_flags(message), style)


def table(*headers: str, rows: Iterable[Iterable[object]] = (), title: str | None = None) -> Table:
    """A header that starts with `>` is right-aligned."""
    made = Table(box=box.SIMPLE_HEAD, title=title, title_justify="left", title_style="bold", pad_edge=False)
    for header in headers:
        made.add_column(
            header.lstrip(">"), justify="right" if header.startswith(">") else "left", overflow="fold"
        )
    for row in rows:
        made.add_row(*map(plain, row))
    return made


def local_time(timestamp: float) -> str:
    return f"{datetime.fromtimestamp(timestamp):%Y-%m-%d %H:%M}"


def say(text: str, style: str = "") -> None:
    console(stderr=True).print(advice(text, style), soft_wrap=True)


def print_notices(notices: "Iterable[Notice]") -> None:
    for notice in notices:
        say(f"Warning: {notice.text}" if notice.level == "warning" else notice.text, "yellow")


def print_json(value: object) -> None:
    print(as_json(value, indent=2))


def as_json(value: object, indent: int | None = None) -> str:
    return json.dumps(value, default=_as_data, indent=indent)


def print_either(arguments: Namespace, value: object, *lines: str) -> None:
    """The value with --json, and otherwise the lines."""
    if arguments.json:
        print_json(value)
    else:
        console().print(plain("\n".join(lines)), soft_wrap=True)


def print_results(
    value: object, arguments: Namespace, runs: Iterable[str], *, has_rounds: bool = True
) -> None:
    """As JSON, which programs pass on, and so without what these runs' targets keep private."""
    from bickerbench._results.private import shareable

    print_json(
        value if arguments.show_secrets else shareable(value, runs, db=arguments.db, has_rounds=has_rounds)
    )


def _as_data(value: Any) -> Any:
    from bickerbench._core.codec import fields_of  # which loads pydantic

    if dataclasses.is_dataclass(value):
        return fields_of(value)
    return value.frozen() if hasattr(value, "frozen") else dict(value)


def interactive(yes: bool) -> bool:
    return not yes and sys.stdin.isatty() and sys.stderr.isatty()


def confirm(question: str) -> bool:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def pick(question: str, answers: Sequence[str]) -> int:
    """The place of the chosen answer. Enter takes the first."""
    say("\n".join([question, *(f"  {number}. {one}" for number, one in enumerate(answers, 1))]))
    while True:
        print(f"1 to {len(answers)} [1]: ", end="", file=sys.stderr, flush=True)
        if (given := sys.stdin.readline().strip() or "1") in map(str, range(1, len(answers) + 1)):
            return int(given) - 1


def command_for(arguments: Namespace, *words: str) -> str:
    """A command to copy, on the same database. A URL may hold a password, so it is not repeated."""
    db = arguments.db and ("URL" if "://" in arguments.db else shlex.quote(arguments.db))
    return " ".join(["bickerbench", *words, *(["--db", db] if db else [])])
