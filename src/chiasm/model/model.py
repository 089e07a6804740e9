"""A translation model in memory. Its arrays may be mapped from a folder."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from chiasm.alignment.best.tables import AlignerTables
from chiasm.kernels.arrays import Int32s
from chiasm.kernels.struct import Struct
from chiasm.model.memory import Memory
from chiasm.rescoring.rescorer import Rescoring
from chiasm.search.beam import Beam
from chiasm.search.features import Components
from chiasm.text.corpus import Links, Sentences
from chiasm.text.language import Language
from chiasm.text.vocabulary import Vocabulary

Escapes = Literal["moses", "joshua"] | None


@dataclass(frozen=True)
class Side:
    language: Language
    vocabulary: Vocabulary

    def spell(self, word: int) -> str:
        """For display: without the marks that record spacing."""
        return self.language.plain(self.vocabulary.word(word))


class Examples(Struct):
    """The aligned training pairs, to which rules point."""

    source: Sentences
    target: Sentences
    links: Links
    lines: Int32s  # each pair's line in the training files


@dataclass(frozen=True)
class Model:
    system: str
    source: Side
    target: Side
    components: Components
    #: Of the features that the model uses. The score is their dot product plus `score_offset`.
    weights: dict[str, float]
    beam: Beam
    fixed_weights: tuple[str, ...] = ()  # which tuning leaves alone
    tuning_method: str = "mira"
    score_offset: float = 0.0
    #: Input may spell a word with this toolkit's escapes, such as `&apos;s` for `'s`.
    accepts_escapes: Escapes = None
    rescoring: Rescoring | None = None
    #: Unknown words are split or stemmed where that makes them known.
    rereads_unknown: bool = False
    #: An unknown word in one of these scripts is left out, and not copied.
    foreign_scripts: tuple[str, ...] = ()
    examples: Examples | None = None
    aligner: AlignerTables | None = None  # that linked the examples, unless links were given
    memory: Memory | None = None  # the segments of the translation memories that it learned from
    #: How the model was made, and what came of it. Both are for people, and plain JSON.
    options: dict[str, Any] = field(default_factory=dict)
    report: dict[str, Any] = field(default_factory=dict)

    @property
    def feature_names(self) -> tuple[str, ...]:
        """The columns of a hypothesis' features."""
        return (
            *self.components.feature_names,
            *(self.rescoring.networks if self.rescoring else ()),
        )

    def first_pass(self) -> "Model":
        """The model that the search alone uses."""
        if self.rescoring is None:
            return self
        return replace(self, weights=self.rescoring.search_weights, rescoring=None)
