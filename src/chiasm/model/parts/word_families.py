"""The source words by their first letters, so that a rare word can borrow from its other forms."""

import math
import unicodedata
from dataclasses import dataclass
from os.path import commonprefix
from typing import NamedTuple

import numpy as np

from chiasm.execution.steps import TrainingStep
from chiasm.kernels.arrays import Int32s
from chiasm.model.model import Examples, Sides
from chiasm.model.parts.part import Part
from chiasm.storage.manifest import Tree
from chiasm.storage.struct_trees import struct_from_tree, struct_to_tree
from chiasm.text.corpus import FIRST_WORD, Sentences
from chiasm.text.vocabulary import Vocabulary

_FAMILY_LETTERS = 4
#: A family keeps so many words, the commonest, which bounds a look-up.
_MOST_MEMBERS = 200
#: In letters that differ, what it is worth that a word is e times as common.
_FREQUENCY_BONUS = 0.7


class Kin(NamedTuple):
    word: int
    unshared: int  # the letters of both words after their common start


def _bare(word: str) -> str:
    """Return the word without its accents, which move or vanish as many languages inflect."""
    letters = unicodedata.normalize("NFD", word)
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")


@dataclass(frozen=True)
class WordFamilies:
    beginnings: Vocabulary
    members: Sentences  # by beginning

    def kin(self, word: str, words: Vocabulary, counts: Int32s, most: int) -> list[Kin]:
        """Return the other words that share half their letters with this one, likeliest first."""
        ours, found = _bare(word), []
        for id in self.members[self.beginnings.id(ours[:_FAMILY_LETTERS])].tolist():
            theirs = _bare(spelling := words.word(id))
            shared = len(commonprefix([ours, theirs]))  # noqa: RUF071
            if spelling != word and 2 * shared >= max(len(ours), len(theirs)):
                found.append(Kin(id, len(ours) + len(theirs) - 2 * shared))
        found.sort(key=lambda own: own.unshared - _FREQUENCY_BONUS * math.log1p(counts[own.word]))
        return found[:most]


def _learn(examples: Examples, sides: Sides, is_wanted: bool) -> WordFamilies | None:
    if not is_wanted or sides.source.language.conventions is None:
        return None
    words, counts = sides.source.vocabulary.words(), np.bincount(examples.source.words)
    families: dict[str, list[int]] = {}
    for id in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
        if words[id][0].isalpha() and len(bare := _bare(words[id])) >= _FAMILY_LETTERS:
            families.setdefault(bare[:_FAMILY_LETTERS], []).append(id)
    members: list[list[int]] = [[]] * FIRST_WORD
    members += [own[:_MOST_MEMBERS] for own in families.values()]
    return WordFamilies(Vocabulary.from_words(families), Sentences.from_lists(members))


def _to_tree(families: WordFamilies) -> Tree:
    return {"beginnings": families.beginnings.arrays(), "members": struct_to_tree(families.members)}


def _from_tree(tree: Tree) -> WordFamilies:
    beginnings = Vocabulary.from_arrays(tree["beginnings"])
    return WordFamilies(beginnings, struct_from_tree(Sentences, tree["members"]))


WORD_FAMILIES = Part(
    TrainingStep(
        "word_families", _learn, ("examples", "sides", "settings.letter_backoff"), "Indexing"
    ),
    _to_tree,
    _from_tree,
)
