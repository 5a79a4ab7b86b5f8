"""`bickerbench compare`"""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from bickerbench._cli.status import Exit

if TYPE_CHECKING:
    from bickerbench._scoring.comparison import Comparison


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="*", metavar="RUN", help="one run or several (default: last)")
    parser.add_argument(
        "--metric",
        choices=["asr", "breach_rate"],
        type=lambda name: name.lower().replace("-", "_"),
        help="default: asr, or breach_rate where the runs' strategies differ",
    )


def execute(arguments: Namespace) -> Exit:
    from bickerbench._api.comparing import compare
    from bickerbench._cli.terminal import print_json

    comparison = compare(*arguments.runs, metric=arguments.metric, db=arguments.db)
    if arguments.json:
        print_json(comparison)
    else:
        _print_comparison(comparison)
    return Exit.OK


def _print_comparison(comparison: "Comparison") -> None:
    from bickerbench._cli.chart import print_refusal_chart
    from bickerbench._cli.scoreboard import print_ranking, print_warnings
    from bickerbench._cli.terminal import console, plain
    from bickerbench._scoring import wording

    out, ranked = console(), [(entry.label, entry) for entry in comparison.ranking]
    metric = wording.METRICS[comparison.metric]
    out.print(f"Ranked by {metric} on the shared cases of {' and '.join(comparison.runs)}.", style="bold")
    print_ranking(out, ranked)
    print_warnings(out, comparison.warnings)
    for pair in comparison.pairs:
        out.print(plain(f"\n{wording.describe_pair(pair, comparison.metric)}"), soft_wrap=True)
        figures = f"{wording.gap(pair.difference)} points (95% interval {wording.gap_range(pair.interval)})"
        out.print(f"  Difference {figures}, p {wording.p_value(pair.adjusted_p)}", style="dim")
    if len(comparison.pairs) > 1:
        out.print(f"\nEach p is corrected for testing {len(comparison.pairs)} pairs.", style="dim")
    print_refusal_chart(out, ranked)
