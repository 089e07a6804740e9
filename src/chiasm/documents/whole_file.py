"""Translating a document, which is read whole and keeps its form."""

import logging
import re
from collections.abc import Sequence

from chiasm.documents.job import Job, Tally, progress_bar
from chiasm.documents.segments import Translate
from chiasm.documents.sentences import BySentence, bare_code
from chiasm.documents.suffixes import Format
from chiasm.errors import ChiasmError
from chiasm.storage.output import text_output
from chiasm.text.decoding import decoded
from chiasm.text.markup.placeholders import compile_patterns
from chiasm.text.reading import read_bytes
from chiasm.translation.source import LONGEST_SENTENCE

_LOGGER = logging.getLogger("chiasm")
#: Python's HTML parser fails on a number of more digits than `int` reads.
_ENDLESS_REFERENCE = re.compile("&#[0-9]{4301}")


def translate_document(job: Job, format: Format) -> None:
    """Nothing is written until all is translated."""
    content, tally = read_bytes(job.file), Tally()
    if format not in ("html", "xliff") and b"\r" in content and b"\n" not in content:
        raise ChiasmError(
            f"{job.name}, line 1: lines end with a lone carriage return (CR). "
            "Save the file with LF or CRLF line ends."
        )

    def translate(sentences: Sequence[str]) -> list[str]:
        _check_lengths(job, sentences)
        texts = []
        with progress_bar(len(sentences)) as advance:
            for [best] in job.drafter.nbest(sentences, 1, job.threads):
                texts.append(best.text)
                tally.add(best)
                advance(1)
        return texts

    patterns = compile_patterns(job.protect)
    by_sentence = BySentence(translate, *job.languages, patterns, job.drafter.has_match)
    with text_output(job.output) as out:
        if format in ("po", "xliff"):
            content, summary = _filled(job, content, format, by_sentence)
        else:
            content, summary = _rewritten(job, content, format, by_sentence), ""
        out.buffer.write(content)
    _LOGGER.info(f"{summary}{tally}")
    tally.warn()


def _check_lengths(job: Job, sentences: Sequence[str]) -> None:
    """A sentence of a document has no line of its own, so it is named by its start."""
    for sentence in sentences:
        try:
            job.check_length(sentence, 0)
        except ChiasmError:
            raise ChiasmError(
                f"{job.name}: the sentence that starts “{sentence:.40}” has more than "
                f"{LONGEST_SENTENCE:,} words. Divide it with full stops or into paragraphs."
            ) from None


def _filled(job: Job, content: bytes, format: Format, translate: Translate) -> tuple[bytes, str]:
    from chiasm.documents.po import fill_po
    from chiasm.documents.xliff import fill_xliff

    if format == "po":
        filled = fill_po(content, job.name, translate)
    else:
        filled = fill_xliff(content, job.name, translate, job.languages[1])
    for languages in filled.languages:
        sides = zip(("source", "target"), languages, job.languages, strict=True)
        for side, named, own in sides:
            if named and own and bare_code(named) != bare_code(own):
                _LOGGER.warning(
                    f"{job.name}: its {side} language is {named}, but the model's is {own}. "
                    "Check that this is the model you meant."
                )
    summary = f"Units: {filled.filled_count:,} filled, {filled.left_alone_count:,} left alone. "
    return filled.content, summary


def _rewritten(job: Job, content: bytes, format: Format, translate: Translate) -> bytes:
    from chiasm.documents.html import translate_html
    from chiasm.documents.markdown import translate_markdown
    from chiasm.documents.plain_text import translate_text

    text = decoded(content, job.name, job.encoding)
    if format != "text" and (reference := _ENDLESS_REFERENCE.search(text)):
        line = text.count("\n", 0, reference.start()) + 1
        raise ChiasmError(
            f"{job.name}, line {line}: a character reference has thousands of digits. "
            "Correct it, or write its & as &amp;."
        )
    if format == "html":  # which may state its encoding, and can spell any character in it
        return translate_html(text, translate).encode(job.encoding, "xmlcharrefreplace")
    rewrite = translate_markdown if format == "markdown" else translate_text
    return rewrite(text, translate).encode()
