"""`chiasm.pair`."""

from collections.abc import Sequence
from pathlib import Path

from chiasm.api.checking import checked
from chiasm.errors import ChiasmError
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.record import guarding
from chiasm.jobs.pair.folders import pair_paths
from chiasm.jobs.pair.memory import check_memory_path, write_memory
from chiasm.jobs.pair.pairing import PairJob
from chiasm.jobs.pair.sentences import Pair, word_pairs
from chiasm.model.folder import open_model
from chiasm.text.language_codes import standard_code
from chiasm.training.parallel_text import FilePath


@checked
def pair(
    source: FilePath,
    target: FilePath,
    output: FilePath | None = None,
    *,
    model: FilePath | None = None,
    format: str | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
    encoding: str = "utf-8",
    allow_same: bool = False,
    overwrite: bool = False,
) -> list[Pair]:
    """Pair the sentences of a document with those of its translation, or two folders of such.

    `output` names a .tmx, .tsv or .csv file for them. One that may hold a person's work is replaced
    only with `overwrite`. Two files with the same text are refused, unless `allow_same`.
    If some files of the folders fail, the others are written before the error is raised.
    """
    pairs, failed = pairs_and_failures(**locals())
    check_failures(failed)
    return pairs


def pairs_and_failures(
    source: FilePath,
    target: FilePath,
    output: FilePath | None,
    model: FilePath | None,
    format: str | None,
    source_lang: str | None,
    target_lang: str | None,
    encoding: str,
    allow_same: bool,
    overwrite: bool,
) -> tuple[list[Pair], list[str]]:
    """Do as `pair`, but return the files of a folder that failed."""
    ours, theirs, path = Path(source), Path(target), None if output is None else Path(output)
    if path:
        check_memory_path(path, (ours, theirs))
    with guarding(path, overwrite):
        opened = None if model is None else open_model(Path(model))
        languages = LanguagePair(
            standard_code(source_lang or (opened.source.language.code if opened else None)),
            standard_code(target_lang or (opened.target.language.code if opened else None)),
        )
        words = list(word_pairs(opened)) if opened else []
        job = PairJob(languages, encoding, format, allow_same, words)
        pairs, failed = pair_paths(job, ours, theirs)
        if path:
            write_memory(pairs, languages, path)
    return pairs, failed


def check_failures(failed: Sequence[str]) -> None:
    if failed:
        raise ChiasmError(f"Not paired, for the causes above: {', '.join(failed)}.")


def print_pairs(pairs: Sequence[Pair]) -> None:
    """Write them as TSV to standard output."""
    write_memory(pairs, LanguagePair(None, None), None)
