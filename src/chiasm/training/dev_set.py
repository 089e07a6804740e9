"""Decoding and scoring a development set."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from chiasm.errors import ChiasmError
from chiasm.execution.progress import Advance
from chiasm.execution.threads import ordered_map
from chiasm.kernels.arrays import Float64s, starts_of
from chiasm.metrics.bleu import Bleu
from chiasm.metrics.chrf import Chrf
from chiasm.metrics.edits import edit_costs
from chiasm.metrics.objective import Objective
from chiasm.model.model import Model
from chiasm.text.corpus import Sentences
from chiasm.text.form.endings import bodies
from chiasm.text.language import Language
from chiasm.text.markup.masking import prepare_masked
from chiasm.text.tokenizer import as_letters
from chiasm.text.trees.tree import Tree
from chiasm.training.parallel_text import ParallelText
from chiasm.translation.decoding.batch import (
    ExtendedVocabulary,
    SentenceBatch,
    letters_of,
    runs_of_lines,
)
from chiasm.translation.decoding.decoded import translations
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.decoding.source import LONGEST_SENTENCE, check_length
from chiasm.translation.result import Translation
from chiasm.tuning.options import Metric
from chiasm.tuning.pool import KBestLists

_LIST_SIZE = 100
_BATCH_WORDS = 400


def check_dev(dev: ParallelText) -> None:
    if not any(
        s.strip() and any(map(str.strip, r))
        for s, r in zip(dev.sources, dev.references, strict=True)
    ):
        raise ChiasmError(f"There are no sentence pairs to tune on in {dev.name}.")


def check_lengths(dev: ParallelText, language: Language) -> None:
    """Refuse an overlong sentence now, and not when the training is all but done."""
    for number, line in enumerate(dev.sources, 1):
        if len(line) > LONGEST_SENTENCE:
            check_length(prepare_masked(language, line), f"{dev.name}: line {number}")


def _searched_words(model: Model, source: Segment, reference: str) -> list[str]:
    """Return the tokens of a reference that the search should find: not its final marks."""
    tokens = prepare_masked(model.target.language, reference).tokens
    return tokens[bodies(source.tokens, tokens)[1]] if source.final_count else tokens


class PreparedDev:
    """A development set with all that its sentences are offered.

    No weight and no reranker enters, so every decoder with the same rule sources can share it.
    """

    def __init__(
        self, line_decoder: LineDecoder, dev: ParallelText, trees: Sequence[Tree] | None
    ) -> None:
        model = line_decoder.model
        self.targets = targets = ExtendedVocabulary(model.target.vocabulary)
        sources = line_decoder.read(dev.sources, trees=trees)
        runs = runs_of_lines([len(source.tokens) for source in sources], _BATCH_WORDS)
        self.batches = [line_decoder.batch(sources[run.start : run.stop], targets) for run in runs]
        self.references = [
            [targets.ids(_searched_words(model, source, line)) for line in lines]
            for source, lines in zip(sources, dev.references, strict=True)
        ]

    def drafts(self, line_decoder: LineDecoder) -> list[Translation]:
        """Return each sentence's best translation."""

        def translate(batch: SentenceBatch) -> list[Translation]:
            found = line_decoder.decode(batch, 1)
            return translations(line_decoder.model, line_decoder.feature_names, batch, found)

        runs = ordered_map(translate, self.batches, line_decoder.setup.workers.jobs_at_once)
        return [draft for run in runs for draft in run]


class DevSet:
    """A prepared development set that is decoded with one set of weights after another.

    It goes through the decoder that translates, so whatever has a feature there is tuned.
    """

    def __init__(self, line_decoder: LineDecoder, prepared: PreparedDev) -> None:
        self._line_decoder, model = line_decoder, line_decoder.model
        tunable = set(line_decoder.feature_names).difference(line_decoder.fixed_weights)
        self.names = [name for name in model.weights if name in tunable]
        self.weights = np.array([model.weights[name] for name in self.names])
        self._targets, self.batches = prepared.targets, prepared.batches
        self.references = prepared.references

    def weighted(self, weights: Float64s) -> Model:
        """Return the model with these values of the tunable weights."""
        model, tuned = (
            self._line_decoder.model,
            dict(zip(self.names, weights.tolist(), strict=True)),
        )
        return replace(model, weights=model.weights | tuned)

    def decode(self, weights: Float64s, advance: Advance) -> KBestLists:
        line_decoder = LineDecoder(replace(self._line_decoder.setup, model=self.weighted(weights)))
        columns = [line_decoder.feature_names.index(name) for name in self.names]
        jobs_at_once = line_decoder.setup.workers.jobs_at_once
        words, features, sizes = [], [], []
        for found in ordered_map(
            lambda b: line_decoder.decode(b, _LIST_SIZE), self.batches, jobs_at_once
        ):
            words.append(found.words)
            features.append(found.features[:, columns])
            sizes.append(np.diff(found.starts))
            advance(1 / len(self.batches))
        starts = starts_of(np.concatenate(sizes))
        return KBestLists(Sentences.concatenate(words), np.concatenate(features), starts)

    def objective(self, metric: Metric) -> Objective:
        if metric == "bleu":
            return Bleu(self.references)
        language = self._line_decoder.model.target.language
        return Chrf(self.references, lambda id: language.letters(self._targets.word(id)))

    def edits(self, lists: KBestLists) -> Float64s:
        """Return what each hypothesis costs a translator, in characters."""
        ids, places = np.unique(lists.hypotheses.words, return_inverse=True)
        words = np.array(list(map(self._targets.word, ids.tolist())), object)[places].tolist()
        bounds = pairwise(lists.hypotheses.starts.tolist())
        texts = [as_letters(words[start:end]) for start, end in bounds]
        spell = partial(letters_of, self._targets)
        rows = zip(pairwise(lists.starts.tolist()), self.references, strict=True)
        return np.concatenate(
            [edit_costs(texts[start:end], list(map(spell, own))) for (start, end), own in rows]
        )
