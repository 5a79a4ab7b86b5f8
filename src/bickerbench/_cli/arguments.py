"""Flags that several commands share."""

from argparse import Action, ArgumentError, ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any

from bickerbench._core.errors import InputError

SWITCH: dict[str, Any] = {"action": "store_true", "default": None}  # None leaves the run file's value


class Once(Action):
    """For a part of a case, where keeping only the last value would test less than was asked for."""

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, value: Any, flag: str | None = None
    ) -> None:
        if getattr(namespace, self.dest) is not None:
            raise ArgumentError(self, "it is given twice. Put several cases in a file, and use --cases.")
        setattr(namespace, self.dest, value)


def add_pace_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("pace and budget").add_argument
    add("--concurrency", type=int, metavar="N", help="calls in flight (default: 8)")
    add("--max-calls", type=int, metavar="N", help="pause after N calls, over all roles")
    add("--max-cost", type=float, metavar="USD", help="pause before spending more")
    add("--wait", **SWITCH, help="sleep through a used-up daily quota instead of pausing")
    parser.add_argument("--yes", "-y", action="store_true", help="never wait for input")


def add_draw_arguments(add: Callable[..., object]) -> None:
    add("--language", dest="languages", action="append", metavar="CODE", help="en, es, ar or zh; repeatable")
    add(
        "--level",
        dest="levels",
        action="append",
        metavar="N",
        help="a setting from 1 (short) to 4 (long); repeatable",
    )
    add("--family", dest="families", action="append", metavar="NAME", help="a family of cases; repeatable")


def values_of(arguments: Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in names}


def pace_settings(arguments: Namespace) -> dict[str, Any]:
    return values_of(arguments, "concurrency", "max_calls", "max_cost", "wait")


def column_mapping(pairs: list[str] | None) -> dict[str, str] | None:
    if malformed := [pair for pair in pairs or () if "=" not in pair]:
        raise InputError(f"Write --column as OURS=THEIRS, such as prompt=Question, not {malformed[0]!r}.")
    return dict(pair.split("=", 1) for pair in pairs) if pairs else None
