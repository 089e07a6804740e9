"""An encoder-decoder that learns much from few passes over a small corpus.

Each side is an LSTM under attention layers (after Chen et al. 2018). The decoder's attention looks
only at the source, so all that a target prefix passes on is its LSTM state. Hypotheses that share a
prefix can therefore share all of its work.

The output layer is the target embeddings (Press and Wolf 2017), as an adaptive softmax (Grave et
al. 2017): a rare piece is predicted by its cluster, and then within it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import rnn

from chiasm.kernels.arrays import Array
from chiasm.text.corpus import SENTENCE_END, SENTENCE_START, Sentences

PADDING = -1
#: The constants of the network's shape are a part of the model format.
WIDTH, HEADS = 192, 4
_ENCODER_LAYERS, _DECODER_LAYERS = 1, 2
_CLUSTER_STARTS = (500, 1500, 3000)

Dropout = Callable[[Tensor], Tensor]
#: For each cluster, a function of the states.
Logits = Sequence[Callable[[Tensor], Tensor]]


def no_dropout(values: Tensor) -> Tensor:
    return values


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    """Have each operation use so many threads. chiasm's own threads share the cores out."""
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def padded(text: Sentences, backward: bool = False) -> Array:
    """Return a row for each sentence: its pieces, its end marker, and then `PADDING`."""
    lengths = text.lengths()[:, None]
    places = np.arange(lengths.max() + 1)
    rows = np.where(places == lengths, SENTENCE_END, PADDING)
    members = text.starts[:-1, None] + (lengths - 1 - places if backward else places)
    rows[places < lengths] = text.words[members[places < lengths]]
    return rows


def normal(values: Tensor) -> Tensor:
    return functional.layer_norm(values, (WIDTH,))


class Layer(nn.Module):
    """Attention and a feed-forward block, as in Vaswani et al. (2017)."""

    def __init__(self) -> None:
        super().__init__()
        self.query, self.output = (nn.Linear(WIDTH, WIDTH, bias=False) for _ in range(2))
        self.key_and_value = nn.Linear(WIDTH, 2 * WIDTH, bias=False)
        self.wider = nn.Linear(WIDTH, 2 * WIDTH)
        self.narrower = nn.Linear(2 * WIDTH, WIDTH, bias=False)
        nn.init.zeros_(self.narrower.weight)

    def forward(self, states: Tensor, source: Tensor, mask: Tensor, drop: Dropout) -> Tensor:
        size = WIDTH // HEADS
        queries = self.query(normal(states)).unflatten(2, (HEADS, size)).transpose(1, 2)
        both = self.key_and_value(source).unflatten(2, (2, HEADS, size))
        keys, values = both.permute(2, 0, 3, 1, 4)
        shares = torch.softmax(queries @ keys.transpose(2, 3) * size**-0.5 + mask, -1)
        states = states + drop(self.output((shares @ values).transpose(1, 2).flatten(2)))
        return states + drop(self.narrower(functional.relu(self.wider(normal(states)))))


class EncoderDecoder(nn.Module):
    def __init__(self, source_size: int, target_size: int) -> None:
        super().__init__()
        self.bounds = [0, *(start for start in _CLUSTER_STARTS if start < target_size), target_size]
        outputs, scale = target_size + len(self.bounds) - 2, 0.5 * WIDTH**-0.5
        self.source_embeddings = nn.Parameter(torch.randn(source_size, WIDTH) * scale)
        #: A row for each cluster but the first, and then for each piece.
        self.target_embeddings = nn.Parameter(torch.randn(outputs, WIDTH) * scale)
        self.biases = nn.Parameter(torch.zeros(outputs))
        self.source_lstm = nn.LSTM(WIDTH, WIDTH // 2, bidirectional=True, batch_first=True)
        self.target_lstm = nn.LSTM(WIDTH, WIDTH, batch_first=True)
        self.encoder = nn.ModuleList(Layer() for _ in range(_ENCODER_LAYERS))
        self.decoder = nn.ModuleList(Layer() for _ in range(_DECODER_LAYERS))

    def arrays(self) -> dict[str, Array]:
        return {name: own.cpu().numpy().flatten() for name, own in self.state_dict().items()}

    def load(self, arrays: Mapping[str, Array]) -> None:
        shapes = {name: own.shape for name, own in self.state_dict().items()}
        self.load_state_dict(
            {name: torch.tensor(arrays[name]).view(shapes[name]) for name in shapes}
        )

    def encode(
        self, source: Tensor, drop: Dropout = no_dropout, skips_padding: bool = False
    ) -> tuple[Tensor, Tensor]:
        """Return the states of padded sentences, and the mask that hides their padding.

        Training lets the LSTM read the padding, of which its batches have little.
        """
        is_piece = source != PADDING
        mask = torch.where(is_piece, 0.0, -1e9)[:, None, None]
        states = functional.embedding(source.clamp(0), self.source_embeddings)
        states = drop(states * (is_piece[..., None] * WIDTH**0.5))
        if skips_padding:
            packed = rnn.pack_padded_sequence(
                states, is_piece.sum(1).cpu(), batch_first=True, enforce_sorted=False
            )
            read = rnn.pad_packed_sequence(self.source_lstm(packed)[0], batch_first=True)[0]
        else:
            read = self.source_lstm(states)[0]
        states = states + 2 * drop(read)
        for layer in self.encoder:
            states = layer(states, normal(states), mask, drop)
        return normal(states), mask

    def embed(self, pieces: Tensor) -> Tensor:
        rows = pieces.clamp(0) + len(self.bounds) - 2
        return functional.embedding(rows, self.target_embeddings) * WIDTH**0.5

    def output_layers(self) -> list[tuple[Tensor, Tensor]]:
        """Return the weights and the biases of each cluster."""
        tails = len(self.bounds) - 2
        sizes = [stop - start + tails * (start == 0) for start, stop in pairwise(self.bounds)]
        weights, biases = (torch.split(own, sizes) for own in (self.target_embeddings, self.biases))
        return list(zip(weights, biases, strict=True))

    def log_probs(
        self, states: Tensor, rows: Tensor, pieces: Tensor, logits: Logits | None = None
    ) -> Tensor:
        """Return the natural log of the probability of each piece, after its row of `states`.

        `logits` stands in for the output layers.
        """
        tails = len(self.bounds) - 2
        logits = logits or [
            partial(functional.linear, weight=weights, bias=biases)
            for weights, biases in self.output_layers()
        ]
        clusters = torch.bucketize(pieces, pieces.new_tensor(self.bounds[1:]), right=True)
        head = functional.log_softmax(logits[0](states), 1)
        found = head[rows, torch.where(clusters == 0, pieces + tails, clusters - 1)]
        for cluster in range(1, 1 + tails):
            members = torch.nonzero(clusters == cluster)[:, 0]
            asked, places = torch.unique(rows[members], return_inverse=True)
            tail = functional.log_softmax(logits[cluster](states.index_select(0, asked)), 1)
            found = found.index_add(
                0, members, tail[places, pieces[members] - self.bounds[cluster]]
            )
        return found

    def forward(self, source: Tensor, target: Tensor, drop: Dropout = no_dropout) -> Tensor:
        """Return the log-probability of each target piece that is not padding."""
        last = drop(self.embed(functional.pad(target[:, :-1], (1, 0), value=SENTENCE_START)))
        history, (encoded, mask) = self.target_lstm(last)[0], self.encode(source, drop)
        states = 0.5 * last + 2 * drop(history)
        for layer in self.decoder:
            states = layer(states, encoded, mask, drop)
        states, is_piece = drop(normal(states)), target != PADDING
        pieces = target[is_piece]
        rows = torch.arange(len(pieces), device=pieces.device)
        return self.log_probs(states[is_piece], rows, pieces)
