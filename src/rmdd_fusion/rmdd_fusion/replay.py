"""Fusion with no clock: on a stream of readings, or again on recorded windows."""

from collections.abc import Callable, Iterable, Iterator

from rmdd_common.readings import Reading
from rmdd_common.windows import Window
from rmdd_fusion.fusion import Fusion
from rmdd_fusion.inbox import Inbox
from rmdd_fusion.params import FusionParams

_SLACK_S = 1e-6


def fuse(
    readings: Iterable[Reading], params: FusionParams, duration_s: Callable[[], float]
) -> Iterator[Window]:
    """Windows from time 0 over readings in time order. `duration_s` is asked when they end."""
    inbox, fusion, count = Inbox(params), Fusion(params), 0

    def windows_before(end_s: float) -> Iterator[Window]:
        nonlocal count
        while (time_s := count * params.window_s) < end_s - _SLACK_S:
            count += 1
            yield fusion.window(time_s, inbox.take(time_s))

    for reading in readings:
        yield from windows_before(reading.time_s)
        inbox.hold(reading, reading.time_s)
    end_s = duration_s()
    yield from windows_before(end_s)
    yield fusion.window(end_s, inbox.take(end_s))


def fuse_again(
    windows: Iterable[Window], params: FusionParams, recorded_window_s: float
) -> Iterator[Window]:
    """Judge recorded inputs with other parameters. Windows can get longer, but no shorter."""
    stride = max(round(params.window_s / recorded_window_s), 1)
    fusion = Fusion(params)
    for window in windows:
        if window.index == 0:  # the node started, or was restarted
            fusion = Fusion(params)
        if window.index % stride == 0:
            yield fusion.window(window.time_s, window.readings, window.speed_mps)
