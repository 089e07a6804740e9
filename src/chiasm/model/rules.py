"""A model's rules in words, for people to read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import regex

from chiasm.grammar.build import Rule, iter_rules
from chiasm.grammar.table import GAP, NO_EXAMPLE
from chiasm.model.model import Model, Side
from chiasm.model.parts.match_index import MATCH_INDEX
from chiasm.search.features import SearchGrammar

#: `model` is all that was learned or taught, and `engine` a cut of the base engine's translation.
#: The others make a copy: of an unknown word, a placeholder, a glossary term or a final mark.
RuleOrigin = Literal["model", "engine", "unknown", "placeholder", "glossary", "ending"]

#: A gap is shown as `X1`. It is also read as `[X1]`, `[X,1]` and `[X]`.
GAP_NAME = regex.compile(r"(?<!\S)(?:X(?P<number>[12])|\[X(?:,?(?P<number>[12]))?\])(?!\S)")
_FATES = {"placeholder": "a placeholder", "glossary": "a glossary term", "ending": "the final mark"}


@dataclass(frozen=True)
class Example:
    """A training pair: as it was typed, or else as tokens."""

    #: In the training files. A correction has none.
    line: int | None
    source: str
    target: str


@dataclass(frozen=True)
class WrittenRule:
    """Sides hold words, and the numbers 1 and 2 for gaps. Links join the places of two words.

    `str` shows the gaps as `X1` and `X2`.
    """

    source: tuple[str | int, ...]
    target: tuple[str | int, ...]
    #: The grammar's unweighted features, by name. Logarithms are natural.
    features: dict[str, float]
    links: tuple[tuple[int, int], ...] = ()
    #: How often it was extracted.
    count: float = 0.0
    #: A training pair that it came from.
    example: Example | None = None
    origin: RuleOrigin = "model"

    @property
    def is_copy(self) -> bool:
        """Whether it only stands for an unknown word, placeholder, glossary term or final mark."""
        return self.origin == "unknown" or self.origin in _FATES

    @property
    def cause(self) -> RuleOrigin:
        return self.origin

    @property
    def is_from_engine(self) -> bool:
        return self.origin == "engine"

    @property
    def pair(self) -> str:
        return f"⟨ {side_text(self.source)} , {side_text(self.target)} ⟩"

    @property
    def fate(self) -> str:
        """Say what became of the word that this copy rule was made for."""
        return _FATES.get(self.origin, "copied" if self.target else "left out")

    def __str__(self) -> str:
        return f"X → {self.pair}"


def side_text(symbols: Sequence[str | int], gap: str = "X{}") -> str:
    return " ".join(s if isinstance(s, str) else gap.format(s) for s in symbols)


def _sentence(side: Side, words: Sequence[int]) -> str:
    return " ".join(map(side.spell, words))


def _example(model: Model, pair: int) -> Example | None:
    examples = model.examples
    if examples is None or pair == NO_EXAMPLE:
        return None
    if (index := MATCH_INDEX.of(model)) and (typed := index.typed_pair(pair)):
        return Example(int(examples.lines[pair]), typed.source, typed.target)
    source = _sentence(model.source, examples.source[pair].tolist())
    target = _sentence(model.target, examples.target[pair].tolist())
    return Example(int(examples.lines[pair]), source, target)


def write_rule(model: Model, grammar: SearchGrammar, rule: Rule) -> WrittenRule:
    gaps = iter((1, 2))
    return WrittenRule(
        source=tuple(next(gaps) if s == GAP else model.source.spell(s) for s in rule.source),
        target=tuple(-s if s < 0 else model.target.spell(s) for s in rule.target),
        features=dict(zip(grammar.feature_names, rule.features, strict=True)),
        links=rule.links,
        count=rule.count,
        example=_example(model, rule.example),
    )


def for_display(model: Model, rule: WrittenRule) -> WrittenRule:
    """Return a rule that is in the model's tokens without the marks that record spacing."""
    source, target = (
        tuple([side.language.plain(s) if isinstance(s, str) else s for s in symbols])
        for side, symbols in ((model.source, rule.source), (model.target, rule.target))
    )
    return replace(rule, source=source, target=target)


def _source_sides(model: Model, phrase: str) -> list[tuple[int, ...]]:
    """Return the phrase's ids as typed, and as it would be read in a sentence."""
    language, vocabulary = model.source.language, model.source.vocabulary
    sides, between_gaps = [], GAP_NAME.split(phrase)[::2]
    for tokenize in (str.split, lambda text: language.prepare(text).tokens):
        runs = [vocabulary.ids(tokenize(text)).tolist() for text in between_gaps]
        sides.append(tuple(symbol for run in runs for symbol in (GAP, *run))[1:])
    sides.append(tuple(vocabulary.ids(phrase.split()).tolist()))  # `[X]` may be a word, too
    return list(dict.fromkeys(sides))


def find_rules(model: Model, phrase: str | None) -> Iterator[WrittenRule]:
    """Yield all rules, or those with this source side, the most frequent first."""
    for grammar in model.components.grammars:
        if phrase is None:
            rules = iter_rules(grammar.table)
        else:
            found = (
                r for side in _source_sides(model, phrase) for r in iter_rules(grammar.table, side)
            )
            rules = iter(sorted(found, key=lambda rule: -rule.count))
        yield from (write_rule(model, grammar, rule) for rule in rules)
