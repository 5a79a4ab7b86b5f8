"""`bickerbench token`"""

from argparse import ArgumentParser, Namespace

from bickerbench._cli.status import Exit
from bickerbench._errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("list", "create", "revoke"), default="list")
    parser.add_argument("name", nargs="?", metavar="NAME", help="the person, whose reviews carry this name")
    parser.add_argument("--role", default="viewer", metavar="viewer|reviewer|runner", help="default: viewer")


def execute(arguments: Namespace) -> Exit:
    from bickerbench._api import access
    from bickerbench._cli.terminal import console, local_time, plain, print_json, say, table

    name, db = arguments.name, arguments.db
    if arguments.action != "list" and name is None:
        raise InputError(f"Name the person: bickerbench token {arguments.action} NAME")
    if arguments.action == "create":
        token = access.create_token(name, arguments.role, db=db)
        say(f"Give this token to {name}. Only its hash is stored, so it cannot be shown again.")
        if arguments.json:
            print_json({"token": token})
        else:
            print(token)
        return Exit.OK
    if arguments.action == "revoke":
        access.revoke_token(name, db=db)
        say(f"The token of {name} no longer works.")
    people = access.people(db=db)
    if arguments.json:
        print_json(people)
    elif people:
        listing = table("Name", "Role", "Created")
        for person in people:
            created = local_time(person.created_at)
            listing.add_row(plain(person.name), person.role, created)
        console().print(listing)
    else:
        say("Nobody has a token. Make one with: bickerbench token create NAME --role reviewer")
    return Exit.OK
