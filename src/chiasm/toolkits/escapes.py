"""How other toolkits spell the characters that their rule formats reserve."""

from chiasm.model.model import Escapes
from chiasm.text.vocabulary import Vocabulary
from chiasm.toolkits.moses_text import unescape


def unescaped(word: str, escapes: Escapes) -> str:
    if escapes == "joshua":
        return word.replace("-lsb-", "[").replace("-rsb-", "]").replace("-pipe-", "|")
    return unescape(word) if escapes else word


def as_known(tokens: list[str], vocabulary: Vocabulary, escapes: Escapes) -> list[str]:
    """Return the tokens as the vocabulary spells them.

    A token that it lacks may be one of its words, escaped.
    """
    if not escapes:
        return tokens
    return [
        token if token.isalnum() or token in vocabulary else unescaped(token, escapes)
        for token in tokens
    ]
