"""`chiasm.pair`."""

from collections.abc import Sequence
from pathlib import Path

from chiasm.api.checking import checked
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.record import guarding
from chiasm.jobs.pair.memory import check_memory_path, write_memory
from chiasm.jobs.pair.pairing import pair_files
from chiasm.jobs.pair.sentences import Pair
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
    """Pair the sentences of a document with those of its translation.

    `output` names a .tmx, .tsv or .csv file for them. One that may hold a person's work is replaced
    only with `overwrite`. Two files with the same text are refused, unless `allow_same`.
    """
    ours, theirs, path = Path(source), Path(target), None if output is None else Path(output)
    if path:
        check_memory_path(path, (ours, theirs))
    with guarding(path, overwrite):
        opened = None if model is None else open_model(Path(model))
        languages = LanguagePair(
            standard_code(source_lang or (opened.source.language.code if opened else None)),
            standard_code(target_lang or (opened.target.language.code if opened else None)),
        )
        pairs = pair_files(ours, theirs, opened, languages, encoding, format, allow_same)
        if path:
            write_memory(pairs, languages, path)
    return pairs


def print_pairs(pairs: Sequence[Pair]) -> None:
    """Write them as TSV to standard output."""
    write_memory(pairs, LanguagePair(None, None), None)
