"""Decoding a picture within limits."""

import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from simulator.errors import InputError
from simulator.maps.formats.drawing import Mask
from simulator.maps.formats.source import check_file
from simulator.maps.gridmap import MAX_SIDE

FORMATS = ("PNG", "JPEG", "GIF", "BMP", "PPM", "TIFF", "WEBP")  # not EPS, which Pillow hands to a program
# A picture that is longer than any map can be refused only once it is decoded, so it must be cheap to decode.
MAX_LONG_SIDE, MAX_LONG_PIXELS = 4 * MAX_SIDE, 6_000_000
TOO_LARGE = f"the picture is too large. Scale it down to at most {MAX_SIDE}x{MAX_SIDE} pixels."


class Pixels(NamedTuple):
    channels: NDArray[np.uint8]  # (1 or 3, height, width), laid over white
    opaque: Mask | None  # None if every pixel is
    note: str  # the PNG text that `write_map` leaves


def looked_up(table: NDArray, levels: NDArray[np.uint8]) -> NDArray:
    """As `table[levels]` for 256 entries of a byte each, without NumPy's eight bytes for every index."""
    return np.frombuffer(bytearray(levels.data).translate(table.tobytes()), table.dtype).reshape(levels.shape)


def load_pixels(path: Path) -> Pixels:
    check_file(path)
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            image = Image.open(file, formats=FORMATS)
            if max(image.size) > (
                MAX_LONG_SIDE if image.width * image.height <= MAX_LONG_PIXELS else MAX_SIDE
            ):
                raise Image.DecompressionBombError
            ImageOps.exif_transpose(image, in_place=True)
            return _decode(image)
        except Image.DecompressionBombError:
            raise InputError(TOO_LARGE) from None
        except Exception:  # each of Pillow's decoders fails in its own way
            raise InputError("it is cut off, damaged or not a picture. Save it again as PNG.") from None


def _decode(image: Image.Image) -> Pixels:
    note, opaque = str(image.info.get("fogwalk", "")), None
    if image.mode.startswith(("I", "F")):  # Pillow would clip deep greys to 255, not scale them
        deep = np.nan_to_num(np.asarray(image, np.float32)).clip(0, 65535)
        white = next(level for level in (1, 255, 65535) if deep.max() <= level)
        return Pixels((deep * (255 / white)).round().astype(np.uint8)[None], None, note)
    if image.has_transparency_data:
        image = image.convert("RGBA")
        alpha = image.getchannel("A")
        opaque = np.asarray(alpha) > 127
        white_page = Image.new("RGB", image.size, "white")
        white_page.paste(image, mask=alpha)
        image = white_page
    if image.mode not in ("L", "RGB"):
        image = image.convert("L" if image.mode == "1" else "RGB")
    bands = image.split()
    return Pixels(np.stack([np.asarray(band) for band in bands]), opaque, note)
