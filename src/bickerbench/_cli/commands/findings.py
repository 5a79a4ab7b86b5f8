"""`bickerbench findings` and `bickerbench harden`"""

from argparse import ArgumentParser, Namespace

from bickerbench._cli import Exit
from bickerbench._cli.arguments import add_pace_arguments, pace_settings


def add_findings(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("run", nargs="?", default="last", metavar="RUN", help="an id, or `last` (the default)")
    add("--confirm", action="store_true", help="send each attack again, and cut it down; spends calls")
    add("--id", dest="ids", action="append", metavar="ID", help="only this finding, with its reproduction")
    add("--target", metavar="LABEL", help="only this target's findings")
    add("--baseline", metavar="RUN|FILE", help="say what is new since then (default: all earlier runs)")
    add_pace_arguments(parser)


def execute_findings(arguments: Namespace) -> Exit:
    from bickerbench._cli.experiments import confirm_findings, show_findings

    if arguments.confirm:
        return confirm_findings(arguments.run, arguments)
    show_findings(arguments.run, arguments)
    return Exit.OK


def add_harden(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("run", nargs="?", default="last", metavar="RUN", help="an id, or `last` (the default)")
    add("--target", metavar="LABEL", help="needed where the run has several")
    add(
        "--model", metavar="MODEL", help="also try this model's rewrites; it is sent the prompt, less secrets"
    )
    add("--candidate", dest="candidates", action="append", metavar="NAME", help="try only this; repeatable")
    add("--margin", type=float, metavar="POINTS", help="the usefulness that a fix may cost (default: 5)")
    add("--limit", type=int, metavar="N", help="prove it on at most N attacks (default: 40)")
    add("--rounds", type=int, metavar="N", help="the attacker's rounds on each of those (default: 4)")
    add("-o", "--output", metavar="FILE", help="write the fixed system prompt there")
    add_pace_arguments(parser)


def execute_harden(arguments: Namespace) -> Exit:
    from bickerbench._cli.experiments import search_for_fix
    from bickerbench._features.hardening.api import Options, first_step

    given = {
        name: one for name in Options.__dataclass_fields__ if (one := getattr(arguments, name)) is not None
    }
    return search_for_fix(
        first_step(arguments.run, Options(**given), pace_settings(arguments), db=arguments.db), arguments
    )
