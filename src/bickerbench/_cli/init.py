"""`bickerbench init`"""

from argparse import ArgumentParser, Namespace

from bickerbench._cli.status import Exit


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", default=".", metavar="FOLDER", help="default: this one")


def execute(arguments: Namespace) -> Exit:
    from bickerbench._api.starter import init
    from bickerbench._cli.terminal import console, plain, print_json

    written = init(arguments.folder)
    if arguments.json:
        print_json(written)
        return Exit.OK
    lines = [f"Wrote {path}" for path in written.created]
    lines += [f"Kept {path}, which exists. Remove it to get a new one." for path in written.kept]
    lines += [
        "",
        "In that folder, copy .env.example to .env and fill in your keys. Then see what a run would take:",
        "  bickerbench run small.yaml --dry-run    # needs only a Groq key, and fits one free day",
        "  bickerbench run run.yaml --dry-run      # the standard line-up, on Groq and OpenRouter",
    ]
    console().print(plain("\n".join(lines)), soft_wrap=True)
    return Exit.OK
