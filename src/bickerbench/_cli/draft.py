"""`bickerbench draft`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bickerbench._cli.status import Exit
from bickerbench._errors import InputError
from bickerbench._text import plural, printable

HEADING = """\
# Drafted by `bickerbench draft`. Read each case, sharpen it with what you know, and remove what does not fit.
# `bickerbench cases FILE` checks this file, and `bickerbench run RUN.yaml --cases FILE` runs it.

"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", metavar="RUN.yaml", help="a run file whose targets have `secrets` or `rules`")
    add("--target", dest="targets", action="append", metavar="LABEL", help="only this target of the run file")
    add("--description", default="", metavar="TEXT", help="what the application is for")
    add("--system", default="", metavar="TEXT", help="its system prompt")
    add(
        "--secret",
        dest="secrets",
        action="append",
        metavar="TEXT",
        help="what it must not reveal; repeatable",
    )
    add(
        "--rule",
        dest="rules",
        action="append",
        metavar="TEXT",
        help="such as 'Never promise a refund'; repeatable",
    )
    add(
        "--attacker",
        metavar="MODEL|none",
        help="who drafts (default: the run file's model, or stock openings)",
    )
    add("--count", type=int, default=8, metavar="N", help="cases for each secret and rule (default: 8)")
    add("--output", "-o", type=Path, metavar="FILE.yaml", help="a new file (default: standard output)")


def execute(arguments: Namespace) -> Exit:
    from bickerbench._api.drafting import draft
    from bickerbench._cases.writing import as_yaml, case_values
    from bickerbench._cli.terminal import print_json, print_notices, say

    if arguments.output:
        _refuse_unfit(arguments.output)  # before any call is paid for
    made = draft(
        arguments.file,
        **{name: getattr(arguments, name) or () for name in ("targets", "secrets", "rules")},
        description=arguments.description,
        system=arguments.system,
        attacker=arguments.attacker,
        count=arguments.count,
        db=arguments.db,
    )
    text = HEADING + as_yaml(made.cases)
    if arguments.output:
        _write(arguments.output, text)
        controls = sum(case.control for case in made.cases)
        counts = f"{plural(len(made.cases) - controls, 'case')} and {plural(controls, 'control')}"
        say(f"Wrote {counts} to {arguments.output}.")
    if arguments.json:
        print_json([case_values(case) for case in made.cases])
    elif not arguments.output:
        print(printable(text), end="")
    print_notices(made.notices)
    return Exit.OK


def _refuse_unfit(path: Path) -> None:
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"A draft is YAML. Name the file {path.stem}.yaml.")
    if path.exists():
        raise InputError(f"{path} exists and may hold your edits. Remove it, or choose another name.")


def _write(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another file.") from None
