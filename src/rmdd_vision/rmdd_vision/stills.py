"""Image files."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from rmdd_common.errors import InputError, require_file
from rmdd_common.inputs import Picture
from rmdd_common.pictures import check_size, working_size

SUFFIXES = (".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp")
_FORMATS = ("BMP", "GIF", "JPEG", "PNG", "PPM", "TIFF", "WEBP")


def read_still(path: Path) -> tuple[Picture, tuple[int, int]]:
    """The upright picture at the working size, and its full width and height."""
    Image.MAX_IMAGE_PIXELS = None  # check_size refuses sooner, and in one line
    try:
        with Image.open(require_file(path), formats=_FORMATS) as file:
            check_size(*file.size, path)
            image = ImageOps.exif_transpose(file)
    except (OSError, SyntaxError, ValueError) as error:
        cause = "not an image" if isinstance(error, UnidentifiedImageError) else error
        raise InputError(f"{path}: cannot be read ({cause}); save it as JPEG or PNG") from None
    if image.mode.startswith("I"):  # Pillow would clip 16 bits to 8, not scale them
        image = Image.fromarray(
            cv2.normalize(np.asarray(image, np.float32), None, 0, 255, cv2.NORM_MINMAX)
        )
    rgb = cv2.resize(
        np.asarray(image.convert("RGB")), working_size(*image.size), interpolation=cv2.INTER_AREA
    )
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), image.size
