"""The phrase pairs that join any span of a sentence to any stretch of a lattice."""

import numpy as np

from chiasm.kernels.arrays import Array, Int32s, Record, record
from chiasm.kernels.kernel import kernel
from chiasm.search.batch import target_side
from chiasm.search.constrained.fitting_rules import FittingRules, list_fits, symbols_of
from chiasm.search.constrained.lattice import follow
from chiasm.search.ranked_rules import first_option
from chiasm.search.stack.coverage import Spans, span_at

#: A `lattice.Phrase`.
PHRASE = record(
    start=np.int32,
    end=np.int32,
    first=np.int32,
    last=np.int32,
    loss=np.float64,
    first_symbol=np.int32,  # in `FittingRules.symbols`
    end_symbol=np.int32,
)


@kernel
def _write(phrase: Record, rules: FittingRules, fit: Record, best: float) -> None:
    words = symbols_of(rules, fit)
    phrase.first, phrase.last = fit.lead, follow(rules.lattice, fit.lead, words, 0)[0]
    phrase.loss = best - (fit.own + len(words) * fit.per_word)
    phrase.first_symbol, phrase.end_symbol = fit.first_symbol, fit.end_symbol


@kernel
def list_phrases(rules: FittingRules, spans: Spans, phrases: Array) -> int:
    """Write the phrases of a matched sentence, as far as there is room. Return their number."""
    count = 0
    for start in range(spans.length):
        for length in range(1, min(spans.scorer.max_span, spans.length - start) + 1):
            span = spans.spans[span_at(spans, start, length)]
            for place in range(span.first_side, span.end_side):
                side = spans.sides[place]
                for index in range(list_fits(rules, side), rules.size):
                    if rules.fits[index].side != side or count == len(phrases):
                        break
                    if rules.fits[index].lead >= 0:
                        phrases[count].start, phrases[count].end = start, start + length
                        _write(phrases[count], rules, rules.fits[index], span.best - span.bonus)
                        count += 1
    return count


@kernel
def find_usual_words(rules: FittingRules, spans: Spans, words: Int32s) -> None:
    """Write the last word of each source word's best translation, if it has one."""
    options, scorer = rules.options, rules.scorer
    for start in range(spans.length):
        span, best = spans.spans[span_at(spans, start, 1)], -np.inf
        for place in range(span.first_side, span.end_side):
            option = options.options[first_option(options, scorer, spans.sides[place])]
            target = target_side(scorer, rules.batch, option.grammar, option.rule)
            if option.score > best and len(target) > 0:
                best, words[start] = option.score, target[len(target) - 1]
