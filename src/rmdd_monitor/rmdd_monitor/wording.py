"""What people read for the names in messages, on the dashboard and in reports."""

from collections.abc import Iterable

from rmdd_common.causes import CRITICAL, NOTICE, WARNING
from rmdd_common.windows import Alert

#: A shape for each level, so that none depends on colour.
SYMBOLS = {NOTICE: "●", WARNING: "▲", CRITICAL: "■"}

_TITLES = {
    "behavior": "Behaviour",
    "sleep": "Asleep",
    "combined": "Several signs",
    "monitoring_degraded": "Monitor impaired",
    "look_away": "Looking away",
}

#: What the driver should do.
INSTRUCTIONS = {
    "microsleep": "Eyes closed. Stop and rest",
    "sleep": "Wake up",
    "unresponsive": "Take control now",
    "distraction": "Watch the road",
    "phone": "Put the phone down",
    "drinking": "Keep both hands free",
    "smoking": "Keep both hands free",
    "drowsiness": "Take a break",
    "alcohol": "Do not drive",
    "combined": "Give the road your attention",
    "monitoring_degraded": "Check the camera",
}


def title_of(name: str) -> str:
    """A branch, cause, event kind or label, as a heading."""
    return _TITLES.get(name) or name.replace("_", " ").capitalize()


def gravest(alerts: Iterable[Alert]) -> Alert | None:
    """Of those at the highest level, the latest."""
    rank = {level: place for place, level in enumerate(SYMBOLS)}
    return max(alerts, key=lambda alert: (rank.get(alert.level, 0), alert.time_s), default=None)


def alert_text(alerts: Iterable[Alert]) -> str:
    """The gravest alert's level and cause; empty when there is none."""
    alert = gravest(alerts)
    return f"{alert.level.upper()}: {title_of(alert.cause)}" if alert else ""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def clock_text(time_s: float) -> str:
    """A time from a trip's start, as 4:05 or 1:04:05."""
    minutes, seconds = divmod(int(time_s), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def duration_text(duration_s: float) -> str:
    if duration_s < 59.95:
        return f"{duration_s:.1f} s"
    if round(duration_s) < 600:
        return "{} min {} s".format(*divmod(round(duration_s), 60))
    hours, minutes = divmod(round(duration_s / 60), 60)
    if hours >= 10:
        return f"{duration_s / 3600:,.0f} h"
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def rate_text(rate: float) -> str:
    return "<0.01" if 0 < rate < 0.005 else f"{rate:.2f}"


def share_text(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"
