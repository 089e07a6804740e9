"""What a model was given and keeps nowhere else, so that `train --add` can give it again."""

import json
import zlib
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from chiasm.execution.steps import cheap
from chiasm.kernels.arrays import Bytes
from chiasm.model.parts.part import Part


@dataclass(frozen=True)
class Originals:
    """The texts are seldom read, and so they are `compressed`."""

    #: A list of source and target, for each pair that neither the memory nor the match index has.
    pairs: Bytes
    mono: Bytes  # a list of lines
    #: For each sentence of the development set, a list of its context, source and references.
    dev: Bytes
    had_links: bool


def compressed(rows: list[Any]) -> Bytes:
    text = json.dumps(rows, ensure_ascii=False, separators=(",", ":"))
    return np.frombuffer(zlib.compress(text.encode("utf-8", "surrogatepass"), 4), np.uint8)


def rows_of(data: Bytes) -> list[Any]:
    return json.loads(zlib.decompress(data.data))


#: No step reads it, so training adds it last, and a change in it redoes nothing.
ORIGINALS = Part(cheap("originals", lambda: None), asdict, lambda tree: Originals(**tree))
