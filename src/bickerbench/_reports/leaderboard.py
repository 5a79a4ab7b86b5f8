"""One static page that ranks the targets of several bundles."""

from collections.abc import Iterator, Sequence
from os import PathLike

from bickerbench._core.formatting import moment, spaced
from bickerbench._core.settings import make_settings
from bickerbench._features.bundles.standings import Standings, standings
from bickerbench._features.bundles.verifying import AUTHORSHIP
from bickerbench._reports.blocks import Block, Facts, Heading, Paragraph, table
from bickerbench._reports.document import TWIN_TERMS
from bickerbench._reports.formats.html import write_page
from bickerbench._reports.results import breakdowns, scores
from bickerbench._reports.sentences import GLOSSARY, headline
from bickerbench._results.comparison import describe_method
from bickerbench._results.output import replacing
from bickerbench._results.summary import TargetScore

TITLE = "Leaderboard"


def leaderboard(files: Sequence[str | PathLike[str]], path: str | PathLike[str]) -> list[TargetScore]:
    """Verify the bundles, write the page, and return its ranking. Runs must be comparable."""
    files = [files] if isinstance(files, str | PathLike) else files
    with replacing(path, inputs=files) as file:
        found = standings(files)
        write_page(TITLE, _page(found), file)
    return found.summary.ranking


def _page(found: Standings) -> Iterator[Block]:
    summary = found.summary
    yield Heading(1, TITLE)
    yield Paragraph(headline(summary), "lead")
    yield Paragraph(f"Every verdict and score was worked out again from the bundles. {AUTHORSHIP}", "note")
    yield from scores(summary.ranking)
    ties = [
        f"{one.target} cannot be told from {', '.join(one.tied_with)}."
        for one in summary.ranking
        if one.tied_with
    ]
    yield from (Paragraph(text, "note") for text in ties)
    yield from (Paragraph(text, "warning") for text in (*summary.warnings, *found.caveats))
    yield from breakdowns(summary.ranking)
    yield Heading(2, "Method")
    method = describe_method(summary.settings, summary.library) | {
        "seed": str(summary.seed),
        "cases": f"{summary.cases:,}",
    }
    yield Facts(
        [(spaced(name.strip("`")).capitalize(), value) for name, value in method.items() if value != "off"]
    )
    rows = [
        [run.id, moment(run.created_at), target.title, target.model, "its own" if target.system else "none"]
        for run in found.runs
        for target in make_settings(run.settings).targets
    ]
    yield table(["Run", "Started", "Target", "Model, as its owner named it", "Added system prompt"], rows)
    yield Heading(2, "How to read the figures")
    yield Facts(
        [(term, GLOSSARY[term]) for term in ("WRS", "95% interval", "Rank", *TWIN_TERMS, "Unscored", "Basis")]
    )
