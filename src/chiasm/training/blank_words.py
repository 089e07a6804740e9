"""Words that look like nothing, such as a no-break space that stands between two spaces."""

import logging

import numpy as np

from chiasm.text.corpus import Sentences
from chiasm.text.vocabulary import Vocabulary


def warn_of_blank_words(name: str, vocabulary: Vocabulary, text: Sentences) -> None:
    """Other toolkits count such words too, and so they stay. But they shift every later place."""
    blank = [id for id, word in enumerate(vocabulary.words()) if word.isspace()]
    if not blank:
        return
    places = np.flatnonzero(np.isin(text.words, blank))
    line = np.searchsorted(text.starts, places[0], side="right")
    code = ord(vocabulary.word(text.words[places[0]])[0])
    many = "1 word is" if len(places) == 1 else f"{len(places):,} words are"
    logging.getLogger("chiasm").warning(
        f"In {name}, {many} nothing but a no-break or other special space; the first is "
        f"U+{code:04X} on line {line:,}. Only plain spaces and tabs part words, as in other "
        "toolkits. Remove these, or use --tokenize auto."
    )
