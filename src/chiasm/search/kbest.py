"""Lazy k-best derivations with distinct strings (Huang and Chiang 2005, algorithm 3).

Derivation `n` is the best of node `n`, and is written when it is first needed. A node's derivations
form a list, best first, through `next`, which grows only when asked. Its candidates wait in a skew
heap. A candidate whose words the node has produced before is passed over, but its successors are
not. Words are compared by a 64-bit polynomial hash, which composes without spelling the string out.
"""

from typing import Annotated

import numpy as np

from chiasm.kernels.arrays import Array, Int32s, Record, record
from chiasm.kernels.hashing import KeyTable, add_key, clear_keys, mix
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.search.batch import Batch, target_side
from chiasm.search.features import Scorer
from chiasm.search.forest import NONE, SearchForest

#: As `next`: nobody has asked yet. `NONE` there means that the node has no more derivations.
_UNASKED = -2
_HASH_BASE = 0x5851F42D4C957F2D

DERIVATION = record(
    score=np.float64,
    hash=np.int64,
    power=np.int64,  # the base of the hash, to the number of words
    edge=np.int32,
    first=np.int32,  # the derivations of the edge's tails
    second=np.int32,
    next=np.int32,
    left=np.int32,  # children in the heap
    right=np.int32,
)
_PROGRESS = record(
    last=np.int32,  # the end of the node's list; `_UNASKED` until its best is written
    popped=np.int32,  # a derivation whose successors are not yet candidates
    heap=np.int32,
    started=np.bool_,
)


class KBest(Struct):
    derivations: Annotated[Array, DERIVATION]
    size: int = 0
    progress: Annotated[Array, _PROGRESS]  # per node
    stack: Int32s  # nodes that owe a derivation
    seen: KeyTable  # hashes of (node, words)

    @classmethod
    def create(cls, nodes: int, capacity: int) -> "KBest":
        return cls(
            derivations=np.empty(nodes + capacity, DERIVATION),
            progress=np.empty(nodes, _PROGRESS),
            stack=np.empty(nodes, np.int32),
            seen=KeyTable.with_capacity(capacity // 4),
        )


@kernel(inline=True)
def tails_come_first(target: Int32s) -> bool:
    gaps = 0
    for position in range(len(target)):
        gaps += target[position] < 0
    return gaps == 0


@kernel(inline=True)
def _append(derivation: Record, hashed: int, power: int) -> None:
    shifted = np.uint64(derivation.hash) * np.uint64(power)
    derivation.hash = np.int64(shifted + np.uint64(hashed))
    derivation.power = np.int64(np.uint64(derivation.power) * np.uint64(power))


@kernel(inline=True)
def _append_tail(kbest: KBest, derivation: Record, tail: int) -> None:
    if tail != NONE:
        _append(derivation, kbest.derivations[tail].hash, kbest.derivations[tail].power)


@kernel
def _hash_words(
    kbest: KBest, forest: SearchForest, scorer: Scorer, batch: Batch, index: int
) -> None:
    derivation = kbest.derivations[index]
    edge = forest.edges[derivation.edge]
    target = target_side(scorer, batch, edge.grammar, edge.rule)
    derivation.hash, derivation.power = 0, 1
    if tails_come_first(target):
        _append_tail(kbest, derivation, derivation.first)
        _append_tail(kbest, derivation, derivation.second)
    for position in range(len(target)):
        symbol = target[position]
        if symbol >= 0:
            _append(derivation, mix(symbol + 1), _HASH_BASE)
        else:
            _append_tail(kbest, derivation, derivation.first if symbol == -1 else derivation.second)


@kernel(inline=True)
def _write_best_of_edge(kbest: KBest, forest: SearchForest, index: int, edge: int) -> None:
    derivation = kbest.derivations[index]
    derivation.score, derivation.edge, derivation.next = forest.edges[edge].score, edge, _UNASKED
    derivation.first = forest.edges[edge].first_tail
    derivation.second = forest.edges[edge].second_tail


@kernel(inline=True)
def _is_unwritten(kbest: KBest, node: int) -> bool:
    return node != NONE and kbest.progress[node].last == _UNASKED


@kernel
def _write_best_of_node(
    kbest: KBest, forest: SearchForest, scorer: Scorer, batch: Batch, node: int
) -> None:
    """Write its tails' first. Until a node's turn, `popped` is the node that waits for it."""
    kbest.progress[node].popped = NONE
    while node != NONE:
        progress, edge = kbest.progress[node], forest.edges[forest.nodes[node].edge]
        tail = edge.first_tail if _is_unwritten(kbest, edge.first_tail) else edge.second_tail
        if _is_unwritten(kbest, tail):
            kbest.progress[tail].popped, node = node, tail
            continue
        waiting = progress.popped
        progress.last, progress.popped, progress.heap, progress.started = node, node, NONE, False
        _write_best_of_edge(kbest, forest, node, forest.nodes[node].edge)
        if forest.keep_losers:
            _hash_words(kbest, forest, scorer, batch, node)
        node = waiting


@kernel
def best_derivation(kbest: KBest, forest: SearchForest, scorer: Scorer, batch: Batch) -> int:
    """Start on a new forest, whose last node is the goal."""
    clear_keys(kbest.seen)
    kbest.size = forest.node_count
    for node in range(forest.node_count):
        kbest.progress[node].last = _UNASKED
    _write_best_of_node(kbest, forest, scorer, batch, forest.node_count - 1)
    return forest.node_count - 1


@kernel
def _merge(kbest: KBest, first: int, second: int) -> int:
    """Merge two skew heaps, and return the root."""
    derivations, root, parent = kbest.derivations, NONE, NONE
    while first != NONE or second != NONE:
        if first == NONE or (
            second != NONE and derivations[second].score > derivations[first].score
        ):
            first, second = second, first
        if parent == NONE:
            root = first
        else:
            derivations[parent].left = first
        if second == NONE:
            break
        parent, first = first, derivations[first].right
        derivations[parent].right = derivations[parent].left
    return root


@kernel(inline=True)
def _push_last(kbest: KBest, progress: Record) -> None:
    """Make a candidate of the derivation written just past the last one."""
    kbest.derivations[kbest.size].left = kbest.derivations[kbest.size].right = NONE
    progress.heap = _merge(kbest, progress.heap, kbest.size)
    kbest.size += 1


@kernel(inline=True)
def _is_new(kbest: KBest, node: int, index: int) -> bool:
    known = kbest.seen.size
    return add_key(kbest.seen, mix(kbest.derivations[index].hash) ^ node) == known


@kernel
def _start(kbest: KBest, forest: SearchForest, node: int) -> None:
    kbest.progress[node].started = True
    _is_new(kbest, node, node)
    edge = forest.edges[forest.nodes[node].edge].next
    while edge != NONE and kbest.size < len(kbest.derivations):
        _write_best_of_edge(kbest, forest, kbest.size, edge)
        _push_last(kbest, kbest.progress[node])
        edge = forest.edges[edge].next


@kernel(inline=True)
def _next_of(kbest: KBest, tail: int) -> int:
    return NONE if tail == NONE else kbest.derivations[tail].next


@kernel(inline=True)
def _successor_tails(kbest: KBest, edge: Record, popped: Record) -> tuple[int, int]:
    """The first tail advances only while the second is at its best, so no pair comes up twice."""
    first = _next_of(kbest, popped.first) if popped.second == edge.second_tail else NONE
    return first, _next_of(kbest, popped.second)


@kernel
def _push_successor(kbest: KBest, progress: Record, first: int, second: int) -> None:
    derivations = kbest.derivations
    popped, successor = derivations[progress.popped], derivations[kbest.size]
    old, new = (popped.first, first) if first != popped.first else (popped.second, second)
    successor.score = popped.score + (derivations[new].score - derivations[old].score)
    successor.edge, successor.next = popped.edge, _UNASKED
    successor.first, successor.second = first, second
    _push_last(kbest, progress)


@kernel
def _push_successors(kbest: KBest, forest: SearchForest, progress: Record) -> int:
    """Returns `NONE`, or else a tail that must first find its next derivation."""
    popped = kbest.derivations[progress.popped]
    edge = forest.edges[popped.edge]
    first, second = _successor_tails(kbest, edge, popped)
    if first == _UNASKED or second == _UNASKED:
        return edge.first_tail if first == _UNASKED else edge.second_tail
    if first != NONE:
        _push_successor(kbest, progress, first, popped.second)
    if second != NONE:
        _push_successor(kbest, progress, popped.first, second)
    progress.popped = NONE
    return NONE


@kernel
def _pop(kbest: KBest, forest: SearchForest, scorer: Scorer, batch: Batch, node: int) -> bool:
    """Take the node's best candidate. Returns whether that settles what follows its last."""
    progress = kbest.progress[node]
    best = progress.heap
    if best != NONE:
        progress.heap = _merge(kbest, kbest.derivations[best].left, kbest.derivations[best].right)
        progress.popped = best
        edge = forest.edges[kbest.derivations[best].edge]
        for tail in (edge.first_tail, edge.second_tail):
            if _is_unwritten(kbest, tail):
                _write_best_of_node(kbest, forest, scorer, batch, tail)
        _hash_words(kbest, forest, scorer, batch, best)
        if not _is_new(kbest, node, best):
            return False
    kbest.derivations[progress.last].next = best
    progress.last = best
    return True


@kernel(inline=True)
def is_full(kbest: KBest) -> bool:
    return kbest.size + 2 > len(kbest.derivations) or kbest.seen.size == len(kbest.seen.keys)


@kernel
def next_derivation(kbest: KBest, forest: SearchForest, scorer: Scorer, batch: Batch) -> int:
    """The goal's next derivation, or `NONE` if it has no more or `is_full`."""
    goal = forest.node_count - 1
    kbest.stack[0], depth = goal, 1
    while depth > 0:
        node = kbest.stack[depth - 1]
        if not kbest.progress[node].started:
            _start(kbest, forest, node)
        if is_full(kbest):
            return NONE
        owing = _push_successors(kbest, forest, kbest.progress[node])
        if owing != NONE:
            kbest.stack[depth] = owing
            depth += 1
        elif _pop(kbest, forest, scorer, batch, node):
            depth -= 1
    return kbest.progress[goal].last
