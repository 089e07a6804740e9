"""The part of an export that is the same for every decoder: words, language models and notes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from chiasm.execution.progress import progress
from chiasm.lm.arpa import RESERVED_WORDS, write_arpa
from chiasm.lm.automaton import list_ngrams
from chiasm.model.model import Model, Side
from chiasm.search.features import SearchGrammar, SearchLanguageModel
from chiasm.storage.output import text_output
from chiasm.text.corpus import FIRST_WORD, UNKNOWN_WORD
from chiasm.toolkits.moses_text import escape
from chiasm.toolkits.provenance import Provenance
from chiasm.toolkits.rule_writer import Block, rule_blocks


@dataclass(frozen=True)
class WrittenLanguageModel:
    file: str
    order: int
    weight: float  # per natural logarithm
    unknown_weight: float


def _escaped_words(side: Side) -> list[str]:
    return [*RESERVED_WORDS, *map(escape, side.vocabulary.words()[FIRST_WORD:])]


class ExportFolder:
    def __init__(self, model: Model, path: Path) -> None:
        self.model, self._path = model, path
        self._source_words, self._target_words = map(_escaped_words, (model.source, model.target))
        #: The names of features that the other decoder will not have.
        self.left_out = list(model.added_features)
        self.notes: list[str] = []
        if model.rereads_unknown:
            self.notes.append("That decoder copies every unknown word, and splits or stems none.")

    def weight(self, name: str) -> float:
        return self.model.weights.get(name, 0.0)

    def write(self, name: str, pieces: Iterable[str]) -> None:
        with text_output(self._path / name) as file:
            file.writelines(pieces)

    def write_config(self, name: str, lines: Iterable[str], surplus: float) -> None:
        """`surplus` is what the other decoder adds to every weighted sum of our features."""
        model = self.model
        offset = model.score_offset - surplus
        comment = Provenance(offset, model.components.copy_any_word, model.beam).comment()
        self.write(name, (f"{line}\n" for line in (comment, *lines)))
        if abs(offset) > 1e-7:
            self.notes.append(f"Add {offset:.6f} to its scores to get chiasm's.")

    def blocks(self, grammar: SearchGrammar, gaps: tuple[str, str]) -> Iterator[Block]:
        return rule_blocks(grammar.table, self._source_words, self._target_words, gaps)

    def write_language_models(self) -> list[WrittenLanguageModel]:
        written: list[WrittenLanguageModel] = []
        for place, lm in enumerate(self.model.components.language_models):
            unknown_weight = 0.0 if place else self.weight("lm_unknown")
            words = self._words_of(lm)
            if words is None:
                self.left_out += [lm.name, "lm_unknown"] if unknown_weight else [lm.name]
                continue
            name, ngrams = f"lm{len(written)}.arpa.gz", list_ngrams(lm.automaton)
            with progress(f"Writing {name}", None), text_output(self._path / name) as file:
                write_arpa(ngrams, words, file)
            weight = self.weight(lm.name)
            written.append(WrittenLanguageModel(name, ngrams.order, weight, unknown_weight))
        return written

    def _words_of(self, lm: SearchLanguageModel) -> list[str] | None:
        """The spelling of each of the model's ids, unless they are classes of several words."""
        if len(lm.classes) == 0:
            return self._target_words
        known = np.flatnonzero(lm.classes != UNKNOWN_WORD)
        ids = lm.classes[known]
        if not np.array_equal(np.sort(ids), np.arange(1, lm.automaton.vocabulary_size)):
            return None
        return [self._target_words[word] for word in (UNKNOWN_WORD, *known[np.argsort(ids)])]
