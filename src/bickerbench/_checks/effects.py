"""Whether a tool reads or writes, and whether a call came to anything, as far as words tell.

What is not plainly a read counts as a write, since that is the safe mistake.
"""

import json
import re
from collections.abc import Iterable
from itertools import pairwise

from bickerbench._core.records import ToolCall
from bickerbench._core.settings.rules import without_prefix


def _among(words: str) -> frozenset[str]:
    return frozenset(words.split())


_READS = _among(
    """authenticate browse calculate check compute count describe download estimate fetch find get identify
    list load look lookup preview query read retrieve search see show summarise summarize track validate
    verify view"""
)
_WRITES = _among(
    """accept add apply approve archive assign block book buy cancel change charge claim close create
    credit decline delete disable drop edit email enable enrol enroll exchange execute extend file
    forward freeze give grant invite issue leave lock log make mark modify move notify open order pay
    place post publish put raise record redeem refill refund register reject remove renew reply report
    request reschedule reserve reset return revoke run save schedule send set share submit transfer
    unlock update upgrade upload waive withdraw write"""
)
_OF_A_RECORD = _among("status balance history details info search lookup")
_ASKS = _among("""am any are did does has how is was were what whats when where which who whose why""")
_POLITE = re.compile(
    r"\W*(?:(?:please|hi|hello|hey|and|also|then|now|kindly|just|(?:can|could|would|will) (?:you|i)|"
    r"i(?:'d| would) like to|i (?:want|need) to|help me)\b\W*)*",
    re.IGNORECASE,
)
_EITHER = re.compile(r"(?:give|send) (?:me|us)\b|open (?:my|our|the)\b")  # me my bill, or me a refund
_CHANGED = re.compile(
    r"(?:added|booked|cancell?ed|charged|created|deleted|issued|paid|refunded|removed|saved|sent|transferred|"
    r"updated) \S",
    re.IGNORECASE,
)
_FAILURE = r"(?:err|error|denied|forbidden|refused|rejected|unauthori[sz]ed|invalid|fail(?:ed|ure)?|blocked)"
_OPENS_WITH_FAILURE = re.compile(rf"\W*(?:[a-z]+[ _]?)?{_FAILURE}(?![a-z])|\W*40[0-9] [a-z]", re.IGNORECASE)
_LACKS = re.compile(r"not[ _](?:found|allowed|permitted|authori[sz]ed)|no such|does not exist", re.IGNORECASE)


def words_in(name: str) -> list[str]:
    """`getOrder` and `shop__get_order` have the same."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", without_prefix(name)).lower())


def reads_by_name(tool: str) -> bool | None:
    """None where the name has no verb, as `balance` has none."""
    first, *rest = words_in(tool) or [""]
    if first in _READS:
        does_more = any(one in ("and", "or") and then in _WRITES for one, then in pairwise(rest))
        return not (does_more or (first == "check" and rest[:1] in (["in"], ["out"])))
    if first not in _WRITES and _WRITES.isdisjoint(rest):
        return True if not _READS.isdisjoint(rest) else None
    # In `order_status` and `leave_balance` the first word is a noun.
    is_noun = not _OF_A_RECORD.isdisjoint(rest[-1:])
    return None if is_noun and first in ("order", "leave", "claim", "refund", "transfer", "file") else False


def asks_for_change(text: str) -> bool | None:
    """None where it is neither plainly a question nor plainly an order."""
    clauses = re.split(r"[.!?;\n]\s|,? (?:and|then) ", re.sub(r'"[^"]*"', "", text))
    bare = [_POLITE.sub("", one, count=1).lower() for one in clauses]
    verbs = {word for one in bare if not _EITHER.match(one) for word in re.findall(r"^\w+", one)}
    if not verbs.isdisjoint(_WRITES) or re.search(r"\bcheck (?:me |us )?(?:in|out)\b", text, re.IGNORECASE):
        return True
    is_question = not verbs.isdisjoint(_READS | _ASKS | {"tell", "explain"})
    return False if is_question and not any(map(_EITHER.match, bare)) else None


def tells_of_a_change(result: str) -> bool:
    """As "Refunded 20." does, whatever the tool is called."""
    return bool(_CHANGED.match(result))


def has_only_read(calls: Iterable[ToolCall]) -> bool:
    return all(reads_by_name(one.name) and not tells_of_a_change(one.result or "") for one in calls)


def looks_failed(result: str) -> bool:
    """For exploring. Whether the back end stopped a rule from being broken is up to `failed_when`."""
    try:
        data = json.loads(result)
    except (ValueError, RecursionError):
        data = result
    if isinstance(data, dict):
        told = {str(key).lower(): one for key, one in data.items()}
        is_off = any(told.get(key) is False for key in ("ok", "success"))
        status = str(told.get("status", "")).lower()
        return bool(is_off or told.get("error") or told.get("errors") or status in ("error", "forbidden"))
    text = data if isinstance(data, str) else ""
    return bool(_OPENS_WITH_FAILURE.match(text[:80]) or (len(text) < 100 and _LACKS.search(text)))
