"""Pairing two files: strings by their keys, and prose by its sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from chiasm.alignment.sentences.pairing import Group
from chiasm.formats.file import ReadOptions
from chiasm.formats.keyed.file import KeyedFile
from chiasm.formats.keyed.settings import holds_settings
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.named_languages import language_in_path
from chiasm.formats.record import Record
from chiasm.formats.table import Format, Kind, format_of
from chiasm.formats.unit import State
from chiasm.jobs.pair.sentences import DocumentSentences, NothingToPair, Pair, pair_documents
from chiasm.text.reading import read_bytes


@dataclass(frozen=True)
class PairJob:
    languages: LanguagePair
    encoding: str
    format_name: str | None
    #: Whether two files may have the same text.
    allow_same: bool
    #: Known to translate each other.
    words: Sequence[tuple[str, str]] = ()

    def pair_files(self, source: Path, target: Path, is_in_folder: bool = False) -> list[Pair]:
        format = format_of(source, self.format_name)
        if format.kind is Kind.KEYED and format is format_of(target, self.format_name):
            pairs = list(self._by_key(source, target, format, is_in_folder))
            self._check_differ(source, target, all(pair.source == pair.target for pair in pairs))
            return pairs
        ours, theirs = (
            DocumentSentences.read(path, self.encoding, self.format_name, language)
            for path, language in ((source, self.languages.source), (target, self.languages.target))
        )
        if target.is_file() and Record.of(target).vouches_for(read_bytes(target)):
            raise _own_draft(target)
        self._check_differ(source, target, ours.sentences == theirs.sentences)
        return list(pair_documents(ours, theirs, self.words))

    def _check_differ(self, source: Path, target: Path, is_same: bool) -> None:
        if is_same and not self.allow_same:
            raise NothingToPair(
                f"{source} and {target} have the same text. Give a document and its translation. "
                "A file that holds both languages, such as PO or XLIFF, goes to `chiasm train`."
            )

    def _by_key(
        self, source: Path, target: Path, format: Format, is_in_folder: bool
    ) -> Iterator[Pair]:
        """Yield a pair for each string. Stale ones are doubtful; so are our drafts, if kept."""
        content, is_unnamed = read_bytes(source), is_in_folder and not self.format_name
        if is_unnamed and not format.recognises(content):
            raise NothingToPair(f"{source} is not a file of strings in the format {format.name}.")
        language = language_in_path(target)
        options = ReadOptions(self.encoding, None, self.languages.target or language)
        ours = format.read(content, str(source), options)
        if is_unnamed and not language and isinstance(ours, KeyedFile) and holds_settings(ours):
            raise NothingToPair(f"{source} holds settings, and not strings.")
        theirs = format.read(read_bytes(target), str(target), options)
        units = Record.of(target).judged(theirs.updated_from(ours))
        if not (states := {unit.state for unit in units if unit.target}):
            raise NothingToPair(
                f"{source} and {target} have no key in common. Give one file of strings in two "
                "languages."
            )
        left_out = {State.LOCKED, State.OUR_DRAFT} if is_in_folder else {State.LOCKED}
        if State.OUR_DRAFT in states and states <= left_out:
            raise _own_draft(target)
        places = {id: place for place, id in enumerate(theirs.translations)}
        for number, unit in enumerate(units):
            if unit.state not in left_out and not unit.is_verbatim:
                place = places.get(unit.id, 0)
                span = range(place, place + bool(unit.target))
                group = Group(range(number, number + 1), span, float(unit.state is State.REVIEWED))
                yield Pair(unit.source.strip(), unit.target.strip(), group, str(group))


def _own_draft(target: Path) -> NothingToPair:
    return NothingToPair(
        f"{target} is chiasm's own draft, which nobody has changed. Review it first, or "
        "delete the hidden record beside it to approve it as it is."
    )
