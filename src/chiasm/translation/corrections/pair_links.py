"""Word links for one new pair, whose most useful words are those that the model has never seen.

The model's aligner is helped by hints from earlier corrections. A model without one has equal
spelling and its grammar to go by. What is left between linked neighbours is linked by position.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np

from chiasm.alignment.best.agreement import pair_posteriors
from chiasm.alignment.best.tables import AlignerTables
from chiasm.alignment.bitext import Bitext
from chiasm.alignment.options import MAX_LENGTH
from chiasm.grammar.build import iter_rules
from chiasm.kernels.arrays import Float64s
from chiasm.model.model import Model
from chiasm.model.parts.aligner import ALIGNER
from chiasm.text.vocabulary import encode

Link = tuple[int, int]
Tokens = Sequence[str]

#: In words, of a run that is linked by its position alone.
_LONGEST_RUN = 4
_LEAST_POSTERIOR = 0.25


def _same_spelling(model: Model, source: Tokens, target: Tokens) -> list[Link]:
    """Link the new words that are spelt alike. A known one may be a false friend."""
    sources, targets = Counter(source), Counter(target)
    return [
        (i, target.index(word))
        for i, word in enumerate(source)
        if sources[word] == targets[word] == 1 and word not in model.source.vocabulary
    ]


def _by_aligner(
    tables: AlignerTables, source: Tokens, target: Tokens, hints: Float64s
) -> list[Link]:
    (source_words, source_ids), (target_words, target_ids) = encode([source]), encode([target])
    words = source_words.words(), target_words.words()
    posteriors = pair_posteriors(Bitext.of(source_ids, target_ids), words, tables, hints)
    return [(i, j) for i, j in np.argwhere(posteriors >= _LEAST_POSTERIOR).tolist()]


def _by_grammar(model: Model, source: Tokens, target: Tokens) -> list[Link]:
    """Link by rules of one word a side: the commonest first, then those near the diagonal."""
    target_ids = model.target.vocabulary.ids(target).tolist()
    candidates = [
        (-rule.count, abs(i / len(source) - j / len(target)), i, j)
        for i, word in enumerate(model.source.vocabulary.ids(source).tolist())
        for grammar in model.components.grammars
        for rule in iter_rules(grammar.table, (word,))
        if len(rule.target) == 1
        for j, other in enumerate(target_ids)
        if other == rule.target[0]
    ]
    links = _same_spelling(model, source, target)
    for *_, i, j in sorted(candidates):
        links += _free([(i, j)], links)
    return links


def _free(candidates: Iterable[Link], taken: Sequence[Link]) -> list[Link]:
    sources, targets = {i for i, _ in taken}, {j for _, j in taken}
    return [(i, j) for i, j in candidates if i not in sources and j not in targets]


def _unlinked_runs(length: int, linked: set[int]) -> Iterator[range]:
    for is_linked, run in groupby(range(length), linked.__contains__):
        if not is_linked:
            places = list(run)
            yield range(places[0], places[-1] + 1)


def _side_by_side(source: range, target: range) -> list[Link]:
    size = max(len(source), len(target))
    return [(source[n * len(source) // size], target[n * len(target) // size]) for n in range(size)]


def _by_position(model: Model, source: Tokens, target: Tokens, links: Sequence[Link]) -> list[Link]:
    """Pair off the unlinked runs that hold a new word and stand next to linked neighbours."""
    anchors = {*links, (-1, -1), (len(source), len(target))}
    source_runs = list(_unlinked_runs(len(source), {i for i, _ in links}))
    target_runs = list(_unlinked_runs(len(target), {j for _, j in links}))
    candidates = []
    for ours in source_runs:
        for theirs in target_runs:
            edges = [
                (i, j) for i in (ours.start - 1, ours.stop) for j in (theirs.start - 1, theirs.stop)
            ]
            support = len(anchors.intersection(edges)) + 2 * (
                len(source_runs) == len(target_runs) == 1
            )
            is_new = any(source[i] not in model.source.vocabulary for i in ours) or any(
                target[j] not in model.target.vocabulary for j in theirs
            )
            if support + is_new >= 2 and max(len(ours), len(theirs)) <= _LONGEST_RUN:
                candidates.append(
                    (-support, abs(len(ours) - len(theirs)), _side_by_side(ours, theirs))
                )
    added: list[Link] = []
    for *_, run in sorted(candidates):
        if _free(run, added) == run:
            added += run
    return added


def _joined_to_neighbours(
    model: Model, source: Tokens, target: Tokens, links: Sequence[Link]
) -> list[Link]:
    """Give a new, unlinked word the link of a new word beside it: they are likely one term."""
    new_sources = {i for i, word in enumerate(source) if word not in model.source.vocabulary}
    new_targets = {j for j, word in enumerate(target) if word not in model.target.vocabulary}
    free_sources = new_sources - {i for i, _ in links}
    free_targets = new_targets - {j for _, j in links}
    sources = {i + step: j for i, j in links if i in new_sources for step in (-1, 1)}
    targets = {j + step: i for i, j in links if j in new_targets for step in (-1, 1)}
    return [
        *((i, j) for i, j in sources.items() if i in free_sources),
        *((i, j) for j, i in targets.items() if j in free_targets),
    ]


def link_pair(
    model: Model, source: Tokens, target: Tokens, hints: Callable[[], Float64s]
) -> tuple[Link, ...]:
    """Link a pair, unless it is too long. `hints` gives those of `pair_posteriors`."""
    if not source or not target or max(len(source), len(target)) > MAX_LENGTH:
        return ()
    aligner = ALIGNER.of(model)
    if aligner is None:
        links = _by_grammar(model, source, target)
    else:
        links = _by_aligner(aligner, source, target, hints())
    links += _by_position(model, source, target, links)
    return tuple(sorted(links + _joined_to_neighbours(model, source, target, links)))
