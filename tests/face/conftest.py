from dataclasses import replace
from math import nan

import pytest

from rmdd_common.trip import Trip
from rmdd_face.measures import FaceMeasures
from rmdd_face.monitor import FaceMonitor
from rmdd_face.params import FaceParams
from rmdd_fusion.params import FusionParams
from rmdd_fusion.replay import fuse

ALERT_DRIVER = FaceMeasures(
    0.0,
    found=True,
    quality=1.0,
    eye_aspect_ratio=0.28,
    shut_logit=-6.0,
    mouth_aspect_ratio=0.03,
    mouth_width=0.57,
    pitch_deg=0.0,
    yaw_deg=15.0,
)


class Drive:
    """A story told in measures, and judged by the real monitor and fusion."""

    def __init__(self, fps=15, stored=None, usual=None, **params):
        self.monitor = FaceMonitor(FaceParams(**params))
        self.monitor.adopt(stored or {})
        self.usual = replace(ALERT_DRIVER, **usual or {})
        self.fps, self.readings = fps, []
        self.time_s = 0.0

    def shows(self, seconds, measures):
        end_s = self.time_s + seconds
        while self.time_s < end_s - 1e-6:
            self.readings.append(self.monitor.update(replace(measures, time_s=self.time_s)))
            self.time_s += 1 / self.fps
        return self

    def drives(self, seconds, **changes):
        return self.shows(seconds, replace(self.usual, **changes))

    def eyes_closed(self, seconds, **changes):
        logit = self.usual.shut_logit * 0 + 4.0  # NaN stays NaN
        return self.drives(seconds, eye_aspect_ratio=0.03, shut_logit=logit, **changes)

    def looks_aside(self, seconds, degrees=-45):
        return self.drives(seconds, yaw_deg=self.usual.yaw_deg + degrees)

    def yawns(self, seconds):
        return self.eyes_closed(seconds, mouth_aspect_ratio=0.7, pitch_deg=-20)

    def hides_face(self, seconds, fault=""):
        return self.shows(seconds, FaceMeasures(0.0, fault))

    def wears_sunglasses(self):
        self.usual = replace(self.usual, eye_aspect_ratio=nan, shut_logit=nan)
        return self

    def trip(self):
        trip = Trip()
        for window in fuse(self.readings, FusionParams(), lambda: self.time_s):
            trip.add(window)
        return trip

    def alerts(self):
        """The time of each cause's first alert."""
        return {alert.cause: alert.time_s for alert in reversed(self.trip().alerts)}

    def kinds(self):
        return [event.kind for event in self.trip().events]


@pytest.fixture(scope="session")
def drive():
    return Drive
