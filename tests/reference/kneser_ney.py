"""Interpolated modified Kneser-Ney with dictionaries, one probability at a time."""

from collections import Counter

from chiasm.text.corpus import SENTENCE_END, SENTENCE_START


class KneserNey:
    def __init__(self, sentences, vocabulary_size, order, least_counts=None):
        self.vocabulary_size = vocabulary_size
        self.counts = counts = Counter()
        for sentence in sentences:
            padded = (SENTENCE_START, *sentence, SENTENCE_END)
            for n in range(1, order + 1):
                counts.update(padded[i : i + n] for i in range(len(padded) - n + 1))
        del counts[SENTENCE_START,]
        least_counts = least_counts or [0] * order
        self.pruned = {ngram for ngram in counts if counts[ngram] < least_counts[len(ngram) - 1]}
        left_words = Counter(ngram[1:] for ngram in counts)
        self.followers = {}
        having = Counter()
        for ngram, count in counts.items():
            is_plain = len(ngram) == order or ngram[0] == SENTENCE_START
            adjusted = count if is_plain else left_words[ngram]
            self.followers.setdefault(ngram[:-1], {})[ngram[-1]] = adjusted
            having[len(ngram), adjusted] += 1
        self.discounts = [discounts([having[n, k] for k in range(5)]) for n in range(1, order + 1)]

    def probability(self, history, word):
        shorter = self.probability(history[1:], word) if history else 1 / (self.vocabulary_size - 1)
        if history not in self.followers:
            return shorter
        followers, discount = self.followers[history], self.discounts[len(history)]
        own = {
            other: count - discount[min(count, 3)]
            for other, count in followers.items()
            if (*history, other) not in self.pruned
        }
        total = sum(followers.values())
        return (own.get(word, 0) + (total - sum(own.values())) * shorter) / total


def discounts(t):
    if t[1] and t[2] and t[3]:
        y = t[1] / (t[1] + 2 * t[2])
        found = [1 - 2 * y * t[2] / t[1], 2 - 3 * y * t[3] / t[2], 3 - 4 * y * t[4] / t[3]]
        if all(discount > 0 for discount in found):
            return [0, *found]
    return [0, 0.5, 1, 1.5]
