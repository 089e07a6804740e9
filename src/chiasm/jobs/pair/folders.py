"""Pairing each document of a folder with its translation in another."""

import logging
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.formats.table import Kind, format_by_suffix, is_for_translating
from chiasm.jobs.pair.pairing import PairJob
from chiasm.jobs.pair.sentences import NothingToPair, Pair
from chiasm.jobs.pair.twins import find_twins
from chiasm.storage.folders import contents_of
from chiasm.text.display import visible

_LOGGER = logging.getLogger("chiasm")
_IN_ONE_LANGUAGE = Kind.LINES, Kind.DOCUMENT, Kind.KEYED


def pair_paths(job: PairJob, source: Path, target: Path) -> tuple[list[Pair], list[str]]:
    """Pair two files or two folders. Return too the files that failed, which stop no other."""
    if source.is_dir() != target.is_dir() and source.exists() and target.exists():
        raise ChiasmError(f"Only one of {source} and {target} is a folder. Give two of a kind.")
    if not (source.is_dir() or target.is_dir()):
        return job.pair_files(source, target), []
    pairs, failed = [], []
    for ours, theirs in _twins(job, source, target).items():
        try:
            found = job.pair_files(source / ours, target / theirs, is_in_folder=True)
            pairs += [pair._replace(file=visible(ours.as_posix())) for pair in found]
        except NothingToPair as cause:
            _LOGGER.warning(f"Skipped: {cause}")
        except ChiasmError as error:
            _LOGGER.warning(str(error))
            failed.append(visible(ours.as_posix()))
    if not pairs:
        raise ChiasmError(f"No file of {source} and {target} gave a pair, for the causes above.")
    return pairs, failed


def _twins(job: PairJob, source: Path, target: Path) -> dict[Path, Path]:
    sources, targets = _documents(job, source, target), _documents(job, target, source)
    is_one_folder = source.samefile(target)
    if is_one_folder and not (job.languages.source and job.languages.target):
        raise ChiasmError(
            f"{source} is given twice. To pair its files by the codes in their names, give "
            "--source-lang and --target-lang."
        )
    twins = find_twins(sources, targets, job.languages, is_one_folder)
    paired = {source / path for path in twins} | {target / path for path in twins.values()}
    everything = [*(source / path for path in sources), *(target / path for path in targets)]
    for path in dict.fromkeys(everything):
        if path not in paired:
            _LOGGER.warning(visible(f"{path} has no partner, and is passed over."))
    if not twins:
        raise ChiasmError(
            f"{source} and {target} have no document in common. Their paths must be the same, or "
            "differ only in a language's code, as guide.en.md and guide.de.md do."
        )
    return twins


def _documents(job: PairJob, folder: Path, other: Path) -> list[Path]:
    """List a folder's documents and files of strings, by their paths within it."""
    if not folder.is_dir():
        raise ChiasmError(f"{folder}: there is no such folder. Check its name.")
    files, links = contents_of(folder, without=other)
    for link in links:
        _LOGGER.warning(f"{link} is a link to a folder, and is passed over. Name it alone.")
    return [path.relative_to(folder) for path in files if job.format_name or _is_document(path)]


def _is_document(path: Path) -> bool:
    format = format_by_suffix(path)
    return format.kind in _IN_ONE_LANGUAGE if format else is_for_translating(path)
