"""What every experiment's run starts with: its data, and workers to match."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from chiasm.execution.resources import resources
from chiasm.execution.workers import Workers
from chiasm.experiments.dataset import Dataset, find_dataset
from chiasm.training import demo_corpus
from chiasm.training.needs import count_words, training_needs
from chiasm.training.options import Tokenization


def dataset_or_demo(
    folder: Path | None,
    source_lang: str | None,
    target_lang: str | None,
    tokenize: Tokenization | None,
    encoding: str,
) -> Dataset:
    if folder is None and source_lang is None and target_lang is None:
        source_lang = "en"
    return find_dataset(folder or demo_corpus.FOLDER, source_lang, target_lang, tokenize, encoding)


@contextmanager
def workers_for(
    data: Dataset, threads: int | None, memory: str | None, scheduler: str | None
) -> Iterator[Workers]:
    words = count_words(data.train.sources) + count_words(data.train.targets)
    needs = training_needs(words, count_words(data.mono))
    with resources(threads, memory, scheduler) as allowed, allowed.workers(needs) as workers:
        yield workers
