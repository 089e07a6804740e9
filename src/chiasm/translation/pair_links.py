"""Word links for one new pair, whose most useful words are those that the model has never seen.

Four kinds of evidence are tried in turn: equal spelling, having been met together in earlier
corrections (competitive linking, Melamed 2000), the model's own aligner or else its grammar, and
last the position of what is left between linked neighbours.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from chiasm.alignment.aligner import align
from chiasm.alignment.options import MAX_LENGTH, AlignOptions
from chiasm.grammar.build import iter_rules
from chiasm.model.model import Model
from chiasm.runtime.progress import shown_by
from chiasm.text.vocabulary import encode

Link = tuple[int, int]
Tokens = Sequence[str]

#: In words, of a run that is linked by its position alone.
_LONGEST_RUN = 4


def _same_spelling(model: Model, source: Tokens, target: Tokens) -> list[Link]:
    """Only new words count: a known one may be a false friend."""
    sources, targets = Counter(source), Counter(target)
    return [
        (i, target.index(word))
        for i, word in enumerate(source)
        if sources[word] == targets[word] == 1 and word not in model.source.vocabulary
    ]


def _by_aligner(model: Model, source: Tokens, target: Tokens) -> list[Link]:
    (source_words, source_ids), (target_words, target_ids) = encode([source]), encode([target])
    words = source_words.words(), target_words.words()
    with shown_by(None):
        found = align(source_ids, target_ids, *words, AlignOptions(threads=1), model.aligner)
    return found.links[0]


def _by_grammar(model: Model, source: Tokens, target: Tokens) -> list[Link]:
    """By rules of one word a side: the most frequent first, and then those nearest the diagonal."""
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
    links: list[Link] = []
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


def link_pair(
    model: Model, source: Tokens, target: Tokens, associated: Iterable[Link] = ()
) -> tuple[Link, ...]:
    """`associated` are words that earlier corrections suggest to link, the likeliest first."""
    if not source or not target or max(len(source), len(target)) > MAX_LENGTH:
        return ()
    links = _same_spelling(model, source, target)
    for link in associated:
        links += _free([link], links)
    known = _by_grammar if model.aligner is None else _by_aligner
    links += _free(known(model, source, target), links)
    return tuple(sorted(links + _by_position(model, source, target, links)))
