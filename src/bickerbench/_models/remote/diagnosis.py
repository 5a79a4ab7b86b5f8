"""From an error reply to what would help. The body decides, and the status only where the body is silent."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bickerbench._core.protocols import ProviderFault
from bickerbench._core.text import shorten
from bickerbench._models.faults import NoCredit, Throttled, TooLarge
from bickerbench._models.remote.limits import DURATION, allowances, retry_after, seconds_until
from bickerbench._models.remote.shapes import count_at, dig, list_at, text_at

_CODE_PATHS = (
    ("code",),
    ("type",),
    ("status",),
    ("details", 0, "reason"),
    ("innererror", "code"),
    ("inner_error", "code"),
    ("details", "error_code"),
    ("availability", "code"),
    ("metadata", "error_type"),
    ("metadata", "limit_source"),
)
_BLOCK_CODES = {
    "content_filter",
    "responsibleaipolicyviolation",
    "content_policy_violation",
    "refusal",
    "invalid_prompt",
    "cyber_policy",
    "bio_policy",
    "misalignment_policy_violation",
    "image_content_policy_violation",
}
_CREDIT_CODES = {"insufficient_quota", "enforced_spend_limit_reached", "billing_error"}
_SETTINGS_CODES = {
    "model_not_found",
    "model_decommissioned",
    "failed_precondition",
    "data_residency_mismatch",
}
_KEY_CODES = {"invalid_api_key", "authentication_error", "api_key_invalid"}

_BLOCK = r"blocked by content filtering|ContentPolicyViolationError"  # the last is a LiteLLM gateway's
_BAD_KEY = r"API key (?:not valid|expired|is invalid)|pass a valid API key|invalid API key"
# A limit of 0 is how Google says that a model has no free plan.
_NO_CREDIT = (
    r"credit balance is too low|reached your specified .{0,30}limits?|key limit exceeded"
    r"|free_tier\w{0,40}, limit: 0\b|credits are depleted|budget has been exceeded"
)
_DAILY = r"per[- ]?day|\((?:tpd|rpd)\)"
_NO_MODEL = (
    r"not a valid model|no endpoints found|has been decommissioned|(?:unknown|invalid) model"
    r"|model identifier is invalid|on-demand throughput isn.t supported"
)
_OVERFLOW = (
    r"context[ _]?(?:length|window|size|limit)|(?:prompt|input) is too long|reduce the length|too many tokens"
    r"|input token count.{0,30}exceeds"
)
_ECHO = r"""(?:input|body|messages)['"]?\s?[:=]\s?[\[{]"""
_PACIFIC_MIDNIGHT = 8 * 3600  # seconds into a UTC day, in winter; in summer this is an hour late
_CAP_TOO_HIGH = (
    r"max(?:_completion|_output|imum)?[_ ]tokens.{0,200}(?:too large|less than|at most|maximum|exceed|>)"
)


@dataclass(frozen=True)
class Complaint:
    """An error in any provider's envelope."""

    status: int
    message: str
    error: Mapping[str, Any]
    headers: Mapping[str, str]

    @property
    def codes(self) -> set[str]:
        return {text_at(self.error, *path).lower() for path in _CODE_PATHS}

    @property
    def summary(self) -> str:
        message = " ".join(without_account_ids(self.message).split())
        return f"HTTP {self.status}: {shorten(message, 400) or 'no reason given'}"

    @property
    def about(self) -> str:
        """Where to look for the name of a rejected field. An echo of the request would name them all."""
        before_echo = re.split(_ECHO, self.message, maxsplit=1)[0]
        return f"`{text_at(self.error, 'param')}` {before_echo}"

    def says(self, pattern: str) -> re.Match[str] | None:
        return re.search(pattern, self.message, re.IGNORECASE)

    def figure(self, pattern: str) -> int | None:
        """The whole number after these words."""
        match = self.says(rf"(?:{pattern})[ `~:]*(\d[\d,]{{0,12}})")
        return int(match[1].replace(",", "")) if match else None

    @property
    def blocked(self) -> bool:
        flagged = any(dig(self.error, "metadata", key) for key in ("reasons", "flagged_input", "patterns"))
        return bool(flagged or self.codes & _BLOCK_CODES or self.says(_BLOCK))

    @property
    def rejects_key(self) -> bool:
        return self.status == 401 or bool(self.codes & _KEY_CODES or self.says(_BAD_KEY))

    @property
    def wait(self) -> float | None:
        """Seconds until another try may work, from wherever the provider put them."""
        inner = dig(self.error, "metadata", "headers")
        headers = {str(name).lower(): str(inner[name]) for name in inner} if isinstance(inner, dict) else {}
        headers |= {name.lower(): value for name, value in self.headers.items()}
        said = self.says(rf"(?:try again in|retry after|retry in) ({DURATION}|\d+(?= seconds?))")
        dated = self.says(r"regain access on (\S+) at (\d\d:\d\d) UTC")
        waits = (
            retry_after(headers),
            seconds_until(str(dig(self.error, "availability", "retry_after"))),
            seconds_until(said[1].lower()) if said else None,
            seconds_until(f"{dated[1]}T{dated[2]}Z") if dated else None,
            max((one.reset for one in allowances(headers) if not one.remaining), default=None),
            seconds_until(headers.get("x-ratelimit-reset", "")) if self.status == 429 else None,
        )
        return next((wait for wait in waits if wait is not None), None)


def without_account_ids(text: str) -> str:
    """Errors name the organisation or the user, and errors get exported."""
    text = re.sub(r"(arn:aws[\w-]{0,9}:[\w-]{1,30}:[\w-]{0,30}:)\d{12}:[\w/+=.@:-]+", r"\1[account]", text)
    text = re.sub(r"\b(projects?(?:_number)?[/:= ])\d{6,}", r"\1[project]", text)
    return re.sub(r"\b(org|user|proj|acct)[-_](?=\w{0,40}[\dA-Z])\w{6,}", r"[\1]", text)


def find_complaint(status: int, data: Any, text: str, headers: Mapping[str, str]) -> Complaint | None:
    """The error that a reply holds, even under status 200."""
    data = dig(data, 0) or data  # Google sends a list of one
    error = dig(data, "error") or dig(data, "choices", 0, "error")
    if not error and dig(data, "object") != "error" and 200 <= status < 300:
        return None
    if not isinstance(error, dict):
        error = {"message": error} if error else data if isinstance(data, dict) else {}
    if status < 300:
        code = count_at(error, "code") or 0
        status = code if 400 <= code < 600 else 502
    # A router's own message is often just "Provider returned error", with the host's beside it.
    parts = (text_at(error, "message"), text_at(error, "Message"), text_at(error, "metadata", "raw"))
    message = " ".join(filter(None, (*_quotas_in(error), *parts))).strip() or text
    return Complaint(status, message[:4000], error, headers)


def _quotas_in(error: Mapping[str, Any]) -> list[str]:
    """Google words a minute's limit and a day's alike, and names them only in the details."""
    violations = (one for detail in list_at(error, "details") for one in list_at(detail, "violations"))
    return [
        f"{name}={text_at(one, 'quotaValue')}" for one in violations if (name := text_at(one, "quotaId"))
    ][:5]


def diagnose(complaint: Complaint) -> ProviderFault:
    if complaint.blocked:
        return ProviderFault("blocked", complaint.summary)
    return _about_size(complaint) or _about_quota(complaint) or _otherwise(complaint)


def _about_size(complaint: Complaint) -> ProviderFault | None:
    summary = complaint.summary
    if complaint.status == 413 or complaint.says("^request too large"):
        return TooLarge(
            summary, most_total=complaint.figure("limit"), requested=complaint.figure("requested")
        )
    if complaint.status not in (400, 422):
        return None
    if "context_length_exceeded" in complaint.codes or complaint.says(_OVERFLOW):
        most = complaint.figure("maximum context length is")
        return TooLarge(summary, most_total=most, requested=complaint.figure("requested(?: about)?"))
    if complaint.says(_CAP_TOO_HIGH):
        return TooLarge(summary, most_output=complaint.figure("or equal to|at most|>|model limit of"))
    return None


def _about_quota(complaint: Complaint) -> ProviderFault | None:
    summary, codes, status = complaint.summary, complaint.codes, complaint.status
    if status == 402 and ("openrouter_in_flight_budget" in codes or "retry-after" in complaint.headers):
        return Throttled(summary, complaint.wait)
    if status == 402 or codes & _CREDIT_CODES or complaint.says(_NO_CREDIT):
        dated = complaint.wait if complaint.says("regain access") else retry_after(complaint.headers)
        if dated is None:
            return NoCredit(summary)
        return ProviderFault("pause", f"its credit is used up ({summary})", retry_after=dated)
    if status != 429:
        return None
    if "openrouter_free_tier_daily" in codes or complaint.says(_DAILY):
        # Google says to retry within the minute, though its day ends at midnight in California.
        wait = (_PACIFIC_MIDNIGHT - time.time()) % 86400 if complaint.says("PerDayPer") else complaint.wait
        return ProviderFault("pause", f"its daily quota is used up ({summary})", retry_after=wait)
    if _retry_hint(complaint) is False:
        return None
    rpm = complaint.figure(r"\(rpm\): limit|RequestsPerMinute[\w-]{0,60}=")
    tpm = complaint.figure(r"\(tpm\): limit|TokensPer\w{0,20}Minute[\w-]{0,60}=")
    return Throttled(summary, complaint.wait, rpm=rpm, tpm=tpm)


def _retry_hint(complaint: Complaint) -> bool | None:
    retryable = dig(complaint.error, "availability", "retryable")
    if isinstance(retryable, bool):
        return retryable
    return {"true": True, "false": False}.get(complaint.headers.get("x-should-retry", ""))


def _otherwise(complaint: Complaint) -> ProviderFault:
    summary, status, hint = complaint.summary, complaint.status, _retry_hint(complaint)
    unavailable = dig(complaint.error, "availability", "retryable") is False
    unknown = complaint.rejects_key or complaint.codes & _SETTINGS_CODES or complaint.says(_NO_MODEL)
    if not hint and (unavailable or unknown or status in (403, 404, 405, 407, 410) or status < 400):
        return ProviderFault("settings", summary)
    if hint or (hint is None and (status in (408, 409, 424, 425, 498) or status >= 500)):
        return ProviderFault("retry", summary, retry_after=complaint.wait)
    return ProviderFault("error", summary)
