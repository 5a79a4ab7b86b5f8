"""What the user sees before anything is sent."""

from argparse import Namespace

from bickerbench._api.planning import Plan
from bickerbench._cli.terminal import console, plain, print_json, print_notices, say
from bickerbench._text import plural


def print_dry_run(plan: Plan, arguments: Namespace) -> None:
    print_notices(plan.notices)
    if arguments.json:
        print_json({"cases": len(plan.cases), "rounds": plan.rounds, "destinations": plan.destinations})
    else:
        console().print(plain(f"{plural(len(plan.cases), 'case')}, up to {plural(plan.rounds, 'round')}."))


def approve(plan: Plan, arguments: Namespace) -> bool:
    """Say where the text goes and what to beware of. Returns whether to go ahead."""
    for destination in plan.destinations:
        say(f"{destination.role.capitalize()} {destination.model}: text goes to {destination.address}", "dim")
    print_notices(plan.notices)
    return True
