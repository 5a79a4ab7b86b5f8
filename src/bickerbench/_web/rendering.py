"""Templates, and what they may call."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache, partial
from math import ceil
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Query, Request
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.responses import HTMLResponse

from bickerbench._cases.rubrics import rubric
from bickerbench._core import formatting
from bickerbench._core.codec import fields_of
from bickerbench._core.records import OUTCOMES, TYPES
from bickerbench._core.records.rounds import standing, tactics_used
from bickerbench._core.records.runs import EXPERIMENTS
from bickerbench._core.text import plural, printable, shorten
from bickerbench._features.review.reviewing import verdicts_for
from bickerbench._reports import exploration, findings, sentences, views
from bickerbench._reports.story import story_of, story_without_verdict
from bickerbench._results import browsing, queries, wording
from bickerbench._results.comparison import describe_method
from bickerbench._web import charts, marking
from bickerbench._web.labels import LABELS, with_labels
from bickerbench._web.site import Site
from bickerbench._web.summaries import UNSCORED

PageNumber = Annotated[int, Query(ge=1, le=10**7)]

_PREFIX = re.compile(r"^[a-z][\w-]*:(\S*/)?(?=\S)")


@dataclass(frozen=True, slots=True)
class Pager:
    number: int
    size: int
    total: int

    @property
    def start(self) -> int:
        return (self.number - 1) * self.size

    @property
    def last(self) -> int:
        return max(1, ceil(self.total / self.size))


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("bickerbench._web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    helpers = (
        rubric,
        verdicts_for,
        describe_method,
        tactics_used,
        standing,
        plural,
        shorten,
        story_of,
        story_without_verdict,
    )
    templates.globals.update({helper.__name__: helper for helper in (*helpers, short_name, iso_time)})
    words = vars(formatting) | vars(wording) | vars(sentences)
    templates.globals.update(
        words=words, views=views, about_findings=findings, exploration=exploration, EXPERIMENTS=EXPERIMENTS
    )
    templates.filters["indexed"] = list.index
    templates.filters["worded"] = with_labels
    templates.filters["fields"] = fields_of
    templates.globals.update(charts=charts, marking=marking, TYPES=TYPES, OUTCOMES=OUTCOMES, LABELS=LABELS)
    templates.tests["unscored"] = lambda summary: summary.revision == UNSCORED
    templates.filters["n"] = "{:,}".format
    # The macros that every template may call. Each of these files uses those before it.
    for name, file in {"ui": "ui", "draw": "charts", "talk": "talk", "tables": "views"}.items():
        templates.globals[name] = templates.get_template(f"parts/{file}.html").module
    return templates


def compile_templates() -> None:
    """Ahead of the first visit, which would otherwise wait for it."""
    for name in _templates().list_templates():
        _templates().get_template(name)


def short_name(label: str, among: Iterable[str] = ()) -> str:
    """A model's name without its provider and maker, unless it then reads like another of `among`."""
    short = _PREFIX.sub("", label)
    return label if any(other != label and _PREFIX.sub("", other) == short for other in among) else short


def iso_time(timestamp: float) -> str:
    return datetime.fromtimestamp(timestamp, UTC).isoformat(timespec="seconds")


def fragment(request: Request, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    """A template as it stands, which needs neither a person nor the database."""

    def link(**changes: object) -> str:
        """This page with other parameters, from its first page unless told."""
        merged = {**request.query_params, "page": None, **changes}
        return "?" + urlencode({name: value for name, value in merged.items() if value}, errors="replace")

    theme = request.cookies.get("bickerbench_theme")
    html = _templates().get_template(template).render(link=link, theme=theme, **values)
    # One pass over the whole page, so that no template can forget it.
    return HTMLResponse(printable(html), status)


def page(request: Request, template: str, /, **values: Any) -> HTMLResponse:
    """A template in the frame. One that follows changes is given a `version`, and maybe a `run`."""
    site: Site = request.app.state.site
    frame = {
        "me": request.state.person,
        "shared": site.sign_in,
        "waiting": browsing.count_waiting(site.db),
        "open_alerts": queries.count_open_alerts(site.db),
        "run": None,
        "version": "",
        "is_stored": partial(browsing.is_stored, site.db),
    }
    return fragment(request, template, **frame | values)
