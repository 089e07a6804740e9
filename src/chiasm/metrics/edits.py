"""What a draft costs a translator, in characters, for tuning."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from chiasm.kernels.arrays import Float64s

#: Plain edits would rather drop a doubtful word than guess it, and a dropped word is easy to miss.
_PER_MISSING_CHARACTER = 0.2


def edit_costs(drafts: Sequence[str], references: Sequence[str]) -> Float64s:
    """Return each draft's edits to its closest reference, and a little more if it is shorter."""
    missing = np.subtract.outer(*([len(text) for text in texts] for texts in (references, drafts)))
    edits = cdist(references, drafts, scorer=Levenshtein.distance)
    return (edits + _PER_MISSING_CHARACTER * np.maximum(missing, 0)).min(axis=0)
