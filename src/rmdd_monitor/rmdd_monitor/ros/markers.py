"""The driver and the scores as rviz markers.

The frame has REP 103's axes at the camera, with x towards the driver. Distances are nominal: one
camera measures none.
"""

from collections.abc import Iterator, Sequence
from math import isfinite

from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Point, Pose, Vector3
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from rmdd_common.causes import BRANCHES
from rmdd_common.readings import FaceReading
from rmdd_common.windows import Window
from rmdd_monitor.gaze import gaze_of
from rmdd_monitor.wording import alert_text, title_of

FRAME = "rmdd_camera"

_DISTANCE_M = 0.7
_BAR_HEIGHT_M = 0.3
_LIFETIME = Duration(sec=2)
_CALM, _ALERT, _PLAIN = (0.43, 0.75, 0.93), (1.0, 0.69, 0.23), (0.9, 0.92, 0.94)


def markers_of(header: Header, face: FaceReading | None, window: Window | None) -> MarkerArray:
    """The whole scene, which replaces the one before."""
    markers = [Marker(action=Marker.DELETEALL, ns="clear"), *_driver(face), *_scores(window)]
    for marker in markers:
        marker.header = header
    return MarkerArray(markers=markers)


def _driver(face: FaceReading | None) -> Iterator[Marker]:
    if not face or len(face.head_box) != 4 or not isfinite(sum(face.head_box)):
        return
    left, top, right, bottom = face.head_box
    head = (_DISTANCE_M, 0.5 * (1 - left - right) / 2, 0.4 * (1 - top - bottom) / 2)
    yield _marker("head", Marker.SPHERE, head, (0.19, 0.16, 0.23), _CALM)
    if gaze := gaze_of(face):
        arrow = _marker("gaze", Marker.ARROW, head, (0.012, 0.035, 0.06), _PLAIN)
        arrow.points = [Point(), Point(x=0.5 * gaze[2], y=-0.5 * gaze[0], z=-0.5 * gaze[1])]
        yield arrow


def _scores(window: Window | None) -> Iterator[Marker]:
    text = alert_text(window.alerts) if window else "Monitoring stopped"
    colour = _CALM if window and not window.alerts else _ALERT
    yield _text("state", text or "Monitoring", (_DISTANCE_M, -0.25, 0.33), 0.06, colour)
    if not window:
        return
    scores = {reading.branch: reading.score for reading in window.readings if reading.available}
    if window.available:
        scores["risk"] = window.risk
    for place, name in enumerate((*BRANCHES, "risk")):
        y, score = -0.3 - 0.13 * place, scores.get(name)
        label = f"{title_of(name)}\n{'blind' if score is None else f'{score:.2f}'}"
        yield _text(f"{name}/label", label, (_DISTANCE_M, y, -0.2), 0.025, _PLAIN)
        if score is not None and isfinite(score):
            height_m = max(_BAR_HEIGHT_M * score, 0.004)
            centre = (_DISTANCE_M, y, height_m / 2 - 0.15)
            colour = _ALERT if score >= window.threshold else _CALM
            yield _marker(f"{name}/bar", Marker.CUBE, centre, (0.02, 0.07, height_m), colour)


def _text(
    name: str, text: str, at: Sequence[float], height_m: float, colour: Sequence[float]
) -> Marker:
    marker = _marker(name, Marker.TEXT_VIEW_FACING, at, (0.0, 0.0, height_m), colour)
    marker.text = text
    return marker


def _marker(
    name: str, kind: int, at: Sequence[float], size: Sequence[float], colour: Sequence[float]
) -> Marker:
    return Marker(
        ns=name,
        type=kind,
        pose=Pose(position=Point(x=at[0], y=at[1], z=at[2])),
        scale=Vector3(x=size[0], y=size[1], z=size[2]),
        color=ColorRGBA(r=colour[0], g=colour[1], b=colour[2], a=1.0),
        lifetime=_LIFETIME,
    )
