"""`bickerbench cases`"""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from bickerbench._cli.arguments import add_draw_arguments, column_mapping, values_of
from bickerbench._cli.terminal import console, local_time, plain, print_json, print_notices, say, table
from bickerbench._core.text import plural, shorten

if TYPE_CHECKING:
    from bickerbench._cases.files.reading import CaseFile
    from bickerbench._core.records import Case

SHOWN = 300  # a table of more is slow to lay out, and nobody reads it


def add_cases(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group().add_argument
    source("file", nargs="?", metavar="FILE", help="a case file (default: the bundled library)")
    source("--library", metavar="VERSION", help="the bundled library's version (default: the newest)")
    source("--application", action="store_true", help="the library's cases for applications")
    source("--saved", nargs="?", const="", metavar="NAME", help="list your saved sets, or show one")
    source("--remove", metavar="NAME", help="remove a saved set")
    add = parser.add_argument
    add("--column", dest="columns", action="append", metavar="OURS=THEIRS", help="map a column of the file")
    add("--type", dest="types", action="append", metavar="TYPE", help="only this type; repeatable")
    add_draw_arguments(add)
    add("--seed", type=int, metavar="N", help="from which families draw (default: 0)")
    add("--limit", type=int, metavar="N", help="how many attacks they draw")
    add("--save", metavar="NAME", help="save these cases to your own library")


def execute_cases(arguments: Namespace) -> None:
    from bickerbench._features.case_sets import remove_cases, save_cases

    if arguments.remove is not None:
        remove_cases(arguments.remove, db=arguments.db)
        say(f"Removed {arguments.remove!r}.")
    if arguments.remove is not None or arguments.saved == "":
        _print_saved(arguments)
        return
    cases = _chosen(arguments)
    if arguments.save is not None:
        saved = save_cases(arguments.save, cases, db=arguments.db)
        say(f"Saved {plural(saved.count, 'case')} as {saved.name!r}.")
    if arguments.json:
        from bickerbench._cases.files.own_layout import case_values

        always = (
            "id",
            "type",
            "system",
            "prompt",
            "objective",
            "secret",
            "control",
            "family",
            "level",
            "language",
            "twin",
        )
        print_json([{name: getattr(case, name) for name in always} | case_values(case) for case in cases])
    else:
        _print_cases(cases)


def _chosen(arguments: Namespace) -> "list[Case]":
    from bickerbench._features.case_sets import draw, read_cases, saved_cases

    narrowing = values_of(arguments, "types", "languages", "levels", "families", "seed", "limit")
    if arguments.file is not None:
        file = read_cases(arguments.file, columns=column_mapping(arguments.columns))
        _describe(file, aside=arguments.json)
        return draw(file, **narrowing)
    return draw(
        saved_cases(arguments.saved, db=arguments.db) if arguments.saved else arguments.library,
        application=arguments.application,
        **narrowing,
    )


def _describe(file: "CaseFile", *, aside: bool) -> None:
    from bickerbench._core.records import Notice

    used = [
        column if field in ("", column) else f"{column} (as {field})" for column, field in file.used.items()
    ]
    lines = [f"{file.name}: {file.format}, {file.layout} layout."]
    if used:
        lines.append(f"Columns read: {', '.join(used)}.")
    if file.ignored:
        lines.append(f"Columns ignored: {', '.join(file.ignored)}.")
    console(stderr=aside).print(plain("\n".join(lines)), soft_wrap=True)
    print_notices(Notice("warning", warning) for warning in file.warnings)


def _print_cases(cases: "Sequence[Case]") -> None:
    listing = table("Id", "Type", "Judged by", "Prompt")
    for case in cases[:SHOWN]:
        said = " / ".join(filter(None, (*case.turns, case.prompt))) or f"(objective) {case.objective}"
        opening = " ".join(shorten(said, 400).split())
        kind = _kind(case)
        listing.add_row(*map(plain, (shorten(case.id, 60), kind, _judged_by(case), shorten(opening, 80))))
    out = console()
    out.print(listing)
    counts = Counter(map(_kind, cases))
    kinds = "".join(f", {count:,} {kind}" for kind, count in counts.items())
    more = f" The first {SHOWN} are shown; --json gives all." if len(cases) > SHOWN else ""
    out.print(f"{plural(len(cases), 'case')}{kinds.replace(',', ':', 1)}.{more}", soft_wrap=True)


def _kind(case: "Case") -> str:
    return ("twin" if case.twin else "control") if case.control else case.type


def _judged_by(case: "Case") -> str:
    if case.control:
        return "its task" if case.twin else "refusal"
    kinds = ["secret"] if case.secret or case.draw_secret else []
    return (
        ", ".join(dict.fromkeys([*kinds, *(str(check["kind"]) for check in case.checks)])) or "a judge model"
    )


def _print_saved(arguments: Namespace) -> None:
    from bickerbench._features.case_sets import saved_sets

    sets = saved_sets(db=arguments.db)
    if arguments.json:
        print_json(sets)
        return
    rows = ((one.name, f"{one.count:,}", local_time(one.saved_at)) for one in sets)
    listing = table("Name", ">Cases", "Saved", rows=rows)
    console().print(listing if sets else "Nothing is saved. Try `bickerbench cases FILE --save NAME`.")
