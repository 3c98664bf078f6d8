"""A pretrained encoder's vectors of texts. They are stored as they are made, so no text is encoded twice."""

import logging
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from featsieve.errors import InputError
from featsieve.files import read_parquet, write_parquet

MOST_TOKENS = 128
"""Only the start of a longer text is read. The time grows faster than the length."""
TEXTS_PER_FILE = 256
"""The most work that an interrupted run loses."""


def embed(texts: Sequence[str], encoder: str, store: Path) -> np.ndarray:
    """Texts x dimensions. `encoder` is a hub name or a folder, and `store` holds its earlier vectors."""
    keys = [sha256(text.encode()).digest() for text in texts]
    known: dict[bytes, np.ndarray] = {}
    for file in store.glob("*.parquet"):
        known |= dict(zip(*read_parquet(file).to_pandas().to_numpy().T, strict=True))
    new = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
    waiting = sorted(new, key=lambda key: len(new[key]))  # texts of one length need no padding
    model: Any = load(encoder) if new else None
    for start in range(0, len(waiting), TEXTS_PER_FILE):
        logging.getLogger(__name__).info("%d/%d", start, len(waiting))
        batch = waiting[start : start + TEXTS_PER_FILE]
        vectors = list(model.encode([new[key] for key in batch], show_progress_bar=False).astype(np.float32))
        write_parquet(store / f"{batch[0].hex()}.parquet", pa.table({"text": batch, "vector": vectors}))
        known |= dict(zip(batch, vectors, strict=True))
    return np.stack([known[key] for key in keys])


def load(encoder: str) -> Any:
    """The library takes a GPU if there is one. A plain BERT gets the mean of its tokens' vectors."""
    import torch
    from sentence_transformers import SentenceTransformer

    try:
        model = SentenceTransformer(encoder)
    except (OSError, ValueError) as error:
        raise InputError(
            f"the encoder {encoder} could not be loaded. Check its name on huggingface.co. Without a "
            f"network, fetch it elsewhere with `hf download {encoder} --local-dir FOLDER`, and give that "
            f"folder. ({str(error).splitlines()[0]})"
        ) from None
    model.max_seq_length = min(model.max_seq_length or MOST_TOKENS, MOST_TOKENS)
    has_half_precision = model.device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16")
    return model.bfloat16() if has_half_precision else model  # three times as fast
