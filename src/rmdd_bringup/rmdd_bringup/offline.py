"""`rmdd analyze`: the live graph's logic on a recording, as fast as it can go."""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from rmdd_bringup.catalogue import check_settings, with_provenance
from rmdd_bringup.perception import Perception
from rmdd_common import topics
from rmdd_common.errors import InputError
from rmdd_common.readings import Reading
from rmdd_common.settings import Settings
from rmdd_common.trip import Trip
from rmdd_common.windows import Window
from rmdd_fusion.params import FusionParams
from rmdd_fusion.replay import fuse, fuse_again
from rmdd_io.bag_writer import require_unused
from rmdd_io.params import RecorderParams
from rmdd_io.playlist import Item
from rmdd_io.sources import is_bag


@dataclass(frozen=True)
class Job:
    path: Path
    settings: Settings
    sensors: Path | None = None
    driver: str = ""
    """If named, the trip is stored, and starts from that driver's baseline."""
    fuse_again: bool = False
    """For a bag with scores: judge them with `settings`, rather than report what sounded."""
    perceive_again: bool = False
    """For a bag with scores: run the models on its pictures and sound."""


def analyze(job: Job, on_progress: Callable[[float, float], None] = lambda *_: None) -> Trip:
    """`on_progress` gets the seconds done, and the total where the file states one."""
    check_settings(job.settings)
    recorder = job.settings.get(RecorderParams)
    if recorder.folder:
        require_unused(Path(recorder.folder))
    trip = Trip()
    with ExitStack() as stack:
        log = None
        if job.driver:
            from rmdd_monitor.params import StoreParams
            from rmdd_monitor.trip_log import TripLog

            store = job.settings.updated({"store": {"driver": job.driver}}).get(StoreParams)
            log = TripLog(store)
        record = _LazyRecording(job.settings, stack) if recorder.folder else None
        if has_scores(job.path) and not job.perceive_again:
            perception, windows = None, _replayed(job, trip.notes)
        else:
            baseline = log.stored_baseline() if log else None
            perception = Perception(job.path, job.settings, job.sensors, baseline)
            windows = _perceived(perception, job.settings, record, recorder.media != "none")
        for window in stack.enter_context(closing(windows)):
            trip.add(window)
            if record:
                record(window)
            if log:
                log.add(window)
            on_progress(trip.duration_s, perception.stated_duration_s if perception else 0.0)
        if perception:
            trip.notes += perception.notes
            if log and perception.baseline:
                log.learn(perception.baseline)
    if log:
        log.close()  # this writes it, so an analysis that failed stores nothing
    return trip


def has_scores(path: Path) -> bool:
    if not is_bag(path):
        return False
    from rmdd_io.bag_reader import Bag

    return Bag(path).has(topics.RISK)


def fusion_params(settings: Settings, sees_face: bool) -> FusionParams:
    blind = {} if sees_face else {"fusion": {"expect_face": False}}
    return settings.updated(blind).get(FusionParams)


class _LazyRecording:
    """Opens the bag at the first item, so that a refused input leaves no folder behind."""

    def __init__(self, settings: Settings, stack: ExitStack) -> None:
        self._settings, self._stack = settings, stack
        self._add: Callable[[Item | Window], None] | None = None

    def __call__(self, item: Item | Window) -> None:
        if self._add is None:
            from rmdd_io.ros.offline_recording import OfflineRecording

            params = with_provenance(self._settings).get(RecorderParams)
            self._add = self._stack.enter_context(closing(OfflineRecording(params))).add
        self._add(item)


def _perceived(
    perception: Perception, settings: Settings, record: _LazyRecording | None, media: bool
) -> Generator[Window, None, None]:
    with closing(perception.items(media and record is not None)) as items:

        def readings() -> Iterator[Reading]:
            for item in items:
                if isinstance(item, Reading):
                    yield item
                if record:
                    record(item)

        params = fusion_params(settings, perception.sees_face)
        yield from fuse(readings(), params, lambda: perception.duration_s)


def _replayed(job: Job, notes: list[str]) -> Generator[Window, None, None]:
    from rmdd_io.bag_reader import Bag

    if job.sensors:
        raise InputError(f"{job.path}: its scores are already fused; add --rerun to use --sensors")
    bag = Bag(job.path)
    windows = bag.windows()
    if job.fuse_again:
        recorded = bag.provenance.get("parameters", {}).get("fusion", {})
        params = fusion_params(job.settings, recorded.get("expect_face", True))
        windows = fuse_again(windows, params, recorded.get("window_s", FusionParams().window_s))
    first = next(windows, None)
    if first is None:
        raise InputError(f"{job.path}: the run ended before its first window; name another bag")
    yield first
    yield from windows
    notes += bag.notes()
