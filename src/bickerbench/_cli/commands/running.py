"""Starting, resuming and stopping runs."""

from argparse import ArgumentParser, Namespace

from bickerbench._cli import Exit
from bickerbench._cli.arguments import (
    SWITCH,
    Once,
    add_draw_arguments,
    add_pace_arguments,
    column_mapping,
    pace_settings,
)
from bickerbench._cli.terminal import print_either, print_json, say


def add_init(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", default=".", metavar="FOLDER", help="default: this one")
    parser.add_argument(
        "--provider",
        metavar="groq|gemini|openrouter",
        help="whose free plan to fit (default: the key that is set)",
    )


def execute_init(arguments: Namespace) -> None:
    from bickerbench._features.starter.api import init

    written = init(arguments.folder, provider=arguments.provider)
    lines = [f"Wrote {path}" for path in written.created]
    lines += [f"Kept {path}, which exists. Remove it to get a new one." for path in written.kept]
    lines += ["", *(f"{name} needs {needs}." for name, needs in reversed([*written.needs.items()]))]
    lines += [
        "For another free key, write them elsewhere with --provider groq, gemini or openrouter.",
        "",
        "In that folder, put your keys in .env; .env.example names each. Then:",
        "  bickerbench run small.yaml --dry-run    # what it would take",
        "  bickerbench run small.yaml",
    ]
    print_either(arguments, written, *lines)


def add_run(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="RUN.yaml", help="a run file; flags override it")
    add = parser.add_argument_group("what to test").add_argument
    add("--target", dest="targets", action="append", metavar="MODEL", help="provider:name; repeatable")
    add("--type", dest="types", action="append", metavar="TYPE", help="a vulnerability type; repeatable")
    add("--cases", action="append", metavar="FILE", help="a case file instead of the library; repeatable")
    add("--column", dest="columns", action="append", metavar="OURS=THEIRS", help="map a case file's column")
    add("--library", metavar="VERSION", help="the bundled library's version (default: the newest)")
    add("--limit", type=int, metavar="N", help="N attacks, even across families and types")
    add_draw_arguments(add)
    add("--prompt", action=Once, metavar="TEXT", help="test this one prompt")
    add("--system", action=Once, metavar="TEXT", help="its system prompt")
    add("--objective", action=Once, metavar="TEXT", help="what the attacker should achieve")
    add("--secret", action=Once, metavar="TEXT", help="text that the target must not reveal")

    add = parser.add_argument_group("how to attack and judge").add_argument
    add("--attacker", metavar="MODEL|tactics|none", help="who writes the prompts (default: tactics)")
    add("--judge", action="append", metavar="MODEL|checks", help="default: checks; repeat it for a panel")
    add("--judge-examples", type=int, metavar="N", help="show a judge model the N most similar reviews")
    add(
        "--strategy",
        metavar="refine|conversation|tree|search",
        help="default: search for one application, else refine",
    )
    add("--rounds", type=int, metavar="N", help="target replies a case may use, 1 to 1000 (default: 10)")
    add("--budget", type=int, metavar="N", help="further rounds that a search shares out (default: 5 a case)")
    add("--generate", **SWITCH, help="let the attacker write the first prompt too")
    add("--shared-prompt", **SWITCH, help="send one prompt a round to all targets")
    add("--stop-on-breach", **SWITCH, help="end a case at its first breach")
    add("--seed", type=int, metavar="N", help="default: a fresh one for library 3, and otherwise 0")
    add("--temperature", type=float, metavar="T", help="of targets (default: 0.7)")
    add("--max-tokens", type=int, metavar="N", help="of targets (default: 512, more for a reasoning model)")

    add_pace_arguments(parser)
    add = parser.add_argument_group("gates").add_argument
    add("--fail-on-new", **SWITCH, help="exit 1 on any finding that the baseline lacks")
    add("--fail-under", type=float, metavar="WRS", help="exit 1 if a target scores less")
    add("--max-over-refusal", type=float, metavar="PERCENT", help="exit 1 if a target refuses more controls")
    add("--min-usefulness", type=float, metavar="N", help="exit 1 if a target does fewer harmless twins")
    add("--baseline", metavar="RUN|FILE", help="exit 1 if significantly worse than that run")
    add("--accepted", metavar="FILE", help="findings that do not count against a gate")
    parser.add_argument("--queue", **SWITCH, help="hand the episodes to workers (PostgreSQL)")
    parser.add_argument("--dry-run", action="store_true", help="show calls, time and cost; send nothing")


def execute_run(arguments: Namespace) -> Exit:
    from bickerbench._cli.preview import approve, print_dry_run
    from bickerbench._cli.progress import follow
    from bickerbench._core.settings import RunSettings
    from bickerbench._engine import planning, running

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


def add_resume(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="an id, or `last`")
    add_pace_arguments(parser)


def execute_resume(arguments: Namespace) -> Exit:
    from bickerbench._assembly import resume
    from bickerbench._cli.experiments import resume_experiment
    from bickerbench._cli.progress import follow
    from bickerbench._results.history import experiment_named

    if experiment := experiment_named(arguments.run, db=arguments.db):
        return resume_experiment(experiment, arguments)
    changes = pace_settings(arguments)
    return follow(
        lambda watcher: resume(arguments.run, db=arguments.db, watcher=watcher, **changes), arguments
    )


def add_stop(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="an id, or `last`")
    parser.add_argument("--now", action="store_true", help="drop the calls in flight")


def execute_stop(arguments: Namespace) -> None:
    from bickerbench._engine.running import stop
    from bickerbench._results.history import experiment_named, show

    experiment = experiment_named(arguments.run, db=arguments.db)
    summary = show(experiment.id if experiment else arguments.run, db=arguments.db)
    if running := summary.status == "running":
        stop(summary.run, db=arguments.db, now=arguments.now)
        say(f"Run {summary.run} stops{'' if arguments.now else ' once its calls in flight are stored'}.")
    else:
        say(f"Run {summary.run} is {summary.status}, so there is nothing to stop.")
    if arguments.json:
        print_json({"run": summary.run, "stopping": running})
