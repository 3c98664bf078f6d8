"""Encode the labelled texts and then any pool, without the lines that give the class away."""

from hashlib import sha256
from itertools import chain
from pathlib import Path

from featsieve.config.text import TextSettings
from featsieve.files import write_array
from featsieve.storage import Named
from featsieve.storage.content import read_texts
from featsieve.storage.safeguards import read_safeguards
from featsieve.teaching.encoder import embed
from featsieve.text.segmenter import Segmenter


def main(input: Named, output: Named, params: Named) -> None:
    settings = read_safeguards(input.safeguards).text_settings(TextSettings.parse(params.text))
    batches = chain.from_iterable(map(read_texts, [input.content, *input.pool]))
    texts = list(map(Segmenter(**settings.model_dump()).clean.without_matches, chain.from_iterable(batches)))
    store = Path(params.store) / sha256((params.digest or params.encoder).encode()).hexdigest()[:16]
    write_array(output.vectors, embed(texts, params.encoder, store))
