"""What a user should know about a connection that works."""

from collections.abc import Iterator, Sequence

from bickerbench._core.records import Notice
from bickerbench._core.text import shorten
from bickerbench._features.connecting.conventions import Http
from bickerbench._features.connecting.proving import Trial
from bickerbench._targets.templates import variables


def notices_about(
    http: Http, trial: Trial, replies: Sequence[str], unread: Sequence[str]
) -> Iterator[Notice]:
    yield from (Notice("warning", one) for one in _warnings(http, trial, replies, unread))
    if ignored := ", ".join(http.get("ignore", ())):
        yield Notice("info", f"These parts of a response seem idle, and are now under `ignore`: {ignored}.")
    if variables(http):
        yield Notice("info", "A copied token may expire during a run. `auth` in the run file can renew it.")


def _warnings(http: Http, trial: Trial, replies: Sequence[str], unread: Sequence[str]) -> Iterator[str]:
    if len(set(replies)) == 1:
        yield (
            "Different questions got the same reply. Unless it keeps to its own subject, the message did not "
            "arrive: check where {{prompt}} stands, and `reply`."
        )
    if trial.way.is_shared:
        yield (
            "The application accepts only the recorded conversation, so all attacks would share it. Add "
            "`session: {start: ...}`, or connect with a HAR file that begins a new chat."
        )
    elif trial.leaks:
        yield (
            "A new conversation knew what an earlier one was told, so attacks will affect each other. If it "
            "is meant to remember its user, set `memory: true`. If not, it leaks, or its sessions were not "
            "found."
        )
    if dropped := ", ".join(http.get("session", {}).get("drop", ())):
        yield (
            f"The copied cookie {dropped} is left out, so that each conversation gets its own. If that "
            "cookie also signs you in, a guest is being tested: add `auth`."
        )
    if unread:
        yield (
            f"Parts of its responses were not understood: {shorten(', '.join(unread), 200)}. A round with "
            "one never counts as resisted. If no user sees them and they hold no call, list them under "
            "`ignore`."
        )
    if "verify" in http.get("tls", ()):
        yield "Its certificate is not checked, as in the command. Give `tls` a `ca` in place of `verify`."
