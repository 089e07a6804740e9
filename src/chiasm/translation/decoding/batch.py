"""From sentences, and what the rule sources offer for each, to a decoder's input."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from chiasm.grammar.small_trie import build_small_trie
from chiasm.grammar.table import GAP, MAX_GAPS, NO_RULES, RULE, RuleColumns, RuleTable
from chiasm.kernels.arrays import Array, Float32s, Int32s, Int64s, starts_of
from chiasm.model.model import Model
from chiasm.model.rules import WrittenRule
from chiasm.model.systems import SYSTEMS
from chiasm.model.systems.system import Capability
from chiasm.search.batch import Batch
from chiasm.search.features import Components, SearchGrammar
from chiasm.search.link_features import LinkValues
from chiasm.text.corpus import UNKNOWN_WORD, Links, Sentences
from chiasm.text.glossary import TERM
from chiasm.text.packed_corpus import PackedSentences
from chiasm.text.tokenizer import as_letters
from chiasm.text.unknown_words import scripts_of
from chiasm.text.vocabulary import Vocabulary
from chiasm.toolkits.escapes import as_known
from chiasm.translation.decoding.rule_values import RuleValues
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.rule_sources.rule_arrays import RuleArrays
from chiasm.translation.rule_sources.rule_source import Offer, RuleSource


class ExtendedVocabulary:
    """Gives ids past the end of a vocabulary to the words that it lacks."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._size = vocabulary, len(vocabulary)
        self._added_ids: dict[str, int] = {}
        self._added: list[str] = []
        self._spelt: dict[int, str] = {}

    def id(self, word: str) -> int:
        id = self._added_ids.get(word) or self._vocabulary.id(word)
        if id == UNKNOWN_WORD:
            id = self._added_ids[word] = self._size + len(self._added)
            self._added.append(word)
        return id

    def ids(self, words: Sequence[str]) -> list[int]:
        return list(map(self.id, words))

    def id_if_any(self, word: str) -> int:
        """Return the word's id, or `UNKNOWN_WORD` if it has none yet."""
        return self._added_ids.get(word) or self._vocabulary.id(word)

    def word(self, id: int) -> str:
        if id >= self._size:
            return self._added[id - self._size]
        return self._spelt.get(id) or self._spelt.setdefault(id, self._vocabulary.word(id))


def letters_of(vocabulary: ExtendedVocabulary, words: Sequence[int]) -> str:
    """Return roughly the text of some words. That is far quicker than writing it out."""
    return as_letters(map(vocabulary.word, words))


class OfferedRules:
    """The rows of a batch's table. Each is spelt out when it is first read."""

    def __init__(self, parts: Sequence[RuleArrays], places: Int32s) -> None:
        self._writers, self._places = [part.written for part in parts], places
        self._starts = list(accumulate(map(len, parts), initial=0))
        self._written: dict[int, WrittenRule] = {}
        rows = zip(self._starts, parts, strict=False)
        self._copies = {start + row for start, part in rows for row in part.copies}

    def is_copy(self, row: int) -> bool:
        return self._places.item(row) in self._copies

    def __getitem__(self, row: int) -> WrittenRule:
        if row not in self._written:
            place = int(self._places[row])
            part = bisect_right(self._starts, place) - 1
            self._written[row] = self._writers[part](place - self._starts[part])
        return self._written[row]


@dataclass(frozen=True)
class SentenceBatch:
    """A decoder's input, with what is needed to read its output."""

    sentences: Sequence[Segment]
    numbered: Batch
    targets: ExtendedVocabulary
    offered: OfferedRules  # the rows of `numbered.rules`
    translations: Mapping[int, Sequence[str]]  # that were offered, by sentence


def with_sources(
    components: Components, sources: Sequence[RuleSource], rule_values: RuleValues | None
) -> Components:
    """Return the components with the sources' features, and a last grammar for their rules."""
    grammars = components.grammars
    names = tuple(name for source in sources for name in source.rule_features)
    if rule_values:
        grammars, names = rule_values.grammars, (*names, *rule_values.functions)
    if names:
        span = max([components.max_span, *(source.max_span for source in sources)])
        grammars += (
            SearchGrammar(NO_RULES, names, span, np.empty(0, np.uint8), is_per_sentence=True),
        )
    span_features = tuple(name for source in sources for name in source.span_features)
    has_links = any(source.link_features for source in sources)
    return replace(
        components, grammars=grammars, span_features=span_features, has_link_features=has_links
    )


def _offered_rules(
    source: RuleSource, sentences: Sequence[Segment], offers: Sequence[Offer]
) -> Iterator[RuleArrays]:
    if rules := [rule for offer in offers for rule in offer.rules]:
        yield RuleArrays.of(rules, [n for n, offer in enumerate(offers) for _ in offer.rules])
    if arrays := source.rule_arrays(sentences):
        yield arrays


def _with_values(rules: RuleArrays, rule_values: RuleValues) -> RuleArrays:
    written = [rule_values.with_values(rules.written(row)) for row in range(len(rules))]
    return RuleArrays.of(written, rules.owners.tolist())


def _renumbered(
    sides: Sentences, words: Sequence[str], vocabulary: ExtendedVocabulary
) -> Sentences:
    """Return sides in a vocabulary's ids. It gains only the words that they use."""
    used = np.bincount(sides.words + MAX_GAPS)[MAX_GAPS:].nonzero()[0]
    ids = np.arange(-MAX_GAPS, len(words), dtype=np.int32)
    ids[used + MAX_GAPS] = vocabulary.ids([words[word] for word in used.tolist()])
    return Sentences(words=ids[sides.words + MAX_GAPS], starts=sides.starts)


def _feature_rows(rules: RuleArrays, names: Sequence[str]) -> Array:
    rows = np.zeros((len(rules), len(names)), np.float32)
    for column, name in enumerate(names):
        if name in rules.feature_names:
            rows[:, column] = rules.features[:, rules.feature_names.index(name)]
    return rows


def _rule_table(
    parts: Sequence[RuleArrays],
    names: Sequence[str],
    sources: ExtendedVocabulary,
    targets: ExtendedVocabulary,
) -> RuleTable:
    """Each source side opens with its sentence's number. `example` is a rule's place in `parts`."""
    if not parts:
        return NO_RULES
    ours = Sentences.concatenate([_renumbered(own.sources, own.words, sources) for own in parts])
    theirs = Sentences.concatenate([_renumbered(own.targets, own.words, targets) for own in parts])
    np.maximum(ours.words, GAP, out=ours.words)
    nodes, node_of = build_small_trie(np.concatenate([own.owners for own in parts]), ours)
    order = node_of.argsort(kind="stable")
    records = np.zeros(len(order), RULE)
    records["target"] = records["links"] = records["example"] = order
    link_counts = np.concatenate([np.diff(own.links.starts) for own in parts])
    links = np.concatenate([own.links.links for own in parts])
    return RuleTable(
        nodes=nodes,
        rules=RuleColumns.of(records),
        targets=PackedSentences.plain(theirs),
        links=Links(links=links, starts=starts_of(link_counts)),
        features=np.concatenate([_feature_rows(own, names) for own in parts])[order].ravel(),
        feature_count=len(names),
    )


def _span_values(
    components: Components, starts: Int64s, offers: Sequence[tuple[int, Offer]]
) -> Float32s:
    names, width = components.span_features, components.max_span
    values = np.zeros((starts[-1], width, len(names)), np.float32)
    for sentence, offer in offers:
        for name, spans in offer.span_values.items():
            for (start, end), value in spans.items():
                if end - start <= width and starts[sentence] + end <= starts[sentence + 1]:
                    values[starts[sentence] + start, end - start - 1, names.index(name)] = value
    return values.ravel()


def _link_values(offers: Sequence[tuple[int, Offer]]) -> LinkValues:
    parts = [LinkValues.blank(0), *(own.link_values for _, own in offers if own.link_values)]
    return LinkValues(
        choices=np.concatenate([part.choices for part in parts]),
        values=np.concatenate([part.values for part in parts]),
    )


def _fixed_places(
    model: Model, sentences: Sequence[Segment], offers: Sequence[tuple[int, Offer]]
) -> list[tuple[int, int, Sequence[str]]]:
    """List each sentence and place to which no rule may apply, with its target tokens."""
    fixed = [(n, place, words) for n, offer in offers for place, words in offer.fixed.items()]
    if SYSTEMS[model.system].can(Capability.PHRASE_COPIES):
        return fixed
    # Such a decoder copies a single word, and may merge it with a like neighbour: so none is alike.
    places = [(n, place) for n, place, _ in fixed]
    places += [(n, place) for n, own in enumerate(sentences) for place in own.placeholders]
    return [(n, place, [f"{TERM} {place}"]) for n, place in places]


def make_batch(
    model: Model,
    components: Components,
    rule_sources: Sequence[RuleSource],
    rule_values: RuleValues | None,
    sentences: Sequence[Segment],
    targets: ExtendedVocabulary,
) -> SentenceBatch:
    """Ask each source about each sentence. `components` are the model's, `with_sources`."""
    by_source = [source.offers(sentences) for source in rule_sources]
    offers = [(n, offer) for n, own in enumerate(zip(*by_source, strict=True)) for offer in own]
    parts = [
        part
        for source, own in zip(rule_sources, by_source, strict=True)
        for part in _offered_rules(source, sentences, own)
    ]
    if rule_values:
        for own in sentences:
            rule_values.fill_in(own.body)
        parts = [_with_values(part, rule_values) for part in parts]
    sources = ExtendedVocabulary(model.source.vocabulary)
    table = _rule_table(parts, components.grammars[-1].feature_names, sources, targets)

    tokens = [token for sentence in sentences for token in sentence.body]
    starts = starts_of([len(sentence.body) for sentence in sentences])
    escapes, foreign = model.accepts_escapes, set(model.foreign_scripts)
    words = list(map(sources.id_if_any, as_known(tokens, model.source.vocabulary, escapes)))
    copied = targets.ids(as_known(tokens, model.target.vocabulary, escapes))
    copies = [
        [copy] if not foreign or foreign.isdisjoint(scripts_of(token)) else []
        for token, copy in zip(tokens, copied, strict=True)
    ]
    for sentence, place, fixed in _fixed_places(model, sentences, offers):
        word = starts[sentence] + place
        words[word], copies[word] = UNKNOWN_WORD, targets.ids(fixed)
    numbered = Batch(
        sources=Sentences(words=np.array(words, np.int32), starts=starts),
        copies=Sentences.from_lists(copies),
        span_values=_span_values(components, starts, offers),
        rules=table,
        link_values=_link_values(offers),
    )
    offered = OfferedRules(parts, table.rules["example"])
    translations = {n: offer.translation for n, offer in offers if offer.translation}
    return SentenceBatch(sentences, numbered, targets, offered, translations)


def runs_of_lines(sizes: Sequence[int], budget: int) -> Iterator[range]:
    """Yield runs of consecutive lines whose sizes add up to about `budget`."""
    first = total = 0
    for line, size in enumerate(sizes, 1):
        total += size + 1
        if total >= budget or line == len(sizes):
            yield range(first, line)
            first, total = line, 0
