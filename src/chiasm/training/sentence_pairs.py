"""Splitting the units of a memory into sentences, since files are translated by the sentence."""

from dataclasses import replace

from chiasm.text.sentences import split_sentences
from chiasm.training.options import TrainOptions
from chiasm.training.parallel_text import ParallelText, Places

#: Two sentences are a pair if their lengths' ratio is within this factor of their unit's.
_GREATEST_DISPROPORTION = 1.8
_SLACK = 15  # characters, added to each length


def _paired(source: str, target: str, options: TrainOptions) -> list[tuple[str, str]]:
    ours = split_sentences(source.strip(), options.source_lang)
    theirs = split_sentences(target.strip(), options.target_lang) if len(ours) > 1 else []
    if len(ours) != len(theirs):
        return [(source, target)]
    pairs = [(one.strip(), other.strip()) for one, other in zip(ours, theirs, strict=True)]
    usual = len(target) / len(source)
    ratios = [(len(other) / usual + _SLACK) / (len(one) + _SLACK) for one, other in pairs]
    is_even = max(max(ratios), 1 / min(ratios)) <= _GREATEST_DISPROPORTION
    return pairs if is_even else [(source, target)]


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
