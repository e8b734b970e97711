"""Opens whichever kind of recorded input a path holds."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from rmdd_common import topics
from rmdd_common.inputs import SensorRow
from rmdd_io.bag_parts import parts_of

if TYPE_CHECKING:
    from rmdd_io.bag_reader import Bag
    from rmdd_io.media import Media


def is_bag(path: Path) -> bool:
    return (path / "metadata.yaml").is_file() or bool(parts_of(path))


def open_source(path: Path, image_topic: str = topics.IMAGE.name) -> "Bag | Media":
    """Each reader is imported only when it is needed: both are slow to load."""
    if is_bag(path):
        from rmdd_io.bag_reader import Bag

        return Bag(path, image_topic)
    from rmdd_io.media import Media

    return Media(path)


def sensor_rows(path: Path) -> Iterator[SensorRow]:
    """From a CSV file or a bag."""
    if is_bag(path):
        from rmdd_io.bag_reader import Bag

        return (r for r in Bag(path).read(None, False, True) if isinstance(r, SensorRow))
    from rmdd_io.sensor_table import read_sensor_rows

    return read_sensor_rows(path)
