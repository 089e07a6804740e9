"""The words of another toolkit's files, numbered as they are first met."""

from chiasm.formats.moses_text import unescape
from chiasm.text.corpus import FIRST_WORD
from chiasm.text.vocabulary import Vocabulary


class Spellings(dict[str, int]):
    def __missing__(self, word: str) -> int:
        self[word] = word_id = FIRST_WORD + len(self)
        return word_id

    def vocabulary(self, escaped: bool) -> Vocabulary:
        """Words stay distinct: where the files have both `"` and `&quot;`, both are kept."""
        if not escaped:
            return Vocabulary.from_words(self)
        owners: dict[str, str] = {}
        for word in sorted(self, key=len):
            plain = unescape(word)
            owners[word if plain in owners else plain] = word
        return Vocabulary.from_words(sorted(owners, key=lambda plain: self[owners[plain]]))
