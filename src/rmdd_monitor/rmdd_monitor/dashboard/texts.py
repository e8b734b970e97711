"""What the dashboard says of a scene."""

from dataclasses import dataclass
from math import isfinite

from rmdd_common.causes import CRITICAL, LEVEL_OF, NOTICE, WARNING
from rmdd_common.readings import (
    AlcoholReading,
    BehaviorReading,
    FaceReading,
    Reading,
    VoiceReading,
)
from rmdd_monitor.dashboard.scene import Scene
from rmdd_monitor.wording import INSTRUCTIONS, gravest, title_of


@dataclass(frozen=True)
class Headline:
    level: str
    """Empty when all is well."""
    title: str
    remark: str
    alerting: bool = False


def headline_of(scene: Scene) -> Headline:
    window = scene.window
    if window is None:
        if scene.history:
            return Headline(WARNING, "Monitoring stopped", "No alert can be raised")
        remark = "Start it with rmdd run" if scene.live else "Nothing was recorded here"
        return Headline(NOTICE, "Waiting for the monitor", remark)
    if alert := gravest(window.alerts):
        remark = f"{alert.level.capitalize()}: {alert.detail or INSTRUCTIONS.get(alert.cause, '')}"
        others = ", ".join(title_of(a.cause).lower() for a in window.alerts if a is not alert)
        also = f" · also {others}" if others else ""
        return Headline(alert.level, title_of(alert.cause), remark + also, alerting=True)
    if not window.available:
        return Headline(NOTICE, "Not monitoring", "No branch can judge the driver")
    last = next((s for s in reversed(scene.history) if s.level and s.time_s <= scene.time_s), None)
    ago_s = scene.time_s - last.time_s if last else 0
    remark = (
        f"Last alert: {title_of(last.cause).lower()}, {ago_s:.0f} s ago" if last else "No alert"
    )
    return Headline("", "Monitoring", remark)


def remark_on(held: Reading, latest: Reading | None) -> str:
    """A line on an available branch: its strongest evidence, or else what it measures."""
    strong = [cause for cause in held.evidence if held.evidence[cause] >= 0.05]
    if strong:
        cause = max(strong, key=lambda c: (held.evidence[c], LEVEL_OF.get(c) == CRITICAL))
        return f"Evidence: {title_of(cause).lower()}"
    parts = []
    match latest:
        case FaceReading():
            if isfinite(latest.eye_closure):
                parts.append(f"Eyes {1 - latest.eye_closure:.0%} open")
            if isfinite(latest.off_road_deg):
                parts.append(f"{latest.off_road_deg:.0f}° off the road")
            if isfinite(latest.perclos):
                parts.append(f"PERCLOS {latest.perclos:.0%}")
        case BehaviorReading() | VoiceReading():
            parts.append(title_of(latest.label))
        case AlcoholReading() if isfinite(latest.statistic + latest.limit):
            parts.append(f"Chart at {latest.statistic:.3g}, limit {latest.limit:.3g}")
    return " · ".join(parts)
