"""The word that the language models expect next."""

import numpy as np

from chiasm.kernels.arrays import Int32s
from chiasm.kernels.kernel import kernel
from chiasm.lm.fragments import append_word, start_state
from chiasm.search.features import Scorer


@kernel
def likeliest_word(scorer: Scorer, opening: Int32s, candidates: Int32s) -> int:
    """Return the place of the best candidate to follow a sentence's opening, by the first model."""
    if len(scorer.lms) == 0:
        return 0
    lm, best, best_score = scorer.lms[0], 0, -np.inf
    state = start_state(lm)
    for position in range(len(opening)):
        _, state = append_word(lm, state, opening[position])
    for place in range(len(candidates)):
        score, _ = append_word(lm, state, candidates[place])
        if score > best_score:
            best, best_score = place, score
    return best
