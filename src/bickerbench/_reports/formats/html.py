"""HTML: the report as one file, with no script and nothing to fetch."""

import base64
import hashlib
from collections.abc import Iterable
from typing import BinaryIO

from jinja2 import Environment, StrictUndefined

from bickerbench._core.resources import bundled_text
from bickerbench._core.text import printable
from bickerbench._reports.blocks import Block
from bickerbench._reports.document import TITLE, report
from bickerbench._results.reader import ExportOptions, ReportedRun


def write(runs: Iterable[ReportedRun], file: BinaryIO, options: ExportOptions) -> None:
    write_page(TITLE, report(list(runs), options), file)


def write_page(title: str, blocks: Iterable[Block], file: BinaryIO) -> None:
    style = bundled_text("_reports/templates/report.css")
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    page = environment.from_string(bundled_text("_reports/templates/report.html")).stream(
        title=title,
        blocks=blocks,
        style=style,
        style_hash=base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
    )
    page.enable_buffering(200)
    for piece in page:
        file.write(printable(piece).encode())
