"""Images as a table of grey levels."""

import io
from collections.abc import Iterable

import numpy as np
import pandas as pd
from PIL import Image

from featsieve.datasets.dataset import Reading
from featsieve.datasets.streams import readable
from featsieve.errors import InputError

MAX_PIXELS = 1_000_000


def pixel_table(images: Iterable[tuple[str, bytes]], reading: Reading) -> pd.DataFrame:
    """A row per (name, content), and a column per pixel, named by its row and column from 1."""
    rows = []
    for name, data in images:
        with readable(name, ValueError, Image.DecompressionBombError), Image.open(io.BytesIO(data)) as image:
            reading.image_size = width, height = reading.image_size or image.size
            if image.size != (width, height) or width * height > MAX_PIXELS:
                raise InputError(
                    f"{name} has {image.width} x {image.height} pixels, and the first image {width} x {height}. "
                    f"Each pixel is a column: resize the images to one size, of at most {MAX_PIXELS:,} pixels."
                )
            deep = image.mode.startswith(("I", "F"))  # 16-bit grey, which "L" would clip
            rows.append(np.asarray(image if deep else image.convert("L")).ravel())
        reading.note_file(name, "images")
    width, height = reading.image_size or (0, 0)
    names = [f"r{row + 1}c{column + 1}" for row in range(height) for column in range(width)]
    return pd.DataFrame(np.array(rows, dtype=np.float64), columns=names, copy=False)
