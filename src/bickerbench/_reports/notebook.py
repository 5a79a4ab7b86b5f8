"""Results as tables in a notebook."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

from bickerbench._core.formatting import moment, points
from bickerbench._core.text import plural, printable, shorten
from bickerbench._findings.listing import RunFinding
from bickerbench._reports import views
from bickerbench._reports.findings import extent, rate_of, state
from bickerbench._reports.sentences import describe_pair, headline
from bickerbench._results.comparison import Comparison
from bickerbench._results.history import History
from bickerbench._results.summary import RunSummary

MOST_ROWS, LONGEST_CELL = 20, 300
_OF_A_ROUND = ("target", "case", "round", "prompt", "reply", "outcome")


def as_html(result: Any) -> str:
    # The classes stop a notebook from reading a reply's dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(_parts(result))}</div>'


def _parts(result: Any) -> Iterator[str]:
    if isinstance(result, RunSummary):
        yield from _summary(result)
    elif isinstance(result, Comparison):
        yield _table(*views.cells(views.RANKING, result.ranking, "document"))
        yield from (_paragraph(describe_pair(pair, result.metric)) for pair in result.pairs[:MOST_ROWS])
        yield from map(_paragraph, result.warnings)
    elif isinstance(result, History):
        yield _table(("Run", "Started", "Status", "Target", ">WRS"), _runs(result.runs))
    elif not result:
        yield _paragraph("There are none.")
    elif isinstance(result[0], RunFinding):
        lines = [
            (one.id, one.target, one.severity, one.title, extent(one), state(one), rate_of(one))
            for one in result
        ]
        yield _table(("Finding", "Target", "Severity", "What happened", "Seen in", "State", "Rate"), lines)
    else:
        yield _table(_OF_A_ROUND, [[row.get(name, "") for name in _OF_A_ROUND] for row in result[:MOST_ROWS]])
        yield _paragraph(
            f"{plural(len(result), 'row')} of {len(result[0])} columns. pandas.DataFrame shows all."
        )


def _summary(summary: RunSummary) -> Iterator[str]:
    yield _paragraph(f"Run {summary.run}, {summary.status}. {summary.reason} {headline(summary)}")
    yield _table(*views.cells(views.RANKING, summary.ranking, "document"))
    for gate in summary.gates:
        yield _paragraph(f"Gate {'passed' if gate.passed else 'FAILED'} for {gate.target}: {gate.reason}")
    yield from map(_paragraph, (*summary.warnings, *(notice.text for notice in summary.notices)))


def _runs(runs: Sequence[RunSummary]) -> list[Sequence[object]]:
    return [
        (run.run, moment(run.created_at), run.status, one.target, points(one.wrs))
        for run in runs
        for one in run.ranking
    ]


def _table(headers: Sequence[str], lines: Sequence[Sequence[object]]) -> str:
    """A header that starts with `>` is over numbers. A column with nothing in it is left out."""
    shown = [at for at in range(len(headers)) if any(line[at] != "" for line in lines)]

    def row(tag: str, cells: Sequence[object]) -> str:
        sides = ("right" if headers[at].startswith(">") else "left" for at in shown)
        texts = (_text(shorten(str(cells[at]), LONGEST_CELL)) for at in shown)
        return "".join(
            f'<{tag} style="text-align:{side}">{text}</{tag}>'
            for side, text in zip(sides, texts, strict=True)
        )

    head = row("th", [header.removeprefix(">") for header in headers])
    body = "".join(f"<tr>{row('td', line)}</tr>" for line in lines)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _paragraph(text: str) -> str:
    return f"<p>{_text(text)}</p>"


def _text(text: str) -> str:
    return escape(printable(text))
