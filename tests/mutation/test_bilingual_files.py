"""XLIFF, SDLXLIFF, tables and subtitles: what is accepted keeps its outline."""

from pathlib import Path

import pytest

from chiasm.formats.table import format_of
from toys.bilingual_files import generated
from toys.documents import document

CUE = "9\n00:00:03.000 --> 00:00:04.000\n<i>- Yes &amp; <b>no</b>,\n- the man\nsaid.</i>\n"
MORE = {".srt": CUE, ".vtt": CUE, ".csv": '"a, ""b""\nc",\nd,e\n', ".tsv": '"a\nb"\t\nd\te\n'}
SUFFIXES = [".xlf", ".sdlxliff", ".csv", ".tsv", ".srt", ".vtt"]


def lengthened(texts):
    return [text.replace("e", "ee") for text in texts]


@pytest.mark.parametrize("name", ["version1.xliff", "version2.xliff", *SUFFIXES])
def test_the_outline_is_kept(survives, sample, name):
    text = generated(name, 3) + MORE.get(name, "") if name in SUFFIXES else sample(name)
    rewrite = format_of(Path("a" + name)).load_rewriter()

    def read(content):
        before = document(content, "mutant", lengthened, redraft=True)
        return before, rewrite(before)

    def use(both):
        before, result = both
        assert result.outline(document(result.content, "out", list)) == result.outline(before)

    survives(text, read, use, ["mutant"], 500)
