"""What saves time on plain text must not change any result."""

import random
import re

from chiasm.text import vocabulary
from chiasm.text.corpus import UNKNOWN_WORD
from chiasm.text.markup import emphasis, placeholders

PIECES = ["_", "__", "*", "-", " ", " ", "a", "file", "Open", "X", "2", "é", ".", ":", "(", ")"]
ALWAYS = re.compile("")


def texts():
    draw = random.Random(26)
    return ["".join(draw.choices(PIECES, k=draw.randint(1, 7))) for _ in range(3000)]


def test_markup_is_never_ruled_out_wrongly(monkeypatch):
    find = placeholders.find_markup
    quick = [list(find(text)) for text in texts()]
    monkeypatch.setattr(placeholders, "_MAY_HOLD_MARKUP", ALWAYS)
    assert quick == [list(find(text)) for text in texts()]
    assert any(quick)


def test_emphasis_is_never_ruled_out_wrongly(monkeypatch):
    quick = list(map(emphasis.emphasis_pairs, texts()))
    monkeypatch.setattr(emphasis, "_MAY_HOLD_PAIR", ALWAYS)
    assert quick == list(map(emphasis.emphasis_pairs, texts()))
    assert any(quick)


def test_a_vocabulary_answers_alike_when_its_caches_overflow(monkeypatch):
    monkeypatch.setattr(vocabulary, "_CACHED_WORDS", 2)
    words = list("abcde")
    known = vocabulary.Vocabulary.from_words(words)
    for word in random.Random(1).choices([*words, "x", "y"], k=100):
        id = known.id(word)
        assert known.word(id) == word if word in words else id == UNKNOWN_WORD
