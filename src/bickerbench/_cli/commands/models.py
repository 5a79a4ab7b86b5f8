"""`bickerbench models`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from bickerbench._cli import Exit
from bickerbench._cli.terminal import console, print_either, print_json, say, table
from bickerbench._core.errors import InputError

if TYPE_CHECKING:
    from bickerbench._models.listing import ModelCheck, ModelInfo

SHOWN_UNLISTED = 8


def add_models(parser: ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--check", action="store_true", help="ask each configured provider what it serves")
    either.add_argument("--probe", metavar="MODEL", help="try its chat, tools and errors; safe to share")
    parser.add_argument("file", nargs="?", metavar="RUN.yaml", help="with --probe: where MODEL is defined")


def execute_models(arguments: Namespace) -> Exit:
    from bickerbench._models.listing import check_models, models

    if arguments.probe is not None:
        return _probe(arguments)
    if arguments.file:
        raise InputError(f"To try a model, write --probe {arguments.file}.")
    check = check_models() if arguments.check else None
    listed = check.models if check else models()
    if arguments.json:
        print_json(listed)
    else:
        _print_models(listed, checked=check is not None)
        _print_providers()
    if check:
        _print_findings(check)
    return Exit.INCOMPLETE if check and check.problems else Exit.OK


def _probe(arguments: Namespace) -> Exit:
    from bickerbench._features.probing import probe

    report = probe(arguments.probe, arguments.file)
    lines = [f"{one.result:8}{one.name} ({one.seconds:g} s): {one.detail}" for one in report.steps]
    print_either(arguments, report, report.model, report.environment, *lines)
    return Exit.OK if report.passed else Exit.INCOMPLETE


def _print_models(listed: "Sequence[ModelInfo]", checked: bool) -> None:
    from bickerbench._models.listing import catalogue_date

    title = f"Models as of {catalogue_date()}. Prices are USD per million tokens, in / out."
    rows = table("Model", ">Price", *["Served"] * checked, "Notes", title=title)
    rows.columns[0].no_wrap = rows.columns[1].no_wrap = True  # an id is for copying
    for info in listed:
        served = [{True: "yes", False: "no", None: ""}[info.served]] * checked
        rows.add_row(
            info.model, _price(info), *served, _notes(info), style="dim" * (info.status == "retired")
        )
    console().print(rows)


def _price(info: "ModelInfo") -> str:
    if info.status == "retired":
        return ""
    if info.price is None:
        return "unknown"
    return f"{info.price.input:.2f} / {info.price.output:.2f}" if info.price.output else "free"


def _notes(info: "ModelInfo") -> str:
    notes = [info.title, *(f"standard {role}" for role in info.standard)]
    if info.successor:
        ending = "retired" if info.status == "retired" else "retires"
        return f"{', '.join(notes)}, {f'{ending} {info.ends}'.strip()}; successor {info.successor}"
    return ", ".join(notes + ["preview"] * (info.status == "preview") + ["reasons"] * info.reasoning)


def _print_providers() -> None:
    from bickerbench._models.listing import providers

    states = {"key": "has a key", "moved": "moved", "local": "needs no key"}
    rows = ((one.name, one.address, states.get(one.state, f"needs {one.lacks}")) for one in providers())
    console().print(table("Provider", "Address", "State", rows=rows))
    console().print("Any other model that a provider serves works too, as provider:name.")


def _print_findings(check: "ModelCheck") -> None:
    if not (check.unlisted or check.problems):
        say("No provider has a key or an address in .env, so none was asked.", "yellow")
    for provider, names in check.unlisted.items():
        if names:
            more = f", and {len(names) - SHOWN_UNLISTED:,} more" if len(names) > SHOWN_UNLISTED else ""
            say(f"{provider} also serves {', '.join(names[:SHOWN_UNLISTED])}{more}.")
    for provider, problem in check.problems.items():
        say(f"{provider} could not be checked. {problem}", "yellow")
