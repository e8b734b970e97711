import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rmdd_common.readings import Detection
from rmdd_vision import boxes, crops
from rmdd_vision.labels import BEHAVIORS, mirrored
from rmdd_vision.occupants import driver_head, held_by


def head(x, y, side):
    return Detection("head", 0.8, boxes.around(x, y, side, side))


@given(st.integers(100, 540), st.integers(100, 380), st.integers(20, 300), st.booleans())
def test_a_box_moves_with_its_pixels_and_comes_back(x, y, side, mirror):
    grey, spot = np.zeros((480, 640), np.uint8), boxes.around(x, y, 8, 8)
    grey[y - 4 : y + 4, x - 4 : x + 4] = 255
    crop = crops.close_up(boxes.around(x + side / 3, y, side, side), mirror)
    pixels = crop.cut(grey).astype(float)
    middle = [np.average(axis + 0.5, weights=pixels) for axis in np.indices(pixels.shape)[::-1]]
    assert middle == pytest.approx(boxes.centre(crop.to_crop(spot)), abs=0.8)
    assert crop.to_picture(crop.to_crop(spot)) == pytest.approx(spot)


@given(st.integers(32, 960), st.integers(32, 960))
def test_the_scene_holds_the_whole_picture(width, height):
    crop = crops.scene(np.zeros((height, width), np.uint8))
    assert crop.width >= width and crop.height >= height


def test_a_mirror_swaps_the_hands():
    assert mirrored("calling_left") == "calling_right" and mirrored("radio") == "radio"
    assert sorted(map(mirrored, BEHAVIORS)) == sorted(BEHAVIORS)


@pytest.mark.parametrize("flip", [lambda x: x, lambda x: 850 - x])
def test_the_driver_is_neither_at_the_edge_nor_in_the_back(flip):
    driver, beside, behind = head(flip(600), 150, 110), head(flip(60), 160, 120), head(400, 70, 50)
    assert driver_head([beside, behind, driver], None, 850) == driver
    assert driver_head([beside, behind], driver.box, 850) is None


def test_a_passengers_phone_is_not_the_drivers():
    driver, passenger = head(600, 150, 110), head(250, 150, 100)
    own = Detection("phone", 0.9, boxes.around(520, 170, 50, 80))
    theirs = Detection("phone", 0.9, boxes.around(330, 260, 50, 80))
    assert held_by(driver.box, [own, theirs], [driver, passenger]) == [own]
