"""A language model from another toolkit's ARPA file."""

from pathlib import Path

import numpy as np

from chiasm.errors import ChiasmError
from chiasm.execution.progress import progress
from chiasm.lm.arpa import read_arpa
from chiasm.lm.automaton import Automaton, build_automaton
from chiasm.text.reading import iter_lines

_KENLM_BINARY = b"mmap lm "


def binary_fault(path: Path) -> str | None:
    """Say what to do about a file in KenLM's binary format. Any other is left to the reader."""
    try:
        with path.open("rb") as binary:
            start = binary.read(len(_KENLM_BINARY))
    except OSError:
        return None
    if start != _KENLM_BINARY:
        return None
    return (
        f"{path} is in KenLM's binary format, which is not supported. Name the ARPA file that it "
        "was built from."
    )


def read_automaton(path: Path) -> tuple[Automaton, list[str]]:
    """Return the model, and its words by id."""
    if path.is_file() and (fault := binary_fault(path)):
        raise ChiasmError(fault)
    with progress(f"Reading {path.name}", None):
        ngrams, words = read_arpa(iter_lines(path), str(path))
    with np.errstate(all="ignore"):  # absurd back-off weights spoil only the search's guesses
        return build_automaton(ngrams), words
