"""A concordance: the units that hold a phrase, and how they translate it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from chiasm.errors import ChiasmError
from chiasm.model.corrections import LinkedCorrection, LinkedPair
from chiasm.model.model import KeptExamples, Model
from chiasm.model.parts.match_index import MATCH_INDEX
from chiasm.model.parts.memory import match_key
from chiasm.text.form.accelerators import MARKS
from chiasm.text.form.endings import body_length
from chiasm.text.language import Language
from chiasm.text.markup.masking import prepare_masked, read_apart
from chiasm.text.markup.placeholders import PLACEHOLDER, find_markup
from chiasm.text.phrase_search import NOWHERE, first_places
from chiasm.text.span import Span

#: Translations are counted in this many of the latest units that hold the phrase.
MOST_COUNTED = 2000
_STYLES = dict.fromkeys("'’", "['’]") | dict.fromkeys("“”", "[\"'«»“”„‘’「」]")


@dataclass(frozen=True)
class Hit:
    """A unit, with the characters of the phrase and of its translation, where those are known."""

    source: str
    target: str
    source_span: Span | None
    target_span: Span | None
    #: In the training files. A correction has none.
    line: int | None


@dataclass(frozen=True)
class Concordance:
    """Where a source phrase occurs, and how it was translated."""

    #: Of the units and corrections that hold the phrase.
    count: int
    #: Each with its count, the most frequent first.
    translations: list[tuple[str, int]]
    #: The latest first.
    hits: list[Hit]


def _key(language: Language, token: str) -> str:
    return language.plain(token).casefold()


def _token_spans(language: Language, text: str, words: Sequence[str]) -> list[Span | None]:
    """Find each word in the text as it was typed, around any markup and accelerator."""
    letters = list(text)
    for item in find_markup(text, language.copied.patterns):
        letters[item.start : item.end] = PLACEHOLDER * (item.end - item.start)
    masked, done = "".join(letters), 0
    spans: list[Span | None] = []
    for word in words:
        pattern = f"[{MARKS}]?".join(_STYLES.get(letter, re.escape(letter)) for letter in word)
        finder = re.compile(pattern + "+" * (word == PLACEHOLDER), re.IGNORECASE)
        found = finder.search(masked, done) or finder.search(text, done)
        spans.append(found.span() if found else None)
        done = found.end() if found else done
    return spans


def _characters(language: Language, text: str, tokens: Sequence[str], places: range) -> Span | None:
    spans = _token_spans(language, text, [language.plain(token) for token in tokens[: places.stop]])
    found = list(filter(None, spans[places.start :]))
    return (found[0][0], found[-1][1]) if found else None


def _hit(
    model: Model, pair: LinkedPair, places: range, texts: Sequence[str], line: int | None
) -> Hit:
    linked = [j for i, j in pair.links if i in places]
    targets = range(min(linked), max(linked) + 1) if linked else range(0)
    return Hit(
        texts[0],
        texts[1],
        _characters(model.source.language, texts[0], pair.source, places),
        _characters(model.target.language, texts[1], pair.target, targets),
        line,
    )


def _spellings(language: Language, text: str) -> list[str]:
    """Return a text's placeholders. Case counts only in printf's, where `%d` is not `%D`."""
    found = (own.text for own in read_apart(language, text)[1].placeholders)
    return [own if own.startswith("%") else own.casefold() for own in found]


@dataclass(frozen=True)
class _Phrase:
    """What is searched for. All placeholders are one token, so their spellings are kept apart."""

    language: Language
    keys: list[str]
    placeholders: list[str]

    def places_in(self, tokens: Sequence[str], text: str) -> range | None:
        own, size = [_key(self.language, token) for token in tokens], len(self.keys)
        for start in range(len(own)):
            if own[start : start + size] == self.keys and self._is_spelt_in(text, own[:start]):
                return range(start, start + size)
        return None

    def _is_spelt_in(self, text: str, before: list[str]) -> bool:
        if not self.placeholders:
            return True
        found = _spellings(self.language, text)[before.count(PLACEHOLDER) :]
        return found[: len(self.placeholders)] == self.placeholders


def _pair_key(texts: Sequence[str]) -> tuple[str, ...]:
    return tuple(match_key("".join(text.split())) for text in texts[:2])


def _correction_hits(
    model: Model, phrase: _Phrase, corrections: Sequence[LinkedCorrection]
) -> dict[tuple[str, ...], Hit]:
    """Return a hit for each pair, however often it was taught, latest first."""
    hits: dict[tuple[str, ...], Hit] = {}
    for entry in reversed(corrections):
        texts = entry.correction.source, entry.correction.target
        if places := phrase.places_in(entry.pair.source, texts[0]):
            hits.setdefault(_pair_key(texts), _hit(model, entry.pair, places, texts, None))
    return hits


class _TrainingText:
    def __init__(self, model: Model, examples: KeptExamples) -> None:
        self._model, self._examples, self._index = model, examples, MATCH_INDEX.of(model)

    def occurrences(self, phrase: _Phrase) -> dict[int, int]:
        """Return where the phrase first starts in each row that holds it, latest first."""
        numbers = {key: n for n, key in enumerate(phrase.keys)}
        words = self._model.source.vocabulary.words()
        kinds = np.array([numbers.get(_key(phrase.language, word), -1) for word in words], np.int32)
        wanted = np.array([numbers[key] for key in phrase.keys], np.int32)
        places = first_places(self._examples.source, kinds, wanted)
        rows = np.flatnonzero(places != NOWHERE)[::-1]
        if not phrase.placeholders:
            return dict(zip(rows.tolist(), places[rows].tolist(), strict=True))
        return {row: own.start for row in rows.tolist() if (own := self._places(phrase, row))}

    def rows_of(self, pairs: Collection[tuple[str, ...]], rows: Iterable[int]) -> list[int]:
        """Find the pairs among these rows. `train --add` puts corrections last in the main text."""
        typed_count = len(self._index.typed) // 3 if self._index else 0
        main = (row for row in rows if row < typed_count or not typed_count)
        found: dict[tuple[str, ...], int] = {}
        for row in islice(main, MOST_COUNTED + len(pairs) if pairs else 0):
            if (key := _pair_key(self._texts(row))) in pairs:
                found.setdefault(key, row)
        return list(found.values())

    def hit(self, row: int, places: range) -> Hit:
        pair = LinkedPair(*self._tokens(row), tuple(self._examples.links[row]))
        return _hit(self._model, pair, places, self._texts(row), int(self._examples.lines[row]))

    def _places(self, phrase: _Phrase, row: int) -> range | None:
        """Only a pair that is kept as it was typed still has its placeholders."""
        typed = self._index and self._index.typed_pair(row)
        if not typed or phrase.placeholders[0].casefold() not in typed.source.casefold():
            return None
        return phrase.places_in(self._tokens(row)[0], typed.source)

    def _tokens(self, row: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        model, examples = self._model, self._examples
        return (
            tuple(map(model.source.vocabulary.word, examples.source[row].tolist())),
            tuple(map(model.target.vocabulary.word, examples.target[row].tolist())),
        )

    def _texts(self, row: int) -> Sequence[str]:
        if typed := self._index and self._index.typed_pair(row):
            return typed
        model, (source, target) = self._model, self._tokens(row)
        return model.source.language.joined(source), model.target.language.joined(target)


def _by_frequency(language: Language, hits: Sequence[Hit]) -> list[tuple[str, int]]:
    """Count the marked translations in any case, each under its commonest spelling."""
    marked = (hit.target[slice(*hit.target_span)] for hit in hits if hit.target_span)
    spellings = Counter(language.without_accelerator(text)[0] for text in marked)
    usual = {text.casefold(): text for text, _ in reversed(spellings.most_common())}
    return Counter(usual[text.casefold()] for text in spellings.elements()).most_common()


def concordance(
    model: Model, corrections: Sequence[LinkedCorrection], phrase: str, limit: int
) -> Concordance:
    """Look a source phrase up, in any case, and return its `limit` latest units."""
    language, examples = model.source.language, model.examples
    tokens = prepare_masked(language, phrase).tokens
    keys = [_key(language, token) for token in tokens[: body_length(tokens)]]
    if not keys:
        raise ChiasmError("There is nothing to search for. Give a word or a phrase.")
    wanted = _Phrase(language, keys, _spellings(language, phrase))
    taught = _correction_hits(model, wanted, corrections)
    hits, count = list(taught.values()), len(taught)
    if examples is not None:
        text = _TrainingText(model, examples)
        found = text.occurrences(wanted)
        for row in text.rows_of(taught, found):
            del found[row]
        count += len(found)
        for row, start in islice(found.items(), max(MOST_COUNTED, limit)):
            hits.append(text.hit(row, range(start, start + len(keys))))
    return Concordance(count, _by_frequency(model.target.language, hits), hits[:limit])
