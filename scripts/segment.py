"""Clean, segment and count one shard of a corpus."""

from itertools import chain

from featsieve.config.text import TextSettings
from featsieve.storage import Named
from featsieve.storage.content import read_texts
from featsieve.storage.counts import write_counted
from featsieve.storage.safeguards import read_safeguards
from featsieve.text.counting import count_terms
from featsieve.text.mixed_terms import forget_dictionary
from featsieve.text.segmenter import Segmenter


def main(input: Named, output: Named, params: Named) -> None:
    texts = chain.from_iterable(read_texts(input.content, params.shard, params.n_shards))
    settings = TextSettings.parse(params.text)
    if input.safeguards:
        settings = read_safeguards(input.safeguards).text_settings(settings)
    write_counted(output.counts, count_terms(Segmenter(**settings.model_dump()), texts))


def before_other_work() -> None:
    forget_dictionary()
