"""Muon (Jordan et al. 2024) for a network's inner matrices, and AdamW for the rest.

Muon makes each update nearly orthogonal, and so learns in fewer steps than Adam. PyTorch's own does
that in bfloat16, which most processors are slow at.
"""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from chiasm.kernels.arrays import Array

_MUON_RATE, _MUON_DECAY, _MOMENTUM = 0.01, 0.05, 0.9
_ADAM_RATE, _ADAM_DECAY, _SQUARE_MOMENTUM = 0.006, 0.05, 0.98
_NEWTON_SCHULZ_STEPS = 3


def _orthogonal(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T * (matrix.shape[0] / matrix.shape[1]) ** 0.5
    matrix = matrix / (matrix.norm() + 1e-9)
    for _ in range(_NEWTON_SCHULZ_STEPS):
        gram = matrix @ matrix.T
        polynomial = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrix = torch.addmm(matrix, polynomial, matrix, beta=3.4445)
    return matrix


class Optimiser:
    def __init__(self, network: nn.Module) -> None:
        named = dict(network.named_parameters())
        self._matrices = {n: p for n, p in named.items() if p.ndim == 2 and "embeddings" not in n}
        self._others = {name: own for name, own in named.items() if name not in self._matrices}
        self._state = {name: torch.zeros_like(own) for name, own in named.items()}
        self._state |= {f"{name}²": torch.zeros_like(own) for name, own in self._others.items()}

    def arrays(self) -> dict[str, Array]:
        return {name: own.cpu().numpy().flatten() for name, own in self._state.items()}

    def load(self, arrays: Mapping[str, Array]) -> None:
        for name, own in self._state.items():
            own.copy_(torch.tensor(arrays[name]).view_as(own))

    @torch.no_grad()
    def step(self, number: int, pace: float) -> None:
        """Take step `number`, counted from 1, at this share of the full rates."""
        for name, matrix in self._matrices.items():
            assert matrix.grad is not None
            momentum = self._state[name].lerp_(matrix.grad, 1 - _MOMENTUM)
            update = _orthogonal(matrix.grad.lerp(momentum, _MOMENTUM))
            matrix.mul_(1 - pace * _MUON_RATE * _MUON_DECAY).sub_(update, alpha=pace * _MUON_RATE)
        rate = pace * _ADAM_RATE * (1 - _SQUARE_MOMENTUM**number) ** 0.5 / (1 - _MOMENTUM**number)
        for name, own in self._others.items():
            assert own.grad is not None
            momentum = self._state[name].lerp_(own.grad, 1 - _MOMENTUM)
            square = self._state[f"{name}²"].mul_(_SQUARE_MOMENTUM)
            square.addcmul_(own.grad, own.grad, value=1 - _SQUARE_MOMENTUM)
            own.mul_(1 - pace * _ADAM_RATE * _ADAM_DECAY)
            own.addcdiv_(momentum, square.sqrt().add_(1e-8), value=-rate)
