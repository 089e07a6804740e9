"""The words of another toolkit's files, numbered as they are first met."""

from chiasm.model.model import Escapes
from chiasm.text.corpus import FIRST_WORD
from chiasm.text.vocabulary import Vocabulary
from chiasm.toolkits.escapes import unescaped


class Spellings(dict[str, int]):
    def __missing__(self, word: str) -> int:
        self[word] = word_id = FIRST_WORD + len(self)
        return word_id

    def vocabulary(self, escapes: Escapes) -> Vocabulary:
        """Return the vocabulary, with escapes undone.

        Words stay distinct: where the files have both `"` and `&quot;`, both are kept.
        """
        owners: dict[str, str] = {}
        for word in sorted(self, key=len):
            plain = unescaped(word, escapes)
            owners[word if plain in owners else plain] = word
        return Vocabulary.from_words(sorted(owners, key=lambda plain: self[owners[plain]]))
