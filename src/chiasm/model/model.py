"""A translation model in memory. Its arrays may be mapped from a folder."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from chiasm.kernels.arrays import Int32s
from chiasm.kernels.struct import Struct
from chiasm.model.settings import Settings
from chiasm.search.beam import Beam
from chiasm.search.features import Components
from chiasm.text.corpus import Links, Sentences
from chiasm.text.language import Language
from chiasm.text.packed_corpus import PackedLinks, PackedSentences
from chiasm.text.vocabulary import Vocabulary

Escapes = Literal["moses", "joshua"] | None


@dataclass(frozen=True)
class Side:
    language: Language
    vocabulary: Vocabulary

    def spell(self, word: int) -> str:
        """Return a word for display, without the marks that record spacing."""
        return self.language.plain(self.vocabulary.word(word))


class Sides(NamedTuple):
    source: Side
    target: Side


class Examples(Struct):
    """The aligned training pairs."""

    source: Sentences
    target: Sentences
    links: Links
    lines: Int32s  # each pair's line in the training files


class KeptExamples(Struct):
    """`Examples` as a model keeps them. Its rules point to them."""

    source: PackedSentences
    target: PackedSentences
    links: PackedLinks
    lines: Int32s

    @classmethod
    def of(cls, examples: Examples) -> "KeptExamples":
        return cls(
            source=PackedSentences.plain(examples.source).packed(),
            target=PackedSentences.plain(examples.target).packed(),
            links=PackedLinks.of(examples.links),
            lines=examples.lines,
        )

    def unpacked(self) -> Examples:
        return Examples(
            source=self.source.unpacked(),
            target=self.target.unpacked(),
            links=self.links.unpacked(),
            lines=self.lines,
        )


@dataclass(frozen=True)
class Model:
    system: str
    source: Side
    target: Side
    components: Components
    #: By feature, for the search and the rerankers alike. A translation's score is their dot
    #: product with its features, plus `score_offset`.
    weights: dict[str, float]
    beam: Beam
    fixed_weights: tuple[str, ...] = ()  # which tuning leaves alone
    tuning_method: str = "mira"
    score_offset: float = 0.0
    #: Input may spell a word with this toolkit's escapes, such as `&apos;s` for `'s`.
    accepts_escapes: Escapes = None
    #: Unknown words are split or stemmed where that makes them known.
    rereads_unknown: bool = False
    #: An unknown word in one of these scripts is left out, and not copied.
    foreign_scripts: tuple[str, ...] = ()
    examples: KeptExamples | None = None
    #: What else was learned, by the name of its `Part`.
    parts: dict[str, Any] = field(default_factory=dict)
    #: The extra parts that did not help on held-out text, and are not used.
    turned_down: tuple[str, ...] = ()
    #: The features of rule sources and rerankers that have a weight in `weights`.
    added_features: tuple[str, ...] = ()
    #: Of the signals in `translation/confidence.py`, if held-out text has calibrated them, and
    #: what it has shown of an engine's replies, for `translation/replies/`.
    confidence_weights: dict[str, float] = field(default_factory=dict)
    #: What it was trained with. For the search, the fields above decide.
    settings: Settings = field(default_factory=Settings)
    #: How the model was made, and what came of it. Both are for people, and plain JSON.
    options: dict[str, Any] = field(default_factory=dict)
    report: dict[str, Any] = field(default_factory=dict)
    #: What a later `train` or `tune` needs to skip the work that is done already. Plain JSON.
    finished_steps: dict[str, Any] = field(default_factory=dict)

    @property
    def has_preset(self) -> bool:
        """Say whether training made it. A model of another origin has few settings."""
        return "preset" in self.options

    @property
    def weight_of_fluency(self) -> float:
        """Add up the language models' weights. First weights of other features are scaled by it."""
        return sum(abs(self.weights.get(lm.name, 0.0)) for lm in self.components.language_models)

    def with_features(self, first_weights: Mapping[str, float]) -> "Model":
        """Return the model with these added features. Any weight that it has already stays."""
        new = {name: weight for name, weight in first_weights.items() if name not in self.weights}
        added = tuple(dict.fromkeys([*self.added_features, *new]))
        return replace(self, weights=self.weights | new, added_features=added)
