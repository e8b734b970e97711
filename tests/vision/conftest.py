import cv2
import pytest

from clips import picture_at
from rmdd_vision.observer import Observer
from rmdd_vision.params import VisionParams


@pytest.fixture(scope="session")
def observer():
    return Observer(VisionParams())


@pytest.fixture
def portrait(tmp_path):
    """An empty-handed person who faces the camera."""
    path = tmp_path / "portrait.png"
    cv2.imwrite(str(path), picture_at(0.0))
    return path
