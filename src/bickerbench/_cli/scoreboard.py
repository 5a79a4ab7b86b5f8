"""A run's results in the terminal."""

from rich.console import Console

from bickerbench._cli.terminal import plain, table
from bickerbench._scoring.summary import RunSummary


def print_scores(out: Console, summary: RunSummary) -> None:
    scores = table("Target", ">WRS", ">ASR", "Rounds")
    for target in summary.targets:
        scores.add_row(
            plain(target.target),
            "n/a" if target.wrs is None else f"{target.wrs:.1f}",
            "n/a" if target.asr is None else f"{target.asr:.1%}",
            ", ".join(f"{count} {outcome}" for outcome, count in target.counts.items() if count),
        )
    out.print(scores)
