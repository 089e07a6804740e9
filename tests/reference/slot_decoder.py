"""A toy translation task with planted weights, and its exact k-best decoder.

A sentence is a row of slots, each filled by one of a few phrases. Features add up over phrases.
Feature 0 counts words, and the others are correlated costs on very different scales. The reference
is the best translation under the planted weights, once `noise` is added to each phrase's score.
"""

import numpy as np

from chiasm.text.corpus import Sentences
from chiasm.tuning.pool import KBestLists

CHOICES = 6
LONGEST_PHRASE = 3


class SlotDecoder:
    def __init__(self, sentences=60, slots=6, features=6, k=30, noise=0.0, seed=0):
        random = np.random.default_rng(seed)
        shape = (sentences, slots, CHOICES)
        self.k = k
        self.lengths = random.integers(1, LONGEST_PHRASE + 1, shape)
        self.words = random.integers(-(2**31), 2**31, (*shape, LONGEST_PHRASE), np.int32)
        costs = random.normal(size=(*shape, features)) + random.normal(size=(*shape, 1))
        scales = np.geomspace(0.05, 20, features)
        self.features = (costs - self.lengths[..., None]) * scales
        self.features[..., 0] = self.lengths
        self.planted = random.uniform(-0.3, 1, features) / scales
        self.planted[0] = (self.planted * scales)[1:].sum()
        scores = self.features @ self.planted + noise * random.normal(size=shape)
        best = self.lists(scores.argmax(axis=2)[:, None, :])
        self.references = [[words.tolist()] for words in best.hypotheses]

    def __call__(self, weights):
        scores = self.features @ weights
        rows = np.arange(len(scores))[:, None]
        totals, paths = np.zeros((len(scores), 1)), np.zeros((len(scores), 1, 0), int)
        for slot in range(scores.shape[1]):
            totals = (totals[:, :, None] + scores[:, None, slot]).reshape(len(scores), -1)
            kept = np.argsort(-totals, axis=1, kind="stable")[:, : self.k]
            totals = totals[rows, kept]
            paths = np.dstack([paths[rows, kept // CHOICES], kept % CHOICES])
        return self.lists(paths)

    def lists(self, paths):
        sentences, k, slots = paths.shape
        chosen = np.arange(sentences)[:, None, None], np.arange(slots), paths
        lengths = self.lengths[chosen]
        words = self.words[chosen][np.arange(LONGEST_PHRASE) < lengths[..., None]]
        hypotheses = Sentences(words=words, starts=np.append(0, lengths.sum(axis=2).cumsum()))
        features = self.features[chosen].sum(axis=2).reshape(sentences * k, -1)
        return KBestLists(hypotheses, features, np.arange(sentences + 1) * k)
