from typing import get_args

import numpy as np
import pytest

from chiasm.alignment.bitext import Bitext
from chiasm.alignment.options import Symmetrization
from chiasm.alignment.symmetrize import symmetrize
from chiasm.text.corpus import Sentences
from reference.alignment import symmetrized


@pytest.mark.parametrize("method", get_args(Symmetrization))
def test_matches_the_set_based_definition(method):
    rng = np.random.default_rng(0)
    shapes = rng.integers(1, 9, (300, 2))
    forward = [rng.integers(i + 1, size=j, dtype=np.int16) for i, j in shapes]
    reverse = [rng.integers(j + 1, size=i, dtype=np.int16) for i, j in shapes]
    bitext = Bitext.of(Sentences.from_lists(reverse), Sentences.from_lists(forward))
    found = symmetrize(bitext, np.concatenate(forward), np.concatenate(reverse), method)
    for links, sources, targets in zip(found, forward, reverse, strict=True):
        forward_links = {(i - 1, j) for j, i in enumerate(sources.tolist()) if i}
        reverse_links = {(i, j - 1) for i, j in enumerate(targets.tolist()) if j}
        assert links == sorted(symmetrized(forward_links, reverse_links, method))
