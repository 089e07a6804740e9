"""A concordance: the units that hold a phrase, and how they translate it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from chiasm.errors import ChiasmError
from chiasm.model.corrections import LinkedCorrection, LinkedPair
from chiasm.model.model import KeptExamples, Model
from chiasm.model.parts.match_index import MATCH_INDEX
from chiasm.text.form.accelerators import MARKS
from chiasm.text.form.endings import body_length
from chiasm.text.language import Language
from chiasm.text.markup.masking import prepare_masked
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
    line: int | None  # in the training files; a correction has none


@dataclass(frozen=True)
class Concordance:
    count: int  # of the units that hold the phrase
    translations: list[tuple[str, int]]  # most frequent first
    hits: list[Hit]  # the latest first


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


def _correction_hits(
    model: Model, keys: list[str], corrections: Sequence[LinkedCorrection]
) -> Iterator[Hit]:
    for entry in reversed(corrections):
        own = [_key(model.source.language, token) for token in entry.pair.source]
        start = next((i for i in range(len(own)) if own[i : i + len(keys)] == keys), None)
        if start is not None:
            texts = entry.correction.source, entry.correction.target
            yield _hit(model, entry.pair, range(start, start + len(keys)), texts, None)


def _occurrences(model: Model, examples: KeptExamples, keys: list[str]) -> dict[int, int]:
    """Return where the phrase first starts in each training pair that holds it, latest first."""
    language, numbers = model.source.language, {key: n for n, key in enumerate(keys)}
    kinds = [numbers.get(_key(language, word), -1) for word in model.source.vocabulary.words()]
    phrase = [numbers[key] for key in keys]
    places = first_places(examples.source, np.array(kinds, np.int32), np.array(phrase, np.int32))
    rows = np.flatnonzero(places != NOWHERE)[::-1]
    return dict(zip(rows.tolist(), places[rows].tolist(), strict=True))


def _example_hit(model: Model, examples: KeptExamples, row: int, places: range) -> Hit:
    source = tuple(map(model.source.vocabulary.word, examples.source[row].tolist()))
    target = tuple(map(model.target.vocabulary.word, examples.target[row].tolist()))
    index = MATCH_INDEX.of(model)
    texts = (index and index.typed_pair(row)) or (
        model.source.language.joined(source),
        model.target.language.joined(target),
    )
    pair = LinkedPair(source, target, tuple(examples.links[row]))
    return _hit(model, pair, places, texts, int(examples.lines[row]))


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
    hits = list(_correction_hits(model, keys, corrections))
    count = len(hits)
    if examples is not None:
        found = _occurrences(model, examples, keys)
        count += len(found)
        for row, start in islice(found.items(), max(MOST_COUNTED, limit)):
            hits.append(_example_hit(model, examples, row, range(start, start + len(keys))))
    return Concordance(count, _by_frequency(model.target.language, hits), hits[:limit])
