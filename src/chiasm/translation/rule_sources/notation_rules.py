"""Rules that take a shortcut, a formula, a hyphenated name or `item(s)` as a whole."""

from collections.abc import Sequence
from types import MappingProxyType

from typing_extensions import Self

from chiasm.grammar.build import iter_rules
from chiasm.model.model import Model
from chiasm.model.rules import WrittenRule
from chiasm.text.case_pattern import CasePattern
from chiasm.text.form.notations import Notation, Row, is_modifier_key, notations
from chiasm.text.raw_language import RawLanguage
from chiasm.text.tokenizer import JOINER, as_letters, plain
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rule_sources.rule_source import Offer, RuleSource

_FEATURE = "keeps_notation"
_PLURAL_ENDINGS = ("s", "es", "e", "n", "en")
#: These are no ordinary words, so their usual translations name the key.
_ONLY_KEYS = ("ctrl", "strg")
#: In letters: of an ending, and of a word such as `and` that shows a hyphenated row to be a phrase.
_LONGEST_ENDING = _LONGEST_SMALL_WORD = 3
#: In tokens, hyphens included. A shorter row is a name only where nothing explains its capitals.
_SHORTEST_NAME = 5


class NotationRules(RuleSource):
    """A row is translated as the memory has it whole. Failing that, it is mostly copied."""

    rule_features = MappingProxyType({_FEATURE: 0.5})  # for each source token
    fixed_features = (_FEATURE,)

    def __init__(self, model: Model, language: RawLanguage) -> None:
        self._model, self._truecaser = model, language.truecaser

    @classmethod
    def open(cls, setup: Setup) -> Self | None:
        model, language = setup.model, setup.model.source.language
        if not (model.settings.held_together and isinstance(language, RawLanguage)):
            return None
        return cls(model, language) if language.conventions else None

    def offer(self, sentence: Segment) -> Offer:
        rows = notations(sentence.surfaces[: len(sentence.body)], sentence.spaces)
        rules = {(r.source, r.target): r for row in rows if (r := self._rule(sentence, row))}
        return Offer(list(rules.values()))

    def _rule(self, sentence: Segment, row: Row) -> WrittenRule | None:
        own = slice(row.places.start, row.places.stop)
        source, typed = tuple(sentence.tokens[own]), sentence.marked[own]
        if any(place in sentence.terms for place in row.places):
            return None
        is_wording = row.notation not in (Notation.SHORTCUT, Notation.COMPARISON)
        if is_wording and _is_reworded_by_a_match(sentence, source):
            return None
        if row.notation is Notation.HYPHENATED and not self._is_name(sentence, typed):
            return None
        known = [] if row.notation is Notation.COMPARISON else self._translations(source)
        target = known[0] if known else self._made(row, source, typed)
        extra = max(len(target) - len(source), 0)  # the parts of a first word that is a compound
        links = tuple(
            (min(max(n - extra, 0), len(source) - 1), min(n, len(target) - 1))
            for n in range(max(len(source), len(target)))
        )
        return WrittenRule(source, target, {_FEATURE: len(source)}, links)

    def _made(self, row: Row, source: Sequence[str], typed: Sequence[str]) -> tuple[str, ...]:
        if row.notation is Notation.SHORTCUT:
            return (*map(self._key_name, source[:-1], typed[:-1]), typed[-1])
        if row.notation is Notation.BRACKETED and source[2] in _PLURAL_ENDINGS:
            word, ending = self._with_ending(source[0], source[2]) or (typed[:1], typed[2])
            return (*word, typed[1], ending, typed[3])
        return tuple(typed)

    def _translations(self, source: Sequence[str]) -> list[tuple[str, ...]]:
        """Return the target sides of the grammar's rules for these tokens, commonest first."""
        model = self._model
        ids = list(map(model.source.vocabulary.id, source))
        rules = sorted(iter_rules(model.components.grammars[0].table, ids), key=lambda r: -r.count)
        return [tuple(map(model.target.vocabulary.word, rule.target)) for rule in rules]

    def _key_name(self, token: str, typed: str) -> str:
        """Return the memory's name for a modifier key. `Shift` alone is mostly another word."""
        if not is_modifier_key(token):
            return typed
        pluses = (left + "+" + right for left in (JOINER, "") for right in (JOINER, ""))
        names = [
            t[:-1] for p in pluses for t in self._translations((token, p)) if plain(t[-1]) == "+"
        ]
        names += self._translations((token,)) if token in _ONLY_KEYS else ()
        return next((own[0].capitalize() for own in names if len(own) == 1), typed)

    def _with_ending(self, word: str, ending: str) -> tuple[Sequence[str], str] | None:
        """Return a word's translation, and the ending that its plural adds or else this one."""
        singulars, plurals = self._translations((word,)), self._translations((word + ending,))
        for singular in singulars[:1]:
            stem = as_letters(singular)
            added = (p.removeprefix(stem) for p in map(as_letters, plurals) if p.startswith(stem))
            endings = (own for own in added if own.isalpha() and len(own) <= _LONGEST_ENDING)
            return singular, next(endings, ending)
        return None

    def _is_name(self, sentence: Segment, typed: Sequence[str]) -> bool:
        """Tell `X-Forwarded-Host` from `Drag-And-Drop`, and from German `Web-Browser-Fenster`."""
        parts = typed[::2]
        if parts[0] == "X" and len(typed) >= _SHORTEST_NAME:
            return True
        if any(1 < len(p) <= _LONGEST_SMALL_WORD and self._truecaser.knows(p) for p in parts[1:-1]):
            return False
        if any(map(self._truecaser.is_capitalised, parts)):
            return False
        is_prose = sentence.case is not CasePattern.TITLE and sentence.marked[0] != parts[0]
        is_prose &= any(word.islower() for word in sentence.surfaces)
        return len(typed) >= _SHORTEST_NAME or (is_prose and all(p[1:].islower() for p in parts))


def _is_reworded_by_a_match(sentence: Segment, row: Sequence[str]) -> bool:
    """Say whether a close unit or correction has the row, and does not copy it."""
    tokens, letters = f" {' '.join(row)} ", as_letters(row)
    pairs = (match.pair for match in sentence.matches())
    return any(
        tokens in f" {' '.join(p.source)} " and letters not in as_letters(p.target) for p in pairs
    )
