"""What a team shares: the web app, its sign-in tokens and workers."""

import signal
import sys
import threading
from argparse import ArgumentParser, Namespace
from pathlib import Path

from bickerbench._cli import Exit
from bickerbench._cli.terminal import console, local_time, print_either, print_json, say, table
from bickerbench._core.errors import InputError

SIGNALS = (signal.SIGINT, signal.SIGTERM)


def add_serve(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", metavar="RUN.yaml", help="a run file whose targets and settings the app offers")
    add("--port", type=int, default=5000, help="default: 5000")
    add("--host", default="127.0.0.1", help="the address to listen on; beyond loopback, people must sign in")
    add("--allow-host", action="append", default=[], metavar="NAME", help="also answer to this host name")


def execute_serve(arguments: Namespace) -> None:
    from bickerbench._core.settings import read_run_file
    from bickerbench._features.access import people
    from bickerbench._results.database import opened
    from bickerbench._web.app import Server, address_of, listen
    from bickerbench._web.guard import is_loopback
    from bickerbench._web.site import Site

    host, names = arguments.host, arguments.allow_host
    if odd := [name for name in names if not name or set(name) & set("/:*")]:
        raise InputError(f"--allow-host takes a bare name, such as bench.example.com, not {odd[0]!r}.")
    run_file = read_run_file(Path(arguments.file)) if arguments.file else {}
    # A name of its own means a proxy in front, and so other people.
    shared = bool(names) or not is_loopback(host)
    with opened(arguments.db) as database:
        if shared and not people(db=database):
            raise InputError(
                "A shared server needs sign-in, and nobody has a token. "
                "Create one first: bickerbench token create NAME --role admin"
            )
        server = Server(Site(database, run_file, sign_in=shared), names=[*names, host])
        with listen(host, arguments.port) as socket:
            url = address_of(socket)
            print_either(arguments, {"url": url, "sign_in": shared}, f"BickerBench is at {url}")
            sys.stdout.flush()
            sign_in = "Sign-in is on. " if shared else ""
            say(f"{sign_in}The database is {database.name}. Ctrl+C stops the server.")
            server.run([socket])


def add_token(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("list", "create", "revoke"), default="list")
    parser.add_argument("name", nargs="?", metavar="NAME", help="the person, whose reviews carry this name")
    parser.add_argument(
        "--role", default="viewer", metavar="viewer|reviewer|runner|admin", help="default: viewer"
    )


def execute_token(arguments: Namespace) -> None:
    from bickerbench._features import access

    name, db = arguments.name, arguments.db
    if arguments.action != "list" and name is None:
        raise InputError(f"Name the person: bickerbench token {arguments.action} NAME")
    if arguments.action == "create":
        token = access.create_token(name, arguments.role, db=db)
        say(f"Give this token to {name}. Only its hash is stored, so it cannot be shown again.")
        print_either(arguments, {"token": token}, token)
        return
    if arguments.action == "revoke":
        access.revoke_token(name, db=db)
        say(f"The token of {name} no longer works.")
    people = access.people(db=db)
    if arguments.json:
        print_json(people)
    elif people:
        rows = ((one.name, one.role, local_time(one.created_at)) for one in people)
        console().print(table("Name", "Role", "Created", rows=rows))
    else:
        say("Nobody has a token. Make one with: bickerbench token create NAME --role reviewer")


def add_worker(parser: ArgumentParser) -> None:
    parser.add_argument("--concurrency", type=int, metavar="N", help="calls in flight here (default: 8)")


def execute_worker(arguments: Namespace) -> Exit:
    from bickerbench._assembly import work

    stop = threading.Event()
    received: list[int] = []

    def leave(number: int, _frame: object) -> None:
        received.append(number)
        stop.set()
        for one in SIGNALS:
            signal.signal(one, signal.SIG_DFL)
        say("Leaving once the calls in flight are stored. A second signal drops them.")

    previous = {number: signal.signal(number, leave) for number in SIGNALS}
    try:
        work(db=arguments.db, concurrency=arguments.concurrency, stop=stop, log=say)
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
    if arguments.json:
        print_json({"status": "stopped"})
    return Exit.INTERRUPTED if signal.SIGINT in received else Exit.OK
