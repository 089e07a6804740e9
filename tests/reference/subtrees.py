"""Contiguous subtrees, by following every word's heads to the root."""


def naive_subtree_spans(heads):
    def ancestors(word):
        return {word} | (ancestors(heads[word]) if heads[word] >= 0 else set())

    words = range(len(heads))
    subtrees = [[word for word in words if head in ancestors(word)] for head in words]
    return {(s[0], s[-1] + 1) for s in subtrees if s == list(range(s[0], s[-1] + 1))}
