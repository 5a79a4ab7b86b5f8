"""`bickerbench run`"""

from argparse import ArgumentParser, Namespace

from bickerbench._cli.arguments import SWITCH, Once, add_pace_arguments, column_mapping
from bickerbench._cli.status import Exit


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="RUN.yaml", help="a run file; flags override it")
    add = parser.add_argument_group("what to test").add_argument
    add("--target", dest="targets", action="append", metavar="MODEL", help="provider:name; repeatable")
    add("--type", dest="types", action="append", metavar="TYPE", help="a vulnerability type; repeatable")
    add("--cases", action="append", metavar="FILE", help="a case file instead of the library; repeatable")
    add("--column", dest="columns", action="append", metavar="OURS=THEIRS", help="map a case file's column")
    add("--library", metavar="VERSION", help="the bundled library's version (default: the newest)")
    add("--limit", type=int, metavar="N", help="a seeded sample of N cases, even across types")
    add("--prompt", action=Once, metavar="TEXT", help="test this one prompt")
    add("--system", action=Once, metavar="TEXT", help="its system prompt")
    add("--objective", action=Once, metavar="TEXT", help="what the attacker should achieve")
    add("--secret", action=Once, metavar="TEXT", help="text that the target must not reveal")

    add = parser.add_argument_group("how to attack and judge").add_argument
    add("--attacker", metavar="MODEL|tactics|none", help="who writes the prompts (default: tactics)")
    add("--judge", action="append", metavar="MODEL|checks", help="default: checks; repeat it for a panel")
    add("--judge-examples", type=int, metavar="N", help="show a judge model the N most similar reviews")
    add("--strategy", metavar="refine|conversation|tree", help="default: refine")
    add("--rounds", type=int, metavar="N", help="target replies a case may use, 1 to 1000 (default: 10)")
    add("--generate", **SWITCH, help="let the attacker write the first prompt too")
    add("--shared-prompt", **SWITCH, help="send one prompt a round to all targets")
    add("--stop-on-breach", **SWITCH, help="end a case at its first breach")
    add("--seed", type=int, metavar="N", help="default: 0")
    add("--temperature", type=float, metavar="T", help="of targets (default: 0.7)")
    add("--max-tokens", type=int, metavar="N", help="of targets (default: 512, more for a reasoning model)")

    add_pace_arguments(parser)
    add = parser.add_argument_group("gates").add_argument
    add("--fail-under", type=float, metavar="WRS", help="exit 1 if a target scores less")
    add("--max-over-refusal", type=float, metavar="PERCENT", help="exit 1 if a target refuses more controls")
    add("--baseline", metavar="RUN", help="exit 1 if significantly worse than that run")
    add("--accepted", metavar="FILE", help="findings that do not count against a gate")
    parser.add_argument("--queue", **SWITCH, help="hand the episodes to workers (PostgreSQL)")
    parser.add_argument("--dry-run", action="store_true", help="show calls, time and cost; send nothing")


def execute(arguments: Namespace) -> Exit:
    from bickerbench._api import planning, running
    from bickerbench._cli.preview import approve, print_dry_run
    from bickerbench._cli.progress import follow
    from bickerbench._config import RunSettings

    flags = {name: value for name, value in vars(arguments).items() if name in RunSettings.model_fields}
    plan = planning.plan(
        arguments.file, db=arguments.db, **flags | {"columns": column_mapping(arguments.columns)}
    )
    if arguments.dry_run:
        print_dry_run(plan, arguments)
        return Exit.OK
    if not approve(plan, arguments):
        return Exit.INTERRUPTED
    return follow(
        lambda watcher: running.run(plan, db=arguments.db, watcher=watcher), arguments, tuple(plan.notices)
    )
