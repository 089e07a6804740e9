"""The decoders of one model. This is the part of translating that a cluster's workers do."""

from collections.abc import Callable
from functools import partial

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


def _decoder_maker(model: Model) -> Callable[[], AnyDecoder]:
    """It refers only to what the search reads, and so no more is sent to a worker."""
    model = model.first_pass()
    if model.system == "joint":
        return partial(GreedyPhraseDecoder, model.components, model.weights)
    if model.components.fertility is not None:
        return partial(WordDecoder, model.components, model.components.fertility, model.weights)
    kind = ChartDecoder if model.components.distortion_limit is None else StackDecoder
    return partial(kind, model.components, model.weights, model.beam)


def new_decoder(model: Model) -> AnyDecoder:
    """For the search alone, without rescoring."""
    return _decoder_maker(model)()


class Searchers:
    """Safe to share between threads: each search borrows a decoder of its own."""

    def __init__(self, model: Model) -> None:
        self._new_decoder, self._rescoring = _decoder_maker(model), model.rescoring
        self._weights = [model.weights.get(name, 0.0) for name in model.feature_names]
        self._idle: list[AnyDecoder | Rescorer] = []

    def _new_searcher(self) -> AnyDecoder | Rescorer:
        decoder = self._new_decoder()
        if self._rescoring is None or not isinstance(decoder, Decoder):
            return decoder
        return Rescorer(decoder, self._rescoring, self._weights)

    def __call__(self, batch: Batch, k: int, rules: SearchGrammar | None = None) -> Hypotheses:
        """`rules` take the place of the model's last grammar."""
        try:
            decoder = self._idle.pop()
        except IndexError:
            decoder = self._new_searcher()
        if rules is not None and isinstance(decoder, Decoder | Rescorer):
            decoder.replace_last_grammar(rules)
        found = decoder.search(batch, k)
        self._idle.append(decoder)
        return found
