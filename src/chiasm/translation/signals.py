"""A feature that tells how good a draft is. Whatever has the feature declares it as a signal."""

from types import MappingProxyType
from typing import Literal, NamedTuple


class Signal(NamedTuple):
    """The numbers were fitted to the dev sets of seven memories."""

    typical: float
    weight: float  # in the confidence, until held-out text has calibrated it
    #: The feature is divided by the number of the draft's words, or of its source's letters.
    per: Literal["word", "letter"] = "word"


#: Of the features that the search has with no rule source.
SEARCH_SIGNALS = MappingProxyType(
    {
        "lm": Signal(-6.0, 0.1),
        "p_source_given_target": Signal(-0.44, 0.08),
        "lex_target_given_source": Signal(-0.38, 0.16),
        "log_support": Signal(0.79, 0.08),
    }
)
