"""A model of another toolkit, as it is put together in the decoder's one convention.

That convention has natural logarithms and the counts of `COUNT_FEATURES`: n target words, the
rules for X (copies included), and k - 1 joins between k top-level blocks. What another toolkit
counts beyond these is the same for every translation, and goes into the score's offset.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from chiasm.errors import ChiasmError
from chiasm.lm.automaton import Automaton
from chiasm.model.model import Escapes, Model, Side
from chiasm.search.beam import Beam
from chiasm.search.features import COUNT_FEATURES, Components, SearchGrammar, SearchLanguageModel
from chiasm.search.reordering import DISTORTION
from chiasm.text.corpus import FIRST_WORD
from chiasm.text.language import Language
from chiasm.toolkits.arpa_file import binary_fault, read_automaton
from chiasm.toolkits.config import Setting
from chiasm.toolkits.rule_reader import Notation, RuleError, RuleReader
from chiasm.toolkits.word_numbering import Spellings

_FEWEST_POPS, _FEWEST_GUIDED_POPS = 100, 200

#: Longer than any sentence.
ANY_SPAN = 10_000
#: The value of Moses' and Joshua's feature for a copied word.
COPY_PENALTY = -100.0


def _beam(pop_limit: int, rule_limit: int) -> Beam:
    """Guided margins narrow with the pop limit, and then lose what the original would find."""
    if pop_limit < _FEWEST_GUIDED_POPS:
        return Beam(pop_limit=max(pop_limit, _FEWEST_POPS), rule_limit=rule_limit)
    return Beam(pop_limit=pop_limit, rule_limit=rule_limit, guided=True)


@dataclass(frozen=True)
class GlueRules:
    """A toolkit's spelling of S → <s>, S → S X and S → S </s>."""

    start: str
    join: str
    end: str


class Conversion:
    """Language models come before grammars, so that the first one numbers the target words."""

    def __init__(self, config: Path, toolkit: str, glue: GlueRules | None = None) -> None:
        self._config, self._toolkit = config, toolkit
        self._source, self._target = Spellings(), Spellings()
        self._grammars: list[SearchGrammar] = []
        self._lms: dict[str, tuple[Automaton, list[int]]] = {}
        self._glue_rules: Sequence[str] = (glue.start, glue.join, glue.end) if glue else ()
        self._glue_scores: dict[str, float] = {}
        self.weights = dict.fromkeys(("words", "rules", "glue", "copied"), 0.0)
        self.offset = 0.0
        self._distortion_limit: int | None = None

    def make_phrase_based(self, distortion_limit: int) -> None:
        self._distortion_limit = distortion_limit
        del self.weights["glue"]
        self.weights[DISTORTION] = 0.0

    def add_language_model(self, file: Setting, weight: float, unknown_weight: float = 0.0) -> int:
        """Weights are per natural logarithm, and per unknown word. Returns the order."""
        if unknown_weight and self._lms:
            raise file.error(
                "only the first language model can count unknown words. List this one first, or "
                "set the weight of its unknown-word feature to 0."
            )
        path = file.file()
        if fault := binary_fault(path):
            raise file.error(fault)
        automaton, words = read_automaton(path)
        name = f"lm_{len(self._lms) + 1}" if self._lms else "lm"
        self._lms[name] = automaton, [self._target[w] for w in words[FIRST_WORD:]]
        self.weights[name] = weight
        if unknown_weight:
            self.weights["lm_unknown"] = unknown_weight
        return automaton.order

    def rule_reader(self, path: Path, notation: Notation) -> RuleReader:
        return RuleReader(path, self._source, self._target, notation)

    def add_grammar(self, rules: RuleReader, max_span: int, weight: Callable[[str], float]) -> None:
        if len(rules) == 0:
            return
        table, names = rules.table()
        taken = {*COUNT_FEATURES, *self._lms}
        ours = tuple(f"table:{name}" if name in taken else name for name in names)
        self.weights.update(zip(ours, map(weight, names), strict=True))
        self._grammars.append(SearchGrammar(table, ours, min(max_span, ANY_SPAN)))

    def add_phrases(self, rules: RuleReader, max_span: int, weights: Mapping[str, float]) -> None:
        """`weights` names the features. Any further columns are orientations."""
        if len(rules) == 0:
            return
        table, _ = rules.table()
        columns = np.split(table.features.reshape(len(rules), -1), [len(weights)], axis=1)
        table.features, orientations = (part.flatten() for part in columns)
        table.feature_count = len(weights)
        self.weights.update(weights)
        max_span = min(max_span, rules.longest_source())
        grammar = SearchGrammar(table, tuple(weights), max_span, orientations=orientations)
        self._grammars.append(grammar)

    def add_glue_rule(self, rule: str, score: float) -> None:
        if rule not in self._glue_rules or rule in self._glue_scores or not np.isfinite(score):
            raise RuleError(
                "syntax labels and non-standard glue are not supported. Besides rules for X, give "
                f"exactly these, with finite scores: {self._listed(self._glue_rules)}."
            )
        self._glue_scores[rule] = score

    def count_boundaries(self) -> None:
        """For toolkits whose glue spells out `<s>` and `</s>` as words, and joins k times."""
        if missing := [rule for rule in self._glue_rules if rule not in self._glue_scores]:
            raise ChiasmError(
                f"{self._config}: no grammar has the glue {self._listed(missing)}. "
                "Add the standard glue grammar."
            )
        self.weights["glue"] = self._glue_scores[self._glue_rules[1]]
        self.offset += sum(self._glue_scores.values()) + 2 * self.weights["words"]

    @staticmethod
    def _listed(rules: Sequence[str]) -> str:
        return ", ".join(f"`{rule}`" for rule in rules)

    def unused(self, weights: Mapping[str, float]) -> list[str]:
        """The names that no grammar has."""
        used = {n.removeprefix("table:") for g in self._grammars for n in g.feature_names}
        return [name for name in weights if name not in used]

    def model(
        self, pop_limit: int, rule_limit: int, copy_any_word: bool, escapes: Escapes
    ) -> Model:
        if not self._grammars:
            raise ChiasmError(f"{self._config}: no grammar has any rules. Name one that does.")
        components = Components(
            tuple(self._grammars),
            self._language_models(),
            copy_any_word=copy_any_word,
            distortion_limit=self._distortion_limit,
        )
        return Model(
            system="hiero" if self._distortion_limit is None else "phrase",
            source=Side(Language(None), self._source.vocabulary(escapes)),
            target=Side(Language(None), self._target.vocabulary(escapes)),
            components=components,
            weights=self.weights,
            beam=_beam(pop_limit, rule_limit),
            fixed_weights=("copied",),
            score_offset=self.offset,
            accepts_escapes=escapes,
            options={"tokenize": "none", "imported_from": f"{self._toolkit} ({self._config.name})"},
        )

    def _language_models(self) -> tuple[SearchLanguageModel, ...]:
        models = []
        for place, (name, (automaton, ids)) in enumerate(self._lms.items()):
            classes = np.zeros(FIRST_WORD + len(self._target) if place else 0, np.int32)
            if place:
                classes[[*range(FIRST_WORD), *ids]] = np.arange(FIRST_WORD + len(ids))
            models.append(SearchLanguageModel(name, automaton, classes))
        return tuple(models)
