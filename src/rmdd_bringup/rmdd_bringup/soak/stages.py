"""The rate and latency of each stage, from a run's bag."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean

from rmdd_bringup.soak.samples import spread
from rmdd_common import topics
from rmdd_common.convert import stamp_seconds
from rmdd_common.health import subject_of
from rmdd_io.bag_reader import Bag

_TIMED_BY_THEMSELVES = ("camera", "player", "microphone", "sensors", "fusion")
_BRANCHES = {topic: branch for branch, topic in topics.BRANCH_TOPICS.items()}


def stages(bag: Path, duration_s: float) -> dict[str, dict[str, float]]:
    """Each stage's `rate_hz`, and its latency in milliseconds where that is known.

    A branch's runs from capture to its message's arrival at the recorder. `face_to_risk` runs from
    the capture of the frame that a window held to that window's arrival. A source's and fusion's
    are their own means for each second.
    """
    latencies_ms: dict[str, list[float]] = defaultdict(list)
    rates_hz: dict[str, list[float]] = defaultdict(list)
    for topic, time_s, message in Bag(bag).messages(*_BRANCHES, topics.RISK, topics.DIAGNOSTICS):
        waited_s = time_s - stamp_seconds(message.header.stamp)
        if topic in _BRANCHES:
            latencies_ms[_BRANCHES[topic]].append(1e3 * waited_s)
        elif topic == topics.RISK:
            for reading in message.readings:
                if reading.branch == "face" and reading.available:
                    held_s = message.time_s - reading.time_s
                    latencies_ms["face_to_risk"].append(1e3 * (held_s + waited_s))
        else:
            for status in message.status:
                name, values = subject_of(status.name), {v.key: v.value for v in status.values}
                rate_hz = float(values.get("rate_hz", 0))
                if name in _TIMED_BY_THEMSELVES and (rate_hz or rates_hz[name]):  # once begun
                    rates_hz[name].append(rate_hz)
                    if "latency_ms" in values:
                        latencies_ms[name].append(float(values["latency_ms"]))
    order = (*_TIMED_BY_THEMSELVES[:-1], *topics.BRANCH_TOPICS, "fusion", "face_to_risk")
    return {
        name: {"rate_hz": round(fmean(rates_hz[name] or [len(timed) / duration_s]), 2)}
        | (spread(timed) if timed else {})
        for name in order
        if (timed := latencies_ms[name]) or rates_hz[name]
    }
