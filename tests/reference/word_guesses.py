"""The guesses at one word, by trying every spelling that its other forms may have."""

import math
import re

from chiasm.grammar.build import iter_rules
from chiasm.model.parts.lexicon import LEXICON
from chiasm.model.parts.word_families import WORD_FAMILIES
from chiasm.text.form.letter_marks import is_spelt_out


def relatives(word, alternations):
    for ours, theirs in alternations:
        if word.endswith(ours) and len(word) - len(ours) >= 3:
            yield word.removesuffix(ours) + theirs


def linked_words(model, word):
    for target, ours, theirs in LEXICON.of(model).words.translations(
        model.source.vocabulary.id(word)
    ):
        token = model.target.vocabulary.word(target)
        if ours >= 0.1 and is_spelt_out(token[:2]) and not any(map(str.isdigit, token)):
            logs = {"guess_p_target": math.log(ours), "guess_p_source": math.log(theirs)}
            yield token, {"guesses": 1.0, **logs}


def guesses(model, word):
    """Return each target word with its features."""
    lexicon, families, words = LEXICON.of(model), WORD_FAMILIES.of(model), model.source.vocabulary
    id, counts, best = words.id(word), lexicon.words.source_counts, {}
    if counts[id] > 20 or not (is_spelt_out(word) and word.islower()):
        return []
    inflects = not re.fullmatch("[b-df-hj-np-tv-xz]+", word)
    for form in (word, *relatives(word, lexicon.source_alternations if inflects else ())):
        for target, features in linked_words(model, form):
            best.setdefault(target, features | {"guess_by_relative": float(form != word)})
    for target, features in list(best.items()) if inflects else ():
        for form in relatives(target, lexicon.target_alternations):
            if form in model.target.vocabulary:
                best.setdefault(form, features | {"guess_inflected": 1.0})
    if inflects and families and counts[id] <= 3:
        for kin in families.kin(word, words, counts, 4):
            for target, features in linked_words(model, words.word(kin.word)):
                own = {"guess_by_kin": 1.0, "guess_unshared": kin.unshared}
                best.setdefault(target, features | own)
    lacks_rules = not any(iter_rules(model.components.grammars[0].table, (id,)))
    return [*best.items(), *([(word, {"guess_copies": 1.0})] if best and lacks_rules else [])]
