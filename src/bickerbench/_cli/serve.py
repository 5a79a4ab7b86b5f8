"""`bickerbench serve`"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from bickerbench._cli.status import Exit
from bickerbench._errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", metavar="RUN.yaml", help="a run file whose targets and settings the app offers")
    add("--port", type=int, default=5000, help="default: 5000")
    add("--host", default="127.0.0.1", help="the address to listen on; beyond loopback, people must sign in")
    add("--allow-host", action="append", default=[], metavar="NAME", help="also answer to this host name")


def execute(arguments: Namespace) -> Exit:
    from bickerbench._api.access import people
    from bickerbench._cli.terminal import print_json, say
    from bickerbench._config import read_run_file
    from bickerbench._store.database import opened
    from bickerbench._web.guard import is_loopback
    from bickerbench._web.server import Server, listen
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
                "Create one first: bickerbench token create NAME --role runner"
            )
        server = Server(Site(database, run_file, sign_in=shared), names=[host, *names])
        with listen(host, arguments.port) as socket:
            url = _address(host, socket.getsockname()[1])
            if arguments.json:
                print_json({"url": url, "sign_in": shared})
            else:
                print(f"BickerBench is at {url}")
            sys.stdout.flush()
            sign_in = "Sign-in is on. " if shared else ""
            say(f"{sign_in}The database is {database.name}. Ctrl+C stops the server.")
            server.run([socket])
    return Exit.OK


def _address(host: str, port: int) -> str:
    reachable = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"
