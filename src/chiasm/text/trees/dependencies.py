"""The constituents of a dependency tree: each head's subtree, if it is contiguous."""

from collections import Counter
from collections.abc import Sequence

from chiasm.errors import ChiasmError
from chiasm.text.span import Span

NO_HEAD = -1


def subtree_spans(heads: Sequence[int], origin: str) -> frozenset[Span]:
    """Return the spans of the contiguous subtrees.

    `heads[i]` is the place of word i's head. There may be several roots.
    """
    places = range(len(heads))
    first, last, size = list(places), list(places), [1] * len(heads)
    unfinished_children = Counter(heads)
    finished = [word for word in places if not unfinished_children[word]]
    for word in finished:  # grows, from the leaves up
        head = heads[word]
        if head == NO_HEAD:
            continue
        first[head], last[head] = min(first[head], first[word]), max(last[head], last[word])
        size[head] += size[word]
        unfinished_children[head] -= 1
        if not unfinished_children[head]:
            finished.append(head)
    if len(finished) < len(heads):
        word = min(set(places) - set(finished))
        raise ChiasmError(
            f"{origin}: word {word + 1} of the sentence that starts here depends on itself. "
            "Correct the heads, so that each word leads to a root."
        )
    return frozenset(
        (i, j + 1) for i, j, n in zip(first, last, size, strict=True) if j + 1 - i == n
    )
