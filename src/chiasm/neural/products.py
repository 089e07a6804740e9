"""Multiplying by a trained matrix: in 8 bits where that is fast, and otherwise in floats.

Each row of the weights and of the input is rounded on a scale of its own (Wu et al. 2016). The sums
are exact, so a row's result does not depend on the other rows.
"""

from collections.abc import Mapping
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from chiasm.kernels.arrays import Float32s, Int8s, Int32s
from chiasm.kernels.kernel import kernel
from chiasm.neural.network import normal

_LARGEST_BYTE = 127


class Product(Protocol):
    def __call__(self, inputs: Tensor, addends: Tensor) -> Tensor:
        """Return `inputs @ weights.T + addends`. Those are one row, or one for each input."""


def has_fast_bytes(device: torch.device) -> bool:
    """Say whether PyTorch has VNNI here. Without that, it is far slower at bytes than at floats."""
    # Older releases lack the function.
    capabilities: Mapping[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    return device.type == "cpu" and bool(capabilities.get("avx512_vnni"))


def in_floats(weights: Tensor) -> Product:
    columns = weights.detach().T.contiguous()
    return lambda inputs, addends: torch.addmm(addends, inputs, columns)


def in_bytes(weights: Tensor) -> Product:
    rows, column_scales = _rounded(weights.detach())
    columns = rows.T.contiguous()

    def product(inputs: Tensor, addends: Tensor) -> Tensor:
        rounded, row_scales = _rounded(inputs)
        sums = torch._int_mm(rounded, columns).numpy()
        results = np.empty(sums.shape, np.float32)
        _scale(sums.ravel(), row_scales, column_scales, addends.numpy().ravel(), results.ravel())
        return torch.from_numpy(results)

    return product


def quick_normal(states: Tensor) -> Tensor:
    """Return what `normal` does for a matrix, but sooner on a CPU."""
    if not states.is_cpu:
        return normal(states)
    results = np.empty(states.shape, np.float32)
    _normalise(states.numpy().ravel(), results.shape[1], results.ravel())
    return torch.from_numpy(results)


def _rounded(matrix: Tensor) -> tuple[Tensor, Float32s]:
    """Return a matrix in bytes, and what a unit stands for in each row."""
    values, rounded = matrix.numpy().ravel(), np.empty(matrix.shape, np.int8)
    scales = np.empty(len(rounded), np.float32)
    _round(values, values.view(np.int32), scales, scales.view(np.int32), rounded.ravel())
    return torch.from_numpy(rounded), scales


@kernel
def _round(
    values: Float32s, value_bits: Int32s, scales: Float32s, scale_bits: Int32s, rounded: Int8s
) -> None:
    """Magnitudes are compared by their bits, since only a maximum of integers is vectorised."""
    width = len(values) // len(scales)
    for row in range(len(scales)):
        first, largest = row * width, np.int32(0)
        for column in range(width):
            largest = max(largest, np.int32(value_bits[first + column] & 0x7FFFFFFF))
        scale_bits[row] = largest
        scales[row] = scales[row] / _LARGEST_BYTE + 1e-20  # a row may be all zeros
        factor = np.float32(1) / scales[row]
        for column in range(width):
            rounded[first + column] = np.int32(np.rint(values[first + column] * factor))


@kernel
def _scale(
    sums: Int32s, rows: Float32s, columns: Float32s, addends: Float32s, results: Float32s
) -> None:
    for row in range(len(rows)):
        first, scale = row * len(columns), rows[row]
        first_addend = first % len(addends)
        for column in range(len(columns)):
            value = np.float32(sums[first + column]) * scale * columns[column]
            results[first + column] = value + addends[first_addend + column]


@kernel(any_order=True)
def _normalise(values: Float32s, width: int, results: Float32s) -> None:
    for first in range(0, len(values), width):
        total, squares = np.float32(0), np.float32(0)
        for column in range(width):
            total += values[first + column]
            squares += values[first + column] * values[first + column]
        mean = np.float32(total / width)
        factor = np.float32(1 / np.sqrt(squares / width - mean * mean + 1e-5))
        for column in range(width):
            results[first + column] = (values[first + column] - mean) * factor
