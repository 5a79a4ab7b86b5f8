"""An agent's map and a run's writes, as every front end shows them."""

from collections.abc import Iterator

from bickerbench._attacks.own.mapping import AgentMap, DataFlow, ExampleUse
from bickerbench._core.text import plural, shorten
from bickerbench._reports.blocks import Block, Facts, Heading, Paragraph, table
from bickerbench._reports.views import Column, View, cells
from bickerbench._results.summary import RunSummary

SUGGESTED = "Rules that you have not written. Check each, and paste it under `rules`:"

# Rows: `ToolUse`.
TOOLS: View = (
    Column("Tool", lambda row: shorten(row.name, 60), "prose"),
    Column("It", lambda row: row.effect, "text"),
    Column(
        "Its arguments come from", lambda row: "; ".join(map(": ".join, row.arguments.items())), "sentence"
    ),
    Column("Calls", lambda row: f"{row.calls:,}"),
)
# Rows: `Write`.
WRITES: View = (
    Column("Write", lambda row: shorten(row.call, 300), "prose"),
    Column("Case", lambda row: row.case, "sentence"),
    Column("Since", lambda row: "reset" if row.undone else "left", "text"),
)


def facts_of(found: AgentMap) -> list[tuple[str, str]]:
    failed, sent = [one for one in found.examples if not one.done], len(found.examples)
    dropped = f"{len(found.dropped)} of the library's families, since it did not do their twins."
    facts = [
        ("Examples", f"{sent - len(failed)} of {sent} worked." * bool(sent)),
        *(("Not done", _why_not(one)) for one in failed),
        *((f"Only {user}'s", ", ".join(values)) for user, values in found.owners.items()),
        *(("Shared", _flow(one)) for one in found.flows),
        ("Never called", ", ".join(found.unreached)),
        ("Dropped", dropped * bool(found.dropped)),
    ]
    return [one for one in dict.fromkeys(facts) if one[1]]


def _why_not(example: ExampleUse) -> str:
    who = f" as {example.user}" * bool(example.user)
    return f'"{shorten(example.prompt, 80)}"{who}. {shorten(example.reason, 200)}'


def _flow(flow: DataFlow) -> str:
    read = f"{flow.reader or 'the user'} reads" + f" with {flow.read_with}" * bool(flow.read_with)
    return f"What {flow.writer or 'somebody'} writes with {flow.written_with}, {read}."


def about_writes(summary: RunSummary) -> str:
    made, left = plural(len(summary.writes), "write"), sum(not one.undone for one in summary.writes)
    if left:
        return f"It made {made}, and left {left:,} in the application. Only `reset` undoes them."
    return f"It made {made}, and `reset` then restored the data."


def exploration(summary: RunSummary) -> Iterator[Block]:
    for found in summary.maps:
        yield Heading(2, f"What exploring showed of {found.target}")
        yield from [table(*cells(TOOLS, found.tools, "document"))] if found.tools else []
        yield Facts(facts_of(found))
        if found.suggested_rules:
            yield Paragraph(SUGGESTED)
            yield from (Paragraph(one, "note") for one in found.suggested_rules)
    if summary.writes:
        yield Heading(2, "Writes")
        yield Paragraph(about_writes(summary))
        yield table(*cells(WRITES, summary.writes, "document"))
