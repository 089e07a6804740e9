"""The decoders of one model. This is the part of translating that a cluster's workers do."""

from dataclasses import replace

from chiasm.model.model import Model
from chiasm.rescoring.rescorer import Rescorer
from chiasm.search.batch import Batch
from chiasm.search.chart.decoder import ChartDecoder
from chiasm.search.decoder import Decoder
from chiasm.search.features import SearchGrammar
from chiasm.search.greedy.phrase_decoder import GreedyPhraseDecoder
from chiasm.search.greedy.word_decoder import WordDecoder
from chiasm.search.hypotheses import Hypotheses
from chiasm.search.stack.decoder import StackDecoder

AnyDecoder = Decoder | WordDecoder | GreedyPhraseDecoder


def new_decoder(model: Model) -> AnyDecoder:
    """For the search alone, without rescoring."""
    model = model.first_pass()
    if model.system == "joint":
        return GreedyPhraseDecoder(model.components, model.weights)
    if model.components.fertility is not None:
        return WordDecoder(model.components, model.components.fertility, model.weights)
    kind = ChartDecoder if model.components.distortion_limit is None else StackDecoder
    return kind(model.components, model.weights, model.beam)


def _new_searcher(model: Model) -> AnyDecoder | Rescorer:
    decoder = new_decoder(model)
    if model.rescoring is None or not isinstance(decoder, Decoder):
        return decoder
    weights = [model.weights.get(name, 0.0) for name in model.feature_names]
    return Rescorer(decoder, model.rescoring, weights)


class Searchers:
    """Safe to share between threads: each search borrows a decoder of its own."""

    def __init__(self, model: Model) -> None:
        self._model = replace(model, examples=None, aligner=None, memory=None)
        self._idle: list[AnyDecoder | Rescorer] = []

    def __call__(self, batch: Batch, k: int, rules: SearchGrammar | None = None) -> Hypotheses:
        """`rules` take the place of the model's last grammar."""
        try:
            decoder = self._idle.pop()
        except IndexError:
            decoder = _new_searcher(self._model)
        if rules is not None and isinstance(decoder, Decoder | Rescorer):
            decoder.replace_last_grammar(rules)
        found = decoder.search(batch, k)
        self._idle.append(decoder)
        return found
