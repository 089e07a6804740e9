"""Pairing two files: strings by their keys, and prose by its sentences."""

from collections.abc import Iterator
from pathlib import Path

from chiasm.alignment.sentences.pairing import Group
from chiasm.errors import ChiasmError
from chiasm.formats.file import ReadOptions
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.named_languages import language_in_path
from chiasm.formats.record import Record
from chiasm.formats.table import Kind, format_of
from chiasm.formats.unit import State
from chiasm.jobs.pair.sentences import DocumentSentences, Pair, pair_documents
from chiasm.model.model import Model
from chiasm.text.reading import read_bytes


def pair_files(
    source: Path,
    target: Path,
    model: Model | None,
    languages: LanguagePair,
    encoding: str,
    format_name: str | None,
    allow_same: bool,
) -> list[Pair]:
    """Pair a file with its translation. Without `allow_same`, the two must differ."""
    format = format_of(source, format_name)
    if format.kind is Kind.KEYED and format is format_of(target, format_name):
        options = ReadOptions(encoding, None, languages.target or language_in_path(target))
        pairs = list(_by_key(source, target, format.name, options))
        is_same = all(pair.source == pair.target for pair in pairs)
    else:
        ours = DocumentSentences.read(source, encoding, format_name, languages.source)
        theirs = DocumentSentences.read(target, encoding, format_name, languages.target)
        if target.is_file() and Record.of(target).vouches_for(read_bytes(target)):
            raise ChiasmError(
                f"{target} is chiasm's own draft, which nobody has changed. Review it first, or "
                "delete the hidden record beside it to approve it as it is."
            )
        is_same = ours.sentences == theirs.sentences
        pairs = [] if is_same and not allow_same else list(pair_documents(ours, theirs, model))
    if is_same and not allow_same:
        raise ChiasmError(
            f"{source} and {target} have the same text. Give a document and its translation. "
            "A file that holds both languages, such as PO or XLIFF, goes to `chiasm train`."
        )
    return pairs


def _by_key(source: Path, target: Path, format_name: str, options: ReadOptions) -> Iterator[Pair]:
    """Yield a pair for each string. Our own drafts and stale translations are doubtful."""
    format = format_of(None, format_name)
    ours, theirs = (format.read(read_bytes(path), str(path), options) for path in (source, target))
    units = Record.of(target).judged(theirs.updated_from(ours))
    if not any(unit.target for unit in units):
        raise ChiasmError(
            f"{source} and {target} have no key in common. Give one file of strings in two "
            "languages."
        )
    places = {id: place for place, id in enumerate(theirs.translations)}
    for number, unit in enumerate(units):
        if unit.state is not State.LOCKED and not unit.is_verbatim:
            place = places.get(unit.id, 0)
            span = range(place, place + bool(unit.target))
            group = Group(range(number, number + 1), span, float(unit.state is State.REVIEWED))
            yield Pair(unit.source.strip(), unit.target.strip(), group, str(group))
