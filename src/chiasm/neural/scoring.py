"""The log-probabilities of k-best lists, with each distinct prefix worked out once.

The lists form a trie for each sentence. A *node* is a prefix, and nodes are numbered by length.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from chiasm.kernels.arrays import Array, Float64s, Int64s
from chiasm.neural.network import PADDING, WIDTH, EncoderDecoder, padded, torch_threads
from chiasm.text.corpus import SENTENCE_START, Sentences


class _Level(NamedTuple):
    """The nodes of one length."""

    parents: Array  # within the level before
    pieces: Array  # the last of each
    sentences: Array


def _trie(targets: Array, owners: Int64s, sentence_count: int) -> tuple[list[_Level], Array]:
    """Return the levels, and for each place of the padded targets the node that predicts it."""
    roots = np.arange(sentence_count)
    levels = [_Level(roots, np.full_like(roots, SENTENCE_START), roots)]
    nodes, current, first = np.zeros_like(targets), owners.copy(), 0
    nodes[:, 0] = owners
    for place in range(1, targets.shape[1]):
        rows = np.flatnonzero(targets[:, place] != PADDING)
        keys = current[rows] << 32 | targets[rows, place - 1]
        keys, current[rows] = np.unique(keys, return_inverse=True)
        first += len(levels[-1].parents)
        nodes[rows, place] = first + current[rows]
        levels.append(_Level(keys >> 32, keys & 0xFFFFFFFF, levels[-1].sentences[keys >> 32]))
    return levels, nodes


def _histories(network: EncoderDecoder, levels: list[_Level]) -> tuple[Tensor, Tensor]:
    """Return each node's last embedding, and the LSTM's output after it."""
    device, weights = network.biases.device, list(network.target_lstm.parameters())
    output = cell = torch.zeros(len(levels[0].parents), WIDTH, device=device)
    lasts, outputs = [], []
    for level in levels:
        parents = torch.as_tensor(level.parents, device=device)
        lasts.append(network.embed(torch.as_tensor(level.pieces, device=device)))
        output, cell = torch.lstm_cell(lasts[-1], [output[parents], cell[parents]], *weights)
        outputs.append(output)
    return torch.cat(lasts), torch.cat(outputs)


def score_lists(
    network: EncoderDecoder, sources: Sentences, targets: Sentences, owners: Int64s, backward: bool
) -> Float64s:
    """Return ln P(target | source) for each target. `owners` has the row of each one's source."""
    rows, device = padded(targets, backward), network.biases.device
    levels, nodes = _trie(rows, owners, len(sources))
    sentences, scores = np.concatenate([own.sentences for own in levels]), np.zeros(rows.shape)
    with torch.inference_mode(), torch_threads(1):
        lasts, histories = _histories(network, levels)
        for sentence in range(len(sources)):
            source = torch.as_tensor(padded(sources.between(sentence, sentence + 1)), device=device)
            own = np.flatnonzero(sentences == sentence)
            states = network.attend(lasts[own][None], histories[own][None], *network.encode(source))
            places = (owners == sentence)[:, None] & (rows != PADDING)
            asked = np.searchsorted(own, nodes[places]), rows[places]
            found = network.log_probs(
                states[0], *(torch.as_tensor(a, device=device) for a in asked)
            )
            scores[places] = found.cpu().numpy()
    return scores.sum(axis=1)
