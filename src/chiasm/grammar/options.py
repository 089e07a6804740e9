"""Which rules are extracted, how they are scored, and which of them are kept."""

import math
from dataclasses import dataclass

from chiasm.errors import ChiasmError

#: Every extracted rule is ranked by these. All are natural logarithms.
PROBABILITIES = (
    "p_source_given_target",
    "lex_source_given_target",
    "p_target_given_source",
    "lex_target_given_source",
)

#: A rule's *support* is the number of sentence pairs that it was extracted from.
EXTRA_FEATURES = (
    "log_support",
    "seen_once",  # 1 if the support is 1
    "gaps",  # how many
    "swaps_gaps",  # 1 if the second gap comes first on the target side
    "unaligned_source_words",  # how many, by the rule's links
    "unaligned_target_words",
)


DICTIONARY_FEATURE = "in_dictionary"


def corpus_feature(number: int) -> str:
    return f"in_corpus_{number}"


@dataclass(frozen=True)
class GrammarSize:
    """How many of its most useful rules a grammar keeps. See `pruning.py`."""

    least: int
    per_word: float  # of the corpus's source side, if that is more
    #: At most this many times the square root of the words: in a large corpus, most rules recur.
    per_root: float = math.inf

    def rules(self, words: int) -> float:
        return max(self.least, min(self.per_word * words, self.per_root * math.sqrt(words)))


COMPACT = GrammarSize(60_000, per_word=1.8, per_root=1200)
LARGE = GrammarSize(12_000_000, per_word=1.0)


@dataclass(frozen=True)
class GrammarOptions:
    """The settings of rule extraction. The defaults are those of Chiang (2005).

    A phrase pair's *slack* is the number of unaligned words at its four edges together.
    """

    max_span: int = 10  # source words of an initial phrase pair, at most 255
    max_gaps: int = 2
    min_gap_words: int = 2  # source words that a gap replaces
    max_phrase_words: int = 5  # source side of a rule without gaps
    max_source_symbols: int = 5  # source side of a rule with gaps
    max_target_symbols: int | None = None
    phrase_slack: int = 0  # of a rule without gaps; rules with gaps and their gaps have none
    fractional_counts: bool = True  # an initial pair's rules share a count of 1, or get 1 each
    kneser_ney: bool = False  # smooth the two rule probabilities
    lexical_weights: bool = True  # keep them as features
    extra_features: tuple[str, ...] = ()  # from `EXTRA_FEATURES`
    #: The last pairs are of further corpora: each one's feature, and its number of pairs.
    further_pairs: tuple[tuple[str, int], ...] = ()
    orientations: bool = False  # estimate lexicalised reordering
    # Pruning comes after scoring, and so changes no feature.
    min_support: tuple[int, int, int] = (1, 1, 1)  # of rules with no, one and two gaps
    max_rules_per_source: int | None = None  # the best, by the sum of `PROBABILITIES`
    size: GrammarSize | None = LARGE
    packed_from: int | None = 8_000_000  # rules; see `table.py`

    def __post_init__(self) -> None:
        if not 0 <= self.max_gaps <= 2:
            raise ChiasmError(f"max_gaps is {self.max_gaps}. Choose 0, 1 or 2.")
        for name in self.extra_features:
            if name not in EXTRA_FEATURES:
                known = ", ".join(EXTRA_FEATURES)
                raise ChiasmError(f"There is no rule feature {name!r}. Choose from {known}.")

    @property
    def feature_names(self) -> tuple[str, ...]:
        scores = PROBABILITIES if self.lexical_weights else PROBABILITIES[::2]
        return (*scores, *self.extra_features, *self.corpus_features)

    @property
    def corpus_features(self) -> tuple[str, ...]:
        """Name a feature for each corpus, of several: log(1 + the rule's occurrences in it).

        Beside a dictionary alone, the main text needs none: it would only repeat `log_support`.
        """
        further = tuple(name for name, _ in self.further_pairs)
        return (corpus_feature(1), *further) if set(further) - {DICTIONARY_FEATURE} else further
