"""Splitting the units of a memory into sentences, since files are translated by the sentence."""

import math
from dataclasses import replace
from itertools import product

from chiasm.text.sentences import split_sentences
from chiasm.training.options import TrainOptions
from chiasm.training.parallel_text import ParallelText, Places

#: Of a pair: the logarithm of its lengths' ratio, over that of its unit.
_GREATEST_MISFIT, _PER_MERGE = 0.6, 0.3
_MOST_SENTENCES = 100
_SLACK = 15  # characters, added to each length


def _groups(ours: list[str], theirs: list[str]) -> list[tuple[str, str]] | None:
    """Pair the sentences by their lengths, one with one or with two, or return None."""
    usual = sum(map(len, theirs)) / sum(map(len, ours))
    best: dict[tuple[int, int], tuple[float, list[tuple[str, str]]]] = {(0, 0): (0.0, [])}
    for i, j in product(range(len(ours)), range(len(theirs))):
        for a, b in ((1, 1), (1, 2), (2, 1)) if (i, j) in best else ():
            one, other = "".join(ours[i : i + a]).strip(), "".join(theirs[j : j + b]).strip()
            misfit = abs(math.log((len(other) / usual + _SLACK) / (len(one) + _SLACK)))
            cost = best[i, j][0] + misfit + _PER_MERGE * (a != b)
            if misfit <= _GREATEST_MISFIT and cost < best.get((i + a, j + b), (math.inf,))[0]:
                best[i + a, j + b] = cost, [*best[i, j][1], (one, other)]
    return best.get((len(ours), len(theirs)), (0.0, None))[1]


def _paired(source: str, target: str, options: TrainOptions) -> list[tuple[str, str]]:
    ours = split_sentences(source.strip(), options.source_lang)
    theirs = split_sentences(target.strip(), options.target_lang) if len(ours) > 1 else []
    is_splittable = len(theirs) > 1 and max(len(ours), len(theirs)) <= _MOST_SENTENCES
    return (is_splittable and _groups(ours, theirs)) or [(source, target)]


def sentence_pairs(text: ParallelText | None, options: TrainOptions) -> ParallelText | None:
    """Return a memory with its units split wherever their sentences pair. Other text stays."""
    if text is None or not text.is_from_memories or options.tokenize != "auto":
        return text
    units = enumerate(zip(text.sources, text.targets, strict=True))
    rows = [(row, *pair) for row, unit in units for pair in _paired(*unit, options)]
    origins = [row for row, _, _ in rows]
    files = [text.places.files[row] for row in origins]
    lines = [text.places.lines[row] for row in origins]
    return replace(
        text.select(origins),
        sources=[source for _, source, _ in rows],
        references=[[target] for _, _, target in rows],
        places=Places(files, lines),
        skipped=text.skipped,
    )
