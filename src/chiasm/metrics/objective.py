"""What tuning needs of a metric."""

from typing import Protocol

from chiasm.kernels.arrays import Array, Float64s, Int32s, Int64s
from chiasm.text.corpus import Sentences

#: The row of every objective's statistics that has the hypothesis' length.
LENGTH = 0


class Objective(Protocol):
    """A metric with the references of some sentences.

    Its statistics add up over sentences, and lie along an array's first axis.
    """

    def __len__(self) -> int:
        """Return the number of sentences."""

    def statistics(self, hypotheses: Sentences, sentences: Int64s) -> Int32s:
        """Return a column for each hypothesis. `sentences` says what each translates."""

    def score(self, statistics: Array) -> float:
        """Return the score of one column, from 0 to 100. Tuning keeps the weights with the best."""

    def smoothed(self, statistics: Array) -> Float64s:
        """Return the score of each column, in a form that is above 0 if anything matches."""
