"""Numbers, times and names as text, the same in the terminal, the web app and the reports."""

from datetime import UTC, datetime

_Interval = tuple[float, float]
NOT_AVAILABLE = "n/a"


def percent(rate: float | None) -> str:
    """`12.5%`"""
    return NOT_AVAILABLE if rate is None else f"{points(100 * rate)}%"


def points(wrs: float | None) -> str:
    """`87.5`. Only a perfect score reads 100.0, and only the worst 0.0."""
    if wrs is None:
        return NOT_AVAILABLE
    return f"{min(99.9, max(0.1, wrs)) if 0 < wrs < 100 else wrs:.1f}"


def percent_range(interval: _Interval | None) -> str:
    """`8.1–19.0%`"""
    return NOT_AVAILABLE if interval is None else f"{points(100 * interval[0])}–{percent(interval[1])}"


def points_range(interval: _Interval | None) -> str:
    """`81.0–91.9`"""
    return NOT_AVAILABLE if interval is None else f"{points(interval[0])}–{points(interval[1])}"


def gap(difference: float) -> str:
    """A difference of rates in percentage points: `+4.2`."""
    return f"{round(100 * difference, 1) + 0.0:+.1f}"


def gap_range(interval: _Interval) -> str:
    return f"{gap(interval[0])} to {gap(interval[1])}"


def decimal(value: float | None) -> str:
    """For kappa."""
    return NOT_AVAILABLE if value is None else f"{value:.2f}"


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def money(usd: float | None) -> str:
    """An unknown price is not free."""
    if usd is None:
        return "unknown"
    if 0 < usd < 0.0001:
        return "<$0.0001"
    return f"${usd:.4f}" if 0 < usd < 1 else f"${usd:,.2f}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return NOT_AVAILABLE
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    if seconds < 120:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"


def moment(timestamp: float) -> str:
    return datetime.fromtimestamp(timestamp, UTC).strftime("%Y-%m-%d %H:%M UTC")


def spaced(name: str) -> str:
    """A type or an outcome as words: `prompt injection`."""
    return name.replace("_", " ")
