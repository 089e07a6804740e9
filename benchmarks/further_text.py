"""What `--corpus` and `--dictionary` gain over adding their pairs to a small corpus.

The small corpus is a sample of the training pairs. The further corpus is a sample of another
domain's. The dictionary is simulated: it has each word of the pairs that were not sampled, with the
word that it was most often linked to, if that happened twice.
"""

import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import chiasm
from benchmarks.corpora import Corpus, argument_parser, corpus
from benchmarks.measure import print_table
from chiasm.text.reading import read_parallel

Pairs = list[tuple[str, str]]

SMALL, LARGE = 2000, 20_000
OTHER_DOMAIN = {"tanaka": "kyoto", "kyoto": "tanaka"}
_LONGEST = 30  # words of a training pair's source


def shuffled_pairs(files: Corpus) -> Pairs:
    pairs = zip(*read_parallel(files.train), strict=True)
    short = [pair for pair in pairs if len(pair[0].split()) <= _LONGEST]
    return random.Random(0).sample(short, min(len(short), SMALL + LARGE))


def word_list(pairs: Pairs, threads: int) -> Pairs:
    counts = Counter(
        (links.source_words[i], links.target_words[j])
        for links in chiasm.align(pairs, symmetrize="intersect", threads=threads)
        for i, j in links
    )
    return list(dict(pair for pair, count in reversed(counts.most_common()) if count > 1).items())


def scores(files: Corpus, pairs: Pairs, threads: int, **further: Any) -> list[str]:
    with TemporaryDirectory() as scratch:
        translator = chiasm.train(
            pairs, Path(scratch) / "m", dev=files.dev, tokenize="none", threads=threads, **further
        )
        cells = []
        for paths in (files.dev, (files.test_source, files.test_references[0])):
            sources, references = read_parallel(paths)
            texts = [result.text for result in translator.translate_batch(sources, threads=threads)]
            found = chiasm.evaluate(texts, references, tokenize="none")
            cells.append(f"{found.bleu:.2f} / {found.chrf:.2f}")
    return cells


def rows(data: Path, name: str, threads: int) -> Iterator[list[str]]:
    files = corpus(data, name)
    pairs = shuffled_pairs(files)
    small, words = pairs[:SMALL], word_list(pairs[SMALL:], threads)
    yield [f"`{name}`", *scores(files, small, threads)]
    if other := OTHER_DOMAIN.get(name):
        large = shuffled_pairs(corpus(data, other))[:LARGE]
        yield [f"and `{other}`, joined to it", *scores(files, small + large, threads)]
        yield [f"and `{other}` as `--corpus`", *scores(files, small, threads, corpora=[large])]
    yield [f"and {len(words):,} words, joined to it", *scores(files, small + words, threads)]
    yield ["and those as `--dictionary`", *scores(files, small, threads, dictionary=words)]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--corpus", nargs="+", default=["tanaka", "kyoto", "multi30k"])
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    found = [
        row for name in arguments.corpus for row in rows(arguments.data, name, arguments.threads)
    ]
    print_table([f"BLEU / chrF from {SMALL:,} pairs of", "Dev", "Test"], found)


if __name__ == "__main__":
    main()
