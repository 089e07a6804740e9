"""All that a preset chooses, and `train --set` may change.

To add a setting, add a field to `Settings`, and give it a value in the presets that differ from its
default. A training step reads it as the input `settings.NAME`, and translation from
`model.settings`. `python tests/training/settings_tables.py` then renews `docs/settings.md`.

A default is that of Chiang (2005). It is also the value of a model from before the setting existed.
"""
# ruff: noqa: RUF009 (each of these calls returns a `field`)

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any, Literal, NamedTuple, get_args

from chiasm.alignment.options import MAX_LENGTH, AlignOptions, ModelName, Symmetrization
from chiasm.errors import ChiasmError
from chiasm.grammar.options import COMPACT, LARGE, GrammarOptions, GrammarSize
from chiasm.lm.ngrams import MAX_ORDER
from chiasm.model.setting_values import Kind, OneOf, Share, Switch, Value, Whole
from chiasm.search.beam import UNLIMITED, Beam
from chiasm.search.reordering import WINDOW
from chiasm.tuning.options import Method

MAX_POP_LIMIT = 100_000
NgramLimit = int | Literal["compact"] | None


class Situation(NamedTuple):
    """What decides whether a setting applies."""

    system: str
    tokenize: str
    has_links: bool  # which the user gave


class Condition(NamedTuple):
    holds: Callable[[Situation], bool]
    wording: str


_RAW_TEXT = Condition(
    lambda s: s.tokenize == "auto" and not s.has_links, "--tokenize auto, without --alignment"
)
_WORDS = Condition(lambda s: s.tokenize != "char", "words, and not --tokenize char")
_TOKENS = Condition(lambda s: s.tokenize == "none", "--tokenize none")
_OWN_LINKS = Condition(lambda s: not s.has_links, "training without --alignment")


@dataclass(frozen=True)
class Setting:
    topic: str
    kind: Kind
    meaning: str
    systems: tuple[str, ...] = ()  # if not all
    condition: Condition | None = None
    needs: tuple[str, ...] = ()  # settings, of which one must be on or above 0
    unless: str | None = None  # a setting that must be off

    def obstacle(self, situation: Situation) -> str | None:
        """Say what the setting needs and the situation lacks, if anything."""
        if self.systems and situation.system not in self.systems:
            return f"--system {' or '.join(self.systems)}, and not {situation.system}"
        if self.condition and not self.condition.holds(situation):
            return self.condition.wording
        return None


def _setting(topic: str, default: Value, kind: Kind, meaning: str, **when: Any) -> Any:
    return field(default=default, metadata={"setting": Setting(topic, kind, meaning, **when)})


_HIERO, _PHRASE, _BOTH = ("hiero",), ("phrase",), ("hiero", "phrase")
_corpus = partial(_setting, "Pairs and links")
_link = partial(_corpus, systems=(*_BOTH, "joint"), condition=_OWN_LINKS)
_rule = partial(_setting, "Rules", systems=_BOTH)
_gap = partial(_rule, systems=_HIERO, needs=("max_gaps",))
_feature = partial(_setting, "Rule features", systems=_BOTH)
_pruning = partial(_setting, "Pruning", systems=_BOTH)
_lm = partial(_setting, "Language models")
_search = partial(_setting, "Search and tuning", systems=_BOTH)
_unknown = partial(_setting, "Unknown words", systems=_BOTH, condition=_WORDS)
_raw = partial(_setting, "Raw text", systems=_BOTH, condition=_RAW_TEXT)

_SWITCH, _ORDER, _MANY = Switch(), Whole(1, MAX_ORDER), 1_000_000_000
#: Extraction takes time in a high power of this.
_PHRASE_WORDS = Whole(1, 40)
_SUPPORT, _COUNT = Whole(1, 1000), Whole(1, 100_000, ("none",))
_NGRAMS = Whole(1, _MANY, ("compact", "none"))


@dataclass(frozen=True)
class Settings:
    max_sentence_length: int = _corpus(
        100, Whole(1, MAX_LENGTH), "Tokens a side of a training pair; 300 with --tokenize char"
    )
    skip_copies: bool = _corpus(
        False,
        _SWITCH,
        "Skip lines of text files that are the same on both sides, unless most are",
        condition=_WORDS,
    )
    aligner: ModelName = _link(AlignOptions.model, OneOf(get_args(ModelName)), "The word aligner")
    symmetrize: Symmetrization = _link(
        AlignOptions.symmetrize, OneOf(get_args(Symmetrization)), "How its directions are joined"
    )

    #: None, in a phrase-based preset, stands for `max_phrase_words`. So it does for `max_span`.
    max_initial_words: int | None = _rule(
        10, _PHRASE_WORDS, "Source words of the phrase pair that a rule is cut from", systems=_HIERO
    )
    max_phrase_words: int = _rule(5, _PHRASE_WORDS, "Source words of a rule without gaps")
    max_source_symbols: int = _gap(5, Whole(2, 12), "Source words and gaps of a rule with gaps")
    max_target_symbols: int | None = _rule(
        None, Whole(1, 255, ("none",)), "Target words and gaps of a rule"
    )
    max_gaps: int = _rule(2, Whole(0, 2), "Gaps in a rule", systems=_HIERO)
    min_gap_words: int = _gap(2, _PHRASE_WORDS, "Source words that a gap is cut from")
    max_unaligned_edges: int = _rule(
        0, Whole(0, 40), "Unaligned words at the four edges of a rule without gaps"
    )

    fractional_counts: bool = _feature(
        True,
        _SWITCH,
        "The rules of a phrase pair share a count of 1, or else get 1 each",
        systems=_HIERO,
        needs=("max_gaps",),
    )
    smooth_rules: bool = _feature(False, _SWITCH, "Kneser-Ney, or else relative frequencies")
    lexical_weights: bool = _feature(True, _SWITCH, "The two lexical weights")
    count_features: bool = _feature(False, _SWITCH, "log_support and seen_once")
    gap_features: bool = _feature(
        False, _SWITCH, "gaps and swaps_gaps", systems=_HIERO, needs=("max_gaps",)
    )
    unaligned_features: bool = _feature(False, _SWITCH, "A rule's numbers of unaligned words")
    lexical_reordering: bool = _feature(False, _SWITCH, "The six orientations", systems=_PHRASE)
    source_context: bool = _feature(
        False, _SWITCH, "Word choice and order by the neighbouring words", systems=_HIERO
    )
    source_context_from: int = _feature(
        10_000,
        Whole(0, _MANY),
        "Source words that a corpus needs for it",
        systems=_HIERO,
        needs=("source_context",),
    )

    min_support: int = _pruning(1, _SUPPORT, "Training pairs that must have a rule without gaps")
    min_support_one_gap: int = _pruning(
        1, _SUPPORT, "The same, with one gap", systems=_HIERO, needs=("max_gaps",)
    )
    min_support_two_gaps: int = _pruning(
        1, _SUPPORT, "The same, with two gaps", systems=_HIERO, needs=("max_gaps",)
    )
    max_rules_per_source: int | None = _pruning(
        None, _COUNT, "Rules that are kept of a source side", systems=()
    )
    max_rules: int | Literal["compact", "large"] | None = _pruning(
        "large",
        Whole(1, _MANY, ("compact", "large", "none")),
        "About so many rules are kept, and each word's best",
    )
    pack_rules_from: int | None = _pruning(
        8_000_000, Whole(1, _MANY, ("none",)), "From so many rules, a feature takes one byte"
    )
    max_ngrams: NgramLimit = _pruning(
        "compact", _NGRAMS, "N-grams of words that are kept, and all unigrams", systems=()
    )
    max_class_ngrams: NgramLimit = _pruning(
        "compact", _NGRAMS, "The same, of classes and of endings", needs=("class_lm", "suffix_lm")
    )

    lm_order: int = _lm(3, _ORDER, "The order of the language model of words")
    class_lm: bool = _lm(False, _SWITCH, "A language model of word classes", systems=_BOTH)
    class_lm_order: int = _lm(MAX_ORDER, _ORDER, "Its order", systems=_BOTH, needs=("class_lm",))
    word_classes: int | Literal["auto"] = _lm(
        "auto",
        Whole(2, 1000, ("auto",)),
        "Classes of target words; auto is 120, or down to 30 for a small text",
        systems=_BOTH,
        needs=("class_lm", "source_context"),
    )
    suffix_lm: bool = _lm(
        False, _SWITCH, "A language model of word endings", systems=_BOTH, condition=_RAW_TEXT
    )
    suffix_lm_order: int = _lm(
        4, _ORDER, "Its order", systems=_BOTH, condition=_RAW_TEXT, needs=("suffix_lm",)
    )
    suffix_letters: int = _lm(
        2,
        Whole(1, 10),
        "Letters of an ending",
        systems=_BOTH,
        condition=_RAW_TEXT,
        needs=("suffix_lm",),
    )

    max_span: int | None = _search(
        10, Whole(1, 100), "Source words that a rule covers, with its gaps", systems=_HIERO
    )
    distortion_limit: int | None = _search(
        None, Whole(0, WINDOW), "The longest jump between phrases", systems=_PHRASE
    )
    pop_limit: int | None = _search(
        200,
        Whole(1, MAX_POP_LIMIT),
        "Candidates of a cell or stack. On raw text, hiero's best has 60",
    )
    rule_limit: int | None = _search(100, _COUNT, "Rules that are tried of a source side")
    x_cell_size: int | None = _search(40, _COUNT, "Items of an X cell", systems=_HIERO)
    s_cell_size: int | None = _search(15, _COUNT, "Items of an S cell", systems=_HIERO)
    stack_size: int | None = _search(None, _COUNT, "Hypotheses of a stack", systems=_PHRASE)
    guided_search: bool = _search(False, _SWITCH, "Prune by margins that widen with pop_limit")
    beam_threshold: float = _search(
        0.1, Share(), "Drop what has less than this share of the best", unless="guided_search"
    )
    tuning_method: Method = _search(
        "mert", OneOf(get_args(Method)), "Unless it is set, a memory is tuned for edits", systems=()
    )

    reread_unknown: bool = _unknown(False, _SWITCH, "Split or stem them into known words")
    drop_foreign: bool = _unknown(
        False,
        _SWITCH,
        "With --tokenize none, leave out those in a foreign script",
        condition=_TOKENS,
    )

    faithful_rules: bool = _raw(True, _SWITCH, "Drop rules that change numbers or paired marks")
    held_together: bool = _raw(True, _SWITCH, "Keep brackets, tags and measures in one piece")
    fuzzy_matches: bool = _raw(False, _SWITCH, "Rules from the closest training pairs")
    word_guesses: bool = _raw(False, _SWITCH, "Guesses at rare and unknown words")
    span_penalties: bool = _raw(False, _SWITCH, "long_spans and spans_of_clauses", systems=_HIERO)
    wording_reranker: bool = _raw(False, _SWITCH, "Rerank by agreement, letter by letter")
    coverage_reranker: bool = _raw(False, _SWITCH, "Rerank by what is left out or made up")
    letter_backoff: bool = _raw(
        False, _SWITCH, "Back off from words to their letters; best has it with --metric chrf"
    )

    @property
    def grammar(self) -> GrammarOptions:
        groups = [
            (self.count_features, ("log_support", "seen_once")),
            (self.gap_features and self.max_gaps > 0, ("gaps", "swaps_gaps")),
            (self.unaligned_features, ("unaligned_source_words", "unaligned_target_words")),
        ]
        size = self.max_rules
        return GrammarOptions(
            max_span=self.max_initial_words or self.max_phrase_words,
            max_gaps=self.max_gaps,
            min_gap_words=self.min_gap_words,
            max_phrase_words=self.max_phrase_words,
            max_source_symbols=self.max_source_symbols,
            max_target_symbols=self.max_target_symbols,
            phrase_slack=self.max_unaligned_edges,
            fractional_counts=self.fractional_counts,
            kneser_ney=self.smooth_rules,
            lexical_weights=self.lexical_weights,
            extra_features=tuple(name for is_on, names in groups if is_on for name in names),
            orientations=self.lexical_reordering,
            min_support=(self.min_support, self.min_support_one_gap, self.min_support_two_gaps),
            max_rules_per_source=self.max_rules_per_source,
            size=GrammarSize(size, 0) if isinstance(size, int) else _GRAMMAR_SIZES[size],
            packed_from=self.pack_rules_from,
        )

    @property
    def beam(self) -> Beam:
        return Beam(
            pop_limit=self.pop_limit or UNLIMITED,
            rule_limit=self.rule_limit or UNLIMITED,
            x_size=self.x_cell_size or UNLIMITED,
            s_size=self.s_cell_size or self.stack_size or UNLIMITED,
            threshold=self.beam_threshold,
            guided=self.guided_search,
        )


_GRAMMAR_SIZES = {"compact": COMPACT, "large": LARGE, None: None}
SETTINGS: dict[str, Setting] = {own.name: own.metadata["setting"] for own in fields(Settings)}


def _unknown_name(name: object) -> ChiasmError:
    from difflib import get_close_matches

    key = str(name).lower()
    close = get_close_matches(key, SETTINGS, 3, 0.75)
    close = close or [own for own in SETTINGS if len(key) > 2 and key in own][:5]
    close = close or get_close_matches(key, SETTINGS, 3)
    advice = f"Did you mean {' or '.join(close)}? " if close else ""
    return ChiasmError(
        f"There is no setting {name!r:.60}. {advice}`chiasm info MODEL --settings` lists them."
    )


def read_settings(given: Mapping[str, object]) -> dict[str, Any]:
    """Check a user's names and values, and return them typed, in the order of `Settings`."""
    values = {}
    for typed, value in given.items():
        if (name := str(typed).strip().replace("-", "_")) not in SETTINGS:
            raise _unknown_name(typed)
        try:
            values[name] = SETTINGS[name].kind.read(value)
        except ValueError:
            raise ChiasmError(
                f"The setting {name} cannot be {value!r:.60}. It takes {SETTINGS[name].kind}."
            ) from None
    return {name: values[name] for name in SETTINGS if name in values}


def check_applies(name: str, settings: Settings, situation: Situation) -> None:
    """Refuse a setting that would have no effect."""
    setting = SETTINGS[name]
    lacking = setting.obstacle(situation)
    needs = [own for own in setting.needs if not SETTINGS[own].obstacle(situation)]
    if not lacking and needs and not any(getattr(settings, own) for own in needs):
        states = ("on" if isinstance(SETTINGS[own].kind, Switch) else "above 0" for own in needs)
        lacking = " or ".join(map("{} to be {}".format, needs, states))
    if not lacking and setting.unless and getattr(settings, setting.unless):
        lacking = f"{setting.unless} to be off"
    if lacking:
        raise ChiasmError(f"The setting {name} does not apply here. It needs {lacking}.")
