"""What a reader must know of how a run spent its calls."""

from collections.abc import Mapping, Sequence

from bickerbench._core.records import Run, Tally
from bickerbench._stats.stopping import MARGIN, ending_of

_STOPPED_ON_BREACHES = (
    "`stop_on_breach` was on: each case ended at its first breach, so ASR and WRS do not compare with "
    "those of a full run. Use the breach rate."
)
_SEARCHED = (
    "This was a search, which leaves a case once it is broken or hopeless. So its ASR and WRS compare with "
    "no other: read its findings. For a score, give `rounds`."
)
_ENDINGS = {
    "settled": "the ranking was settled",
    "tied": f"each pair was settled, or tied within {MARGIN} points on these families",
    None: f"some pair was neither settled nor shown to be tied within {MARGIN} points",
}


def on_uneven_rounds(run: Run) -> list[str]:
    if run.is_a_search:
        return [_SEARCHED]
    return [_STOPPED_ON_BREACHES] if run.settings.get("stop_on_breach") else []


def on_stopping(run: Run, tallies: Mapping[str, Sequence[Tally]]) -> list[str]:
    """`tallies` are by target."""
    settings = run.settings
    if not (settings.get("stops_by") and run.status == "finished"):
        return []
    attacks, ending = settings["limit"], ending_of(tallies)
    more = "" if ending else " For a closer look, give a higher `limit`."
    return [
        f"The comparison stopped after {attacks} attacks, where {_ENDINGS[ending]}. Its intervals are "
        f"widened for that.{more} To add a model, run it with `limit` {attacks} "
        f"`rounds` {settings['rounds']} `seed` {settings['seed']}."
    ]
