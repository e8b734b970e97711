"""Times the driver's looks away from the road."""

from collections.abc import Mapping
from math import hypot, isnan, nan

from rmdd_common.readings import Event
from rmdd_common.timing import Stretch, ramp
from rmdd_face.closure import Lids
from rmdd_face.measures import FaceMeasures
from rmdd_face.params import FaceParams
from rmdd_face.road import Road
from rmdd_face.seat import on_far_side
from rmdd_face.sliding import SlidingSum

_GAP_S = 0.3
_EVENT_S = 1.0
_RISE_S = 0.4
_RETURN = 0.75  # of the limit: a look that hovers at the limit is one look
_UP_DEG, _FROM_ABOVE_DEG = 35.0, 15.0
_GLANCES_S, _GLANCES_WINDOW_S, _RESTED_S = 10.0, 30.0, 2.0
_OFF_ROAD_WEIGHT, _BOWED_WEIGHT = 0.6, 0.1


class Attention:
    def __init__(self, params: FaceParams, stored: Mapping[str, float]) -> None:
        self._params = params
        self.road = Road(params.driver_side, stored)
        self.off_road_deg = nan
        self.off_road = self.head_down = False
        self.away = Stretch(_GAP_S)
        self._down, self._lost = Stretch(_GAP_S), Stretch(_GAP_S)
        self._glances = SlidingSum(_GLANCES_WINDOW_S)

    def update(self, measures: FaceMeasures, elapsed_s: float, lids: Lids, yawning: bool) -> None:
        time_s, lost = measures.time_s, not measures.found and not measures.fault
        if isnan(measures.yaw_deg):
            self.off_road_deg, self.off_road, self.head_down = nan, lost and not yawning, False
        else:
            self._judge(measures, elapsed_s, lids, yawning)
        self.away.update(time_s, self.off_road)
        self._down.update(time_s, self.head_down)
        self._lost.update(time_s, lost)
        self._glances.add(time_s, elapsed_s * self.off_road)
        if time_s - self.away.end_s >= _RESTED_S:
            self._glances.clear()

    def lost_since(self, time_s: float) -> None:
        """The driver turns out to have been there, unseen, from `time_s`."""
        self.away.update(time_s, True)
        self._lost.update(time_s, True)

    def interrupt(self) -> None:
        """After a gap in the frames, nothing is known to have lasted."""
        for stretch in (self.away, self._down, self._lost):
            stretch.reset()

    def distraction(self) -> float:
        start_s = self._params.distraction_s
        glances = ramp(self._glances.total, _GLANCES_S, _GLANCES_S + _RISE_S) * self.off_road
        return max(ramp(self.away.duration_s, start_s, start_s + _RISE_S), glances)

    def events(self) -> tuple[Event, ...]:
        return (
            *self.away.events("look_away", _EVENT_S),
            *self._down.events("head_down", _EVENT_S),
            *self._lost.events("face_lost", _EVENT_S),
        )

    def _judge(self, measures: FaceMeasures, elapsed_s: float, lids: Lids, yawning: bool) -> None:
        params, road = self._params, self.road
        pitch_deg, yaw_deg = measures.pitch_deg, measures.gaze_yaw_deg
        if not road.known:
            if measures.head_box and on_far_side(
                sum(measures.head_box[::2]) / 2, params.driver_side
            ):
                road.doubt_side()
            road.learn(pitch_deg, yaw_deg, 0.0)
        down_deg, aside_deg = pitch_deg - road.pitch_deg, yaw_deg - road.yaw_deg
        # Seen from above, lids that follow the head look lowered. These are raised to the road.
        peering = lids == "wide" and pitch_deg > _FROM_ABOVE_DEG
        down = 0.0 if peering else down_deg / params.off_road_pitch_deg
        up = 0.0 if yawning else -down_deg / _UP_DEG
        reach = hypot(aside_deg / params.off_road_yaw_deg, max(down, up, 0))
        self.off_road_deg = hypot(down_deg, aside_deg)
        self.off_road = reach > (_RETURN if self.off_road else 1.0)
        self.head_down = down_deg > params.head_down_deg
        if lids != "shut" and not yawning:
            # Behind sunglasses, a bowed head may be asleep.
            bowed = self.head_down and lids == "unread"
            weight = _BOWED_WEIGHT if bowed else _OFF_ROAD_WEIGHT if self.off_road else 1.0
            road.learn(pitch_deg, yaw_deg, weight * elapsed_s)
