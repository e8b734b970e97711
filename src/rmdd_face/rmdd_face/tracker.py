"""Finds the driver's face among those in the picture, and follows it."""

from dataclasses import replace
from math import inf

import cv2

from rmdd_common.face_finder import FaceFinder, FoundFace
from rmdd_common.inputs import Frame
from rmdd_common.timing import RateLimit
from rmdd_face.crops import Grey, Patch
from rmdd_face.mesh import Mesh, MeshModel, patch_around
from rmdd_face.seat import Head, Place, Side, claim, unlikely

_KEEP_LOGIT, _FIND_LOGIT = -2.5, 0.0  # the mesh gives -5 or less for what is no face
_WEAK_SCORE = 0.25  # the finder only proposes; the mesh decides
_CANDIDATES = 3
_SEARCH_HZ, _IDLE_SEARCH_HZ, _IDLE_AFTER_S = 5.0, 2.0, 8.0
_EAGER_S = 0.6  # a face lost this lately is looked for in every frame
_NEW_SEAT_S = 4.0  # for this long, a face with a better claim takes the seat at once
_ROLL_CALL_S, _NEW_ROLL_CALL_S = 4.0, 1.0
_OUTCLAIMS = 1.25
_ROLL_CALLS_TO_UNSEAT = 3
_PATIENCE_S = 2.0
"""How long the seat stands empty before a face elsewhere is taken: the camera has been moved."""
_UNLIKELY_PATIENCE_S = 8.0


class DriverTracker:
    def __init__(self, model: MeshModel, side: Side) -> None:
        self._finder, self._model, self._side = FaceFinder(), model, side
        self.seat: Place | None = None
        self.heads: list[Head] = []
        """Those of the last search that may be the driver's."""
        self.changes = 0
        """How often the seat has gone to another face."""
        self._patch: Patch | None = None
        self._following = False
        self._passengers: list[Place] = []
        self._seen_s, self._seated_s, self._called_s = inf, inf, -inf
        self._outclaimed = 0
        self._searches = RateLimit(_SEARCH_HZ), RateLimit(_IDLE_SEARCH_HZ)

    def update(self, frame: Frame, grey: Grey) -> Mesh | None:
        time_s = frame.time_s
        self._seen_s = min(self._seen_s, time_s)
        lost_s = time_s - self._seen_s
        eager = self._following or lost_s < _EAGER_S
        mesh = self._follow(grey) if eager else None
        if mesh is None and self._searches[lost_s > _IDLE_AFTER_S].admits(time_s):
            mesh = self._search(frame, grey, lost_s) or (None if eager else self._follow(grey))
        elif mesh is not None:
            mesh = self._call_roll(frame, grey, mesh)
        self._following = mesh is not None
        if mesh is not None and self.seat is not None:
            self.seat = self.seat.towards(_place(mesh.box, grey), min(lost_s, 0.2))
            self._patch, self._seen_s = mesh.patch(), time_s
        return mesh

    def _follow(self, grey: Grey) -> Mesh | None:
        """The face where it last was; once that is lost, where the driver usually sits."""
        if self._patch is None or self.seat is None:
            return None
        if self._following:
            mesh: Mesh | None = self._model.fit(grey, self._patch)
        else:
            x, y = self.seat.x * grey.shape[1], self.seat.y * grey.shape[1]
            mesh = self._verified(grey, replace(self._patch, x=x, y=y, angle_rad=0.0))
        if mesh is None or mesh.logit < _KEEP_LOGIT:
            return None
        return mesh if _place(mesh.box, grey).within(self.seat, inf) else None

    def _search(self, frame: Frame, grey: Grey, lost_s: float) -> Mesh | None:
        found = [f for f in self._find(frame) if not self._is_passenger(_place(f.box, grey))]
        heads = [Head(_place(face.box, grey), face.score) for face in found]
        if not heads and not self.seat:  # the finder sees more in one profile than in the other
            for face in self._find(Frame(frame.time_s, cv2.flip(frame.image, 1))):
                place = _place(face.box, grey)
                heads.append(Head(replace(place, x=1 - place.x), face.score))
        self.heads = [head for head in heads if not unlikely(head.place, self._side)]
        faces = self._faces(grey, found)
        for place, mesh in faces:
            if self.seat and place.within(self.seat):
                return mesh
        for place, mesh in faces:
            doubtful = unlikely(place, self._side) or (
                self.seat and _OUTCLAIMS * claim(place, self._side) < claim(self.seat, self._side)
            )
            patience_s = _UNLIKELY_PATIENCE_S if doubtful else _PATIENCE_S if self.seat else 0.0
            if lost_s >= patience_s:
                self._take_seat(place, frame.time_s)
                return mesh
        return None

    def _call_roll(self, frame: Frame, grey: Grey, mesh: Mesh) -> Mesh:
        """Now and then, note the passengers, and see that none of them is the real driver."""
        new = frame.time_s - self._seated_s < _NEW_SEAT_S
        if frame.time_s - self._called_s < (_NEW_ROLL_CALL_S if new else _ROLL_CALL_S):
            return mesh
        self._called_s = frame.time_s
        driver = _place(mesh.box, grey)
        apart = [f for f in self._find(frame) if not _overlap(_place(f.box, grey), driver)]
        others = [face for face in self._faces(grey, apart) if not _overlap(face[0], driver)]
        places = [place for place, _ in others]
        self._passengers = places + [
            old for old in self._passengers if not any(_overlap(old, p) for p in [driver, *places])
        ]
        rival = others and claim(places[0], self._side) > _OUTCLAIMS * claim(driver, self._side)
        self._outclaimed = self._outclaimed + 1 if rival else 0
        if self._outclaimed < (1 if new else _ROLL_CALLS_TO_UNSEAT):
            return mesh
        self._take_seat(places[0], frame.time_s)
        self._passengers = [driver, *places[1:]]
        return others[0][1]

    def _take_seat(self, place: Place, time_s: float) -> None:
        self.changes += self.seat is not None
        self.seat, self._seated_s, self._outclaimed = place, time_s, 0

    def _is_passenger(self, place: Place) -> bool:
        if self.seat and place.within(self.seat, 0.5):
            return False
        return any(place.within(passenger, 1.0) for passenger in self._passengers)

    def _find(self, frame: Frame) -> list[FoundFace]:
        """A dark picture is brightened first."""
        picture = frame.image
        brightest = cv2.resize(picture, (16, 12), interpolation=cv2.INTER_NEAREST).max()
        if brightest < 128:
            picture = cv2.convertScaleAbs(picture, alpha=min(200 / (brightest + 1), 6))
        return self._finder.find(picture, _WEAK_SCORE)

    def _faces(self, grey: Grey, found: list[FoundFace]) -> list[tuple[Place, Mesh]]:
        """Those that the mesh confirms, the best claim first."""
        meshes = (self._verified(grey, patch_around(face)) for face in found[:_CANDIDATES])
        faces = [(_place(mesh.box, grey), mesh) for mesh in meshes if mesh]
        return sorted(faces, key=lambda face: -claim(face[0], self._side))

    def _verified(self, grey: Grey, patch: Patch) -> Mesh | None:
        first = self._model.fit(grey, patch)
        if first.logit < 2 * _KEEP_LOGIT:
            return None
        second = self._model.fit(grey, first.patch())
        return second if max(first.logit, second.logit) > _FIND_LOGIT else None


def _place(box: tuple[float, ...], grey: Grey) -> Place:
    x1, y1, x2, y2 = (value / grey.shape[1] for value in box)
    return Place((x1 + x2) / 2, (y1 + y2) / 2, max(x2 - x1, y2 - y1, 1e-3))


def _overlap(one: Place, other: Place) -> bool:
    return max(abs(one.x - other.x), abs(one.y - other.y)) < 0.6 * max(one.size, other.size)
