"""Reading one hypothesis of the decoder: its text, its steps and its links."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from chiasm.grammar.build import Rule, rule_at, rules_at
from chiasm.grammar.table import NO_EXAMPLE
from chiasm.model.model import Model
from chiasm.model.rules import WrittenRule, for_display, write_rule
from chiasm.search.batch import COPY
from chiasm.search.forest import NONE
from chiasm.search.hypotheses import Hypotheses
from chiasm.text.markup.masking import mode_of
from chiasm.text.markup.placeholders import PLACEHOLDER
from chiasm.text.tokenizer import join
from chiasm.translation.confidence import confidence_of
from chiasm.translation.constrained.given import GIVEN, GivenBatch, StepRow
from chiasm.translation.decoding.batch import OfferedRules, SentenceBatch
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.form.restoring import RestoredDerivation, Word
from chiasm.translation.form.writing import write_plain_text, write_text
from chiasm.translation.fuzzy.match import Match
from chiasm.translation.omissions import has_omission
from chiasm.translation.result import Translation
from chiasm.translation.step import Step

#: In place of a grammar, for the step that translates the final marks.
_ENDING = -3


def translations(
    model: Model, feature_names: Sequence[str], batch: SentenceBatch, found: Hypotheses
) -> list[Translation]:
    """Write out every hypothesis. `feature_names` are those of the columns of `found`."""
    results, used = [], _UsedRules(model, found)
    for index, sentence in enumerate(found.sentence_of_each().tolist()):
        trace = _DecodedTrace(model, feature_names, batch, sentence, found, index, used)
        score = float(found.scores[index]) + model.score_offset
        results.append(Translation(model, trace.text, score, "decoder", trace))
    return results


class RuleReader(NamedTuple):
    """Spells out the rules that the search of one sentence names by number."""

    model: Model
    source: Segment
    offered: OfferedRules

    def copy_rule(self, place: int, is_written: bool) -> WrittenRule:
        word = (self.source.surfaces[place],)
        target, links = (word, ((0, 0),)) if is_written else ((), ())
        return WrittenRule(word, target, {"copied": 1.0}, links=links, origin="unknown")

    def grammar_rule(self, grammar: int, rule: int) -> WrittenRule:
        grammars = self.model.components.grammars
        if grammar == len(grammars):
            return for_display(self.model, self.offered[rule])
        return write_rule(self.model, grammars[grammar], rule_at(grammars[grammar].table, rule))


class _UsedRules:
    """The grammars' rules in some hypotheses. They are read together, when one is first needed."""

    def __init__(self, model: Model, found: Hypotheses) -> None:
        self._model, self._steps = model, found.steps
        self._by_grammar: dict[int, dict[int, Rule]] = {}

    def written(self, grammar: int, row: int, with_example: bool) -> WrittenRule:
        own = self._model.components.grammars[grammar]
        if grammar not in self._by_grammar:
            rows = list(set(self._steps["rule"][self._steps["grammar"] == grammar].tolist()))
            self._by_grammar[grammar] = dict(zip(rows, rules_at(own.table, rows), strict=True))
        rule = self._by_grammar[grammar][row]
        return write_rule(
            self._model, own, rule if with_example else rule._replace(example=NO_EXAMPLE)
        )


class _DecodedTrace:
    def __init__(
        self,
        model: Model,
        feature_names: Sequence[str],
        batch: SentenceBatch,
        sentence: int,
        found: Hypotheses,
        hypothesis: int,
        used: _UsedRules,
    ) -> None:
        source = batch.sentences[sentence]
        self._model, self._source, self._offered = model, source, batch.offered
        self._used = used
        self._feature_names, self._feature_values = feature_names, found.features[hypothesis]
        self._steps: list[StepRow] = found.steps_of(hypothesis).tolist()
        self._steps = list(map(self._as_copy, self._steps))
        self._word_steps: list[int] = found.word_steps_of(hypothesis).tolist()
        self._given: Sequence[WrittenRule] = ()
        if isinstance(batch, GivenBatch):
            self._steps, self._word_steps = batch.retold(self._steps, self._word_steps)
            self._given = batch.rules
        # A copied word is named by its place in the source, so that it comes out as it was typed.
        spell, steps = batch.targets.word, self._steps
        self._words: list[Word] = [
            steps[step][2] if steps[step][0] == COPY else spell(word)
            for word, step in zip(found.words[hypothesis].tolist(), self._word_steps, strict=True)
        ]
        self._add_ending()
        self._decoded_words = self._words
        is_stray = PLACEHOLDER in self._words and mode_of(model.target.language) == "auto"
        self._is_restored = bool(is_stray or source.terms or source.markup.follows_words)
        if self._is_restored:
            restored = self._restored(self._trees(with_examples=False))
            self._words, self.alignment = restored.words, sorted(restored.links)
            self.text: str = write_text(model, source, restored)
        else:
            self.text = write_plain_text(model, source, self._words, lambda: self.alignment)

    def _as_copy(self, step: StepRow) -> StepRow:
        """Return a step as that of a copied word, if its rule was offered as one."""
        is_offered = step[0] == len(self._model.components.grammars)
        return (COPY, *step[1:]) if is_offered and self._offered.is_copy(step[1]) else step

    def _add_ending(self) -> None:
        """Add a last step, which translates the final marks that the search did not see."""
        source = self._source
        if source.final_count:
            self._word_steps += [len(self._steps)] * len(source.ending.closing)
            self._words += source.ending.closing
            self._steps.append((_ENDING, 0, len(source.body), len(source.tokens), NONE))

    @property
    def source_text(self) -> str:
        return join(self._source.surfaces, self._source.spaces).removeprefix(" ")

    @property
    def source_words(self) -> list[str]:
        return list(self._source.surfaces)

    @property
    def target_words(self) -> list[str]:
        plain, typed = self._model.target.language.plain, self._source.surfaces
        return [plain(word) if isinstance(word, str) else typed[word] for word in self._words]

    @property
    def unknown_words(self) -> list[str]:
        return [self._source.surfaces[place] for place in self._unknown_places]

    @property
    def left_out_count(self) -> int:
        return len(set(self._unknown_places).difference(self._words))

    @property
    def match(self) -> Match | None:
        return next((match.unit for match in self._source.matches()), None)

    @cached_property
    def confidence(self) -> float:
        return confidence_of(self, self._model)

    @cached_property
    def has_omission(self) -> bool:
        return has_omission(self._model, self._source, self)

    @cached_property
    def features(self) -> dict[str, float]:
        values = dict(zip(self._feature_names, self._feature_values.tolist(), strict=True))
        return {name: values[name] for name in self._model.weights if name in values}

    @cached_property
    def derivation(self) -> tuple[Step, ...]:
        trees = self._trees(with_examples=True)
        return self._restored(trees).roots if self._is_restored else self._roots(trees)

    @cached_property
    def alignment(self) -> list[tuple[int, int]]:
        written: list[list[int]] = [[] for _ in self._steps]
        for place, index in enumerate(self._word_steps):
            written[index].append(place)
        links = []
        places: list[int] = []
        for step, own in zip(self._trees(with_examples=False), written, strict=True):
            places = places if step.joined else own
            source = step.source_places
            words = [i for i, symbol in enumerate(step.rule.target) if isinstance(symbol, str)]
            target = dict(zip(words, places, strict=True))
            links += [(source[i], target[j]) for i, j in step.rule.links]
        return sorted(links)

    @property
    def _unknown_places(self) -> list[int]:
        copied = {start for grammar, _, start, _, _ in self._steps if grammar == COPY}
        return sorted(copied.difference(self._source.placeholders, self._source.terms))

    def _roots(self, trees: Sequence[Step]) -> tuple[Step, ...]:
        return tuple(tree for tree, step in zip(trees, self._steps, strict=True) if step[4] == NONE)

    def _restored(self, trees: Sequence[Step]) -> RestoredDerivation:
        written: dict[int, list[Word]] = {id(step): [] for step in trees}
        for word, index in zip(self._decoded_words, self._word_steps, strict=True):
            written[id(trees[index])].append(word)
        return RestoredDerivation(self._source, self._roots(trees), written)

    def _trees(self, with_examples: bool) -> list[Step]:
        """Return each step with those under it. The rules' examples are slow to read."""
        trees: list[Step] = []
        children: dict[int, list[Step]] = {}
        writers = set(self._word_steps)
        for index in reversed(range(len(self._steps))):
            grammar, rule, start, end, parent = self._steps[index]
            gaps = sorted(children.pop(index, ()), key=lambda child: child.start)
            written = self._rule(grammar, rule, start, with_examples)
            joined = index not in writers and any(isinstance(s, str) for s in written.target)
            trees.append(Step(written, start, end, tuple(gaps), joined))
            children.setdefault(parent, []).append(trees[-1])
        return trees[::-1]

    @property
    def _reader(self) -> RuleReader:
        return RuleReader(self._model, self._source, self._offered)

    def _rule(self, grammar: int, rule: int, start: int, with_example: bool) -> WrittenRule:
        if grammar == _ENDING:
            ours = tuple(self._source.surfaces[start:])
            theirs = tuple(map(self._model.target.language.plain, self._source.ending.closing))
            pairs = tuple((min(j, len(ours) - 1), j) for j in range(len(theirs)))
            return WrittenRule(ours, theirs, {}, pairs, origin="ending")
        if grammar == COPY:
            return self._reader.copy_rule(start, is_written=start in self._decoded_words)
        if grammar == GIVEN:
            return for_display(self._model, self._given[rule])
        if grammar < len(self._model.components.grammars):
            return self._used.written(grammar, rule, with_example)
        return self._reader.grammar_rule(grammar, rule)
