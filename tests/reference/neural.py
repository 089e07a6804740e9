"""A neural joint model straight from its definition, in double precision."""

import numpy as np

from chiasm.search.source_context.contexts import HISTORY, SLOTS, WINDOW, Reader
from chiasm.search.source_context.network import Network
from chiasm.text.corpus import SENTENCE_END, SENTENCE_START, UNKNOWN_WORD


def events(reader, source, target, links):
    def id_at(ids, words, position):
        if not 0 <= position < len(words):
            return ids[SENTENCE_START if position < 0 else SENTENCE_END]
        return ids[words[position] if words[position] < len(ids) else UNKNOWN_WORD]

    def affiliation(position):
        if not 0 <= position < len(target):
            return -1 if position < 0 else len(source)
        for later in range(position, len(target)):
            if linked := [i for i, j in links if j == later]:
                return sum(linked) // len(linked)
        return len(source) - 1

    step = -1 if reader.backward else 1
    for position in (*range(len(target)), -1 if reader.backward else len(target)):
        middle = affiliation(position)
        history = [
            id_at(reader.target_ids, target, position - step * k) for k in range(1, HISTORY + 1)
        ]
        window = [id_at(reader.source_ids, source, middle + k - WINDOW // 2) for k in range(WINDOW)]
        yield history + window, id_at(reader.target_ids, target, position)


def distribution(network, context):
    """Over all target ids."""
    units, classes = len(network.biases), network.classes
    weights = network.weights.astype(float).reshape(-1, units)
    embeddings = network.embeddings.reshape(-1, len(weights) // len(context))
    hidden = np.maximum(embeddings[context].ravel() @ weights + network.biases, 0)
    odds = np.exp(network.outputs.reshape(-1, units) @ hidden + network.output_biases)
    of_class, of_word = np.split(odds, [classes.max() + 1])
    return (of_class / of_class.sum())[classes] * of_word / np.bincount(classes, of_word)[classes]


def log_prob(network, source, target, links):
    return sum(
        np.log(distribution(network, context)[word]) - network.usual_log_prob
        for context, word in events(network.reader, source, target, links)
    )


def random_network(seed, backward, source_words, target_words):
    """A network of the kind that models of formats 1 and 2 may have."""
    rng, size, units = np.random.default_rng(seed), 4, 8

    def floats(count):
        return rng.normal(0, 0.5, count).astype(np.float32)

    starts = np.array([0, 4, target_words], np.int32)
    ids = np.arange(target_words + source_words, dtype=np.int32)
    return Network(
        reader=Reader(
            backward=backward, target_ids=ids[:target_words], source_ids=ids[target_words:]
        ),
        embeddings=floats(len(ids) * size),
        weights=floats(SLOTS * size * units),
        biases=floats(units),
        outputs=floats((2 + target_words) * units),
        output_biases=floats(2 + target_words),
        classes=np.repeat(np.arange(2, dtype=np.int32), np.diff(starts)),
        class_starts=starts,
        usual_log_prob=-3.0,
    )
