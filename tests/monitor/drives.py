"""Made-up runs of windows, and the trips that they leave."""

from contextlib import closing
from datetime import UTC, datetime
from math import nan

from rmdd_common.causes import LEVEL_OF
from rmdd_common.readings import Event, Reading
from rmdd_common.windows import Alert, Window
from rmdd_monitor.params import StoreParams
from rmdd_monitor.store.database import open_database
from rmdd_monitor.store.trips import Selection, load_trips
from rmdd_monitor.trip_log import TripLog

MARCH_2 = datetime(2026, 3, 2, tzinfo=UTC).timestamp()
NO_SOUND_CARD = "pcm.absent { type hw; card 31 }"
"""An ALSA configuration."""
AWKWARD_NAMES = (
    "Robert'); DROP TABLE trips;--",
    '<script>alert("x")</script> & co',
    "Zoë Åström 李",
    "=HYPERLINK(A1)",
    "100% {0} _",
)


def alert(cause, time_s=0.0, **fields):
    level = LEVEL_OF[cause]
    return Alert(id=f"{cause}@{time_s}", time_s=time_s, cause=cause, level=level, **fields)


def drive(seconds, alerts=(), blind=(), start_s=100.0):
    """`alerts` are (cause, from, to), each with a yawn beside it; `blind` are (from, to)."""
    for index in range(round(4 * seconds) + 1):
        time_s = index / 4
        standing = [(cause, start_s + a) for cause, a, b in alerts if a <= time_s <= b]
        seen = not any(a < time_s <= b for a, b in blind)
        risk = 0.9 if standing else 0.1
        face = Reading(
            branch="face",
            time_s=start_s + time_s,
            score=risk,
            available=seen,
            reason="" if seen else "the <lens> is covered",
            evidence={cause: risk for cause, _ in standing},
            events=tuple(Event("yawn", at_s, start_s + time_s) for _, at_s in standing),
        )
        yield Window(
            time_s=start_s + time_s,
            index=index,
            speed_mps=nan,
            readings=(face,),
            available=seen,
            risk=risk,
            threshold=0.65,
            causes={},
            contributions={"face": risk} if seen else {},
            alerts=tuple(alert(*entry) for entry in standing),
        )


def store_trip(driver="", vehicle="van", day=0, seconds=20, alerts=(("phone", 5, 8),)):
    with closing(TripLog(StoreParams(driver, vehicle))) as log:
        for window in drive(seconds, alerts, blind=[(10, 15)]):
            log.add(window, MARCH_2 + 86_400 * (day + 0.5) + window.time_s)
        log.learn({"eye_aspect_ratio": 0.3})
        return log.trip_id


def stored_trips():
    with open_database() as database:
        return load_trips(database, Selection(), whole=True)


def files_holding(folder, text):
    """Letter case aside."""
    wanted = {spelling.encode() for spelling in (text, text.casefold())}
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path.name for path in files if any(word in path.read_bytes() for word in wanted)]
