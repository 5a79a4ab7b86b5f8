"""Findings and fixes in the terminal."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table

from bickerbench._cli.flags import with_flags
from bickerbench._cli.scoreboard import print_table
from bickerbench._cli.terminal import plain, table
from bickerbench._core.formatting import points
from bickerbench._core.text import plural, shorten
from bickerbench._features.hardening.api import Hardening
from bickerbench._findings.listing import RunFinding
from bickerbench._reports import findings as words

ON_ONE_SCREEN = 5
LONGEST_ATTACK = 1500
_STYLES = {"critical": "bold red", "high": "red", "medium": "yellow", "low": ""}
_DIFF_STYLES = {"+": "green", "-": "red"}


def print_worst(out: Console, found: Sequence[RunFinding], *, names_targets: bool) -> None:
    worst = words.standing(found)
    if worst:
        has_state = any(map(words.state, worst))
        made = table("Severity", "Finding", ">Rounds", *["State"] * has_state)
        for one in worst[:ON_ONE_SCREEN]:
            title = f"{one.target}: {one.title}" if names_targets else one.title
            cells = [title, f"{len(one.rounds):,}", *[words.state(one)] * has_state]
            made.add_row(plain(one.severity, _STYLES[one.severity]), *map(plain, cells))
        print_table(out, made, names=1)
    more = f"{plural(len(worst) - ON_ONE_SCREEN, 'more finding')}." * (len(worst) > ON_ONE_SCREEN)
    if line := " ".join(filter(None, (more, words.changes(found)))):
        out.print(line)


def print_findings(out: Console, found: Sequence[RunFinding], *, with_code: bool) -> None:
    for one in found:
        heading = plain(
            f"\n{one.severity.upper()}  ", "green" if one.status == "fixed" else _STYLES[one.severity]
        )
        out.print(heading + plain(one.title, "bold"), soft_wrap=True)
        facts = {
            "Id": ", ".join(filter(None, (one.id, words.state(one)))),
            "Target": f"{one.target}, {words.extent(one)}, by {one.basis}" if one.rounds else one.target,
            "Status": with_flags(one.status_reason),
        }
        if one.rounds:
            facts |= {
                "Why": one.severity_reason,
                "Evidence": shorten(one.reason, LONGEST_ATTACK),
                "Shown by": one.evidence if one.rule else "",
                "Fix": one.design_change if one.status != "fixed" else "",
                "Category": words.categories(one),
                "Accepted": one.accepted.reason if one.accepted else "",
                "Rate": words.rate_of(one),
                "Shortest": f"{shorten(one.shortest, LONGEST_ATTACK)}\n(It {words.shortest_rate_of(one)}.)"
                if one.shortest
                else "",
            }
        print_facts(out, list(facts.items()))
        if with_code and one.reproduction:
            out.print(plain(f"\n{one.reproduction}"), soft_wrap=True)
    if changes := words.changes(found):
        out.print(f"\n{changes}")


def print_hardening(out: Console, found: Hardening) -> None:
    trials = table("Candidate", ">Resistance", ">Usefulness")
    for one in found.trials:
        trials.add_row(plain(one.name), points(one.resistance), points(one.usefulness))
    if found.trials:
        print_table(out, trials)
        out.print("These figures only choose a candidate. The proof uses other cases.", style="dim")
    for proof in found.proofs:
        out.print(plain(f"\n{proof.description}", "bold"), soft_wrap=True)
        print_facts(out, [*words.effects(proof), ("Result", words.result_of(proof))])
        for line in proof.diff.splitlines() if proof.recommended else ():
            out.print(plain(line, _DIFF_STYLES.get(line[:1], "dim")), soft_wrap=True)
    out.print(plain(f"\n{found.conclusion}", "bold"), soft_wrap=True)
    for change in found.design_changes if found.finished else ():
        out.print(plain(f"In design: {change}"))


def print_facts(out: Console, facts: Sequence[tuple[str, str]]) -> None:
    lines = Table.grid(padding=(0, 1))
    lines.add_column(style="dim", no_wrap=True)
    lines.add_column(overflow="fold")
    for label, text in facts:
        if text:
            lines.add_row(f"  {label}:", plain(text))
    out.print(lines)
