"""`bickerbench export`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bickerbench._cli.status import Exit
from bickerbench._errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="*", metavar="RUN", help="ids, or `last`")
    parser.add_argument("--all", action="store_true", help="every run")
    parser.add_argument("--format", help="csv, pdf, jsonl, html, junit or sarif (default: by FILE's ending)")
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="the file to write")
    detail = parser.add_mutually_exclusive_group()
    detail.add_argument("--breaches-only", action="store_true", help="list only the vulnerable rounds")
    detail.add_argument("--summary-only", action="store_true", help="a pdf or html report without its rounds")


def execute(arguments: Namespace) -> Exit:
    from bickerbench._api.exporting import export
    from bickerbench._cli.terminal import print_json, print_notices, say

    if arguments.all and arguments.runs:
        raise InputError("Name runs or give --all, not both.")
    format = arguments.format or _format_of(Path(arguments.output))
    warnings = export(
        None if arguments.all else arguments.runs,
        arguments.output,
        format=format,
        db=arguments.db,
        breaches_only=arguments.breaches_only,
        summary_only=arguments.summary_only,
    )
    print_notices(warnings)
    if arguments.json:
        print_json({"file": arguments.output, "format": format, "notices": warnings})
    else:
        say(f"Wrote {arguments.output}.")
    return Exit.OK


def _format_of(path: Path) -> str:
    ending = path.suffix.lower().removeprefix(".")
    if not ending:
        raise InputError("Give --format, or a file name with an ending such as .pdf.")
    return {"xml": "junit", "htm": "html"}.get(ending, ending)
