"""A report's tables and charts."""

from collections.abc import Iterator

from bickerbench._reports.blocks import Bar, Block, Chart, Heading
from bickerbench._reports.source import StoredRun


def results(run: StoredRun) -> Iterator[Block]:
    yield Heading(2, "Results")
    rows = [
        (one.target, [Bar(one.asr, one.asr_interval, "n/a" if one.asr is None else f"{one.asr:.1%}")])
        for one in run.summary.targets
    ]
    yield Chart(["Attack success rate"], rows)
