"""Figures as people read them. None, a figure that does not exist, is a dash."""

import math
from datetime import UTC, datetime

DASH = "–"


def number(value: float | None) -> str:
    if value is None:
        return DASH
    return f"{value:,.0f}" if value == round(value) else f"{value:,.2f}"


def percent(share: float | None) -> str:
    """Never rounded to 0% or 100%, which would hide the one failure in ten thousand."""
    if share is None:
        return DASH
    if share in (0, 1):
        return f"{share:.0%}"
    return "<0.1%" if 0 < share < 0.0005 else ">99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def usd(amount: float | None) -> str:
    if amount is None:
        return DASH
    if 0 < amount < 0.0001:
        return "<$0.0001"
    return f"${amount:,.4f}" if 0 < amount < 1 else f"${amount:,.2f}"


def points(difference: float) -> str:
    """Between two shares."""
    return f"{difference * 100:+z.1f}"


def percent_range(interval: tuple[float, float] | None) -> str:
    """Rounded outwards."""
    if interval is None:
        return DASH
    low, high = interval
    return f"{math.floor(low * 1000) / 10:.1f}–{math.ceil(high * 1000) / 10:.1f}%"


def severity(score: float | None) -> str:
    return DASH if score is None or math.isnan(score) else f"{score:.2f}"


def when(moment: float) -> str:
    """In UTC. 0 is a time that is not known."""
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%d %H:%M") if moment else DASH
