"""`bickerbench history`"""

from argparse import ArgumentParser, Namespace

from bickerbench._cli.status import Exit


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--search", default="", metavar="TEXT", help="in ids, targets, types and prompts")
    parser.add_argument("--status", choices=["running", "finished", "paused", "stopped", "failed"])
    parser.add_argument("--limit", type=int, default=50, metavar="N", help="the newest N (default: 50)")


def execute(arguments: Namespace) -> Exit:
    from bickerbench._api.results import history
    from bickerbench._cli.terminal import console, local_time, plain, print_json, say, table
    from bickerbench._errors import InputError
    from bickerbench._scoring.wording import points

    if not 1 <= arguments.limit <= 1_000_000:
        raise InputError("--limit must be from 1 to 1,000,000.")
    found = history(db=arguments.db, search=arguments.search, status=arguments.status, limit=arguments.limit)
    if arguments.json:
        print_json(found.runs)
    elif found.runs:
        listing = table("Run", "Started", "Status", ">Rounds", "WRS and target")
        for run in found.runs:
            scores = (f"{points(one.wrs):>5} {one.target}" for one in run.targets)
            started = local_time(run.created_at)
            listing.add_row(run.run, started, run.status, f"{run.rounds_played:,}", plain("\n".join(scores)))
        listing.columns[0].no_wrap = listing.columns[1].no_wrap = True
        console().print(listing)
    elif arguments.search or arguments.status:
        say("No run matches.")
    else:
        say("There are no runs yet. Try `bickerbench demo`.")
    if found.total > len(found.runs):
        say(f"These are the newest {len(found.runs):,} of {found.total:,}. --limit shows more.")
    return Exit.OK
