"""A translation, with the derivation that explains it."""

from functools import cached_property
from typing import Literal

from chiasm.grammar.build import rule_at
from chiasm.model.model import Model
from chiasm.model.rules import WrittenRule, write_rule
from chiasm.search.batch import COPY
from chiasm.search.forest import NONE
from chiasm.search.hypotheses import Hypotheses
from chiasm.text.markup.masking import NO_MARKUP, mode_of
from chiasm.text.markup.placeholders import PLACEHOLDER
from chiasm.translation.derivation import RestoredDerivation, Step, Word
from chiasm.translation.segment import Segment
from chiasm.translation.writing import write_text


class Translation:
    """Everything but the text and the score is worked out when it is first asked for."""

    origin: Literal["decoder", "memory", "learned"] = "decoder"

    def __init__(self, model: Model, source: Segment, found: Hypotheses, hypothesis: int) -> None:
        self._model, self._source = model, source
        self._feature_values = found.features[hypothesis]
        self._steps: list[tuple[int, int, int, int, int]] = found.steps_of(hypothesis).tolist()
        self._word_steps: list[int] = found.word_steps_of(hypothesis).tolist()
        # A copied word is named by its place in the source, so that it comes out as it was typed.
        spell, steps = model.target.vocabulary.word, self._steps
        self._words: list[Word] = [
            steps[step][2] if steps[step][0] == COPY else spell(word)
            for word, step in zip(found.words[hypothesis].tolist(), self._word_steps, strict=True)
        ]
        language = model.target.language
        is_stray = PLACEHOLDER in self._words and mode_of(language) == "auto"
        if is_stray or source.terms or source.markup is not NO_MARKUP:
            mended = self._mended()
            self._words, self.derivation = mended.words, mended.roots
            self.alignment = sorted(mended.links)
            self.text: str = write_text(language, source, mended)
        else:
            self.text = language.restore(self._words, source)
        #: The model's score: higher is better.
        self.score: float = float(found.scores[hypothesis]) + model.score_offset

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Translation({self.text!r}, score={self.score:.4f})"

    @property
    def source_text(self) -> str:
        """The sentence as typed, with single spaces."""
        words = zip(self._source.spaces, self._source.surfaces, strict=True)
        return "".join(" " * space + word for space, word in words).removeprefix(" ")

    @property
    def source_words(self) -> list[str]:
        return list(self._source.surfaces)

    @property
    def target_words(self) -> list[str]:
        plain, typed = self._model.target.language.plain, self._source.surfaces
        return [plain(word) if isinstance(word, str) else typed[word] for word in self._words]

    @property
    def unknown_words(self) -> list[str]:
        """The source words that were copied or left out for want of a rule, in source order."""
        return [self._source.surfaces[place] for place in self._unknown_places()]

    @property
    def left_out_count(self) -> int:
        """How many of `unknown_words` are not in the text."""
        return len(set(self._unknown_places()).difference(self._words))

    @cached_property
    def features(self) -> dict[str, float]:
        """Unweighted."""
        names = self._model.feature_names
        values = dict(zip(names, self._feature_values.tolist(), strict=True))
        return {name: values[name] for name in self._model.weights if name in values}

    @cached_property
    def derivation(self) -> tuple[Step, ...]:
        """The steps that stand side by side at the top, in target order."""
        return tuple(
            self._trees[index] for index, step in enumerate(self._steps) if step[4] == NONE
        )

    @cached_property
    def alignment(self) -> list[tuple[int, int]]:
        """Links from places in `source_words` to places in `target_words`."""
        written: list[list[int]] = [[] for _ in self._steps]
        for place, index in enumerate(self._word_steps):
            written[index].append(place)
        links = []
        places: list[int] = []
        for step, own in zip(self._trees, written, strict=True):
            places = places if step.joined else own
            source = step.source_places
            words = [i for i, symbol in enumerate(step.rule.target) if isinstance(symbol, str)]
            target = dict(zip(words, places, strict=True))
            links += [(source[i], target[j]) for i, j in step.rule.links]
        return sorted(links)

    def _unknown_places(self) -> list[int]:
        copied = {start for grammar, _, start, _, _ in self._steps if grammar == COPY}
        return sorted(copied.difference(self._source.placeholders, self._source.terms))

    def _mended(self) -> RestoredDerivation:
        written: dict[int, list[Word]] = {id(step): [] for step in self._trees}
        for word, index in zip(self._words, self._word_steps, strict=True):
            written[id(self._trees[index])].append(word)
        return RestoredDerivation(self._source, self.derivation, written)

    @cached_property
    def _trees(self) -> list[Step]:
        trees: list[Step] = []
        children: dict[int, list[Step]] = {}
        writers = set(self._word_steps)
        for index in reversed(range(len(self._steps))):
            grammar, rule, start, end, parent = self._steps[index]
            gaps = sorted(children.pop(index, ()), key=lambda child: child.start)
            written = self._rule(grammar, rule, start)
            joined = index not in writers and any(isinstance(s, str) for s in written.target)
            trees.append(Step(written, start, end, tuple(gaps), joined))
            children.setdefault(parent, []).append(trees[-1])
        return trees[::-1]

    def _rule(self, grammar: int, rule: int, start: int) -> WrittenRule:
        if grammar == COPY:
            word = (self._source.surfaces[start],)
            target, links = (word, ((0, 0),)) if start in self._words else ((), ())
            return WrittenRule(word, target, {"copied": 1.0}, links=links, is_copy=True)
        rules = self._model.components.grammars[grammar]
        return write_rule(self._model, rules, rule_at(rules.table, rule))
