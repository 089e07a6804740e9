"""The log-probabilities of k-best lists, with each distinct prefix worked out once.

The lists form a trie for each sentence. A *node* is a prefix, and nodes are numbered by length.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, cast

import numpy as np
import torch
from torch import Tensor

from chiasm.kernels.arrays import Array, Float64s, Int64s
from chiasm.neural.network import (
    HEADS,
    PADDING,
    WIDTH,
    EncoderDecoder,
    Layer,
    padded,
    torch_threads,
)
from chiasm.neural.products import Product, has_fast_bytes, in_bytes, in_floats, quick_normal
from chiasm.text.corpus import SENTENCE_START, Sentences

#: Sentences. All are padded to the longest, and attention takes the square of that.
_ENCODED_AT_ONCE = 20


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


class _DecoderLayer:
    """A `Layer` for many states that all attend to one sentence."""

    def __init__(self, layer: Layer, product_by: Callable[[Tensor], Product]) -> None:
        size, self._layer = WIDTH // HEADS, layer
        self._queries = layer.query.weight.detach().view(HEADS, size, WIDTH) * size**-0.5
        self._outputs = layer.output.weight.detach().T.reshape(HEADS, size, WIDTH).contiguous()
        self._wider, self._narrower = map(product_by, (layer.wider.weight, layer.narrower.weight))

    def keys_and_values(self, source: Tensor) -> tuple[Tensor, Tensor]:
        """The query and output matrices go into them, since they are far fewer than the states."""
        both = self._layer.key_and_value(source).view(len(source), 2, HEADS, -1)
        keys, values = both.permute(1, 2, 0, 3)
        return keys @ self._queries, values @ self._outputs

    def __call__(self, states: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        keys, values = keys.flatten(0, 1), values.flatten(0, 1)
        # The states go last, since a softmax along a short last axis is not vectorised.
        shares = (keys @ quick_normal(states).T).view(HEADS, -1, len(states)).softmax(1)
        states.addmm_(shares.flatten(0, 1).T, values)
        return self._narrower(
            self._wider(quick_normal(states), self._layer.wider.bias).relu_(), states
        )


class ListScorer:
    """Gives what a network's `forward` does, but for rounding. Threads may share it."""

    def __init__(self, network: EncoderDecoder, backward: bool) -> None:
        self._network, self._backward = network.requires_grad_(False), backward
        self._tensor = partial(torch.as_tensor, device=network.biases.device)
        product_by = in_bytes if has_fast_bytes(network.biases.device) else in_floats
        inputs, recurrent, *biases = network.target_lstm.parameters()
        self._input_gates, self._recurrent_gates = product_by(inputs), product_by(recurrent)
        self._gate_biases = torch.add(*biases)
        self._layers = [_DecoderLayer(cast(Layer, own), product_by) for own in network.decoder]
        self._logits = [
            partial(product_by(weights), addends=own) for weights, own in network.output_layers()
        ]

    def __call__(self, sources: Sentences, targets: Sentences, owners: Int64s) -> Float64s:
        """Return ln P(target | source) for each target. `owners` has the row of its source."""
        rows = padded(targets, self._backward)
        levels, nodes = _trie(rows, owners, len(sources))
        sentences, scores = np.concatenate([own.sentences for own in levels]), np.zeros(len(rows))
        with torch.inference_mode(), torch_threads(1):
            first_states, encoded = self._first_states(levels), self._encoded(sources)
            attended = [layer.keys_and_values(encoded) for layer in self._layers]
            starts = sources.starts + np.arange(len(sources) + 1)  # with the end markers
            for sentence in np.unique(owners).tolist():
                own, members = np.flatnonzero(sentences == sentence), owners == sentence
                states = first_states.index_select(0, self._tensor(own))
                source = slice(starts[sentence], starts[sentence + 1])
                for layer, (keys, values) in zip(self._layers, attended, strict=True):
                    states = layer(states, keys[:, source], values[:, source])
                places = np.searchsorted(own, nodes[members])
                scores[members] = self._totals(states, places, rows[members])
        return scores

    def _encoded(self, sources: Sentences) -> Tensor:
        """Return the states of all pieces and end markers, end to end."""
        states = []
        for first in range(0, len(sources), _ENCODED_AT_ONCE):
            rows = self._tensor(padded(sources.between(first, first + _ENCODED_AT_ONCE)))
            states.append(self._network.encode(rows, skips_padding=True)[0][rows != PADDING])
        return torch.cat(states)

    def _first_states(self, levels: list[_Level]) -> Tensor:
        """Run the LSTM, and return what each node gives to the attention layers."""
        distinct = np.unique(np.concatenate([level.pieces for level in levels]))
        embeddings = self._network.embed(self._tensor(distinct))
        piece_gates = self._input_gates(embeddings, self._gate_biases)
        output = cell = embeddings.new_zeros(len(levels[0].parents), WIDTH)
        sizes = [len(level.parents) for level in levels]
        states, embeddings = embeddings.new_empty(sum(sizes), WIDTH), 0.5 * embeddings
        for level, own in zip(levels, torch.split(states, sizes), strict=True):
            parents, pieces = map(
                self._tensor, (level.parents, distinct.searchsorted(level.pieces))
            )
            gates = self._recurrent_gates(
                output.index_select(0, parents), piece_gates.index_select(0, pieces)
            )
            output, cell = _lstm_step(gates, cell.index_select(0, parents))
            torch.add(embeddings.index_select(0, pieces), output, alpha=2, out=own)
        return states

    def _totals(self, states: Tensor, nodes: Array, rows: Array) -> Float64s:
        """`nodes` has, for each place of the padded targets, the row of `states` before it."""
        is_piece = rows != PADDING
        asked = self._tensor(nodes[is_piece]), self._tensor(rows[is_piece])
        found = self._network.log_probs(quick_normal(states), *asked, self._logits)
        return np.bincount(np.nonzero(is_piece)[0], found.cpu().numpy())


def _lstm_step(gates: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
    """Return the output and the new cell. Both arguments are overwritten."""
    entering, kept, new, shown = gates.chunk(4, 1)
    new = new.clone().tanh_()
    gates.sigmoid_()
    cell.mul_(kept).addcmul_(entering, new)
    return cell.tanh().mul_(shown), cell
