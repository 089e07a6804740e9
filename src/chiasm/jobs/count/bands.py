"""The band of a segment that has no exact match."""

from chiasm.jobs.count.report import FUZZY_BANDS, NO_MATCH
from chiasm.jobs.count.words import branches, plain_texts, without_markup, words_of
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.fuzzy.finder import similarity


def fuzzy_band(segment: str, decoder: LineDecoder) -> str:
    """Only words are compared, so a match that differs in case, tags or marks is in the top band.

    The branches of a message count by their lengths.
    """
    words = matched = 0.0
    for text in branches(segment):
        if ours := words_of(without_markup(text)):
            words += len(ours)
            matched += len(ours) * _best_similarity(text, ours, decoder)
    percent = round(100 * matched / (words or 1), 6)
    return next((band for band, least in FUZZY_BANDS.items() if percent >= least), NO_MATCH)


def _best_similarity(text: str, words: list[str], decoder: LineDecoder) -> float:
    """Look the text up without its tags too, as they would hide a match that has none."""
    queries = decoder.read(list(dict.fromkeys([text, without_markup(text)])))
    sources = {match.unit.source for query in queries for match in query.matches()}
    texts = (plain for source in sources for plain in plain_texts(source))
    return max((similarity(words, words_of(plain)) for plain in texts), default=0.0)
