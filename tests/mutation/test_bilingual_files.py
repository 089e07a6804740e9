"""XLIFF, SDLXLIFF, tables and subtitles: what is accepted keeps its outline."""

import pytest

from chiasm.formats.table import read
from toys.bilingual_files import generated
from toys.documents import filled

CUE = "9\n00:00:03.000 --> 00:00:04.000\n<i>- Yes &amp; <b>no</b>,\n- the man\nsaid.</i>\n"
MORE = {".srt": CUE, ".vtt": CUE, ".csv": '"a, ""b""\nc",\nd,e\n', ".tsv": '"a\nb"\t\nd\te\n'}
SUFFIXES = [".xlf", ".sdlxliff", ".csv", ".tsv", ".srt", ".vtt"]


def lengthened(texts):
    return [text.replace("e", "ee") for text in texts]


@pytest.mark.parametrize("name", ["version1.xliff", "version2.xliff", *SUFFIXES])
def test_the_outline_is_kept(survives, sample, name):
    text = generated(name, 3) + MORE.get(name, "") if name in SUFFIXES else sample(name)

    def fill(content):
        return content, filled(content, f"mutant{name}", lengthened, redraft=True)

    def use(both):
        before, after = (read(content, f"mutant{name}").units for content in both)
        assert [unit.id for unit in after] == [unit.id for unit in before]

    survives(text, fill, use, ["mutant"], 300)
