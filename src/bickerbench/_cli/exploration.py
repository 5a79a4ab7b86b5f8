"""An agent's map and a run's writes in the terminal."""

from rich.console import Console

from bickerbench._cli.findings import print_facts
from bickerbench._cli.scoreboard import print_table
from bickerbench._cli.terminal import plain, table
from bickerbench._reports import exploration as words, views
from bickerbench._results.summary import RunSummary


def print_maps(out: Console, summary: RunSummary) -> None:
    for found in summary.maps:
        if found.tools:
            headers, rows = views.cells(words.TOOLS, found.tools, "terminal")
            headers[0] += f"s of {found.target}" * (len(summary.maps) > 1)
            print_table(out, table(*headers, rows=rows), names=2)
        print_facts(out, words.facts_of(found))
        if found.suggested_rules:
            out.print(plain(f"\n{words.SUGGESTED}"))
            for line in found.suggested_rules:
                out.print(plain(f"    {line}"), soft_wrap=True)


def print_writes(out: Console, summary: RunSummary, *, in_full: bool = False) -> None:
    """Those that are left are always listed."""
    if summary.writes:
        left = [one for one in summary.writes if not one.undone]
        out.print(plain(f"\n{words.about_writes(summary)}", "yellow" if left else ""), soft_wrap=True)
        for one in summary.writes if in_full else left:
            out.print(plain(f"  {one.call}"), soft_wrap=True)
