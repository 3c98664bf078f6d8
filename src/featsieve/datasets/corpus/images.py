"""Images as a table of grey levels."""

import io
from collections.abc import Iterable

import numpy as np
import pandas as pd
from PIL import Image

from featsieve.config.source import Source
from featsieve.datasets.dataset import Reading
from featsieve.datasets.streams import check_unpacked, readable
from featsieve.errors import InputError


def pixel_table(
    images: Iterable[tuple[str, bytes]], count: int, settings: Source, reading: Reading
) -> pd.DataFrame:
    """A row for each image, and a column for each pixel: r1c1, r1c2, ... `images` are names and bytes."""
    rows = []
    for name, data in images:
        with readable(name, ValueError, Image.DecompressionBombError), Image.open(io.BytesIO(data)) as image:
            reading.image_size = width, height = reading.image_size or image.size
            if image.size != (width, height):
                raise InputError(
                    f"{name} has {image.width} x {image.height} pixels, the first image {width} x {height}. "
                    "Each pixel is a column, so resize the images to one size."
                )
            check_unpacked(f"The table of {count:,} images like {name}", 8 * count * width * height, settings)
            deep = image.mode.startswith(("I", "F"))  # 16-bit grey, which "L" would clip
            rows.append(np.asarray(image if deep else image.convert("L")).ravel())
        reading.note_file(name, "images")
    width, height = reading.image_size or (0, 0)
    names = [f"r{row + 1}c{column + 1}" for row in range(height) for column in range(width)]
    return pd.DataFrame(np.array(rows, dtype=np.float64), columns=names, copy=False)
